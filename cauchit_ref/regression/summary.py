"""The parts of the printed summary of a fit."""

import numpy as np

from .inputs import Floats, Names
from .profile import Piece

_OTHERS_SHOWN = 4


def tabulate(names: Names, table: Floats, intervals: list[list[Piece]], level: float) -> list[str]:
    """Lay out each parameter's estimate, standard error, statistic and p-value, and its bounds."""
    width = max(map(len, names))
    lines = [
        f"{'':{width}} {'estimate':>12} {'std. error':>11} {'LR test':>9} {'p-value':>9} "
        f"{f'{100 * level:.10g}% profile interval':>25}",
    ]
    for name, (estimate, se, statistic, p), pieces in zip(names, table, intervals, strict=True):
        lines.append(
            f"{name:{width}} {estimate:12.6g} {se:11.6g} {statistic:9.2f} "
            f"{p:9.3g} {pieces[0][0]:12.6g} {pieces[-1][1]:12.6g}"
        )
    return lines


def describe_pieces(names: Names, intervals: list[list[Piece]]) -> list[str]:
    """Return a sentence for each interval that has gaps."""
    return [
        f"The interval of {name} is the hull of {len(pieces)} pieces: "
        f"{', '.join(f'{low:.6g} to {high:.6g}' for low, high in pieces)}."
        for name, pieces in zip(names, intervals, strict=True)
        if len(pieces) > 1
    ]


def describe_unbounded(names: Names, intervals: list[list[Piece]]) -> list[str]:
    """Return a sentence for each interval that has an infinite bound."""
    named = zip(names, intervals, strict=True)
    return [f"The interval of {name} is unbounded." for name, ends in named if np.isinf(ends).any()]


def describe_maxima(others: list[tuple[float, Floats]]) -> list[str]:
    """List the log-likelihood and params of the maxima other than the best."""
    if not others:
        return ["The search found one local maximum."]
    lines = [f"The search found {len(others) + 1} local maxima; the best is above."]
    for loglik, params in others[:_OTHERS_SHOWN]:
        lines.append(f"  log-likelihood {loglik:.4f} at {', '.join(f'{x:.4g}' for x in params)}")
    if len(others) > _OTHERS_SHOWN:
        lines.append(f"  and {len(others) - _OTHERS_SHOWN} more in local_maxima")
    return lines
