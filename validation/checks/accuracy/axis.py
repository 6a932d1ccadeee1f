"""A function's errors in order of its first argument, at loc 0 and scale 1."""

import numpy as np

from ...catalog import Function
from .evidence import Evidence, Rule

_SHARE_WORTH_NAMING = 0.02
_MOST_STRETCHES = 3


def along_axis(function: Function, evidence: Evidence) -> Evidence:
    """Sort the valid points at which only the first argument varies."""
    if len(function.variables) > 1:
        return evidence.select(slice(0))
    usable = function.in_domain(evidence.args) & evidence.in_range
    if function.variables:
        usable &= function.is_standard(evidence.args)
    indices = np.flatnonzero(usable)
    return evidence.select(indices[np.argsort(evidence.args[0][indices])])


def trusted(rule: Rule, axis: Evidence) -> tuple[tuple[float, float], ...]:
    """Return the longest stretches in which no point may exceed the limit."""
    x = axis.args[0]
    bad = x[rule.may_exceed(axis)]
    starts = np.append(0, np.searchsorted(x, bad, "right"))
    stops = np.append(np.searchsorted(x, bad, "left"), len(x))
    lengths = stops - starts
    long = np.flatnonzero(lengths > _SHARE_WORTH_NAMING * len(x))
    longest = sorted(sorted(long, key=lambda run: -lengths[run])[:_MOST_STRETCHES])
    return tuple((float(x[starts[run]]) + 0, float(x[stops[run] - 1]) + 0) for run in longest)
