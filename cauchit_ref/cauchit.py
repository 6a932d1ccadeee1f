"""The cauchit link g(p) = tan(π(p − ½)), its inverse F, and their derivatives.

Every function returns the exact value at its arguments, rounded once, and broadcasts like a NumPy
ufunc, `out` included. float32 and float16 give float32, and other real types float64. A p outside
[0, 1] gives NaN with NumPy's "invalid value" warning.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._kernels import FUNCTIONS

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._kernels.annotations import Out, Result

__all__ = ["change", "deriv", "deriv2", "inverse", "inverse_deriv", "inverse_deriv2", "link"]

_link = FUNCTIONS["cauchit.link"]
_inverse = FUNCTIONS["cauchit.inverse"]
_deriv = FUNCTIONS["cauchit.deriv"]
_deriv2 = FUNCTIONS["cauchit.deriv2"]
_inverse_deriv = FUNCTIONS["cauchit.inverse_deriv"]
_inverse_deriv2 = FUNCTIONS["cauchit.inverse_deriv2"]
_change = FUNCTIONS["cauchit.change"]


def link(p: ArrayLike, *, out: Out = None) -> Result:
    """The link, tan(π(p − ½)): −inf at 0 and +inf at 1.

    Parameters
    ----------
    p : array_like
        Probabilities, in [0, 1].
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> link([0.25, 0.5, 1.0])
    array([-1.,  0., inf])
    """
    return _link(p, out)


def inverse(eta: ArrayLike, *, out: Out = None) -> Result:
    """The inverse link, ½ + atan(η)/π.

    For finite η the result is the nearest float strictly inside (0, 1), because a fitted
    probability of 1 breaks every likelihood. `cauchy.cdf` rounds to 1 there.

    Parameters
    ----------
    eta : array_like
        Linear predictors.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> inverse(1e300)
    np.float64(0.9999999999999999)
    """
    return _inverse(eta, out)


def deriv(p: ArrayLike, *, out: Out = None) -> Result:
    """The link's derivative, π/sin²(πp): +inf at 0 and 1.

    Parameters
    ----------
    p : array_like
        Probabilities, in [0, 1].
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> deriv(0.25)
    np.float64(6.283185307179586)
    """
    return _deriv(p, out)


def deriv2(p: ArrayLike, *, out: Out = None) -> Result:
    """The link's second derivative, −2π²·cos(πp)/sin³(πp): −inf at 0 and +inf at 1.

    Parameters
    ----------
    p : array_like
        Probabilities, in [0, 1].
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> deriv2(0.25)
    np.float64(-39.47841760435743)
    """
    return _deriv2(p, out)


def inverse_deriv(eta: ArrayLike, *, out: Out = None) -> Result:
    """The derivative of the inverse link, 1/(π(1 + η²)).

    Parameters
    ----------
    eta : array_like
        Linear predictors.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> inverse_deriv(1.0)
    np.float64(0.15915494309189535)
    """
    return _inverse_deriv(eta, out)


def inverse_deriv2(eta: ArrayLike, *, out: Out = None) -> Result:
    """The second derivative of the inverse link, −2η/(π(1 + η²)²).

    Parameters
    ----------
    eta : array_like
        Linear predictors.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> inverse_deriv2(2.0)
    np.float64(-0.05092958178940651)
    """
    return _inverse_deriv2(eta, out)


def change(eta0: ArrayLike, eta1: ArrayLike, *, out: Out = None) -> Result:
    """The change in probability F(η₁) − F(η₀), without cancellation.

    Parameters
    ----------
    eta0, eta1 : array_like
        Linear predictors before and after.
    out : ndarray, optional
        Where to store the result.

    Examples
    --------
    >>> change(1e9, 1e9 + 1)
    np.float64(3.183098858654808e-19)
    """
    return _change(eta0, eta1, out)
