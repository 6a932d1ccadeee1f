"""A map of all the errors that a run saw, fine enough that one bad stretch hides no other.

Points lie on strips, by the size of their parameters and the sign of their `Function.position`.
A strip is cut into cells by the exponent of that position, and is written with one mark a cell:
"." if its errors are within the limit, and otherwise the bits lost, from 0-9, a-z and A-Z, or one
of `_GROSS`. "x{n}" stands for n marks x.
"""

import math
import re
import string
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from ...catalog import Function
from ...catalog.formats import format_of
from ...catalog.points import Floats, Mask, extremeness, select
from ...catalog.thresholds import THRESHOLDS
from ...catalog.tolerance import EVERYDAY, SCOPES
from ...spelling import parse, spell
from .confirm import Confirmer
from .evidence import Evidence, Rule
from .findings import Change, ErrorMap

# Kinds of error that are worse than having no digit right, as if they lost more bits still.
_WILD, _NOT_FINITE, _WRONG_SIGN = 2.0**62, 2.0**66, 2.0**70
_GROSS = {_WILD: "!", _NOT_FINITE: "?", _WRONG_SIGN: "-"}
_GROSS_WORDS = {_WILD: "far too large", _WRONG_SIGN: "wrong sign"}
_BITS = string.digits + string.ascii_letters
_LEVELS = {".": 0.0} | {mark: 2.0**bits for bits, mark in enumerate(_BITS)}
_LEVELS |= {mark: level for level, mark in _GROSS.items()}

# Two binades a cell where the fixed points are dense, and 32 beyond.
_EDGES = np.array([*range(-1056, -64, 32), *range(-64, 64, 2), *range(64, 1024, 32)])
_CELLS = len(_EDGES) + 1
_CELL_OF_EXPONENT = np.searchsorted(_EDGES, np.arange(2048) - 1023, "right")
_STRIPS = [
    f"{parameters}, {side}"
    for parameters in ("standard", "ordinary", "wide")
    for side in ("negative", "positive", "-inf", "zero", "inf", "invalid")
]

_ENOUGH_POINTS = 32  # for the largest error among them not to be luck
_SLACK_WHERE_GOOD, _SLACK_WHERE_BAD = 2, 4


def badness(function: Function, evidence: Evidence) -> Floats:
    """Return each point's error as the default verdict counts it, or else one of `_GROSS`."""
    fmt, error = format_of(evidence.got), evidence.error / evidence.allowance
    levels = np.minimum(error, 2.0**fmt.precision)
    lost = np.flatnonzero(error >= 2.0 ** (fmt.precision - 1))
    got, true = (each[lost].astype(np.float64) for each in (evidence.got, evidence.expected))
    # Cancellation leaves noise of about eps, which is not wild however small the true value is.
    wild = np.abs(got) > np.maximum(16 * np.abs(true), math.sqrt(fmt.info.eps))
    # Once one term of a sum is wrong, the other decides by luck what sign and size it has.
    telling = function.is_standard(select(evidence.args, lost)) | (function.terms is None)
    flipped = np.sign(got) * np.sign(true) < 0
    kinds = [flipped & telling, error[lost] == np.inf, wild & telling]
    levels[lost] = np.select(kinds, [_WRONG_SIGN, _NOT_FINITE, _WILD], levels[lost])
    return np.asarray(np.where(evidence.in_range, levels, 0))


def _places(function: Function, evidence: Evidence) -> NDArray[np.intp]:
    """Return each point's index into the cells of all strips, laid end to end."""
    position = function.position(evidence.args)
    kinds = [np.isnan(position), position == np.inf, position == 0, position == -np.inf]
    side = np.select([*kinds, position > 0], [5, 4, 3, 2, 1], 0)
    ordinary, sizes = np.ones(len(evidence), bool), SCOPES[EVERYDAY](format_of(evidence.got))
    for argument, values in zip(function.signature, evidence.args, strict=True):
        if argument.standard is not None and sizes:
            ordinary &= argument.is_sized(values, *sizes)
    parameters = np.select([function.is_standard(evidence.args), ordinary], [0, 1], 2)
    cell = _CELL_OF_EXPONENT[position.view(np.int64) >> 52 & 0x7FF]
    return np.asarray((6 * parameters + side) * _CELLS + cell)


