"""Several targets side by side."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..catalog import ENTRIES, FORMATS, JUDGED, STANDARD, choose
from ..catalog.tolerance import ALL
from ..checks.check import Section, TableRow
from ..checks.wording import size
from ..errors import NoVerdictError, excerpt
from .data import FORMAT
from .page import Page

Document = dict[str, Any]
"""A report as its JSON has it, so that a stored one serves as well as a fresh one."""

_LEGEND = (
    "Each cell is the largest error in ULP (steps between floats) on everyday input / at any input"
    " that the verdict covers. * marks a failure, inf is a result that is wrongly finite or"
    " wrongly not, and an empty cell is a function that the target lacks."
)


def load(
    path: Path, functions: Sequence[str] | None = None, dtype: str | None = None, scope: str = ALL
) -> Document:
    """Read a report that `certify --json` wrote, and keep the results that were asked for."""
    names = {function.name for function, _ in choose(functions, dtype, ENTRIES)}
    try:
        document: Document = json.loads(path.read_bytes())
        if document["format"] != FORMAT:
            raise ValueError
        lineup({"": document})  # which reads all that is needed of it
        document["results"] = [
            result
            for result in document["results"]
            if _whole(result) in names and result["dtype"] in ([dtype] if dtype else list(FORMATS))
        ]
    except OSError as error:
        raise NoVerdictError(f"cannot read {path}: {error.strerror}") from None
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        cause = "is not a report, or is damaged; make one with certify --json"
        raise NoVerdictError(f"{path} {cause}") from None
    if (stored := document.get("scope", ALL)) != scope:
        advice = f"give --scope {excerpt(str(stored))[1:-1]}"
        raise NoVerdictError(f"{path} has another scope than {scope}; {advice}")
    if not _cells(document):
        raise NoVerdictError(f"{path} has none of the functions and dtypes asked for")
    return document


def lineup(documents: Mapping[str, Document], scope: str = ALL) -> Page:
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
    title = f"Accuracy of {', '.join(documents)}" + ("" if scope == ALL else f" (scope: {scope})")
    notes = (note for label, document in documents.items() for note in _caveats(label, document))
    return Page(title, _versions(documents), sections, (_LEGEND, *notes))


def _versions(documents: Mapping[str, Document]) -> dict[str, str]:
    """Name every version of each package, since stored reports may be of different ones."""
    found: dict[str, list[str]] = {}
    for document in documents.values():
        for package, version in document["versions"].items():
            found.setdefault(package, []).append(str(version))
    return {package: " and ".join(dict.fromkeys(each)) for package, each in found.items()}


def _caveats(label: str, document: Document) -> Iterator[str]:
    """Say where a column was judged on other terms than its neighbours."""
    if limit := document.get("max_ulp"):
        yield f"{label} is held to {limit} ULP at every input, whatever cancels."
    if waived := " and ".join(document.get("waivers", ())):
        yield f"{label} is judged with {waived} waived."
    for parameter, standard in STANDARD.items():
        fixed = [each for each in document["results"] if parameter in _fixed_parameters(each)]
        if names := ", ".join(dict.fromkeys(map(_whole, fixed))):
            yield f"{label} is judged only at {parameter} {standard:g} in {names}."


def _fixed_parameters(result: Document) -> Sequence[str]:
    is_judged = result["status"] != "unsupported"
    return result.get("fixed_parameters", ()) if is_judged else ()


def _whole(result: Document) -> str:
    """Return the name of a result's function, or of the function whose gradient it is."""
    name = str(result["function"])
    return (JUDGED[name].part_of or name) if name in JUDGED else name


def _cells(document: Document) -> dict[tuple[str, str], str]:
    """Return a cell for each function and dtype, and one for all of its gradients."""
    groups: dict[tuple[str, str], list[Document]] = {}
    for result in document["results"]:
        if result["status"] != "unsupported":
            whole = _whole(result)
            name = whole if whole == result["function"] else f"{whole} gradients"
            groups.setdefault((name, str(result["dtype"])), []).append(result)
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
