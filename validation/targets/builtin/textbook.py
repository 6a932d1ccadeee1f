"""The definitions as they are printed: right in exact arithmetic, and the usual source of bugs.

Like the `stable` formulas, they run on NumPy, torch and JAX. The benchmarks time them as the peers.
"""

# mypy: disable-error-code="no-any-return"

from numpy import arctan, cos, log, pi, tan, where

from ...catalog.points import Floats


def cauchit_link(p: Floats) -> Floats:
    return tan(pi * (p - 0.5))


def cauchit_inverse(eta: Floats) -> Floats:
    return 0.5 + arctan(eta) / pi


def cauchit_inverse_deriv(eta: Floats) -> Floats:
    return 1 / (pi * (1 + eta**2))


def cauchit_inverse_deriv2(eta: Floats) -> Floats:
    return -2 * eta / (pi * (1 + eta**2) ** 2)


def cauchit_deriv(p: Floats) -> Floats:
    return pi / cos(pi * (p - 0.5)) ** 2


def cauchit_deriv2(p: Floats) -> Floats:
    eta = cauchit_link(p)
    return 2 * pi**2 * eta * (1 + eta**2)


def cauchit_change(eta0: Floats, eta1: Floats) -> Floats:
    return cauchit_inverse(eta1) - cauchit_inverse(eta0)


def cauchy_pdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return 1 / (pi * scale * (1 + ((x - loc) / scale) ** 2))


def cauchy_logpdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return log(cauchy_pdf(x, loc, scale))


def cauchy_cdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return cauchit_inverse((x - loc) / scale)


def cauchy_sf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return 1 - cauchy_cdf(x, loc, scale)


def cauchy_logcdf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return log(cauchy_cdf(x, loc, scale))


def cauchy_logsf(x: Floats, loc: Floats, scale: Floats) -> Floats:
    return log(cauchy_sf(x, loc, scale))


def cauchy_between(a: Floats, b: Floats, loc: Floats, scale: Floats) -> Floats:
    return cauchy_cdf(b, loc, scale) - cauchy_cdf(a, loc, scale)


def cauchy_logbetween(a: Floats, b: Floats, loc: Floats, scale: Floats) -> Floats:
    return log(cauchy_between(a, b, loc, scale))


def cauchy_ppf(p: Floats, loc: Floats, scale: Floats) -> Floats:
    return loc + scale * cauchit_link(p)


def cauchy_isf(p: Floats, loc: Floats, scale: Floats) -> Floats:
    return cauchy_ppf(1 - p, loc, scale)


def cauchy_entropy(scale: Floats) -> Floats:
    return log(4 * pi * scale)


def halfcauchy_pdf(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 0, 2 / (pi * scale * (1 + (x / scale) ** 2)))


def halfcauchy_logpdf(x: Floats, scale: Floats) -> Floats:
    return log(halfcauchy_pdf(x, scale))


def halfcauchy_cdf(x: Floats, scale: Floats) -> Floats:
    return where(x < 0, 0, 2 / pi * arctan(x / scale))


def halfcauchy_sf(x: Floats, scale: Floats) -> Floats:
    return 1 - halfcauchy_cdf(x, scale)


def halfcauchy_logcdf(x: Floats, scale: Floats) -> Floats:
    return log(halfcauchy_cdf(x, scale))


def halfcauchy_logsf(x: Floats, scale: Floats) -> Floats:
    return log(halfcauchy_sf(x, scale))


def halfcauchy_between(a: Floats, b: Floats, scale: Floats) -> Floats:
    return halfcauchy_cdf(b, scale) - halfcauchy_cdf(a, scale)


def halfcauchy_logbetween(a: Floats, b: Floats, scale: Floats) -> Floats:
    return log(halfcauchy_between(a, b, scale))


def halfcauchy_ppf(p: Floats, scale: Floats) -> Floats:
    return scale * tan(pi * p / 2)


def halfcauchy_isf(p: Floats, scale: Floats) -> Floats:
    return halfcauchy_ppf(1 - p, scale)


def halfcauchy_entropy(scale: Floats) -> Floats:
    return log(2 * pi * scale)
