"""The short formulas that we recommend. Reports quote this source as their advice."""

# mypy: disable-error-code="no-any-return"

import functools
from collections.abc import Callable

import numpy as np
from numpy import arctan, arctan2, copysign, hypot, inf, log, log1p, minimum, nan, pi, tan, where

from ...floats import Floats


def in_float64(formula: Callable[..., Floats]) -> Callable[..., Floats]:
    """Evaluate float32 in float64, because NumPy's float32 arctan2 alone can be 3 ULP off."""

    @functools.wraps(formula)
    def widened(*args: Floats) -> Floats:
        wide = formula(*(np.asarray(arg, np.float64) for arg in args))
        return wide.astype(np.result_type(*args, 1.0), copy=False)

    return widened


def cot_pi(q: Floats) -> Floats:
    # The first branch keeps pi*q from underflowing.
    return where(q < 1e-9, 1 / pi / abs(q), 1 / tan(pi * q))


@in_float64
def cauchit_link(p: Floats) -> Floats:
    q = minimum(p, 1 - p)  # exact, as is p - 0.5 where it is used
    eta = where(q < 0.25, copysign(cot_pi(q), p - 0.5), tan(pi * (p - 0.5)))
    return where(q >= 0, eta, nan)


def cauchit_inverse(eta: Floats) -> Floats:
    p = (arctan2(1, -eta, dtype=float) / pi).astype(eta.dtype)
    return where(eta < inf, minimum(p, 1 - np.finfo(p.dtype).epsneg), p)


@in_float64
def cauchit_inverse_deriv(eta: Floats) -> Floats:
    h = hypot(1, eta)
    return 1 / pi / h / h


@in_float64
def cauchit_inverse_deriv2(eta: Floats) -> Floats:
    h = hypot(1, eta)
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
    near = arctan2(eta1 - eta0, 1 + eta0 * eta1)
    far = arctan(eta1) - arctan(eta0)
    return where(np.isfinite(eta0 * eta1), near, far) / pi


@in_float64
def cauchy_pdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    h = hypot(x - loc, scale)
    return scale / h / h / pi


@in_float64
def cauchy_logpdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return log(scale / pi) - 2 * log(hypot(x - loc, scale))


@in_float64
def cauchy_cdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return arctan2(scale, loc - x) / pi


@in_float64
def cauchy_sf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return arctan2(scale, x - loc) / pi


@in_float64
def cauchy_logcdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    tail = arctan2(scale, abs(x - loc)) / pi
    return where(x < loc, log(tail), log1p(-tail))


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
    return log(scale) + log(4 * pi)


@in_float64
def halfcauchy_pdf(x: Floats, scale: Floats) -> Floats:
    h = hypot(x, scale)
    return where(x < 0, 0, scale / h / h / (pi / 2))


@in_float64
def halfcauchy_logpdf(x: Floats, scale: Floats) -> Floats:
    h = hypot(x, scale)
    return where(x < 0, -inf, log(scale / (pi / 2)) - 2 * log(h))


@in_float64
def halfcauchy_cdf(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 0, arctan2(x, scale) / (pi / 2))


@in_float64
def halfcauchy_sf(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 1, arctan2(scale, x) / (pi / 2))


@in_float64
def halfcauchy_logcdf(x: Floats, scale: Floats) -> Floats:
    low = log(arctan2(x, scale)) - log(pi / 2)  # the cdf can underflow
    high = log1p(-arctan2(scale, x) / (pi / 2))
    return where(x < 0, -inf, where(x < scale, low, high))


@in_float64
def halfcauchy_logsf(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 0, halfcauchy_logcdf(scale, abs(x)))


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
    return log(scale) + log(2 * pi)
