"""The half-Cauchy distribution on [0, ∞), with z = x/scale.

Every function returns the exact value at its arguments, rounded once, and broadcasts like a NumPy
ufunc. float32 and float16 give float32, and other real types float64. Arguments outside the domain
give NaN with NumPy's "invalid value" warning.

At an end of the support a derivative is its limit from inside, and below the support it is 0.

Parameters
----------
scale : array_like
    The median, positive and finite. It is keyword-only, because SciPy takes a second positional
    argument as `loc`.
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


def pdf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The density, 2/(π·scale·(1 + z²)), and 0 below 0.

    >>> pdf(1.0, scale=2.0)
    np.float64(0.25464790894703254)
    """
    return FUNCTIONS["halfcauchy.pdf"](x, scale, out)


def logpdf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The logarithm of the density, and −inf below 0.

    >>> logpdf(10.0)
    np.float64(-5.066703222130714)
    """
    return FUNCTIONS["halfcauchy.logpdf"](x, scale, out)


def cdf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """P(X ≤ x) = 2·atan(z)/π, and 0 below 0.

    >>> cdf(1e-17)
    np.float64(6.366197723675814e-18)
    """
    return FUNCTIONS["halfcauchy.cdf"](x, scale, out)


def sf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """P(X > x) = 1 − 2·atan(z)/π, and 1 below 0.

    >>> sf(1e17)
    np.float64(6.366197723675813e-18)
    """
    return FUNCTIONS["halfcauchy.sf"](x, scale, out)


def logcdf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """log P(X ≤ x), and −inf at 0 and below.

    >>> logcdf(1e20)
    np.float64(-6.366197723675813e-21)
    """
    return FUNCTIONS["halfcauchy.logcdf"](x, scale, out)


def logsf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """log P(X > x), and 0 at 0 and below.

    >>> logsf(1e-20)
    np.float64(-6.366197723675813e-21)
    """
    return FUNCTIONS["halfcauchy.logsf"](x, scale, out)


def between(a: ArrayLike, b: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """P(a < X ≤ b) = cdf(b) − cdf(a), without cancellation. It is negative for a > b.

    >>> between(-1.0, 2.0, scale=2.0)
    np.float64(0.5)
    """
    return FUNCTIONS["halfcauchy.between"](a, b, scale, out)


def logbetween(a: ArrayLike, b: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """log P(a < X ≤ b), for a ≤ b.

    >>> logbetween(0.0, 1e20)
    np.float64(-6.366197723675813e-21)
    """
    return FUNCTIONS["halfcauchy.logbetween"](a, b, scale, out)


def ppf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The quantile at a probability x, scale·tan(πx/2): the inverse of `cdf`.

    >>> ppf(0.95)
    np.float64(12.706204736174694)
    """
    return FUNCTIONS["halfcauchy.ppf"](x, scale, out)


def isf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The upper quantile at a probability x, scale/tan(πx/2): the inverse of `sf`.

    >>> isf(1e-20)
    np.float64(6.3661977236758135e+19)
    """
    return FUNCTIONS["halfcauchy.isf"](x, scale, out)


def ilogcdf(logp: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The x at which `logcdf` is logp ≤ 0.

    >>> ilogcdf(-1e-20)
    np.float64(6.3661977236758135e+19)
    """
    return FUNCTIONS["halfcauchy.ilogcdf"](logp, scale, out)


def ilogsf(logp: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The x at which `logsf` is logp ≤ 0, even where exp(logp) would underflow.

    >>> ilogsf(-800.0, scale=1e-100)
    np.float64(1.7356639594870642e+247)
    """
    return FUNCTIONS["halfcauchy.ilogsf"](logp, scale, out)


def entropy(*, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The differential entropy, log(2π·scale).

    >>> entropy(scale=2.0)
    np.float64(2.5310242469692907)
    """
    return FUNCTIONS["halfcauchy.entropy"](scale, out)


def logpdf_dx(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The derivative of `logpdf` in x, −2z/(scale·(1 + z²)).

    >>> logpdf_dx(1e200)
    np.float64(-2e-200)
    """
    return FUNCTIONS["halfcauchy.logpdf_dx"](x, scale, out)


def cdf_dx(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The derivative of `cdf` in x, which is `pdf`.

    >>> cdf_dx(0.0)
    np.float64(0.6366197723675814)
    """
    return FUNCTIONS["halfcauchy.cdf_dx"](x, scale, out)


def logcdf_dx(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The derivative of `logcdf` in x, pdf/cdf.

    >>> logcdf_dx(1e-200)
    np.float64(1e+200)
    """
    return FUNCTIONS["halfcauchy.logcdf_dx"](x, scale, out)


def logsf_dx(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The derivative of `logsf` in x, −pdf/sf.

    >>> logsf_dx(0.0)
    np.float64(-0.6366197723675814)
    """
    return FUNCTIONS["halfcauchy.logsf_dx"](x, scale, out)


def ppf_dp(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The derivative of `ppf` in the probability x, π·scale/(2·cos²(πx/2)).

    >>> ppf_dp(0.5, scale=2.0)
    np.float64(6.283185307179586)
    """
    return FUNCTIONS["halfcauchy.ppf_dp"](x, scale, out)


def logpdf_dscale(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The derivative of `logpdf` in the scale, (z² − 1)/(scale·(z² + 1)).

    >>> logpdf_dscale(1e200, scale=2.0)
    np.float64(0.5)
    """
    return FUNCTIONS["halfcauchy.logpdf_dscale"](x, scale, out)


def cdf_dscale(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The derivative of `cdf` in the scale, −z·pdf.

    >>> cdf_dscale(1.0)
    np.float64(-0.3183098861837907)
    """
    return FUNCTIONS["halfcauchy.cdf_dscale"](x, scale, out)


def logcdf_dscale(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The derivative of `logcdf` in the scale, −z·pdf/cdf.

    >>> logcdf_dscale(0.0, scale=2.0)
    np.float64(-0.5)
    """
    return FUNCTIONS["halfcauchy.logcdf_dscale"](x, scale, out)


def logsf_dscale(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The derivative of `logsf` in the scale, z·pdf/sf.

    >>> logsf_dscale(1.0)
    np.float64(0.6366197723675814)
    """
    return FUNCTIONS["halfcauchy.logsf_dscale"](x, scale, out)


def ppf_dscale(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The derivative of `ppf` in the scale, tan(πx/2) at a probability x.

    >>> ppf_dscale(0.5, scale=2.0)
    np.float64(1.0)
    """
    return FUNCTIONS["halfcauchy.ppf_dscale"](x, scale, out)
