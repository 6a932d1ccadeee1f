"""From the failures of one function to its findings."""

from collections.abc import Mapping

import numpy as np

from ....catalog import Function, Gradient
from ....catalog.joint import ORDINARY
from ....catalog.points import Mask
from .. import advice
from ..confirm import Confirmer
from ..evidence import Evidence, Rule
from ..findings import Finding
from ..survey import EVERY_FLOAT32, Probe, Survey
from . import gradients
from .causes import Symptoms, diagnose

_POINTS_TO_DIAGNOSE = 2**15


def findings(
    survey: Survey, rule: Rule, regions: Mapping[str, Confirmer], line: Evidence
) -> tuple[Finding, ...]:
    """Report errors raised and errors made in each region, the most telling first."""
    everyday = regions["everyday"].evidence if "everyday" in regions else line.select(slice(0))
    context = _thinned(line), _thinned(everyday)
    found = []
    for name, oracle in regions.items():
        raised, covered = oracle.evidence.raised, rule.covers(oracle.evidence)
        for kind in (raised, ~raised):
            for among in (kind & covered, kind & ~covered):
                if (index := oracle.worst_failure(rule, among)) is not None:
                    found.append(_finding(survey, rule, name, oracle, index, among, *context))
                    break
    return tuple(sorted(found, key=lambda finding: _priority(survey.function, finding)))


def _priority(function: Function, finding: Finding) -> tuple[float, ...]:
    """Lead with what fails the target, and with the simplest parameters that show it."""
    standard = function.is_standard(tuple(np.array([arg]) for arg in finding.worst.args))[0]
    raised, error = finding.kind == "raised", finding.worst.judged_ulp
    mixed = finding.region == EVERY_FLOAT32  # its points may have several causes
    oddness = 0 if standard else 1 if finding.region == ORDINARY else 2
    return not finding.in_range, not raised, mixed, oddness, -error, -finding.count


def _cause(symptoms: Symptoms, probe: Probe | None) -> tuple[str | None, str]:
    """A gradient has causes of its own, and can have those of a value too."""
    if isinstance(symptoms.function, Gradient) and probe:
        return gradients.diagnose(symptoms.function, symptoms.worst, probe) or diagnose(symptoms)
    return diagnose(symptoms)


def _thinned(evidence: Evidence) -> Evidence:
    return evidence.select(slice(None, None, 1 + len(evidence) // _POINTS_TO_DIAGNOSE))


def _finding(
    survey: Survey,
    rule: Rule,
    name: str,
    oracle: Confirmer,
    index: int,
    among: Mask,
    line: Evidence,
    everyday: Evidence,
) -> Finding:
    evidence = oracle.evidence
    failures = among & rule.exceeds(evidence)
    failures[index] = True
    worst, count, raised = oracle.point(index), int(failures.sum()), evidence.raised[index]
    message = survey.messages.get(name, "")
    if name == EVERY_FLOAT32:
        message = next((sweep.message for sweep in survey.sweeps if sweep.message), "")
        count = count if raised else max(count, sum(s.failures for s in survey.sweeps))
    others, one = _thinned(evidence.select(failures)), evidence.select(slice(index, index + 1))
    symptoms = Symptoms(survey.function, one, others, line, everyday)
    return Finding(
        name,
        "raised" if raised else "inaccurate",
        bool(rule.covers(one)[0]),
        count,
        worst,
        worst,
        *((None, message) if raised else _cause(symptoms, survey.probe)),
        advice.fix(rule, worst, survey.dtype),
    )
