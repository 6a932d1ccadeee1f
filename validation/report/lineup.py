"""Several targets side by side."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..catalog import JUDGED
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
    """Return a cell for each function and dtype, and one for all of its gradients."""
    groups: dict[tuple[str, str], list[Document]] = {}
    for result in document["results"]:
        name = str(result["function"])
        whole = JUDGED[name].part_of if name in JUDGED else None
        if result["status"] != "unsupported":
            key = f"{whole} gradients" if whole else name, str(result["dtype"])
            groups.setdefault(key, []).append(result)
    return {key: _cell(results) for key, results in groups.items()}


def _cell(results: list[Document]) -> str:
    mark = "*" if any(each["status"] != "passed" for each in results) else ""
    for result in results:
        if not result["worst"] or result["status"] not in ("passed", "inaccurate"):
            return f"{result['status']}{mark}"
    # A report of the first release has only the region of that name.
    everyday = [each.get("everyday_ulp", each["regions"].get("everyday")) for each in results]
    largest = max((float(each) for each in everyday if each is not None), default=None)
    anywhere = max(float(each["judged_ulp"]) for each in results)
    return f"{'-' if largest is None else size(largest)} / {size(anywhere)}{mark}"
