"""From the evidence on one function to its result."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...catalog import FORMATS
from ...catalog.joint import INVALID
from ...catalog.region import EVERY_INPUT
from ...catalog.tolerance import ALL, EVERYDAY, SCOPES
from . import axis, declining, diagnosis, shape
from .confirm import Confirmer
from .evidence import Evidence, Rule
from .findings import Point, RegionRecord, Result, Status
from .profile import profile
from .survey import EVERY_FLOAT32, Survey


def judge(survey: Survey, rule: Rule) -> tuple[Result, dict[str, Evidence]]:
    """Confirm the worst points of each region, and say what they mean.

    The second value is the evidence by region, in which a declined point counts as raising.
    """
    function, dtype = survey.function, survey.dtype
    if survey.sweeps:
        survey.batches[EVERY_FLOAT32] = [sweep.kept for sweep in survey.sweeps]
        if refused := [args for sweep in survey.sweeps for args in sweep.declined]:
            survey.declined[EVERY_FLOAT32] = refused
    if not any(len(batch) for batches in survey.batches.values() for batch in batches):
        return Result(function.name, dtype, "unsupported", rule.limit), {}
    everything, regions = survey.consolidate()
    line = axis.along_axis(function, everything)
    judges = [_RegionJudge(survey, rule, name, evidence) for name, evidence in regions.items()]
    fixed_parameters = declining.fixed_parameters(function, everything)
    declined = declining.unexcused(survey, fixed_parameters)

    findings = (
        *declining.findings(survey, rule, declined),
        *diagnosis.findings(survey, rule, {each.name: each.oracle for each in judges}, line),
    )
    failing = [finding for finding in findings if finding.in_range]
    covered = sum(int(each.covered.sum()) for each in judges)
    status: Status = failing[0].kind if failing else "passed" if covered else "unsupported"
    unanswered = [Confirmer(function, evidence) for evidence in declined.values()]
    regions_at_fault = {finding.region for finding in failing}
    at_fault = [*unanswered, *(each.oracle for each in judges if each.name in regions_at_fault)]
    counted = [evidence for name, evidence in regions.items() if name != EVERY_FLOAT32]
    swept = sum(sweep.points for sweep in survey.sweeps)
    result = Result(
        function.name,
        dtype,
        status,
        rule.limit,
        points=sum(map(len, counted)) + swept,
        correctly_rounded=sum(int(evidence.right.sum()) for evidence in counted)
        + sum(sweep.right for sweep in survey.sweeps),
        unsupported=survey.unsupported,
        standard_only=bool(function.parameters) and fixed_parameters == function.parameters,
        fixed_parameters=fixed_parameters,
        empty_regions=tuple(
            region.name
            for region in function.regions
            if region.name not in survey.digests
            and not region.crosscutting
            and region.holds(region.points(dtype, 8)).any()
        ),
        covered=covered + (swept if rule.scope == ALL else 0),
        exhaustive=len(function.variables) <= 1
        and 2 ** FORMATS[dtype].bits in (swept, survey.fixed_points.get(EVERY_INPUT)),
        worst=_worst(judges, covered=True),
        judged_ulp=max(_largest_error(each.oracle, rule) or 0.0 for each in judges),
        everyday_ulp=_largest_error(Confirmer(function, everything), replace(rule, scope=EVERYDAY)),
        failing_scope=_failing_scope(at_fault, rule),
        worst_beyond=_worst([each for each in judges if each.name != INVALID], covered=False),
        regions={each.name: max(map(each.plain_error, (True, False))) for each in judges},
        fixed={each.name: each.record() for each in judges if each.is_recorded()},
        findings=findings,
        trusted=axis.trusted(rule, line),
        laws=shape.check(function, line, survey.probe and partial(survey.probe, function)),
        profile=profile(rule, line),
    )
    for name, evidence in declined.items():
        regions[name] = Evidence.join([regions[name], evidence]) if name in regions else evidence
    return result, regions


def _largest_error(oracle: Confirmer, rule: Rule) -> float | None:
    """Return the largest error that the rule covers. It exceeds the limit if any does."""
    covered, judged = rule.covers(oracle.evidence), rule.max_ulp is None
    found = oracle.largest(covered, judged=judged), oracle.worst_failure(rule, covered)
    return max((oracle.error(i, judged=judged) for i in found if i is not None), default=None)


def _failing_scope(oracles: list[Confirmer], rule: Rule) -> str | None:
    for scope in SCOPES:
        narrowed = replace(rule, scope=scope)
        for oracle in oracles:
            among = narrowed.covers(oracle.evidence) & rule.covers(oracle.evidence)
            if oracle.worst_failure(narrowed, among) is not None:
                return scope
    return None


def _worst(judges: list["_RegionJudge"], *, covered: bool) -> Point | None:
    best = max(judges, key=lambda each: each.plain_error(covered), default=None)
    if best is None or (index := best.worst[covered]) is None:
        return None
    return best.oracle.point(index)


class _RegionJudge:
    def __init__(self, survey: Survey, rule: Rule, name: str, evidence: Evidence) -> None:
        self.name, self.oracle = name, Confirmer(survey.function, evidence)
        self._survey, self._evidence = survey, evidence
        self.covered = rule.covers(evidence)
        self.worst = {
            covered: self.oracle.largest(self.covered == covered, judged=False)
            for covered in (True, False)
        }

    def plain_error(self, covered: bool) -> float:
        index = self.worst[covered]
        return -1.0 if index is None else self.oracle.errors(index)[0]

    def is_recorded(self) -> bool:
        """In a sample of one variable, the one most extreme point would decide, by luck."""
        is_sample = self.name == "everyday" and len(self._survey.function.variables) == 1
        return self.name in self._survey.digests and not is_sample

    def record(self) -> RegionRecord:
        count, inputs = self._survey.fixed_points[self.name], self._survey.digests[self.name]
        fixed = self._evidence.select(slice(count))
        # Stored baselines mean these points by a region's error. The map has the others.
        counted = self._survey.function.on_axis(fixed.args) | np.isfinite(fixed.args).all(axis=0)
        among = np.pad(fixed.in_range & counted, (0, len(self._evidence) - count))
        if (index := self.oracle.largest(among, judged=True)) is None:
            return RegionRecord(count, 0.0, inputs)
        error = self.oracle.error(index, judged=True)
        if error < np.inf:  # once no digit is right, a larger error is no worse
            error = min(error, 2.0 ** FORMATS[self._survey.dtype].precision)
        return RegionRecord(count, error, inputs, self.oracle.point(index) if error > 0.5 else None)
