"""A results file: the answers of hardware, a spreadsheet or anything else that we cannot call."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...catalog import Function
from ...catalog.points import Arguments, select
from ..protocol import Answers, Reply, Target, WrittenDigits
from .reader import Sheet, read


class ResultsTarget(Target):
    """It has answers at inputs of its own, and at no others."""

    takes_arrays = is_swept = False

    def __init__(self, path: Path, default_dtype: str | None) -> None:
        self.name, self.words = str(path), ("--results", str(path))
        self._path, self._default_dtype = path, default_dtype
        self._sheets: dict[tuple[str, str], Sheet] = {}

    def start(self) -> dict[str, str]:
        self._sheets = read(self._path, self._default_dtype)
        return {}

    def evaluate(self, function: Function, batches: Sequence[Arguments]) -> Iterator[Answers]:
        return (Answers.without_values(len(args[0]), Reply.UNSUPPORTED) for args in batches)

    def first_answers(
        self, function: Function, dtype: str
    ) -> Iterator[tuple[str, Arguments, Answers]]:
        if sheet := self._sheets.get((function.name, dtype)):
            for region, rows in _by_region(function, sheet.args):
                yield region, select(sheet.args, rows), sheet.answers.select(rows)

    def written_digits(self, function: Function, dtype: str) -> WrittenDigits | None:
        sheet = self._sheets.get((function.name, dtype))
        return sheet.digits if sheet else None

    def how_to_offer(self, function: Function) -> str:
        return "fill in its value column for at least one"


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
