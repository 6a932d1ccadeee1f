"""The half-Cauchy distribution on [0, ∞), with z = x/scale.

Every function returns the exact value at its arguments, rounded once, and broadcasts like a NumPy
ufunc, `out` included. float32 and float16 give float32, and other real types float64. Arguments
outside the domain give NaN with NumPy's "invalid value" warning.

`scale` is keyword-only, because SciPy takes a second positional argument as `loc`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._kernels import FUNCTIONS

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._kernels.annotations import Out, Result

__all__ = ["cdf", "entropy", "isf", "logcdf", "logpdf", "logsf", "pdf", "ppf", "sf"]

_pdf = FUNCTIONS["halfcauchy.pdf"]
_logpdf = FUNCTIONS["halfcauchy.logpdf"]
_cdf = FUNCTIONS["halfcauchy.cdf"]
_sf = FUNCTIONS["halfcauchy.sf"]
_logcdf = FUNCTIONS["halfcauchy.logcdf"]
_logsf = FUNCTIONS["halfcauchy.logsf"]
_ppf = FUNCTIONS["halfcauchy.ppf"]
_isf = FUNCTIONS["halfcauchy.isf"]
_entropy = FUNCTIONS["halfcauchy.entropy"]


def pdf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The density, 2/(π·scale·(1 + z²)), and 0 below 0.

    Parameters
    ----------
    x : array_like
        Points of the real line.
    scale : array_like
        The median, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> pdf(1.0, scale=2.0)
    np.float64(0.25464790894703254)
    """
    return _pdf(x, scale, out)


def logpdf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The logarithm of the density, and −inf below 0.

    Parameters
    ----------
    x : array_like
        Points of the real line.
    scale : array_like
        The median, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> logpdf(10.0)
    np.float64(-5.066703222130714)
    """
    return _logpdf(x, scale, out)


def cdf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """P(X ≤ x) = 2·atan(z)/π, and 0 below 0.

    Parameters
    ----------
    x : array_like
        Points of the real line.
    scale : array_like
        The median, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> cdf(1e-17)
    np.float64(6.366197723675814e-18)
    """
    return _cdf(x, scale, out)


def sf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """P(X > x) = 1 − 2·atan(z)/π, and 1 below 0.

    Parameters
    ----------
    x : array_like
        Points of the real line.
    scale : array_like
        The median, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> sf(2e16)
    np.float64(3.183098861837907e-17)
    """
    return _sf(x, scale, out)


def logcdf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """log P(X ≤ x), and −inf up to 0.

    Parameters
    ----------
    x : array_like
        Points of the real line.
    scale : array_like
        The median, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> logcdf(1e20)
    np.float64(-6.366197723675813e-21)
    """
    return _logcdf(x, scale, out)


def logsf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """log P(X > x), and 0 up to 0.

    Parameters
    ----------
    x : array_like
        Points of the real line.
    scale : array_like
        The median, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> logsf(1e-20)
    np.float64(-6.366197723675813e-21)
    """
    return _logsf(x, scale, out)


def ppf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The quantile, scale·tan(πx/2): the inverse of `cdf`.

    Parameters
    ----------
    x : array_like
        Probabilities, in [0, 1].
    scale : array_like
        The median, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> ppf(0.95)
    np.float64(12.706204736174694)
    """
    return _ppf(x, scale, out)


def isf(x: ArrayLike, *, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The upper quantile, scale/tan(πx/2): the inverse of `sf`.

    Parameters
    ----------
    x : array_like
        Probabilities, in [0, 1].
    scale : array_like
        The median, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> isf(0.05, scale=2.5)
    np.float64(31.76551184043676)
    """
    return _isf(x, scale, out)


def entropy(*, scale: ArrayLike = 1.0, out: Out = None) -> Result:
    """The differential entropy, log(2π·scale).

    Parameters
    ----------
    scale : array_like
        The median, positive and finite.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> entropy(scale=1.0)
    np.float64(1.8378770664093456)
    """
    return _entropy(scale, out)
