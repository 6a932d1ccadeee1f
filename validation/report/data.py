"""The report as strict JSON. Later versions of the format only add keys."""

import json
import math
from dataclasses import asdict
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
    body = asdict(report)
    for result in body["results"]:
        del result["profile"]
    head = {"format": FORMAT, "version": VERSION, "passed": report.passed}
    document = head | {"accurate": report.accurate} | body
    return json.dumps(_strict(document), indent=1, allow_nan=False) + "\n"


def _strict(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _strict(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(each) for each in value]
    return spell(value) if isinstance(value, float) and not math.isfinite(value) else value
