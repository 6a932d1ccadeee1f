"""From the evidence on one function to its result."""

from functools import partial

import numpy as np

from ...catalog import FORMATS
from ...catalog.joint import INVALID
from ...catalog.points import Mask
from . import axis, diagnosis, shape
from .confirm import Confirmer
from .evidence import Evidence, Rule
from .findings import Point, RegionRecord, Result, Status
from .survey import EVERY_FLOAT32, Survey


def judge(survey: Survey, rule: Rule) -> Result:
    """Confirm the worst points of each region, and say what they mean."""
    function, dtype = survey.function, survey.dtype
    if survey.sweeps:
        survey.batches[EVERY_FLOAT32] = [sweep.kept for sweep in survey.sweeps]
    if not any(len(batch) for batches in survey.batches.values() for batch in batches):
        return Result(function.name, dtype, "unsupported", rule.limit)
    everything, regions = survey.consolidate()
    line = axis.along_axis(function, everything)
    judges = [_RegionJudge(survey, rule, name, evidence) for name, evidence in regions.items()]

    findings = diagnosis.findings(survey, rule, {each.name: each.oracle for each in judges}, line)
    failing = [finding.kind for finding in findings if finding.in_range]
    status: Status = failing[0] if failing else "passed"
    counted = [evidence for name, evidence in regions.items() if name != EVERY_FLOAT32]
    return Result(
        function.name,
        dtype,
        status,
        rule.limit,
        points=sum(map(len, counted)) + sum(sweep.points for sweep in survey.sweeps),
        correctly_rounded=sum(int(evidence.right.sum()) for evidence in counted)
        + sum(sweep.right for sweep in survey.sweeps),
        unsupported=survey.unsupported,
        standard_only=bool(function.parameters and function.is_standard(everything.args).all()),
        exhaustive=sum(sweep.points for sweep in survey.sweeps) == 2**32,
        worst=_worst(judges, covered=True),
        judged_ulp=max(each.judged_error() for each in judges),
        worst_beyond=_worst([each for each in judges if each.name != INVALID], covered=False),
        regions={each.name: max(map(each.plain_error, (True, False))) for each in judges},
        fixed={each.name: each.record() for each in judges if each.is_recorded()},
        findings=findings,
        trusted=axis.trusted(rule, line),
        laws=shape.check(function, line, survey.probe and partial(survey.probe, function)),
        profile=axis.profile(function, line),
    )


def _worst(judges: list["_RegionJudge"], *, covered: bool) -> Point | None:
    best = max(judges, key=lambda each: each.plain_error(covered), default=None)
    if best is None or (index := best.worst[covered]) is None:
        return None
    return best.oracle.point(index)


class _RegionJudge:
    def __init__(self, survey: Survey, rule: Rule, name: str, evidence: Evidence) -> None:
        self.name, self.oracle = name, Confirmer(survey.function, evidence)
        self._survey, self._rule, self._evidence = survey, rule, evidence
        self._covered = rule.covers(evidence)
        self.worst = {
            covered: self.oracle.largest(self._covered == covered, judged=False)
            for covered in (True, False)
        }

    def plain_error(self, covered: bool) -> float:
        index = self.worst[covered]
        return -1.0 if index is None else self.oracle.errors(index)[0]

    def judged_error(self) -> float:
        if self._rule.max_ulp is not None:
            return self.plain_error(True)
        return self._largest_judged(self._covered)

    def is_recorded(self) -> bool:
        """In a sample of one variable, the one most extreme point would decide, by luck."""
        is_sample = self.name == "everyday" and len(self._survey.function.variables) == 1
        return self.name in self._survey.digests and not is_sample

    def record(self) -> RegionRecord:
        count = self._survey.fixed_points[self.name]
        fixed = self._evidence.in_range & (np.arange(len(self._evidence)) < count)
        error = self._largest_judged(fixed)
        if error < np.inf:  # once no digit is right, a larger error is no worse
            error = min(error, 2 / float(FORMATS[self._survey.dtype].info.eps))
        return RegionRecord(count, error, self._survey.digests[self.name])

    def _largest_judged(self, among: Mask) -> float:
        index = self.oracle.largest(among, judged=True)
        return 0.0 if index is None else self.oracle.errors(index)[1]
