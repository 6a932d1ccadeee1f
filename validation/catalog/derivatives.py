"""The derivatives of the entries, each of which is another entry."""

from typing import Any

import numpy as np

from cauchit_ref import cauchit

from .formats import format_of
from .function import Derivative
from .points import Floats, Mask

Derivatives = dict[str, tuple[Derivative | None, ...]]

# 1 is the link at 3/4, and -1/scale is the logpdf's derivative in the scale at its mode.
_ONE = Derivative("cauchit.link", at=lambda p, *_: (np.full_like(p, 0.75),), condition=0)
_RECIPROCAL = Derivative("halfcauchy.logpdf_dscale", -1, lambda s: (0 * s, s), condition=1)


def _halves_exactly(p: Floats, scale: Floats) -> Mask:
    return np.asarray((p / 2 * 2 == p) & (scale / 2 * 2 == scale))


def _doubles_exactly(x: Floats, scale: Floats) -> Mask:
    is_normal = np.abs(cauchit.inverse_deriv2(x)) >= format_of(x).info.tiny
    return np.asarray((scale == 1) & (is_normal | (x <= 0)))


def _standard_pdf(sign: int) -> Derivative:
    """Only the standard density has a derivative in the catalog."""
    return Derivative(
        "cauchit.inverse_deriv2", sign, lambda x, *_: (x,), lambda x, loc, s: (loc == 0) & (s == 1)
    )


def _distribution(family: str, *standard: float) -> Derivatives:
    """Return what the two families share, given the standard values of their parameters."""

    def stated(first: Any, in_loc: Derivative, in_scale: Derivative) -> tuple[Any, ...]:
        return (first, in_loc, in_scale) if len(standard) == 2 else (first, in_scale)

    def of_x(name: str, sign: int = 1, **more: Any) -> tuple[Derivative, ...]:
        in_x, in_loc = (Derivative(f"{family}.{name}_dx", each) for each in (sign, -sign))
        return stated(in_x, in_loc, Derivative(f"{family}.{name}_dscale", sign, **more))

    def quantile(name: str, in_p: Derivative | None) -> tuple[Derivative | None, ...]:
        return stated(in_p, _ONE, Derivative(f"{family}.{name}", at=lambda p, *_: (p, *standard)))

    members = {
        "logpdf": of_x("logpdf", terms=lambda *args: [1 / args[-1]]),
        "cdf": of_x("cdf"),
        "sf": of_x("cdf", -1),
        "logcdf": of_x("logcdf"),
        "logsf": of_x("logsf"),
        "ppf": quantile("ppf", Derivative(f"{family}.ppf_dp")),
        "isf": quantile("isf", _ISF_IN_P[family]),
        "ilogcdf": quantile("ilogcdf", None),
        "ilogsf": quantile("ilogsf", None),
        "entropy": (_RECIPROCAL,),
    }
    return {f"{family}.{member}": derivatives for member, derivatives in members.items()}


_ISF_IN_P = {
    "cauchy": Derivative("cauchy.ppf_dp", -1),
    # The half-Cauchy isf at p is the Cauchy isf at p/2, which avoids rounding 1 - p.
    "halfcauchy": Derivative("cauchy.ppf_dp", -1, lambda p, s: (p / 2, 0, s / 2), _halves_exactly),
}

DERIVATIVES: Derivatives = {
    "cauchit.link": (Derivative("cauchit.deriv"),),
    "cauchit.deriv": (Derivative("cauchit.deriv2"),),
    "cauchit.inverse": (Derivative("cauchit.inverse_deriv"),),
    "cauchit.inverse_deriv": (Derivative("cauchit.inverse_deriv2"),),
    "cauchit.change": (
        Derivative("cauchit.inverse_deriv", -1, lambda eta0, eta1: (eta0,)),
        Derivative("cauchit.inverse_deriv", 1, lambda eta0, eta1: (eta1,)),
    ),
    "cauchy.pdf": (_standard_pdf(1), _standard_pdf(-1), None),
    "halfcauchy.pdf": (
        Derivative("cauchit.inverse_deriv2", 2, lambda x, _: (np.maximum(x, 0),), _doubles_exactly),
        None,
    ),
    **_distribution("cauchy", 0, 1),
    **_distribution("halfcauchy", 1),
}
"""By function, in the order of its arguments."""
