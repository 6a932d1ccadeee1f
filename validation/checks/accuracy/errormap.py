"""The map of errors, from which everything is read.

It is a table of the few points that speak for each cell: the worst, and among the failures the
first, the last and the roundest. They carry the counts of the rest, so its size has a bound.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...catalog import STANDARD, Function
from ...catalog.points import Arguments, Floats, Mask, select
from ...catalog.tolerance import SCOPES
from ...targets.protocol import Answers, Reply
from ...targets.ways import USUAL, WAYS, Way
from . import cells
from .cells import ENOUGH_POINTS, Indices, best_of_each
from .errors import Evidence, Excuse, has_no_digit, oddness, screen, shortfall
from .rule import Rule

FIXED = "fixed points"
_MOST_BATCHES = 8  # of one source, before they are thinned together
_CLOSE = 2 / 3  # of the limit: a point with such an error has neighbours that fail


@dataclass(frozen=True)
class Source:
    """Where some points come from."""

    region: str
    step: str
    """The step of the search, which may be a way of calling."""
    is_picked: bool = False
    """Whether they were picked one by one, and so say nothing of the points between them."""

    @property
    def way(self) -> Way:
        return WAYS.get(self.step, USUAL)


@dataclass(frozen=True)
class Batch:
    """Points to ask about."""

    source: Source
    args: Arguments
    cell: Indices

    @classmethod
    def of(cls, function: Function, source: Source, args: Arguments) -> "Batch":
        return cls(source, args, cells.place(function, args))

    def select(self, which: Mask | Indices | slice) -> "Batch":
        """Keep some of the points."""
        return Batch(self.source, select(self.args, which), self.cell[which])


@dataclass
class ErrorMap:
    """All that is known of one function in one dtype."""

    rule: Rule
    defaults: tuple[str, ...] = ()
    """The parameters that the target keeps at their defaults."""
    excuse: Callable[[Evidence], NDArray[np.uint8]] | None = None
    parts: dict[Source, list[Evidence]] = field(default_factory=dict)
    messages: dict[Source, str] = field(default_factory=dict)
    """The first error that the target raised."""
    correctly_rounded: int = 0
    unsupported: int = 0
    failing_scope: int = len(SCOPES)
    """The number of the narrowest scope in which the verdict covers a failure without excuse."""

    def add(self, batch: Batch, answers: Answers) -> None:
        """Fold in the answers to a batch."""
        if answers.message:
            self.messages.setdefault(batch.source, answers.message)
        if answers.replies.max(initial=0) > Reply.RAISED:
            declined = answers.replies == Reply.UNSUPPORTED
            self.unsupported += int(np.count_nonzero(declined))
            (kept,) = np.nonzero((answers.replies <= Reply.RAISED) | declined & self._owes(batch))
            batch, answers = batch.select(kept), answers.select(kept)
        self.fold(batch.source, screen(self.rule.function, batch.args, batch.cell, answers))

    def fold(self, source: Source, evidence: Evidence) -> None:
        """Fold in points whose errors have been estimated."""
        is_right, tried = evidence.error == 0, evidence.tried  # which is broadcast only if it is 1
        right = tried[is_right].sum() if tried.strides[0] else np.count_nonzero(is_right)
        self.correctly_rounded += int(right)
        is_fixed = source.step == FIXED or source.way != USUAL
        self._append(source, [self._thin(self._judge(evidence), is_fixed=is_fixed)])

    def merge(self, other: "ErrorMap") -> None:
        """Fold in the map of other points."""
        for source, parts in other.parts.items():
            self._append(source, parts)
        self.messages = other.messages | self.messages
        self.correctly_rounded += other.correctly_rounded
        self.unsupported += other.unsupported
        self.failing_scope = min(self.failing_scope, other.failing_scope)

    def points(self) -> Evidence:
        """Return the table. Its sources are numbered in the order of `parts`."""
        return Evidence.join(
            [
                replace(part, source=np.broadcast_to(number, len(part)))
                for number, parts in enumerate(self.parts.values())
                for part in parts
            ]
        )

    def _append(self, source: Source, new: list[Evidence]) -> None:
        parts = self.parts.setdefault(source, [])
        parts += new
        if len(parts) > _MOST_BATCHES:
            parts[:] = [self._thin(Evidence.join(parts), is_fixed=True)]

    def _owes(self, batch: Batch) -> Mask:
        """A target may leave out a parameter, but not some x."""
        function = self.rule.function
        owed = function.in_support(batch.args)
        for name in self.defaults:
            owed &= batch.args[function.arguments.index(name)] == STANDARD[name]
        return owed

    def _judge(self, evidence: Evidence) -> Evidence:
        """Mark the failures. The oracle settles a doubt only where that could change a verdict."""
        rule = self.rule
        indices, fails = rule.suspects(evidence)
        if not len(indices):
            return evidence
        suspects = evidence.select(indices)
        if self.excuse:
            suspects.excuse[:] = self.excuse(suspects)
        if rule.waivers:
            suspects.excuse[rule.waives(suspects)] = Excuse.WAIVED
        evidence.excuse[indices] = suspects.excuse
        covered, scopes = rule.covers(suspects), cells.scope_of(suspects.cell)
        counts = covered & (suspects.excuse == Excuse.NONE)
        self.failing_scope = int(scopes.min(where=fails & counts, initial=self.failing_scope))
        is_open = (scopes < self.failing_scope) | (suspects.error == np.inf)
        (doubts,) = np.nonzero(~fails & covered & is_open)
        settled: set[tuple[int, int]] = set()
        for doubt in doubts[np.argsort(-rule.errors(suspects)[doubts])].tolist():
            key = suspects.cell[doubt], suspects.excuse[doubt]
            if key in settled or (
                scopes[doubt] >= self.failing_scope and suspects.error[doubt] < np.inf
            ):
                continue
            error = rule.confirm(suspects, doubt)
            unit = suspects.allowance[doubt] if rule.max_ulp is None else 1
            evidence.error[indices[doubt]], fails[doubt] = error * unit, error > rule.limit
            if fails[doubt]:
                settled.add(key)
            if fails[doubt] and counts[doubt]:
                self.failing_scope = min(self.failing_scope, int(scopes[doubt]))
        failed = np.zeros(len(evidence), int)
        failed[indices[fails]] = 1
        return replace(evidence, failed=failed)

    def _thin(self, evidence: Evidence, *, is_fixed: bool) -> Evidence:
        """Keep the points that speak for each cell. A point with an excuse speaks for no other."""
        function, groups = self.rule.function, evidence.cell
        if evidence.excuse.any():
            groups = groups + cells.CELLS * evidence.excuse.astype(np.intp)
        if (shapes := len(cells.shapes(function))) > 1:
            groups = groups * shapes + cells.shape_of(function, evidence.args)
        worst = best_of_each(groups, evidence.judged if function.terms else evidence.error)
        chosen = [worst, best_of_each(groups, evidence.error) if function.terms else worst]
        if is_fixed:
            chosen += _ends(groups, function.position(evidence.args))
        (failing,) = np.nonzero(evidence.failed)
        failures, own = evidence.select(failing), groups[failing]
        own = own if groups.strides[0] else groups[: len(failing)]
        worst_failures = failing[best_of_each(own, self.rule.errors(failures))]
        if len(failing):
            chosen += [worst_failures, *(failing[each] for each in self._telling(failures, own))]
        if len(failing) and is_fixed:
            chosen.append(failing[best_of_each(own, -oddness(function, failures.args))])

        kept = np.unique(np.concatenate(chosen))
        tried, failed = np.zeros(len(kept), int), np.minimum(evidence.failed[kept], 1)
        tried[np.searchsorted(kept, worst)] = _totals(groups, evidence.tried)
        # The worst failure of a cell stands for all that are not kept.
        others = _totals(own, failures.failed) - _totals(
            groups[kept[failed > 0]], failed[failed > 0]
        )
        failed[np.searchsorted(kept, worst_failures)] += others
        return replace(evidence.select(kept), tried=tried, failed=failed)

    def _telling(self, failures: Evidence, groups: Indices) -> list[Indices]:
        function = self.rule.function
        chosen = _ends(groups, function.position(failures.args))
        if has_no_digit(failures).any():
            chosen.append(best_of_each(groups, shortfall(function, failures)))
        return chosen


def _ends(groups: Indices, positions: Floats) -> list[Indices]:
    positions = np.where(np.isnan(positions), 0, positions)
    return [best_of_each(groups, positions), best_of_each(groups, -positions)]


def _totals(groups: Indices, counts: NDArray[np.int_]) -> NDArray[np.int_]:
    """Add up the counts of each group that occurs, in order."""
    if not len(groups) or not groups.strides[0]:
        return np.array([counts.sum()] * min(len(groups), 1), int)
    groups = groups - groups.min()
    sizes = np.bincount(groups)
    totals = np.bincount(groups, counts) if counts.strides[0] else sizes * counts[0]
    return totals[sizes > 0].astype(int)


def soundness(rule: Rule, points: Evidence) -> tuple[NDArray[np.int_], Mask]:
    """Return the points tried at each step, and whether all of them kept clear of the limit."""
    steps = cells.step_of(points.cell)
    is_close = (rule.errors(points) >= max(_CLOSE * rule.limit, 0.51)) | points.is_failing
    tried = np.bincount(steps, points.tried, cells.STEPS).astype(int)
    return tried, np.bincount(steps[is_close], minlength=cells.STEPS) == 0


def runs(rule: Rule, points: Evidence, among: Mask, most: int) -> list[Indices]:
    """Group some points into stretches that sound ones divide, but into no more than `most`."""
    (indices,) = np.nonzero(among)
    if not len(indices):
        return []
    steps = cells.step_of(points.cell[indices])
    tried, is_sound = soundness(rule, points)
    tried[cells.ZERO] = 0  # an exact zero says nothing of its neighbours
    vouching = np.cumsum(tried.clip(max=ENOUGH_POINTS // 2) * is_sound)  # one float can be lucky
    distinct = np.unique(steps)
    between = vouching[distinct[1:] - 1] - vouching[distinct[:-1]]
    between[np.diff(cells.is_valid(distinct))] = np.iinfo(int).max
    (breaks,) = np.nonzero(between >= ENOUGH_POINTS)
    breaks = np.sort(breaks[np.argsort(-between[breaks], kind="stable")[: most - 1]])
    starts = [0, *distinct[breaks + 1], cells.STEPS]
    return [indices[(start <= steps) & (steps < stop)] for start, stop in pairwise(starts)]
