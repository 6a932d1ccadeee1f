"""The accuracy check, cut into pieces: one for each function, and many for all of float32."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from ...catalog import STANDARD, Function, Gradient
from ...catalog.gradients import with_gradients
from ...catalog.points import Arguments, concatenate
from ...errors import NoVerdictError
from ...targets.protocol import Answers, Reply, Target, TargetLostError, offers
from ...targets.ways import USUAL, Way
from ..gate import Gate, Measured
from ..gate.guard import Guard
from ..request import Request, is_exhaustible
from ..workers import Workers
from . import cells, digits, laws, reference, search
from .errormap import FIXED, Batch, ErrorMap, Source
from .errors import Evidence, screen
from .reading import read
from .result import Result
from .rule import Rule

_BINADES_PER_PIECE = 4
_EXHAUSTIVE_CALL = 2**19  # points, beside which the cost of reaching a target is small


def measure(target: Target, request: Request, workers: Workers, gate: Gate) -> list[Measured]:
    """Measure every function, and then if asked try all float32 inputs of one at a time."""
    if request.exhaustive and not target.takes_arrays:
        raise NoVerdictError(
            "--exhaustive needs a Python target or --library: no other is fast enough"
        )
    subjects = with_gradients(request.subjects) if target.arrays else request.subjects
    terms = request.limit_for(target), request.scope, request.waivers, target.arrays or ""
    pieces = [
        _Piece(target, Rule(function.name, dtype, *terms), gate.guard(function.name, dtype))
        for function, dtype in subjects
    ]
    try:
        measured = workers.run(
            [(f"{each.rule.name} {each.rule.dtype}", each.measure) for each in pieces]
        )
        wanted = [
            index
            for index, subject in enumerate(subjects)
            if request.exhaustive and measured[index][0].points and is_exhaustible(*subject)
        ]
        for number, index in enumerate(wanted, 1):
            label = f"{pieces[index].rule.name}, every float32 ({number} of {len(wanted)})"
            measured[index] = _measure_every_input(pieces[index], label, workers)
    finally:
        search.forget_points()
    offered = {(each.function, each.dtype) for each, _ in measured if each.status != "unsupported"}
    return [
        each
        for each, (function, dtype) in zip(measured, subjects, strict=True)
        if not isinstance(function, Gradient) or (function.parent.name, dtype) in offered
    ]


@dataclass(frozen=True)
class _Piece:
    """One function in one dtype."""

    target: Target
    rule: Rule
    guard: Guard | None

    @np.errstate(all="ignore")
    def measure(self, more: Sequence[ErrorMap] = ()) -> Measured:
        """Search it and judge it, together with the maps of some more points."""
        try:
            return self._measure(more)
        except TargetLostError as lost:
            return self.without_points(lost)

    def without_points(self, lost: TargetLostError | None = None) -> Measured:
        """Report that it took its process down, or else is not offered."""
        rule = self.rule
        result = Result(rule.name, rule.dtype, "unsupported", rule.limit)
        return replace(result, status=lost.status, detail=lost.detail) if lost else result, None

    @np.errstate(all="ignore")
    def every_float32(self, starts: range) -> ErrorMap:
        """Try all floats of some binades."""
        errors, function = ErrorMap(self.rule), self.rule.function
        for start in starts:
            if self.target.is_reference:
                reference.add_all(errors, search.every_float32(function, start))
            else:
                for batch in search.every_float32(function, start, _EXHAUSTIVE_CALL):
                    self._ask(errors, [batch])
        return errors

    def _measure(self, more: Sequence[ErrorMap]) -> Measured:
        target, rule, function = self.target, self.rule, self.rule.function
        if not target.may_offer(function):
            return self.without_points()
        if target.is_reference:
            errors, first = ErrorMap(rule), []
            reference.add_fixed_points(errors, search.fixed_points(function, rule.dtype))
        elif first := self._first_answers():
            errors = ErrorMap(rule, _defaults(function, first), digits.excuse(target, rule))
            for batch, answers in first:
                errors.add(batch, answers)
            if not target.has_own_inputs:
                for step in search.later_steps(target, errors, first, in_full=bool(self.guard)):
                    self._ask(errors, step)
        else:
            return self.without_points()
        for other in more:
            errors.merge(other)
        result = read(errors, self._probe)
        if first:
            empty = _empty_regions(function, rule.dtype, first)
            result = replace(result, laws=laws.check(function, first), empty_regions=empty)
        inputs = [batch for batch, _ in first] if target.has_own_inputs else []
        return result, self.guard.assess(errors, result, inputs) if self.guard else None

    def _first_answers(self) -> list[tuple[Batch, Answers]]:
        """Return the answers at the fixed points or at the target's own, if it has the function."""
        target, function, dtype = self.target, self.rule.function, self.rule.dtype
        if target.has_own_inputs:
            rows = target.own_rows(function, dtype)
            answered = [answers for _, _, answers in rows]
            batches = [
                Batch.of(function, Source(region.name, FIXED, region.listed), args)
                for region, args, _ in rows
            ]
        else:
            batches = search.fixed_points(function, dtype)
            answered = list(self._answers(batches))
        if not (batches and offers(function, [batch.args for batch in batches], answered)):
            return []
        target.require_a_value(function, dtype, answered)
        return list(zip(batches, answered, strict=True))

    def _ask(self, errors: ErrorMap, step: search.Step) -> None:
        if step := [batch for batch in step if len(batch.cell)]:
            for batch, answers in zip(step, self._answers(step), strict=True):
                errors.add(batch, answers)

    def _answers(self, step: search.Step) -> Iterator[Answers]:
        function, way = self.rule.function, step[0].source.way
        if way != USUAL or not isinstance(function, Gradient):
            yield from self.target.evaluate(function, [batch.args for batch in step], way)
            return
        # Autodiff takes long over each call, however short, so small batches share one.
        calls = search.packed(step)
        asked = [concatenate(batch.args for batch in call) for call in calls]
        for call, answers in zip(calls, self.target.evaluate(function, asked), strict=True):
            ends = accumulate((len(batch.cell) for batch in call), initial=0)
            yield from (answers.select(slice(*pair)) for pair in pairwise(ends))

    def _probe(self, function: Function, args: Arguments, way: Way) -> Evidence | None:
        if not self.target.is_swept or self.target.is_reference:
            return None
        (answers,) = self.target.evaluate(function, [args], way)
        evidence = screen(function, args, cells.place(function, args), answers)
        return None if np.any(answers.replies > Reply.RAISED) else evidence


