"""The short formulas that we recommend. Reports quote this source as their advice.

Each runs as printed after `from numpy import *`, or the same from torch or jax.numpy. So it uses
only functions that all three have, and gives them arrays, because torch refuses `log(2)`.

Autodiff gets the right gradient from them, which takes two habits. A branch is chosen by `where`,
since `abs` and `minimum` have a kink at the point where the branches meet. And the branch that is
not chosen keeps a finite slope, since autodiff multiplies that slope by 0.

Reports are 80 columns wide, so no line of a formula is longer than 78.
"""

# mypy: disable-error-code="no-any-return"

import functools
from collections.abc import Callable

from numpy import (
    arctan,
    arctan2,
    asarray,
    copysign,
    exp,
    expm1,
    finfo,
    float64,
    hypot,
    inf,
    log,
    log1p,
    minimum,
    nan,
    ones_like,
    pi,
    result_type,
    tan,
    where,
)

from ...catalog.points import Floats


def in_float64(formula: Callable[..., Floats]) -> Callable[..., Floats]:
    """Evaluate float32 in float64, because NumPy's float32 arctan2 alone can be 3 ULP off."""

    @functools.wraps(formula)
    def widened(*args: Floats) -> Floats:
        wide = formula(*(asarray(arg, dtype=float64) for arg in args))
        return asarray(wide, dtype=result_type(*args, 1.0))

    return widened


def cot_pi(q: Floats) -> Floats:
    # For a tiny q, pi*q would underflow, and torch would overflow in 1/q.
    return where(q < 1e-9, 4 / pi / abs(4 * q), 1 / tan(pi * q))


def log_complement(q: Floats) -> Floats:
    # log1p(-q), which JAX gets wrong by tens of ULP for q near 0.4
    p = 1 - q
    return where(q < 0.25, log1p(-q), log(p) + (1 - p - q) / p)


def log_angle(y: Floats, x: Floats) -> Floats:
    # log(arctan2(y, x) / (pi/2)), from that angle or else its complement
    low = y < x
    angle = arctan2(where(low, y, x), where(low, x, y))
    # Dividing could underflow, and log(0) would put NaN in the gradient.
    direct = log(where(low, angle, 1)) - 0.4515827052894549  # log(pi/2)
    return where(low, direct, log_complement(angle / (pi / 2)))


@in_float64
def cauchit_link(p: Floats) -> Floats:
    q = minimum(p, 1 - p)  # exact, as is p - 0.5 where it is used
    eta = where(q < 0.25, copysign(cot_pi(q), p - 0.5), tan(pi * (p - 0.5)))
    return where(q >= 0, eta, nan)


def cauchit_inverse(eta: Floats) -> Floats:
    p = cauchy_cdf(eta, 0, ones_like(eta))
    # Subtract to stay below 1, because a clamp would have no gradient.
    return where((p >= 1) & (eta < inf), p - finfo(p.dtype).eps / 2, p)


@in_float64
def cauchit_inverse_deriv(eta: Floats) -> Floats:
    h = hypot(ones_like(eta), eta)
    return 1 / pi / h / h


@in_float64
def cauchit_inverse_deriv2(eta: Floats) -> Floats:
    h = hypot(ones_like(eta), eta)
    return where(h == inf, 0, -2 / pi * (eta / h) / h / h / h)


@in_float64
def cauchit_deriv(p: Floats) -> Floats:
    return pi * (1 + cauchit_link(p) ** 2)


@in_float64
def cauchit_deriv2(p: Floats) -> Floats:
    eta = cauchit_link(p)
    return 2 * pi**2 * eta * (1 + eta**2)


@in_float64
def cauchit_change(eta0: Floats, eta1: Floats) -> Floats:
    # `far` cancels for a close pair, and the gradient of `near` for others.
    product = eta0 * eta1
    close = (product > -0.5) & (product / 2 < 1 + minimum(eta0**2, eta1**2))
    near = arctan((eta1 - eta0) / where(close, 1 + product, 1))
    side = copysign(ones_like(eta0), eta0)
    far = arctan2(side, side * eta0) - arctan2(side, side * eta1)
    return where(close, near, far) / pi


@in_float64
def cauchy_pdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    h = hypot(x - loc, scale)
    return scale / h / h / pi


