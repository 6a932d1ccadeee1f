"""The short formulas that we recommend. `targets.formulas` prints them in each language.

A formula is assignments and a return, made of arithmetic, `where` and elementary functions. It
gives those arrays, because torch refuses `log(2)`. Its comments are printed with it, so they must
hold in every language.

Autodiff gets the right gradient from them, which takes two habits. A branch is chosen by `where`,
since `abs` and `minimum` have a kink at the point where the branches meet. And the branch that is
not chosen keeps a finite slope, as does an infinite end of an interval. `magnitude`, `if_used` and
`as_end` are printed only where there is autodiff.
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

from ...catalog.points import Floats, Mask


def in_float64(formula: Callable[..., Floats]) -> Callable[..., Floats]:
    """Evaluate float32 in float64, because NumPy's float32 arctan2 alone can be 3 ULP off."""

    @functools.wraps(formula)
    def widened(*args: Floats) -> Floats:
        wide = formula(*(asarray(arg, dtype=float64) for arg in args))
        return asarray(wide, dtype=result_type(*args, 1.0))

    return widened


def if_used(is_used: Mask, value: Floats) -> Floats:
    # Autodiff multiplies an unused slope by 0, so that must be finite.
    return where(is_used, value, 0.25)


def magnitude(x: Floats) -> Floats:
    return where(x < 0, -x, x)  # abs would have no slope at 0


def as_end(x: Floats) -> Floats:
    # An infinite end is a constant, so that no NaN flows back through it.
    return where(x == inf, inf, where(x == -inf, -inf, x))


def cot_pi(q: Floats) -> Floats:
    # pi*q could underflow.
    pole = ones_like(q) / pi / abs(q)
    return where(q < 1e-9, pole, 1 / tan(pi * q))


def log_angle(y: Floats, x: Floats) -> Floats:
    # log(atan2(y, x) / (pi/2)), from that angle or else its complement
    is_low = y < x
    angle = if_used(is_low, arctan2(y, x))
    direct = log(angle) - 0.4515827052894549  # The constant is log(pi/2).
    complement = if_used(~is_low, arctan2(x, y))
    return where(is_low, direct, log1p(-complement / (pi / 2)))


def cot_pi_exp(logp: Floats) -> Floats:
    p = if_used(logp >= -40, exp(logp))
    # 2p - 1 cancels at the median, so log(2) comes in two parts.
    log_2p = logp + 0.6931471805599453
    excess = expm1(log_2p) + 2.3190468138462996e-17
    middle = -tan(pi / 2 * excess)
    upper = where(logp < -0.3, middle, -cot_pi(-expm1(logp)))
    return where(logp < -1.4, cot_pi(p), upper)


def log_small(p: Floats, a: Floats, b: Floats, loc: Floats, scale: Floats) -> Floats:
    # log(p) for an interval. A tiny p underflows, or 1/p overflows in a slope.
    h0 = hypot(as_end(a - loc), if_used(abs(a) < inf, scale))
    h1 = hypot(as_end(b - loc), if_used(abs(b) < inf, scale))
    is_tiny = p < 1e-100
    is_close = b - a < minimum(h0, h1)
    narrow = log(if_used(is_tiny & is_close, b - a)) - log(h0) - log(h1)
    wide = log(if_used(is_tiny & ~is_close, abs(1 / h0 - 1 / h1)))
    parts = log(scale / pi) + where(is_close, narrow, wide)
    return where(is_tiny, parts, log(if_used(~is_tiny, p)))


@in_float64
def cauchit_link(p: Floats) -> Floats:
    q = minimum(p, 1 - p)  # This is exact, as is p - 0.5 where it is used.
    tail = copysign(cot_pi(q), p - 0.5)
    eta = where(q < 0.25, tail, tan(pi * (p - 0.5)))
    return where(q >= 0, eta, nan)


def cauchit_inverse(eta: Floats) -> Floats:
    p = cauchy_cdf(eta, 0, ones_like(eta))
    below_one = p - finfo(p.dtype).eps / 2
    return where((p >= 1) & (eta < inf), below_one, p)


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
    eta = cauchit_link(p)
    return pi * (1 + eta * eta)


@in_float64
def cauchit_deriv2(p: Floats) -> Floats:
    eta = cauchit_link(p)
    return 2 * pi * pi * eta * (1 + eta * eta)


