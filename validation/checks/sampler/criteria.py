"""The tests. Each but the first fails a right sampler with probability below `PER_TEST`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from ...catalog.points import Floats, Mask
from ...spelling import spell
from ...targets.ways import Way
from . import chance, stretches
from .counting import count_pairs
from .stretches import BODY
from .tally import BATCH, CLASSES, CLOSE, SIZES, Tally
from .truth import Case, likeliest_value

_STANDARD = [0]
_LAGS = {
    # The last two pair the halves of a batch, and one batch with another.
    "neighbours": (1, 2, 3, 4, 8, 16, BATCH // 2, BATCH),
    "lags": (*range(5, 16, 2), *(2**power for power in range(5, 19)), 2 * BATCH),
}
"""They are one test, reported in two parts."""
_USUAL_DRAWS = 12 * BATCH
_SURE = 0.99
_SURE_DEVIATIONS = 2.33  # the normal quantile of _SURE
_BITS = np.arange(1, 64)


@dataclass(frozen=True)
class Outcome:
    """What one test found."""

    test: str
    fault: str
    """The evidence against the sampler, or nothing if it passed."""
    could_show: str = ""
    """The smallest fault of some kind that so many draws reveal 99 times in 100."""
    size: float = 0
    """A count or a surprise that grows with the fault, for the usual number of draws."""
    parts: tuple[tuple[str, float], ...] = ()
    """The same for each thing that it looks at, so that one fault hides no other from the gate."""


def judge(tally: Tally, other_ways: Mapping[Way, Tally]) -> tuple[Outcome, ...]:
    """Run every test for which there are draws. An earlier fault may explain a later one."""
    others = np.flatnonzero(tally.draws)[1:].tolist()
    mixed = [*([case] for case in others), others]
    outcomes = (
        _support(tally),
        _body(tally, "distribution", [_STANDARD], "a scale"),
        *([_body(tally, "parameters", mixed, "mixed scales")] if others else []),
        _tails(tally, [_STANDARD, _STANDARD + others]),
        _grid(tally),
        *([_gaps(tally)] if tally.has_gaps else []),
        *_dependence(tally),
    )
    share = int(tally.draws.sum()) / _USUAL_DRAWS
    scaled = tuple(
        replace(each, size=each.size / share, parts=tuple((k, v / share) for k, v in each.parts))
        for each in outcomes
    )
    return (*scaled, _calls(other_ways)) if other_ways else scaled


def _calls(tallies: Mapping[Way, Tally]) -> Outcome:
    """The draws are right in the other ways of calling, which share one test."""
    worst, parts = Outcome("calls", ""), []
    for way, tally in tallies.items():
        cases = np.flatnonzero(tally.draws).tolist()
        counts = _Counts(tally, [*([case] for case in cases), cases], BODY, len(tallies))
        support, (surprise, chosen, evidence) = _support(tally), counts.worst()
        fault = support.fault or (evidence and f"{_where(tally, chosen)}, {evidence}")
        parts.append((way.name, size := support.size + surprise))
        if fault and size > worst.size:
            worst = Outcome("calls", f"Called {way.words}: {fault}", size=size)
    return replace(worst, parts=tuple(parts))


def _support(tally: Tally) -> Outcome:
    draws, fault = int(tally.draws.sum()), ""
    if tally.first_stray:
        case, value = tally.first_stray
        fault = (
            f"{tally.strays:,} of {draws:,} draws are not finite numbers in the support."
            f" The first is {spell(value)}, at {_parameters(tally, case)}."
        )
    rarest = draws / -math.log(1 - _SURE)
    return Outcome("support", fault, f"one bad draw in {rarest / 1e6:.2g} million", tally.strays)


class _Counts:
    """The stretches that one test looks at, for each of some groups of cases."""

    def __init__(
        self, tally: Tally, groups: Sequence[list[int]], among: Mask, parts: int = 1
    ) -> None:
        self._tally, self._among = tally, among
        self.stretches = [
            (cases, each)
            for cases in groups
            for endless in stretches.outwards(tally, cases)
            for each in (endless.by_cell(), endless)
        ]
        self.limit = chance.limit(parts * len(self.stretches) * int(among.sum()))

    @cached_property
    def _surprises(self) -> Floats:
        return np.array([each.surprise(each.hits, self._among) for _, each in self.stretches])

    def parts(self) -> tuple[tuple[str, float], ...]:
        """Return the largest surprise of each group on each side."""
        largest = self._surprises.reshape(len(self.stretches) // 2, -1).max(axis=1).tolist()
        names = (f"{_where(self._tally, cases)}, {e.direction}" for cases, e in self.stretches[::2])
        return tuple(zip(map(str.lower, names), largest, strict=True))

    def worst(self) -> tuple[float, list[int], str]:
        """Return the largest surprise and its cases, and describe its count if that fails."""
        surprises = self._surprises
        row, index = np.unravel_index(surprises.argmax(), surprises.shape)
        cases, each = self.stretches[row]
        largest = float(surprises.max())
        return largest, cases, each.describe(int(index)) if largest > self.limit else ""

    @property
    def widest(self) -> stretches.Stretches:
        """The counts beyond each size, on both sides, of the last group."""
        return self.stretches[-1][1]


def _body(tally: Tally, test: str, groups: Sequence[list[int]], kind: str) -> Outcome:
    counts = _Counts(tally, groups, BODY)
    size, cases, evidence = counts.worst()
    fault = evidence and f"{_where(tally, cases)}, {evidence} {stretches.fit(tally, cases)}"
    if fault and tally.has_one_draw_a_call:
        fault = "All draws of a call are equal. Each element of an array of parameters needs one."

    def reveals(stretched: float) -> bool:
        surprise = counts.widest.surprise(counts.widest.expected(stretched), BODY)
        return _is_sure(surprise.max(), counts.limit)

    errors = np.geomspace(1e-3, 0.5, 100)
    least = next(error for error in errors if reveals(1 + error) and reveals(1 - error))
    return Outcome(test, fault, f"{kind} {100 * least:.2g}% off", size, counts.parts())


def _tails(tally: Tally, groups: Sequence[list[int]]) -> Outcome:
    counts = _Counts(tally, groups, ~BODY)
    size, cases, evidence = counts.worst()
    fault = evidence and f"{_where(tally, cases)}, {evidence}"
    one_tail = stretches.outwards(tally, groups[-1])[0]
    missed = one_tail.surprise(np.zeros_like(one_tail.hits), ~BODY) > counts.limit
    could_show = f"a tail cut at {SIZES[missed].max():,.0f} scales"
    return Outcome("tails", fault, could_show, size, counts.parts())


def _grid(tally: Tally) -> Outcome:
    """The i-th draw of a block repeats one with probability at most (i − 1)·likeliest_value."""
    draws, block, limit = int(tally.draws[0]), tally.block, chance.limit(1)
    most = draws * (block - 1) / 2 * likeliest_value(tally.fmt)
    # What uniforms of each number of bits would give: a block's draws less its distinct values.
    values = 2.0**_BITS
    repeats = draws * (1 + values / block * np.expm1(block * np.log1p(-1 / values))).clip(0)
    fault = ""
    if chance.surprise(tally.repeats, draws, 0, most) > limit:
        bits = _BITS[abs(np.log1p(repeats) - np.log1p(tally.repeats)).argmin()]
        fault = (
            f"{tally.repeats:,} of {draws:,} draws repeat an earlier one among {block:,}, as if"
            f" each were made from {bits} random bits."
        )
    unlucky = (repeats - _SURE_DEVIATIONS * np.sqrt(repeats)).clip(0)
    shown = chance.surprise(unlucky, draws, 0, most) > limit
    size = tally.repeats * draws / (draws - tally.repeats)  # it grows on when most draws repeat
    return Outcome("grid", fault, f"uniforms of {_BITS[shown].max()} bits", size)


def _gaps(tally: Tally) -> Outcome:
    """Find a grid that never repeats. With `_grid`, which looks upward, it makes one test.

    One short gap makes the others longer, so the bound for independent trials holds for them.
    """
    draws = int(tally.draws[0])
    least = draws * (tally.block - 1) * CLOSE / 8  # the squared density has 0.130 in (−1, 1)
    size, fault = float(chance.surprise(tally.close_pairs, draws, least, draws)), ""
    if size > chance.limit(1):
        fault = (
            f"{tally.close_pairs:,} pairs of draws are within {CLOSE:.2g} of each other, where"
            f" independent ones would give {least:,.0f} or more."
        )
    return Outcome("gaps", fault, size=size)


def _dependence(tally: Tally) -> list[Outcome]:
    """Cross-tabulate disjoint pairs of draws.

    Given its margins, the count of a table is hypergeometric, whatever distribution the draws
    share. So neither rounding nor a wrong distribution can fail this test.
    """
    classes = np.concatenate(tally.classes)
    ranks = np.arange(CLASSES)
    outward = abs(2 * ranks + 1 - CLASSES)
    # The sets of classes: each alone, all up to each, and those nearer the middle than each.
    sets = np.vstack([np.eye(CLASSES), np.tri(CLASSES), outward < outward[: CLASSES // 2, None]])
    pairings = {
        test: [(f"{lag:,} before it", classes, lag) for lag in lags if 2 * lag <= len(classes)]
        for test, lags in _LAGS.items()
    }
    # With odd and even starts, the first lag covers every adjacent pair.
    pairings["neighbours"].append(("just before it", classes[1:], 1))
    halves = classes.reshape(-1, 2, BATCH // 2)
    folded = np.stack([halves[:, 0], halves[:, 1, ::-1]], axis=1).ravel()
    pairings["lags"].append(("as far from the other end of the array", folded, BATCH // 2))
    limit, outcomes = chance.limit(sum(map(len, pairings.values())) * len(sets) ** 2), []
    for test, own in pairings.items():
        parts = tuple((name, _association(_table(each, lag), sets)) for name, each, lag in own)
        name, size = max(parts, key=itemgetter(1))
        fault = f"A draw depends on the one that is {name}." if size > limit else ""
        outcomes.append(Outcome(test, fault, size=size, parts=parts))
    # If a share c of pairs are copies, the surprise of the lower halves is c²/4 for each pair.
    copies = 2 * (math.sqrt(limit) + _SURE_DEVIATIONS / 2) / math.sqrt(len(classes) // 2)
    could_show = f"{100 * copies:.2g}% of draws copied from the last"
    return [replace(outcomes[0], could_show=could_show), *outcomes[1:]]


def _table(classes: NDArray[np.uint8], lag: int) -> Floats:
    count_pairs(classes, lag, table := np.zeros((CLASSES, CLASSES), np.int64))
    return table.astype(float)


def _association(table: Floats, sets: Floats) -> float:
    rows, columns = sets @ table.sum(axis=1), sets @ table.sum(axis=0)
    expected = np.outer(rows, columns) / table.sum()
    return float(chance.surprise(sets @ table @ sets.T, rows[:, None], expected, expected).max())


def _is_sure(surprise: float, limit: float) -> bool:
    """For large counts, a surprise s is √(2s) standard deviations."""
    return math.sqrt(2 * max(surprise, 0)) > math.sqrt(2 * limit) + _SURE_DEVIATIONS


def _where(tally: Tally, cases: list[int]) -> str:
    if len(cases) > 1:
        return "Over several parameters"
    among = "" if cases == _STANDARD else " among other parameters"
    return f"At {_parameters(tally, tally.cases[cases[0]])}{among}"


def _parameters(tally: Tally, case: Case) -> str:
    return " and ".join(f"{name} {getattr(case, name):g}" for name in tally.sampler.arguments)