@in_float64
def cauchy_logpdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    h = hypot(x - loc, scale)
    return log(scale) - 2 * log(h) - 1.1447298858494002  # log(pi)


@in_float64
def cauchy_cdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return arctan2(scale, loc - x) / pi


@in_float64
def cauchy_sf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return arctan2(scale, x - loc) / pi


@in_float64
def cauchy_logcdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    distance = where(x < loc, loc - x, x - loc)  # abs has a kink at x = loc
    tail = arctan2(scale, distance) / pi
    return where(x < loc, log(tail), log_complement(tail))


@in_float64
def cauchy_logsf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return cauchy_logcdf(-x, -loc, scale)


@in_float64
def cauchy_ppf(p: Floats, loc: Floats, scale: Floats) -> Floats:
    return loc + scale * cauchit_link(p)


@in_float64
def cauchy_isf(p: Floats, loc: Floats, scale: Floats) -> Floats:
    return loc - scale * cauchit_link(p)


@in_float64
def cauchy_entropy(scale: Floats) -> Floats:
    return log(scale) + 2.5310242469692907  # log(4*pi)


@in_float64
def halfcauchy_pdf(x: Floats, scale: Floats) -> Floats:
    h = hypot(x, scale)
    return where(x < 0, 0, scale / h / h / (pi / 2))


@in_float64
def halfcauchy_logpdf(x: Floats, scale: Floats) -> Floats:
    h = hypot(x, scale)
    value = log(scale) - 2 * log(h) - 0.4515827052894549  # log(pi/2)
    return where(x < 0, -inf, value)


@in_float64
def halfcauchy_cdf(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 0, arctan2(x, scale) / (pi / 2))


@in_float64
def halfcauchy_sf(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 1, arctan2(scale, x) / (pi / 2))


@in_float64
def halfcauchy_logcdf(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, -inf, log_angle(x, scale))


@in_float64
def halfcauchy_logsf(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 0, log_angle(scale, x))


@in_float64
def halfcauchy_ppf(p: Floats, scale: Floats) -> Floats:
    x = where(p < 0.5, scale * tan(pi / 2 * p), scale / tan(pi / 2 * (1 - p)))
    return where((p >= 0) & (p <= 1), x, nan)


@in_float64
def halfcauchy_isf(p: Floats, scale: Floats) -> Floats:
    low = where(p < 1e-9, scale / (pi / 2) / abs(p), scale / tan(pi / 2 * p))
    x = where(p < 0.5, low, scale * tan(pi / 2 * (1 - p)))
    return where((p >= 0) & (p <= 1), x, nan)


@in_float64
def halfcauchy_entropy(scale: Floats) -> Floats:
    return log(scale) + 1.8378770664093456  # log(2*pi)


@in_float64
def cauchy_logpdf_dx(x: Floats, loc: Floats, scale: Floats) -> Floats:
    h = hypot(x - loc, scale)
    return where(h == inf, 0, 2 * ((loc - x) / h) / h)


