"""Errors by cell as whole numbers, what a record of them allows, and its form as rows.

A *level* counts quarters of a bit, rounded up, so arithmetic on levels is exact and no record can
creep. Each cell has two: that of its error in ULP, and that of its `shortfall`. No one number
would do, because a probability of 1e-20 may become neither 0.5 nor 0, whichever it was.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...catalog.points import Mask
from ..accuracy.cells import BEYOND, ENOUGH_POINTS, HIGHEST, INVALID, LOWEST, SIDES, STEPS, ZERO
from ..accuracy.errors import Gross

Levels = NDArray[np.int16]
"""By measure, strip and step. A cell within the limit has 0."""
Counts = NDArray[np.int8]
"""The points tried, by strip and step, as far as `ENOUGH_POINTS`."""

ULP, SHORTFALL = 0, 1
SHAPE = 2, BEYOND, STEPS
PER_BIT = 4
INFINITE = 1024 * PER_BIT
"""The level of an infinite error in ULP."""

_TOLERANCE = PER_BIT // 2
"""How far a row may lie above the errors, so that noise does not cut it short."""
_SLOPES = PER_BIT * np.array([0, 1, -1, 2, -2, 3, -3, 4, -4])  # errors go as a power of z
STRETCHES = tuple(
    slice(*ends) for ends in pairwise((LOWEST, 1, ZERO, ZERO + 1, HIGHEST, *INVALID, STEPS))
)
"""The two sides and the special steps. Nothing spreads from one to another."""


class Ramp(NamedTuple):
    """A bound on the errors of some steps, which goes evenly from one level to another."""

    measure: int
    strip: int
    first: int
    last: int
    start: int
    end: int


def of_ulp(errors: ArrayLike) -> Levels:
    """Return the level of errors in ULP."""
    return of_bits(np.log2(np.clip(errors, 1, None)).clip(max=INFINITE / PER_BIT))


def of_bits(bits: ArrayLike) -> Levels:
    """Return the level of a shortfall, or of any other logarithm."""
    return np.asarray(np.ceil(np.multiply(PER_BIT, bits)), np.int16)


def in_ulp(level: int) -> float:
    """Return the largest error of a level."""
    return 2 ** (level / PER_BIT) if level < INFINITE else np.inf


def allowed(record: Levels, counts: Counts) -> Levels:
    """Allow each cell twice its recorded error, or that of the cell beside it."""
    wide = _extended(_widened(record, counts), counts)
    return np.maximum(wide + PER_BIT, _with_neighbours(wide))


def exceed(levels: Levels, most: Levels) -> Mask:
    """Say where either measure is worse than it may be."""
    kind, worst = levels[SHORTFALL] // PER_BIT, most[SHORTFALL] // PER_BIT
    kept_its_sign = (worst >= Gross.ALL_BUT_WRONG_SIGN) & (worst < Gross.ANYTHING)
    return np.asarray(np.any(levels > most, axis=0) | (kept_its_sign & (kind == Gross.WRONG_SIGN)))


def ceiling(levels: Levels, counts: Counts) -> Levels:
    """Return the highest record that is true to what a run saw."""
    highest = _with_neighbours(_widened(levels, counts))
    highest[highest > 0] += _TOLERANCE
    highest[ULP] = np.minimum(highest[ULP], INFINITE)
    for side in SIDES:
        highest[:, :, side] *= _is_spanned(counts[:, side])
    return highest


def lowered(record: Levels, now: Levels, counts: Counts) -> Levels:
    """Lower a record wherever it is higher than what a run saw can account for."""
    highest = ceiling(now, counts)
    return np.where(record > highest, np.maximum(highest - _TOLERANCE, now), record)


def _with_neighbours(levels: Levels) -> Levels:
    """Another formula or math library can move the start of a fault into the next step."""
    spread = levels.copy()
    for side in SIDES:
        own, wider = levels[..., side], spread[..., side]
        np.maximum(wider[..., 1:], own[..., :-1], out=wider[..., 1:])
        np.maximum(wider[..., :-1], own[..., 1:], out=wider[..., :-1])
    return spread


def _widened(levels: Levels, counts: Counts) -> Levels:
    """Give a cell with few points the highest level out to where each side has enough."""
    wide = levels.copy()
    for measure, strip in np.argwhere(levels.any(axis=-1)):
        for side in SIDES:
            line, below = levels[measure, strip, side], np.append(0, counts[strip, side].cumsum())
            starts = (np.searchsorted(below, below[1:] - ENOUGH_POINTS, "right") - 1).clip(0)
            stops = np.searchsorted(below, below[:-1] + ENOUGH_POINTS).clip(max=len(line))
            is_spanned = _is_spanned(counts[strip, side])
            wide[measure, strip, side][is_spanned] = _highest_between(line, starts, stops)[
                is_spanned
            ]
    return wide


def _extended(levels: Levels, counts: Counts) -> Levels:
    """Give a step beyond the last point that point's level. Nothing says that it was any better."""
    extended = levels.copy()
    for side in SIDES:
        is_spanned, own = _is_spanned(counts[:, side]), levels[..., side]
        steps = np.arange(own.shape[-1])
        first, last = is_spanned.argmax(axis=1), steps[-1] - is_spanned[:, ::-1].argmax(axis=1)
        nearest = steps.clip(first[:, None], last[:, None])
        extended[..., side] = np.maximum(own, np.take_along_axis(own, nearest[None], axis=-1))
    return extended


