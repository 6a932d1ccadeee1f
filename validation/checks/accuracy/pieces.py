"""The accuracy check, cut into pieces: one for each function, and many for all of float32."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...catalog import JUDGED, Gradient
from ...catalog.gradients import with_gradients
from ...errors import NoVerdictError
from ...targets.protocol import Target, TargetLostError
from ..request import Request
from ..workers import Workers
from . import errormap, exhaustive, reference_sweep
from .evidence import Evidence, Rule
from .findings import Recorded, Result
from .judge import judge
from .search import search, search_by_oracle
from .survey import Sweep

_BINADES_PER_PIECE = 4


def measure(
    target: Target, request: Request, workers: Workers, recorded: Mapping[tuple[str, str], Recorded]
) -> tuple[Result, ...]:
    """Measure every function, and then if asked try all float32 inputs of one at a time."""
    if request.exhaustive and not target.takes_arrays:
        raise NoVerdictError(
            "--exhaustive needs a Python target or --library: no other is fast enough"
        )
    gated = bool(request.baseline or request.save_baseline)
    meter = _Meter(target, request.limit_for(target), request.scope, gated, recorded)
    subjects = with_gradients(request.subjects) if target.arrays else request.subjects
    results = workers.run(
        [(f"{f.name} {dtype}", partial(meter.measure, f.name, dtype)) for f, dtype in subjects]
    )
    wanted = [
        index
        for index, subject in enumerate(subjects)
        if request.exhaustive and results[index].points and exhaustive.applies_to(*subject)
    ]
    for number, index in enumerate(wanted, 1):
        name = results[index].function
        label = f"{name}, every float32 ({number} of {len(wanted)})"
        results[index] = _measure_every_input(meter, name, label, workers)
    offered = {(each.function, each.dtype) for each in results if each.status != "unsupported"}
    return tuple(
        result
        for result, (function, dtype) in zip(results, subjects, strict=True)
        if not isinstance(function, Gradient) or (function.parent.name, dtype) in offered
    )


@dataclass(frozen=True)
class _Meter:
    target: Target
    max_ulp: float | None
    scope: str
    gated: bool
    recorded: Mapping[tuple[str, str], Recorded]

    def measure(self, name: str, dtype: str, sweeps: Sequence[Sweep] = ()) -> Result:
        """Search one function and judge it."""
        target, rule = self.target, self._rule(name)
        try:
            with np.errstate(all="ignore"):
                if target.is_reference:
                    thinned = not self.gated
                    survey = search_by_oracle(target, rule.function, dtype, thinned=thinned)
                else:
                    survey = search(target, rule, dtype)
                survey.sweeps += sweeps
                result, regions = judge(survey, rule)
                return self._mapped(result, regions) if self.gated and regions else result
        except TargetLostError as lost:
            return self.lost(name, dtype, lost)

    def sweep(self, name: str, starts: range) -> list[Sweep]:
        """Try every float32 in some binades."""
        if self.target.is_reference:
            return [reference_sweep.sweep(JUDGED[name], start) for start in starts]
        rule = self._rule(name)
        return [exhaustive.sweep(self.target, rule, start) for start in starts]

    def lost(self, name: str, dtype: str, lost: TargetLostError) -> Result:
        """Return the result of a function that took its process down."""
        limit = self._rule(name).limit
        return Result(name, dtype, lost.status, limit, lost.detail)

    def _rule(self, name: str) -> Rule:
        return Rule(JUDGED[name], self.max_ulp, self.scope)

    def _mapped(self, result: Result, regions: dict[str, Evidence]) -> Result:
        """Add the map of errors, and where they exceed the baseline's."""
        rule = self._rule(result.function)
        before = self.recorded.get((result.function, result.dtype))
        result = replace(result, error_map=errormap.draw(rule.function, regions))
        if not (before and before.error_map):
            return result
        # A region that the baseline lacks may show a fault that was always there.
        new = {
            region.name for region in rule.function.regions_in(result.dtype)
        } - before.plain_ulp.keys()
        known = {name: evidence for name, evidence in regions.items() if name not in new}
        return replace(result, setbacks=tuple(errormap.setbacks(rule, before.error_map, known)))


def _measure_every_input(meter: _Meter, name: str, label: str, workers: Workers) -> Result:
    binades, step = exhaustive.PIECES, _BINADES_PER_PIECE
    pieces = [
        partial(meter.sweep, name, binades[i : i + step]) for i in range(0, len(binades), step)
    ]
    try:
        swept = workers.run([(label, piece) for piece in pieces])
    except TargetLostError as lost:
        return meter.lost(name, exhaustive.DTYPE, lost)
    sweeps = [each for piece in swept for each in piece]
    return workers.run([(name, partial(meter.measure, name, exhaustive.DTYPE, sweeps))])[0]