@in_float64
def cauchy_cdf_dx(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return cauchy_pdf(x, loc, scale)


@in_float64
def cauchy_logcdf_dx(x: Floats, loc: Floats, scale: Floats) -> Floats:
    h = hypot(x - loc, scale)
    return where(h == inf, 0, scale / h / arctan2(scale, loc - x) / h)


@in_float64
def cauchy_logsf_dx(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return -cauchy_logcdf_dx(-x, -loc, scale)


@in_float64
def cauchy_ppf_dp(p: Floats, loc: Floats, scale: Floats) -> Floats:
    return scale * cauchit_deriv(p)


@in_float64
def cauchy_logpdf_dscale(x: Floats, loc: Floats, scale: Floats) -> Floats:
    d = x - loc
    h = hypot(d, scale)
    return where(h == inf, 1, (d - scale) / h * ((d + scale) / h)) / scale


@in_float64
def cauchy_cdf_dscale(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return cauchy_logpdf_dx(x, loc, scale) / (2 * pi)


@in_float64
def cauchy_logcdf_dscale(x: Floats, loc: Floats, scale: Floats) -> Floats:
    h, angle = hypot(x - loc, scale), arctan2(scale, loc - x)
    far = angle < 1e-9
    slope = where(h == inf, 0, (loc - x) / h / h / where(far, 1, angle))
    return where(far, 1 / scale, slope)


@in_float64
def cauchy_logsf_dscale(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return cauchy_logcdf_dscale(-x, -loc, scale)


@in_float64
def cauchy_ppf_dscale(p: Floats, loc: Floats, scale: Floats) -> Floats:
    return cauchit_link(p)


@in_float64
def halfcauchy_logpdf_dx(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 0, cauchy_logpdf_dx(x, 0, scale))


@in_float64
def halfcauchy_cdf_dx(x: Floats, scale: Floats) -> Floats:
    return halfcauchy_pdf(x, scale)


@in_float64
def halfcauchy_logcdf_dx(x: Floats, scale: Floats) -> Floats:
    h, angle = hypot(x, scale), arctan2(abs(x), scale)
    near = angle < 1e-9
    slope = where(near, 1 / abs(x), scale / h / h / where(near, 1, angle))
    return where(x < 0, 0, slope)


@in_float64
def halfcauchy_logsf_dx(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 0, cauchy_logsf_dx(x, 0, scale))


@in_float64
def halfcauchy_ppf_dp(p: Floats, scale: Floats) -> Floats:
    return scale * (pi / 2) * (1 + halfcauchy_ppf(p, 1) ** 2)


@in_float64
def halfcauchy_logpdf_dscale(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 0, cauchy_logpdf_dscale(x, 0, scale))


@in_float64
def halfcauchy_cdf_dscale(x: Floats, scale: Floats) -> Floats:
    return halfcauchy_logpdf_dx(x, scale) / pi


@in_float64
def halfcauchy_logcdf_dscale(x: Floats, scale: Floats) -> Floats:
    h, angle = hypot(x, scale), arctan2(x, scale)
    near = angle < 1e-9
    ratio = where(near, 1, x / h / where(near, 1, angle))
    return where((x < 0) | (x == inf), 0, -ratio / h)


@in_float64
def halfcauchy_logsf_dscale(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 0, cauchy_logsf_dscale(x, 0, scale))


@in_float64
def halfcauchy_ppf_dscale(p: Floats, scale: Floats) -> Floats:
    return halfcauchy_ppf(p, 1)


@in_float64
def cauchy_ilogcdf(logp: Floats, loc: Floats, scale: Floats) -> Floats:
    # log(2p), with log(2) in two parts because the sum cancels at the median
    twice = logp + 0.6931471805599453 + 2.3190468138462996e-17
    eta = where(logp < -0.3, tan(pi / 2 * expm1(twice)), cot_pi(-expm1(logp)))
    p = where(logp < -40, 0.25, exp(logp))  # keeps the unused slope finite
    eta = where(logp < -1.4, -cot_pi(p), eta)
    # exp(logp) underflows before the quantile is inf
    far = -scale * (exp(-logp / 2) / pi) * exp(-logp / 2)
    x = where(logp < -40, far, scale * eta)
    return where(logp <= 0, loc + x, nan)


@in_float64
def cauchy_ilogsf(logp: Floats, loc: Floats, scale: Floats) -> Floats:
    return -cauchy_ilogcdf(logp, -loc, scale)


@in_float64
def halfcauchy_ilogcdf(logp: Floats, scale: Floats) -> Floats:
    low = logp < -0.7
    tail = where(low, exp(logp), -expm1(logp))
    upper = halfcauchy_isf(where(low, 0.5, tail), scale)  # 0.5 is never used
    x = where(low, halfcauchy_ppf(tail, scale), upper)
    root = exp(logp / 2)  # exp(logp) underflows before the quantile is 0
    return where(logp < -40, scale * (pi / 2) * root * root, x)


@in_float64
def halfcauchy_ilogsf(logp: Floats, scale: Floats) -> Floats:
    high = logp < -0.7
    tail = where(high, exp(logp), -expm1(logp))
    upper = halfcauchy_isf(where(high & (logp >= -40), tail, 0.5), scale)
    x = where(high, upper, halfcauchy_ppf(tail, scale))
    # exp(logp) underflows before the quantile is inf
    far = scale * (exp(-logp / 2) / (pi / 2)) * exp(-logp / 2)
    return where(logp < -40, far, x)
