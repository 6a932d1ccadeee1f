"""The Cauchy distribution, with z = (x − loc)/scale.

Every function returns the exact value at its arguments, rounded once, and broadcasts like a NumPy
ufunc. float32 and float16 give float32, and other real types float64. Arguments outside the domain
give NaN with NumPy's "invalid value" warning.

At an end of its domain a derivative is its limit. The derivative in loc is minus that in x, or 1
for a quantile.

Parameters
----------
loc, scale : array_like
    The median, finite, and the half-width, positive and finite. They are keyword-only, so that
    neither can be taken for the other.
out : ndarray, optional
    Where to store the result.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._kernels import FUNCTIONS

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._kernels.annotations import Out, Result

__all__ = [
    "between",
    "cdf",
    "cdf_dscale",
    "cdf_dx",
    "entropy",
    "ilogcdf",
    "ilogsf",
    "isf",
    "logbetween",
    "logcdf",
    "logcdf_dscale",
    "logcdf_dx",
    "logpdf",
    "logpdf_dscale",
    "logpdf_dx",
    "logsf",
    "logsf_dscale",
    "logsf_dx",
    "pdf",
    "ppf",
    "ppf_dp",
    "ppf_dscale",
    "sf",
]


def pdf(x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The density, 1/(π·scale·(1 + z²)).

    >>> pdf(1.0, scale=2.0)
    np.float64(0.12732395447351627)
    """
    return FUNCTIONS["cauchy.pdf"](x, loc, scale, out)


def logpdf(
    x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """The logarithm of the density, finite for every finite x.

    >>> logpdf(1e200)
    np.float64(-922.1787670834676)
    """
    return FUNCTIONS["cauchy.logpdf"](x, loc, scale, out)


def cdf(x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """P(X ≤ x) = ½ + atan(z)/π.

    >>> cdf(-1e17)
    np.float64(3.1830988618379066e-18)
    """
    return FUNCTIONS["cauchy.cdf"](x, loc, scale, out)


def sf(x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """P(X > x) = ½ − atan(z)/π.

    >>> sf(3.0, loc=1.0, scale=2.0)
    np.float64(0.25)
    """
    return FUNCTIONS["cauchy.sf"](x, loc, scale, out)


def logcdf(
    x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """log P(X ≤ x).

    >>> logcdf(1e20)
    np.float64(-3.1830988618379067e-21)
    """
    return FUNCTIONS["cauchy.logcdf"](x, loc, scale, out)


def logsf(x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """log P(X > x).

    >>> logsf(1e20)
    np.float64(-47.196431745730315)
    """
    return FUNCTIONS["cauchy.logsf"](x, loc, scale, out)


def between(
    a: ArrayLike, b: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """P(a < X ≤ b) = cdf(b) − cdf(a), without cancellation. It is negative for a > b.

    >>> between(1e9, 1e9 + 1, scale=3)
    np.float64(9.549296575964423e-19)
    """
    return FUNCTIONS["cauchy.between"](a, b, loc, scale, out)


def logbetween(
    a: ArrayLike, b: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """log P(a < X ≤ b), for a ≤ b.

    >>> logbetween(-1e20, 1e20)
    np.float64(-6.366197723675813e-21)
    >>> logbetween(1e200, 2e200, scale=1e-200)
    np.float64(-922.8719142640276)
    """
    return FUNCTIONS["cauchy.logbetween"](a, b, loc, scale, out)


def ppf(x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The quantile at a probability x, loc + scale·tan(π(x − ½)): the inverse of `cdf`.

    >>> ppf(1e-20)
    np.float64(-3.1830988618379067e+19)
    """
    return FUNCTIONS["cauchy.ppf"](x, loc, scale, out)


def isf(x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The upper quantile at a probability x, loc − scale·tan(π(x − ½)): the inverse of `sf`.

    >>> isf(0.025)
    np.float64(12.706204736174705)
    """
    return FUNCTIONS["cauchy.isf"](x, loc, scale, out)


def ilogcdf(
    logp: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """The x at which `logcdf` is logp ≤ 0, even where exp(logp) would underflow.

    >>> ilogcdf(-800.0, scale=1e-100)
    np.float64(-8.678319797435321e+246)
    """
    return FUNCTIONS["cauchy.ilogcdf"](logp, loc, scale, out)


def ilogsf(
    logp: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """The x at which `logsf` is logp ≤ 0.

    >>> ilogsf(-1e-20)
    np.float64(-3.1830988618379067e+19)
    """
    return FUNCTIONS["cauchy.ilogsf"](logp, loc, scale, out)


def entropy(*, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The differential entropy, log(4π·scale).

    >>> entropy(scale=2.0)
    np.float64(3.224171427529236)
    """
    return FUNCTIONS["cauchy.entropy"](scale, out)


def logpdf_dx(
    x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """The derivative of `logpdf` in x, −2z/(scale·(1 + z²)).

    >>> logpdf_dx(1e200)
    np.float64(-2e-200)
    """
    return FUNCTIONS["cauchy.logpdf_dx"](x, loc, scale, out)


def cdf_dx(
    x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """The derivative of `cdf` in x, which is `pdf`.

    >>> cdf_dx(0.0)
    np.float64(0.3183098861837907)
    """
    return FUNCTIONS["cauchy.cdf_dx"](x, loc, scale, out)


def logcdf_dx(
    x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """The derivative of `logcdf` in x, pdf/cdf.

    >>> logcdf_dx(-1e200)
    np.float64(1e-200)
    """
    return FUNCTIONS["cauchy.logcdf_dx"](x, loc, scale, out)


def logsf_dx(
    x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """The derivative of `logsf` in x, −pdf/sf.

    >>> logsf_dx(0.0)
    np.float64(-0.6366197723675814)
    """
    return FUNCTIONS["cauchy.logsf_dx"](x, loc, scale, out)


def ppf_dp(
    x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """The derivative of `ppf` in the probability x, π·scale/sin²(πx).

    >>> ppf_dp(0.5, scale=2.0)
    np.float64(6.283185307179586)
    """
    return FUNCTIONS["cauchy.ppf_dp"](x, loc, scale, out)


def logpdf_dscale(
    x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """The derivative of `logpdf` in the scale, (z² − 1)/(scale·(z² + 1)).

    >>> logpdf_dscale(1e200, scale=2.0)
    np.float64(0.5)
    """
    return FUNCTIONS["cauchy.logpdf_dscale"](x, loc, scale, out)


def cdf_dscale(
    x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """The derivative of `cdf` in the scale, −z·pdf.

    >>> cdf_dscale(1.0)
    np.float64(-0.15915494309189535)
    """
    return FUNCTIONS["cauchy.cdf_dscale"](x, loc, scale, out)


def logcdf_dscale(
    x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """The derivative of `logcdf` in the scale, −z·pdf/cdf.

    >>> logcdf_dscale(-1e200)
    np.float64(1.0)
    """
    return FUNCTIONS["cauchy.logcdf_dscale"](x, loc, scale, out)


def logsf_dscale(
    x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """The derivative of `logsf` in the scale, z·pdf/sf.

    >>> logsf_dscale(1.0)
    np.float64(0.6366197723675814)
    """
    return FUNCTIONS["cauchy.logsf_dscale"](x, loc, scale, out)


def ppf_dscale(
    x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """The derivative of `ppf` in the scale, tan(π(x − ½)) at a probability x.

    >>> ppf_dscale(0.75, scale=2.0)
    np.float64(1.0)
    """
    return FUNCTIONS["cauchy.ppf_dscale"](x, loc, scale, out)
