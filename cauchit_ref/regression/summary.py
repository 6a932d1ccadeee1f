"""The printed summary of a fit."""

from typing import TYPE_CHECKING

import numpy as np

from .inputs import Names
from .profile import Piece

if TYPE_CHECKING:
    from .results import CauchitFit, LikelihoodRatio

_MAXIMA_SHOWN = 5


def summarise(
    fit: "CauchitFit",
    tests: list["LikelihoodRatio"],
    intervals: list[list[Piece]],
    level: float,
    null_deviance: float,
) -> str:
    """Lay out a row for each parameter, the statistics of the fit, and any other maxima."""
    names = fit.param_names
    width = max(map(len, names))
    lines = [
        f"Cauchit regression on {fit.nobs:,.12g} observations",
        f"{'':{width}} {'estimate':>12} {'std. error':>11} {'LR test':>9} {'p-value':>9} "
        f"{f'{100 * level:.10g}% profile interval':>25}",
    ]
    for j, (name, test, pieces) in enumerate(zip(names, tests, intervals, strict=True)):
        lines.append(
            f"{name:{width}} {fit.params[j]:12.6g} {fit.se[j]:11.6g} {test.statistic:9.2f} "
            f"{test.p_value:9.3g} {pieces[0][0]:12.6g} {pieces[-1][1]:12.6g}"
        )
    lines += [
        f"deviance {fit.deviance:.4f} on {fit.df_resid:,.12g} degrees of freedom, "
        f"null deviance {null_deviance:.4f} on {fit.df_null:,.12g}",
        f"log-likelihood {fit.loglik:.4f}, AIC {fit.aic:.4f}",
        *describe_pieces(names, intervals),
    ]
    for name, pieces in zip(names, intervals, strict=True):
        if np.isinf(pieces).any():
            lines.append(f"The interval of {name} is unbounded.")
    return "\n".join([*lines, *_describe_maxima(fit)])


def describe_pieces(names: Names, intervals: list[list[Piece]]) -> list[str]:
    """Return a sentence for each interval that has gaps."""
    return [
        f"The interval of {name} is the hull of {len(pieces)} pieces: "
        f"{', '.join(f'{low:.6g} to {high:.6g}' for low, high in pieces)}."
        for name, pieces in zip(names, intervals, strict=True)
        if len(pieces) > 1
    ]


def _describe_maxima(fit: "CauchitFit") -> list[str]:
    maxima = fit.local_maxima
    if len(maxima) == 1:
        return ["The search found one local maximum."]
    lines = [f"The search found {len(maxima)} local maxima; the best is above."]
    for other in maxima[1:_MAXIMA_SHOWN]:
        params = ", ".join(f"{value:.4g}" for value in other.params)
        lines.append(f"  log-likelihood {other.loglik:.4f} at {params}")
    if len(maxima) > _MAXIMA_SHOWN:
        lines.append(f"  and {len(maxima) - _MAXIMA_SHOWN} more in local_maxima")
    return lines