@in_float64
def cauchit_change(eta0: Floats, eta1: Floats) -> Floats:
    product = eta0 * eta1
    least = minimum(eta0 * eta0, eta1 * eta1)
    is_close = (product > -0.5) & (product / 2 < 1 + least)
    # Subtracting the angles of a close pair would cancel.
    run = ones_like(eta0) + if_used(is_close, eta0) * if_used(is_close, eta1)
    slope = if_used(is_close, eta1 - eta0) / run
    side = copysign(ones_like(eta0), eta0)
    angle0 = arctan2(side, side * as_end(eta0))
    angle1 = arctan2(side, side * as_end(eta1))
    return where(is_close, arctan(slope) / pi, (angle0 - angle1) / pi)


@in_float64
def cauchy_pdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    h = hypot(x - loc, scale)
    return scale / h / h / pi


@in_float64
def cauchy_logpdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    h = hypot(x - loc, scale)
    return log(scale) - 2 * log(h) - 1.1447298858494002  # The constant is log(pi).


@in_float64
def cauchy_cdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return arctan2(scale, loc - x) / pi


@in_float64
def cauchy_sf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return arctan2(scale, x - loc) / pi


@in_float64
def cauchy_logcdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    tail = arctan2(scale, magnitude(x - loc)) / pi
    return where(x < loc, log(tail), log1p(-tail))


@in_float64
def cauchy_logsf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return cauchy_logcdf(-x, -loc, scale)


@in_float64
def cauchy_between(a: Floats, b: Floats, loc: Floats, scale: Floats) -> Floats:
    # Subtracting the angles of a close pair would cancel.
    start = as_end(a - loc)
    stop = as_end(b - loc)
    h = hypot(start, if_used(abs(a) < inf, scale))
    is_close = abs(b - a) < minimum(h, hypot(stop, scale))
    run = if_used(is_close, scale / h * scale + start / h * if_used(is_close, stop))
    near = arctan(scale / h * if_used(is_close, b - a) / run)
    side = copysign(ones_like(start), start)
    angle0 = arctan2(if_used(abs(a) < inf, scale), side * start)
    angle1 = arctan2(if_used(abs(b) < inf, scale), side * stop)
    return where(is_close, near, side * (angle0 - angle1)) / pi


@in_float64
def cauchy_logbetween(a: Floats, b: Floats, loc: Floats, scale: Floats) -> Floats:
    p = cauchy_between(a, b, loc, scale)
    small = log_small(p, a, b, loc, scale)
    below = arctan2(if_used(abs(a) < inf, scale), as_end(loc - a)) / pi
    above = arctan2(if_used(abs(b) < inf, scale), as_end(b - loc)) / pi
    is_low = p < 0.5
    value = where(is_low, small, log1p(-if_used(~is_low, below + above)))
    return where(a <= b, value, nan)


@in_float64
def cauchy_ppf(p: Floats, loc: Floats, scale: Floats) -> Floats:
    return loc + scale * cauchit_link(p)


@in_float64
def cauchy_isf(p: Floats, loc: Floats, scale: Floats) -> Floats:
    return loc - scale * cauchit_link(p)


@in_float64
def cauchy_entropy(scale: Floats) -> Floats:
    return log(scale) + 2.5310242469692907  # The constant is log(4*pi).


@in_float64
def halfcauchy_pdf(x: Floats, scale: Floats) -> Floats:
    h = hypot(x, scale)
    return where(x < 0, 0, scale / h / h / (pi / 2))


@in_float64
def halfcauchy_logpdf(x: Floats, scale: Floats) -> Floats:
    h = hypot(x, scale)
    value = log(scale) - 2 * log(h) - 0.4515827052894549  # The constant is log(pi/2).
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
def halfcauchy_between(a: Floats, b: Floats, scale: Floats) -> Floats:
    start = where(a < 0, 0, a)
    stop = where(b < 0, 0, b)
    return 2 * cauchy_between(start, stop, 0, scale)


@in_float64
def halfcauchy_logbetween(a: Floats, b: Floats, scale: Floats) -> Floats:
    start = where(a < 0, 0, a)
    stop = where(b < 0, 0, b)
    p = cauchy_between(start, stop, 0, scale)
    half = log_small(p, start, stop, 0 * scale, scale)
    small = half + 0.6931471805599453  # The constant is log(2).
    below = halfcauchy_cdf(as_end(a), if_used(abs(a) < inf, scale))
    above = halfcauchy_sf(as_end(b), if_used(abs(b) < inf, scale))
    is_low = p < 0.25
    value = where(is_low, small, log1p(-if_used(~is_low, below + above)))
    return where(a <= b, where(b < 0, -inf, value), nan)


@in_float64
def halfcauchy_ppf(p: Floats, scale: Floats) -> Floats:
    upper = scale / tan(pi / 2 * (1 - p))
    x = where(p < 0.5, scale * tan(pi / 2 * p), upper)
    return where((p >= 0) & (p <= 1), x, nan)


