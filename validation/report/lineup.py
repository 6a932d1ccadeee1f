"""Several targets side by side."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..checks.check import Section, TableRow
from ..checks.wording import size
from ..errors import NoVerdictError
from .data import FORMAT
from .page import Page

Document = dict[str, Any]
"""A report as its JSON has it, so that a stored one serves as well as a fresh one."""

_LEGEND = (
    "Each cell is the largest error in ULP (steps between floats) on everyday input / at any input"
    " that the verdict covers. * marks a failure, inf is a result that is wrongly finite or"
    " wrongly not, and an empty cell is a function that the target lacks."
)


def load(path: Path) -> Document:
    """Read a report that `certify --json` wrote."""
    try:
        document: Document = json.loads(path.read_bytes())
        if document["format"] == FORMAT and _cells(document) and dict(document["versions"]):
            return document
    except OSError as error:
        raise NoVerdictError(f"cannot read {path}: {error.strerror}") from None
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        pass
    raise NoVerdictError(f"{path} is not a report; make one with certify --json")


def lineup(documents: Mapping[str, Document]) -> Page:
    """Give each dtype a table, with a row for each function and a column for each target."""
    cells = {label: _cells(document) for label, document in documents.items()}
    subjects = dict.fromkeys(subject for each in cells.values() for subject in each)
    sections = []
    for dtype in dict.fromkeys(dtype for _, dtype in subjects):
        labels = [label for label in cells if any(each == dtype for _, each in cells[label])]
        rows = [
            TableRow(name, (name, *(cells[label].get((name, dtype), "") for label in labels)))
            for name in sorted(name for name, each in subjects if each == dtype)
        ]
        sections.append(Section(dtype, ("function", *(f">{label}" for label in labels)), rows))
    versions = {key: str(v) for each in documents.values() for key, v in each["versions"].items()}
    return Page(f"Accuracy of {', '.join(documents)}", versions, sections, (_LEGEND,))


def _cells(document: Document) -> dict[tuple[str, str], str]:
    results = [each for each in document["results"] if each["status"] != "unsupported"]
    return {(str(each["function"]), str(each["dtype"])): _cell(each) for each in results}


def _cell(result: Document) -> str:
    mark = "" if result["status"] == "passed" else "*"
    if not (result["regions"] and result["status"] in ("passed", "inaccurate")):
        return f"{result['status']}{mark}"
    # A report of the first release has only the region of that name.
    everyday = result.get("everyday_ulp", result["regions"].get("everyday"))
    errors = (
        math.nan if each is None else float(each) for each in (everyday, result["judged_ulp"])
    )
    return " / ".join("-" if math.isnan(each) else size(each) for each in errors) + mark
