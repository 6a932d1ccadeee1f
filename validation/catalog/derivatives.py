"""The derivatives of the entries, each of which is another entry."""

from typing import Any

import numpy as np

from .function import Derivative


def _distribution(*, folded: bool) -> dict[str, tuple[Derivative, ...]]:
    family = "halfcauchy" if folded else "cauchy"
    # 1 is the link at 3/4, and -1/scale is the logpdf's derivative in the scale at its mode.
    one = Derivative("cauchit.link", at=lambda p, *_: (np.full_like(p, 0.75),), condition=0)
    reciprocal = Derivative("halfcauchy.logpdf_dscale", -1, lambda s: (0 * s, s), condition=1)

    def of_x(name: str, sign: int = 1, **more: Any) -> tuple[Derivative, ...]:
        in_loc = () if folded else (Derivative(f"{family}.{name}_dx", -sign),)
        in_scale = Derivative(f"{family}.{name}_dscale", sign, **more)
        return Derivative(f"{family}.{name}_dx", sign), *in_loc, in_scale

    def quantile(sign: int) -> tuple[Derivative, ...]:
        in_p, in_scale = (Derivative(f"{family}.ppf_d{name}", sign) for name in ("p", "scale"))
        return (in_p, in_scale) if folded else (in_p, one, in_scale)

    # The half-Cauchy isf at p is the Cauchy isf at p/2, which avoids rounding 1 - p.
    folded_isf = (
        Derivative("cauchy.ppf_dp", -1, lambda p, scale: (p / 2, 0, scale / 2)),
        Derivative("halfcauchy.isf", 1, lambda p, scale: (p, 1)),
    )
    members = {
        "logpdf": of_x("logpdf", terms=lambda *args: [1 / args[-1]]),
        "cdf": of_x("cdf"),
        "sf": of_x("cdf", -1),
        "logcdf": of_x("logcdf"),
        "logsf": of_x("logsf"),
        "ppf": quantile(1),
        "isf": folded_isf if folded else quantile(-1),
        "entropy": (reciprocal,),
    }
    return {f"{family}.{member}": derivatives for member, derivatives in members.items()}


DERIVATIVES = {
    "cauchit.link": (Derivative("cauchit.deriv"),),
    "cauchit.deriv": (Derivative("cauchit.deriv2"),),
    "cauchit.inverse": (Derivative("cauchit.inverse_deriv"),),
    "cauchit.inverse_deriv": (Derivative("cauchit.inverse_deriv2"),),
    "cauchit.change": (
        Derivative("cauchit.inverse_deriv", -1, lambda eta0, eta1: (eta0,)),
        Derivative("cauchit.inverse_deriv", 1, lambda eta0, eta1: (eta1,)),
    ),
    **_distribution(folded=False),
    **_distribution(folded=True),
}
"""By function, in the order of its arguments."""
