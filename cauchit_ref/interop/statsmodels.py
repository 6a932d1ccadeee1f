"""The cauchit link for statsmodels, correctly rounded and without clipping."""

from typing import Any

from .. import cauchit

try:
    from statsmodels.genmod.families.links import Cauchy
except ImportError as error:
    raise ImportError("CauchitLink needs statsmodels: pip install statsmodels") from error

__all__ = ["CauchitLink"]


class CauchitLink(Cauchy):  # type: ignore[misc]
    """A drop-in for ``statsmodels.genmod.families.links.Cauchy``.

    That link clips probabilities to [2.2e-16, 1 − 2.2e-16]; this one takes them as they are.
    It changes the arithmetic only: ``GLM.fit`` still stops at the first maximum that it meets.

    Examples
    --------
    >>> import statsmodels.api as sm
    >>> from cauchit_ref.interop.statsmodels import CauchitLink
    >>> family = sm.families.Binomial(CauchitLink())
    >>> sm.GLM([[5, 15], [15, 5], [10, 10]], [[1, 0], [1, 1], [1, 1]], family).fit().params
    array([-1.        ,  1.41421356])
    """

    def __call__(self, p: Any) -> Any:
        """Return the link, tan(π(p − ½))."""
        return cauchit.link(p)

    def deriv(self, p: Any) -> Any:
        """Return the first derivative of the link."""
        return cauchit.deriv(p)

    def deriv2(self, p: Any) -> Any:
        """Return the second derivative of the link."""
        return cauchit.deriv2(p)

    def inverse(self, z: Any) -> Any:
        """Return the inverse link, ½ + atan(z)/π, strictly inside (0, 1) for finite z."""
        return cauchit.inverse(z)

    def inverse_deriv(self, z: Any) -> Any:
        """Return the first derivative of the inverse link."""
        return cauchit.inverse_deriv(z)

    def inverse_deriv2(self, z: Any) -> Any:
        """Return the second derivative of the inverse link."""
        return cauchit.inverse_deriv2(z)
