"""Laws that any one function should obey. Breaking them is reported, and fails no target."""

from collections.abc import Sequence

import numpy as np

from ...catalog import Function
from ...catalog.points import Floats
from ...targets.protocol import Answers
from . import cells
from .errormap import Batch
from .result import Law


def check(function: Function, answered: Sequence[tuple[Batch, Answers]]) -> tuple[Law, ...]:
    """Check the laws of a function at the points on its axis that got a number."""
    if not function.direction:
        return ()
    x = np.concatenate([batch.args[0] for batch, _ in answered])
    got = np.concatenate([answers.values for _, answers in answered]).astype(x.dtype)
    cell = np.concatenate([batch.cell for batch, _ in answered])
    usable = cells.is_on_axis(cell) & cells.is_valid(cell) & ~np.isnan(got)
    order = np.flatnonzero(usable)[np.argsort(x[usable])]
    x, got, is_finite = x[order], got[order], np.isfinite(x[order])
    laws = [_monotone(function, x, got)]
    if function.unclamped:
        laws += [_inside(x[is_finite], got[is_finite], end) for end in (0, 1)]
    return tuple(laws) if len(x) else ()


def _monotone(function: Function, x: Floats, got: Floats) -> Law:
    rising = got * function.direction
    broken = [
        f"{got[i]!s} at {function.first.name} = {x[i]!s}, then {got[i + 1]!s} at {x[i + 1]!s}"
        for i in np.flatnonzero((rising[1:] < rising[:-1]) & (x[1:] > x[:-1]))[:1]
    ]
    statement = f"never {'decreases' if function.direction > 0 else 'increases'}"
    return Law("monotone", statement, len(x), *broken)


def _inside(eta: Floats, got: Floats, end: int) -> Law:
    reaching = eta[got >= 1][:1] if end else eta[got <= 0][-1:]
    statement = f"stays {'below 1' if end else 'above 0'} at every finite eta"
    return Law("strictly inside", statement, len(eta), *(f"{end} at eta = {x!s}" for x in reaching))