def _is_spanned(counts: Counts) -> Mask:
    """Say which steps lie between the first point and the last. A scope reaches no further."""
    seen = counts.cumsum(axis=-1)
    return np.asarray((seen > 0) & (seen - counts < seen[..., -1:]))


def _highest_between(line: Levels, starts: NDArray[np.intp], stops: NDArray[np.intp]) -> Levels:
    """Cover each range with two spans whose length is a power of two."""
    spans = [line]
    while (length := 2 ** (len(spans) - 1)) < len(line):
        spans.append(np.maximum(spans[-1], np.roll(spans[-1], -length)))
    table, power = np.array(spans), np.log2(stops - starts).astype(int)
    return np.asarray(np.maximum(table[power, starts], table[power, stops - 2**power]))


def of_rows(rows: Iterable[Ramp]) -> Levels:
    """Return the levels that some rows state."""
    levels = np.zeros(SHAPE, np.int16)
    for row in rows:
        line = levels[row.measure, row.strip, row.first : row.last + 1]
        line[:] = np.maximum(line, np.linspace(row.start, row.end, len(line)).round())
    return levels


def to_rows(least: Levels, most: Levels) -> Iterator[Ramp]:
    """Yield few rows whose levels lie between these."""
    for strip, measure in np.argwhere(least.any(axis=-1).T).tolist():
        for stretch in STRETCHES:
            low, high = (each[measure, strip, stretch].astype(int) for each in (least, most))
            offset = stretch.start
            while len(needed := np.flatnonzero(low)):
                low, high, offset = low[needed[0] :], high[needed[0] :], offset + int(needed[0])
                length, start, end = _longest_line(low, high)
                yield Ramp(measure, strip, offset, offset + length - 1, start, end)
                low, high, offset = low[length:], high[length:], offset + length


def _longest_line(low: NDArray[np.int_], high: NDArray[np.int_]) -> tuple[int, int, int]:
    """Return the length and the end levels of the lowest line that stays longest in a corridor."""
    rises = np.outer(_SLOPES, np.arange(len(low)))
    starts = np.maximum.accumulate(np.maximum(low, 1) - rises, axis=1)
    can_end = (starts <= np.minimum.accumulate(high - rises, axis=1)) & (low > 0)
    lasts = np.where(can_end, np.arange(len(low)), 0).max(axis=1)
    best = lasts.argmax()
    start = int(starts[best, lasts[best]])
    return int(lasts[best]) + 1, start, start + int(rises[best, lasts[best]])
