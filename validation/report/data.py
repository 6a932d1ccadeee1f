"""The report as strict JSON. Later versions of the format only add keys."""

import json
import math
from typing import Any

from ..checks.accuracy.result import Finding, Law, Point, Result, Stretch
from ..checks.examples import Example
from ..checks.gate.assessment import Change
from ..checks.gate.view import Comparison
from ..checks.sampler.criteria import Outcome
from ..checks.sampler.measure import SamplerResult
from ..spelling import spell
from .model import Report

FORMAT, VERSION = "cauchit-ref report", 1

_RESULT = """function dtype status limit detail points correctly_rounded unsupported standard_only
    fixed_parameters empty_regions covered exhaustive worst judged_ulp everyday_ulp failing_scope
    worst_beyond regions findings trusted laws"""
_KEYS = {
    Result: _RESULT,
    SamplerResult: f"{_RESULT} tests has_fixed_seed",
    Outcome: "test fault could_show",
    Finding: """kind stretch in_range count least_ulp worst example region way returns cause
        explanation fix""",
    Point: "args got expected ulp judged_ulp condition",
    Stretch: "low high has_parameters",
    Law: "name statement points broken_at",
    Example: "document example printed true erratum computed agrees",
    Comparison: "baseline functions changes",
    Change: "function dtype kind region before after point stretch way how",
}
"""The schema: the keys that each kind of record is written with."""


def to_json(report: Report) -> str:
    """The report as JSON, in which infinities and NaN are strings.

    Parameters
    ----------
    report : Report

    Returns
    -------
    str

    Examples
    --------
    >>> import json
    >>> from cauchit_ref.validation import certify, to_json
    >>> report = certify("stable", functions="cauchy.entropy", dtype="float64")
    >>> json.loads(to_json(report))["results"][0]["status"]
    'passed'
    """
    document = {
        "format": FORMAT,
        "version": VERSION,
        "passed": report.passed,
        "accurate": report.accurate,
        "verdict": report.verdict,
        "target": report.target,
        "command": report.command,
        "max_ulp": report.max_ulp,
        "scope": report.scope,
        "waivers": report.waivers,
        "versions": report.versions,
        "platform": report.platform,
        "results": report.results,
        **report.data,
        "notes": report.notes,
    }
    return json.dumps(_strict(document), indent=1, allow_nan=False) + "\n"


def _strict(value: Any) -> Any:
    if type(value) in _KEYS:
        return {key: _strict(getattr(value, key)) for key in _KEYS[type(value)].split()}
    if isinstance(value, dict):
        return {key: _strict(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(each) for each in value]
    return spell(value) if isinstance(value, float) and not math.isfinite(value) else value
