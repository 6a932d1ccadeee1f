"""A function's errors in order of its first argument, at loc 0 and scale 1."""

import math
from functools import cache
from itertools import pairwise

import numpy as np

from cauchit_ref import cauchy

from ...catalog import FORMATS, Function
from ...catalog.points import Floats
from .evidence import Evidence, Rule

_SHARE_WORTH_NAMING = 0.02
_MOST_STRETCHES = 3
_BINS = 300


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


def stretch(size: float) -> float:
    """Spread magnitudes so that there is room both for everyday sizes and for every decade."""
    return math.asinh(math.log10(size) / 2)


@cache
def _edges(dtype: str, probability: bool) -> Floats:
    """Return bin edges that are evenly spaced in `stretch`, of x or of the link of p."""
    reach = stretch(float(FORMATS[dtype].info.max))
    with np.errstate(over="ignore"):
        sizes = 10 ** (2 * np.sinh(np.linspace(-reach, reach, _BINS // 2)))
    eta = np.concatenate([-sizes[::-1], sizes])
    return np.asarray(cauchy.cdf(eta) if probability else eta)


def profile(function: Function, axis: Evidence) -> tuple[tuple[float, float], ...]:
    """Return the worst point in each bin of the axis, as (x, plain error)."""
    if not len(axis):
        return ()
    x = axis.args[0]
    edges = _edges(x.dtype.name, function.first.is_probability).astype(x.dtype)
    cuts = np.unique([0, *np.searchsorted(x, edges), len(x)])
    worst = [a + axis.error[a:b].argmax() for a, b in pairwise(cuts)]
    return tuple((float(x[i]), float(f"{axis.error[i]:.3g}")) for i in worst)
