"""Laws that any one function should obey. Breaking them is reported, and fails no target."""

from collections.abc import Callable

import numpy as np

from ...catalog import Function
from ...catalog.formats import format_of
from ...catalog.points import Arguments, Floats, Mask
from .evidence import Evidence
from .findings import Law

_PROBES = 1024


def check(
    function: Function, axis: Evidence, probe: Callable[[Arguments], Evidence] | None
) -> tuple[Law, ...]:
    """Check the laws of a function on its sorted points."""
    laws = [_monotone(function, axis)] if function.direction else []
    if function.unclamped:
        laws += [_inside(axis, end, probe) for end in (0, 1)]
    return tuple(laws) if len(axis) else ()


def steps_back(function: Function, x: Floats, values: Floats) -> Mask:
    """Say after which of some sorted points the values move against the function's direction."""
    rising = values * function.direction
    return np.append((rising[1:] < rising[:-1]) & (x[1:] > x[:-1]), False)[: len(x)]


def _monotone(function: Function, axis: Evidence) -> Law:
    answered = ~np.isnan(axis.got)
    x, got, name = axis.args[0][answered], axis.got[answered], function.arguments[0]
    broken = [
        f"{got[i]!s} at {name} = {x[i]!s}, then {got[i + 1]!s} at {x[i + 1]!s}"
        for i in np.flatnonzero(steps_back(function, x, got))[:1]
    ]
    statement = f"never {'decreases' if function.direction > 0 else 'increases'}"
    return Law("monotone", statement, len(x), *broken)


def _inside(axis: Evidence, end: int, probe: Callable[[Arguments], Evidence] | None) -> Law:
    """Find the predictor nearest to zero at which the probability reaches 0, or 1."""

    def reaches(evidence: Evidence) -> Mask:
        return evidence.got >= 1 if end else evidence.got <= 0

    finite = np.flatnonzero(np.isfinite(axis.args[0]))
    outwards = axis.select(finite if end else np.flip(finite))
    eta, reached = outwards.args[0], reaches(outwards)
    statement = f"stays {'below 1' if end else 'above 0'} at every finite eta"
    if not reached.any():
        return Law("strictly inside", statement, len(eta))
    count, first = len(eta), int(reached.argmax())
    while probe and first and len(inner := _between(eta[first - 1 : first + 1])):
        evidence = probe((inner,))
        eta = np.concatenate([eta[first - 1 : first], evidence.args[0], eta[first : first + 1]])
        first = 1 + int(np.append(reaches(evidence), True).argmax())
        probe = probe if len(evidence) else None
    return Law("strictly inside", statement, count, f"{end} at eta = {eta[first]!s}")


def _between(pair: Floats) -> Floats:
    """Return evenly spread floats strictly between two, in the same order."""
    start, stop = format_of(pair).rank(pair).tolist()
    step = max(abs(stop - start) // _PROBES, 1) * (1 if stop > start else -1)
    return format_of(pair).at_rank(np.array(range(start + step, stop, step), np.int64))