def draw(function: Function, regions: Mapping[str, Evidence]) -> ErrorMap:
    """Map the errors of all regions."""
    levels, counts = np.zeros(len(_STRIPS) * _CELLS), np.zeros(len(_STRIPS) * _CELLS, int)
    for evidence in regions.values():
        places = _places(function, evidence)
        np.maximum.at(levels, places, badness(function, evidence))
        counts += np.bincount(places[evidence.in_range], minlength=len(counts))
    good = levels <= function.max_ulp
    strips = {
        name: _spell(_spread_over_sparse_cells(*cells), function.max_ulp)
        for name, *cells in zip(
            _STRIPS, levels.reshape(-1, _CELLS), counts.reshape(-1, _CELLS), strict=True
        )
        if cells[1].any()
    }
    values = {}
    if THRESHOLDS in regions and len(function.variables) < 2:
        rounds = regions[THRESHOLDS]
        places, first = np.unique(_places(function, rounds), return_index=True)
        chosen = rounds.select(first[~good[places]])
        pairs = zip(chosen.args[0].tolist(), chosen.got.tolist(), strict=True)
        values = {repr(x): spell(got) for x, got in pairs}
    return ErrorMap(math.ceil(100 * levels[good].max(initial=0)) / 100, strips, values)


def _spread_over_sparse_cells(levels: Floats, counts: NDArray[np.int_]) -> Floats:
    """Give a cell with few points the worst level out to where each side has enough."""
    spread, below = levels.copy(), np.append(0, np.cumsum(counts))
    for cell in np.flatnonzero(counts < _ENOUGH_POINTS):
        start = np.searchsorted(below, below[cell + 1] - _ENOUGH_POINTS, "right") - 1
        stop = np.searchsorted(below, below[cell] + _ENOUGH_POINTS)
        spread[cell] = levels[max(start, 0) : stop].max()
    return spread


def _spell(levels: Floats, limit: float) -> str:
    marks = "".join(
        "." if level <= limit else _GROSS.get(level) or _BITS[math.ceil(math.log2(level))]
        for level in levels.tolist()
    )
    return re.sub(r"(.)\1{4,}", lambda run: f"{run[1]}{{{len(run[0])}}}", marks)


def read_strip(text: str) -> Floats:
    """Return the level of each cell, or raise `ValueError` or `KeyError`."""
    marks = re.sub(r"(.)\{(\d{1,3})\}", lambda run: run[1] * int(run[2]), text)
    if len(marks) != _CELLS:
        raise ValueError
    return np.array([_LEVELS[mark] for mark in marks])


def setbacks(rule: Rule, before: ErrorMap, regions: Mapping[str, Evidence]) -> Iterator[Change]:
    """Yield a change for each region that has a point worse than the map allows."""
    recorded = np.full((len(_STRIPS), _CELLS), np.inf)  # a strip that it lacks is new coverage
    for row, name in zip(recorded, _STRIPS, strict=True):
        if name in before.strips:
            # Another formula, or math library, can move the start of a fault into the next cell.
            padded = np.pad(read_strip(before.strips[name]), 1)
            row[:] = np.lib.stride_tricks.sliding_window_view(padded, 3).max(axis=1)
    least = max(rule.limit, _SLACK_WHERE_GOOD * before.good_ulp)
    for region, evidence in regions.items():
        levels, then = (
            badness(rule.function, evidence),
            recorded.ravel()[_places(rule.function, evidence)],
        )
        allowed = np.maximum(least, _SLACK_WHERE_BAD * then)
        oracle = Confirmer(rule.function, evidence)
        no_digit = 2.0 ** format_of(evidence.got).precision
        old_values = _recorded_values(before, region, evidence)
        worse = (levels > allowed) & rule.covers(evidence)
        for index in _most_telling_first(evidence, levels, worse, old_values):
            if oracle.error(index, judged=True) > min(allowed[index], no_digit / 4):
                point, level = oracle.point(index), float(then[index])
                bound = min(level, no_digit) or before.good_ulp + 0.5  # an estimate is 0.5 out
                yield Change(
                    rule.function.name,
                    evidence.got.dtype.name,
                    region,
                    "worse",
                    math.inf if level >= _NOT_FINITE else bound,
                    point.judged_ulp,
                    point,
                    old_values.get(index),
                    _GROSS_WORDS.get(float(levels[index]), ""),
                )
                break


def _recorded_values(before: ErrorMap, region: str, evidence: Evidence) -> dict[int, float]:
    """Return the baseline's values by the index of their points."""
    known = {parse(x): parse(value) for x, value in before.values.items() if region == THRESHOLDS}
    x = evidence.args[0].astype(np.float64)
    return {int(i): known[float(x[i])] for i in np.flatnonzero(np.isin(x, list(known)))}


def _most_telling_first(
    evidence: Evidence, levels: Floats, among: Mask, with_values: Mapping[int, float]
) -> list[int]:
    """Order by whether the old value is known, by the bits lost, and by mildness."""
    indices = np.flatnonzero(among)
    unknown = ~np.isin(indices, list(with_values))
    order = np.lexsort(
        (extremeness(select(evidence.args, indices)), -np.ceil(np.log2(levels[indices])), unknown)
    )
    return list(map(int, indices[order]))
