"""The Cauchy distribution, with z = (x − loc)/scale.

Every function returns the exact value at its arguments, rounded once, and broadcasts like a NumPy
ufunc, `out` included. float32 and float16 give float32, and other real types float64. Arguments
outside the domain give NaN with NumPy's "invalid value" warning.

`loc` and `scale` are keyword-only, so that neither can be taken for the other.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._kernels import FUNCTIONS

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._kernels.annotations import Out, Result

__all__ = ["cdf", "entropy", "isf", "logcdf", "logpdf", "logsf", "pdf", "ppf", "sf"]

_pdf = FUNCTIONS["cauchy.pdf"]
_logpdf = FUNCTIONS["cauchy.logpdf"]
_cdf = FUNCTIONS["cauchy.cdf"]
_sf = FUNCTIONS["cauchy.sf"]
_logcdf = FUNCTIONS["cauchy.logcdf"]
_logsf = FUNCTIONS["cauchy.logsf"]
_ppf = FUNCTIONS["cauchy.ppf"]
_isf = FUNCTIONS["cauchy.isf"]
_entropy = FUNCTIONS["cauchy.entropy"]


def pdf(x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The density, 1/(π·scale·(1 + z²)).

    Parameters
    ----------
    x : array_like
        Points of the real line.
    loc, scale : array_like
        The median, finite, and the half-width, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> pdf(1.0, scale=2.0)
    np.float64(0.12732395447351627)
    """
    return _pdf(x, loc, scale, out)


def logpdf(
    x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """The logarithm of the density, finite for every finite x.

    Parameters
    ----------
    x : array_like
        Points of the real line.
    loc, scale : array_like
        The median, finite, and the half-width, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> logpdf(1e200)
    np.float64(-922.1787670834676)
    """
    return _logpdf(x, loc, scale, out)


def cdf(x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """P(X ≤ x) = ½ + atan(z)/π.

    Parameters
    ----------
    x : array_like
        Points of the real line.
    loc, scale : array_like
        The median, finite, and the half-width, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> cdf(-1e17)
    np.float64(3.1830988618379066e-18)
    """
    return _cdf(x, loc, scale, out)


def sf(x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """P(X > x) = ½ − atan(z)/π.

    Parameters
    ----------
    x : array_like
        Points of the real line.
    loc, scale : array_like
        The median, finite, and the half-width, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> sf(3.0, loc=1.0, scale=2.0)
    np.float64(0.25)
    """
    return _sf(x, loc, scale, out)


def logcdf(
    x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None
) -> Result:
    """log P(X ≤ x).

    Parameters
    ----------
    x : array_like
        Points of the real line.
    loc, scale : array_like
        The median, finite, and the half-width, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> logcdf(1e20)
    np.float64(-3.1830988618379067e-21)
    """
    return _logcdf(x, loc, scale, out)


def logsf(x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """log P(X > x).

    Parameters
    ----------
    x : array_like
        Points of the real line.
    loc, scale : array_like
        The median, finite, and the half-width, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> logsf(1e20)
    np.float64(-47.196431745730315)
    """
    return _logsf(x, loc, scale, out)


def ppf(x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The quantile, loc + scale·tan(π(x − ½)): the inverse of `cdf`.

    Parameters
    ----------
    x : array_like
        Probabilities, in [0, 1].
    loc, scale : array_like
        The median, finite, and the half-width, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> ppf(1e-20)
    np.float64(-3.1830988618379067e+19)
    """
    return _ppf(x, loc, scale, out)


def isf(x: ArrayLike, *, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The upper quantile, loc − scale·tan(π(x − ½)): the inverse of `sf`.

    Parameters
    ----------
    x : array_like
        Probabilities, in [0, 1].
    loc, scale : array_like
        The median, finite, and the half-width, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> isf(0.025)
    np.float64(12.706204736174705)
    """
    return _isf(x, loc, scale, out)


def entropy(*, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The differential entropy, log(4π·scale).

    Parameters
    ----------
    scale : array_like
        The half-width, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> entropy(scale=2.0)
    np.float64(3.224171427529236)
    """
    return _entropy(scale, out)
