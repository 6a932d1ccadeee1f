"""A results file: the answers of hardware, a spreadsheet or anything else that we cannot call."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..catalog import Function
from ..errors import NoVerdictError
from ..floats import Arguments, select
from ..inputs import Subject
from ..measuring.evidence import Rule
from ..measuring.survey import Survey
from . import digits
from .reader import read

__all__ = ["survey"]


def survey(
    path: Path, subjects: list[Subject], max_ulp: float | None
) -> tuple[list[Survey], tuple[str, ...]]:
    """Screen the rows of a file by region, and return notes on the file as well."""
    dtypes = {dtype for _, dtype in subjects}
    sheets = read(path, dtypes.pop() if len(dtypes) == 1 else None)
    surveys, blurred, wrong = [], [], False
    for function, dtype in subjects:
        surveys.append(gathered := Survey(function, dtype))
        if sheet := sheets.get((function.name, dtype)):
            for region, rows in _by_region(function, sheet.args):
                evidence = gathered.ask(
                    region, select(sheet.args, rows), sheet.answers.select(rows)
                )
                explained, unexplained = digits.explain(Rule(function, max_ulp), evidence, sheet)
                blurred += [digits.shortfall(sheet)] if explained else []
                wrong |= unexplained
    if not blurred:
        return surveys, ()
    problem = f"{path} has {blurred[0]}, which could explain"
    if not wrong:
        raise NoVerdictError(f"{problem} every error. {digits.ADVICE}")
    return surveys, (f"{problem} some errors, but not all. {digits.ADVICE}",)


def _by_region(function: Function, args: Arguments) -> Iterator[tuple[str, np.ndarray]]:
    """Give each point to the first region that claims it."""
    remaining = np.arange(len(args[0]))
    for region in function.regions:
        inside = region.holds(select(args, remaining))
        if inside.any():
            yield region.name, remaining[inside]
        remaining = remaining[~inside]
    if len(remaining):
        yield "elsewhere", remaining
