"""A function's errors in order of its first argument, at loc 0 and scale 1."""

import numpy as np

from ...catalog import Function
from ...catalog.formats import format_of
from ...catalog.points import Floats, Mask
from .evidence import Evidence, Rule

_SHARE_WORTH_NAMING = 0.02
_MOST_STRETCHES = 3
_CLOSE = 2 / 3  # of the limit
_MARGIN = 96  # points; the fixed ones have about as many in a binade of everyday size
_WIDEST_GAP = 3  # binades


def along_axis(function: Function, evidence: Evidence) -> Evidence:
    """Sort the valid points at which only the first argument varies."""
    if len(function.variables) > 1:
        return evidence.select(slice(0))
    usable = function.in_domain(evidence.args) & evidence.in_range
    if function.variables:
        usable &= function.is_standard(evidence.args)
    indices = np.flatnonzero(usable)
    # Most batches are in order already, which only the stable sort makes use of.
    return evidence.select(indices[np.argsort(evidence.args[0][indices], kind="stable")])


def trusted(rule: Rule, axis: Evidence) -> tuple[tuple[float, float], ...]:
    """Return the longest stretches in which the points tried vouch for those between them.

    A point that comes near the limit has neighbours beyond it, so a stretch keeps clear of it.
    """
    x, count = axis.args[0], len(axis)
    is_close = ~axis.right & (rule.errors(axis) >= _CLOSE * rule.limit)
    suspects = x[is_close | rule.may_exceed(axis)]
    gaps = 1 + np.flatnonzero(_gaps(rule.function, x))
    # Each break ends a stretch at one index, and lets the next start at another.
    stops = np.sort(np.r_[gaps, count, np.searchsorted(x, suspects, "left") - _MARGIN])
    starts = np.sort(np.r_[gaps, 0, np.searchsorted(x, suspects, "right") + _MARGIN])
    long = stops - starts > max(_SHARE_WORTH_NAMING * count, _MARGIN)
    stretches = [
        (stop - start, float(x[start]) + 0, float(x[stop - 1]) + 0)
        for start, stop in zip(starts[long], stops[long], strict=True)
        # Neither a cluster around one point nor a run of zeros is worth naming.
        if not np.isclose(x[start], x[stop - 1], rtol=0.01, atol=0)
        and axis.expected[start:stop].any()
    ]
    return tuple(sorted((low, high) for _, low, high in sorted(stretches)[-_MOST_STRETCHES:]))


def _gaps(function: Function, x: Floats) -> Mask:
    """Say after which of some sorted points several binades go untried."""
    fmt = format_of(x)
    distances = [x, 1 - x] if function.first.is_probability else [x]
    binades = [np.abs(np.diff(fmt.rank(each) >> fmt.precision - 1)) for each in distances]
    is_wide = np.max(binades, axis=0) > _WIDEST_GAP
    # No float lies between 1 and the one below it, and no formula is needed below the support.
    return np.asarray(is_wide & (np.diff(fmt.rank(x)) > 1) & (x[1:] > function.support_start))