def _defaults(function: Function, first: Sequence[tuple[Batch, Answers]]) -> tuple[str, ...]:
    """Return the parameters that have their defaults at every valid point that was answered."""
    defaults = list(function.parameters)
    for batch, answers in reversed(first):  # the regions with parameters come last
        answered = function.in_support(batch.args) & (answers.replies <= Reply.RAISED)
        columns = dict(zip(function.arguments, batch.args, strict=True))
        defaults = [name for name in defaults if np.all(columns[name][answered] == STANDARD[name])]
        if not defaults:
            break
    return tuple(defaults)


def _empty_regions(
    function: Function, dtype: str, first: Sequence[tuple[Batch, Answers]]
) -> tuple[str, ...]:
    present = {batch.source.region for batch, _ in first}
    absent = (each for each in function.regions if each.name not in present)
    return tuple(each.name for each in absent if each.holds(each.points(dtype, 8)).any())


def _measure_every_input(piece: _Piece, label: str, workers: Workers) -> Measured:
    binades, step = search.BINADES, _BINADES_PER_PIECE
    parts = (binades[start : start + step] for start in range(0, len(binades), step))
    try:
        maps = workers.run([(label, partial(piece.every_float32, part)) for part in parts])
    except TargetLostError as lost:
        return piece.without_points(lost)
    return workers.run([(piece.rule.name, partial(piece.measure, maps))])[0]
