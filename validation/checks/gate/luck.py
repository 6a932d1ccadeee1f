"""Errors that look new, but that the old code had too wherever its rounding was unlucky."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...catalog import Function
from ...catalog.points import Mask
from ..accuracy import cells
from ..accuracy.errors import Evidence, widened
from .levels import PER_BIT, Levels

_LAST_BITS = 10
_REACH = 20
"""In steps. Noise that is 2^20 times the truth shows at fewer than one of a run's points."""


@np.errstate(all="ignore")
def is_old_noise(points: Evidence, allowed: Levels) -> Mask:
    """Say where an answer had no right digit, and is off by no more than where the last was lost.

    Beyond that place, cancellation gives 0 nearly always, and one unit of its noise otherwise.
    """
    fmt, steps = points.format, cells.step_of(points.cell)
    bits_left = fmt.precision - allowed / PER_BIT
    is_last = (bits_left > 2) & (bits_left < _LAST_BITS) & np.isfinite(points.expected)
    sizes = 2 ** (allowed / PER_BIT) * fmt.ulp(points.expected)
    noise = np.zeros(cells.STEPS)
    np.maximum.at(noise, steps[is_last], sizes[is_last])
    noise = sliding_window_view(np.pad(noise, _REACH), 2 * _REACH + 1).max(axis=1)
    return np.asarray((bits_left <= 2) & (np.abs(points.got - points.expected) <= noise[steps]))


@np.errstate(all="ignore")
def comes_of_rounding_x(function: Function, points: Evidence) -> Mask:
    """Say where an answer is right for a float beside x.

    Code that rounds x before it subtracts loc is that wrong wherever its luck is bad, and few
    points are near enough to a large loc for a record to say how bad it can be. The same holds for
    code that subtracts the cdfs at two close ends, each of which it rounds.
    """
    (x, *others), step = widened(points.args), 2 * points.format.ulp(points.args[0])
    beside = [x + side * len(function.variables) * step for side in (-1, 0, 1)]
    last = others[0] if function.is_ordered else np.inf
    ends = [function.kernel(np.minimum(each, last), *others) for each in beside]
    slack = function.max_ulp * points.format.ulp(points.got) * points.allowance
    slack = np.where(np.isfinite(slack), slack, 0)
    is_between = (np.min(ends, 0) <= points.got + slack) & (points.got - slack <= np.max(ends, 0))
    return np.asarray(is_between & (~cells.is_on_axis(points.cell) | (len(function.variables) > 1)))
