"""From the evidence on one function to its result."""

import numpy as np

from ...catalog import FORMATS, Function
from ...catalog.joint import INVALID, ORDINARY
from ...catalog.points import Mask
from . import advice, axis, shape
from .confirm import Confirmer
from .diagnosis import Symptoms, diagnose
from .evidence import Evidence, Rule
from .findings import Finding, Point, RegionRecord, Result, Status
from .survey import EVERY_FLOAT32, Survey

_POINTS_TO_DIAGNOSE = 2**15


def judge(survey: Survey, rule: Rule) -> Result:
    """Confirm the worst points of each region, and say what they mean."""
    function, dtype = survey.function, survey.dtype
    if survey.sweeps:
        survey.batches[EVERY_FLOAT32] = [sweep.kept for sweep in survey.sweeps]
    if not any(len(batch) for batches in survey.batches.values() for batch in batches):
        return Result(function.name, dtype, "unsupported", rule.limit)
    everything, regions = survey.consolidate()
    line = axis.along_axis(function, everything)
    context = _thinned(line), _thinned(regions.get("everyday", everything.select(slice(0))))
    judges = [_RegionJudge(survey, rule, name, evidence) for name, evidence in regions.items()]

    findings = [finding for each in judges for finding in each.findings(*context)]
    findings.sort(key=lambda finding: _priority(function, finding))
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
        findings=tuple(findings),
        trusted=axis.trusted(rule, line),
        laws=shape.check(function, line, survey.probe),
        profile=axis.profile(function, line),
    )


def _priority(function: Function, finding: Finding) -> tuple[float, ...]:
    """Lead with what fails the target, and with the simplest parameters that show it."""
    standard = function.is_standard(tuple(np.array([arg]) for arg in finding.worst.args))[0]
    raised, error = finding.kind == "raised", finding.worst.judged_ulp
    mixed = finding.region == EVERY_FLOAT32  # its points may have several causes
    oddness = 0 if standard else 1 if finding.region == ORDINARY else 2
    return not finding.in_range, not raised, mixed, oddness, -error, -finding.count


def _thinned(evidence: Evidence) -> Evidence:
    return evidence.select(slice(None, None, 1 + len(evidence) // _POINTS_TO_DIAGNOSE))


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

    def findings(self, line: Evidence, everyday: Evidence) -> list[Finding]:
        """Report errors raised and errors made, those in the range of the verdict if any."""
        found = []
        for kind in (self._evidence.raised, ~self._evidence.raised):
            for among in (kind & self._covered, kind & ~self._covered):
                if (index := self.oracle.worst_failure(self._rule, among)) is not None:
                    found.append(self._finding(index, among, line, everyday))
                    break
        return found

    def _largest_judged(self, among: Mask) -> float:
        index = self.oracle.largest(among, judged=True)
        return 0.0 if index is None else self.oracle.errors(index)[1]

    def _finding(self, index: int, among: Mask, line: Evidence, everyday: Evidence) -> Finding:
        survey, evidence = self._survey, self._evidence
        failures = among & self._rule.exceeds(evidence)
        failures[index] = True
        worst, count, raised = self.oracle.point(index), int(failures.sum()), evidence.raised[index]
        message = survey.messages.get(self.name, "")
        if self.name == EVERY_FLOAT32:
            message = next((sweep.message for sweep in survey.sweeps if sweep.message), "")
            count = count if raised else max(count, sum(s.failures for s in survey.sweeps))
        others = _thinned(evidence.select(failures))
        symptoms = Symptoms(
            survey.function, evidence.select(slice(index, index + 1)), others, line, everyday
        )
        return Finding(
            self.name,
            "raised" if raised else "inaccurate",
            bool(self._covered[index]),
            count,
            worst,
            *((None, message) if raised else diagnose(symptoms)),
            advice.fix(self._rule, worst, survey.dtype),
        )
