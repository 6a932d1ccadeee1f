"""The report as strict JSON. Later versions of the format only add keys."""

import json
import math
from dataclasses import fields, is_dataclass
from typing import Any

from ..spelling import spell
from .model import Report

FORMAT, VERSION = "cauchit-ref report", 1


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
        "versions": report.versions,
        "platform": report.platform,
        "results": report.results,
        **report.data,
        "notes": report.notes,
    }
    return json.dumps(_strict(document), indent=1, allow_nan=False) + "\n"


def _strict(value: Any) -> Any:
    if is_dataclass(value):  # a field that is too bulky to print is too bulky for this
        return {
            each.name: _strict(getattr(value, each.name)) for each in fields(value) if each.repr
        }
    if isinstance(value, dict):
        return {key: _strict(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(each) for each in value]
    return spell(value) if isinstance(value, float) and not math.isfinite(value) else value