@in_float64
def halfcauchy_isf(p: Floats, scale: Floats) -> Floats:
    extreme = scale / (pi / 2) / abs(p)
    lower = scale * tan(pi / 2 * (1 - p))
    usual = where(p < 0.5, scale / tan(pi / 2 * p), lower)
    x = where(p < 1e-9, extreme, usual)
    return where((p >= 0) & (p <= 1), x, nan)


@in_float64
def halfcauchy_entropy(scale: Floats) -> Floats:
    return log(scale) + 1.8378770664093456  # The constant is log(2*pi).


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
    angle = arctan2(scale, loc - x)
    is_far = angle < 1e-9
    return where(is_far, 1 / h, scale / h / if_used(~is_far, angle) / h)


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
    ratio = (d - scale) / h * ((d + scale) / h)
    return where(h == inf, 1 / scale, ratio / scale)


@in_float64
def cauchy_cdf_dscale(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return cauchy_logpdf_dx(x, loc, scale) / (2 * pi)


@in_float64
def cauchy_logcdf_dscale(x: Floats, loc: Floats, scale: Floats) -> Floats:
    angle = arctan2(scale, loc - x)
    is_far = angle < 1e-9
    h = hypot(x - loc, scale)
    slope = (loc - x) / h * (1 / h / if_used(~is_far, angle))
    return where(is_far, 1 / scale, where(h == inf, 0, slope))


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
    angle = arctan2(abs(x), scale)
    is_near = angle < 1e-9
    h = hypot(x, scale)
    slope = scale / h / h / if_used(~is_near, angle)
    return where(x < 0, 0, where(is_near, 1 / abs(x), slope))


@in_float64
def halfcauchy_logsf_dx(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 0, cauchy_logsf_dx(x, 0, scale))


@in_float64
def halfcauchy_ppf_dp(p: Floats, scale: Floats) -> Floats:
    z = halfcauchy_ppf(p, 1)
    return scale * (pi / 2) * (1 + z * z)


@in_float64
def halfcauchy_logpdf_dscale(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 0, cauchy_logpdf_dscale(x, 0, scale))


@in_float64
def halfcauchy_cdf_dscale(x: Floats, scale: Floats) -> Floats:
    return halfcauchy_logpdf_dx(x, scale) / pi


@in_float64
def halfcauchy_logcdf_dscale(x: Floats, scale: Floats) -> Floats:
    h = hypot(x, scale)
    angle = arctan2(x, scale)
    is_near = angle < 1e-9
    ratio = where(is_near, 1, x / h / if_used(~is_near, angle))
    return where((x < 0) | (x == inf), 0, -ratio / h)


@in_float64
def halfcauchy_logsf_dscale(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 0, cauchy_logsf_dscale(x, 0, scale))


@in_float64
def halfcauchy_ppf_dscale(p: Floats, scale: Floats) -> Floats:
    return halfcauchy_ppf(p, 1)


@in_float64
def cauchy_ilogcdf(logp: Floats, loc: Floats, scale: Floats) -> Floats:
    # exp(logp) underflows before the quantile overflows.
    factor = scale * (exp(-logp / 2) / pi)
    tail = loc - factor * exp(-logp / 2)
    x = where(logp < -40, tail, loc - scale * cot_pi_exp(logp))
    return where(logp <= 0, x, nan)


@in_float64
def cauchy_ilogsf(logp: Floats, loc: Floats, scale: Floats) -> Floats:
    return -cauchy_ilogcdf(logp, -loc, scale)


@in_float64
def halfcauchy_ilogcdf(logp: Floats, scale: Floats) -> Floats:
    root = exp(logp / 2)  # exp(logp) underflows before the quantile is 0.
    is_low = logp < -0.7
    lower = halfcauchy_ppf(if_used(is_low, exp(logp)), scale)
    upper = halfcauchy_isf(if_used(~is_low, -expm1(logp)), scale)
    x = where(is_low, lower, upper)
    return where(logp < -40, scale * (pi / 2) * root * root, x)


@in_float64
def halfcauchy_ilogsf(logp: Floats, scale: Floats) -> Floats:
    # exp(logp) underflows before the quantile overflows.
    factor = scale * (exp(-logp / 2) / (pi / 2))
    tail = factor * exp(-logp / 2)
    is_high = logp < -0.7
    p = if_used(is_high & (logp >= -40), exp(logp))
    lower = halfcauchy_ppf(if_used(~is_high, -expm1(logp)), scale)
    x = where(is_high, halfcauchy_isf(p, scale), lower)
    return where(logp < -40, tail, x)
