"""A results file: the answers of hardware, a spreadsheet or anything else that we cannot call."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...catalog import CATALOG, STANDARD, Function
from ...catalog.points import Arguments, select
from ...errors import NoVerdictError
from ...spelling import WrittenDigits, spell
from ..protocol import Answers, Reply, Target
from .reader import Reader
from .rows import RowError, read_rows


class ResultsTarget(Target):
    """It has answers at inputs of its own, and at no others."""

    takes_arrays = is_swept = False
    advice = dict.fromkeys(CATALOG, "fill in its value column")
    calls = dict.fromkeys(CATALOG, "Check the formula in its value column")

    def __init__(self, path: Path, default_dtype: str | None) -> None:
        self.name, self.words, self._path = str(path), ("--results", str(path)), path
        self._absent = {name: spell(value) for name, value in STANDARD.items()}
        self._absent["dtype"] = default_dtype or ""

    def start(self) -> dict[str, str]:
        try:
            with self._path.open("rb") as file:
                self._file = Reader(read_rows(file, self._absent))
        except OSError as error:
            raise NoVerdictError(f"cannot read {self.name}: {error.strerror}") from None
        except csv.Error as error:
            raise NoVerdictError(f"{self.name}: {error}; is a quote left open?") from None
        except RowError as error:
            raise NoVerdictError("{}, line {}: {}".format(self.name, *error.args)) from None
        if lost := sorted(self._file.lost):
            lines = ", ".join(map(str, lost[:20])) + (
                f" and {len(lost) - 20:,} more" if lost[20:] else ""
            )
            self.notes = (
                f"A spreadsheet lost the input of these lines, which are not judged: {lines}.",
            )
        return {}

    def evaluate(self, function: Function, batches: Sequence[Arguments]) -> Iterator[Answers]:
        return (Answers.without_values(len(args[0]), Reply.UNSUPPORTED) for args in batches)

    def first_answers(
        self, function: Function, dtype: str
    ) -> Iterator[tuple[str, Arguments, Answers]]:
        if sheet := self._file.sheets.get((function.name, dtype)):
            args, answers = sheet
            self._require_a_value(function, dtype, [answers])
            for region, rows in _by_region(function, args):
                yield region, select(args, rows), answers.select(rows)

    def written_digits(self, function: Function, dtype: str) -> WrittenDigits | None:
        return self._file.digits[dtype] if (function.name, dtype) in self._file.sheets else None


def _by_region(function: Function, args: Arguments) -> Iterator[tuple[str, np.ndarray]]:
    """Give each point to the first region that claims it."""
    # A crosscutting region claims only its own fixed points, and only if they are all there.
    keys, dtype = _keys(args), args[0].dtype.name
    remaining = np.argsort(keys)
    for region in (each for each in function.regions_in(dtype) if each.crosscutting):
        wanted = np.sort(_keys(region.points(dtype)))
        repeats = np.arange(len(wanted)) - np.searchsorted(wanted, wanted)
        places = np.searchsorted(keys[remaining], wanted) + repeats
        if np.all(places < len(remaining)) and np.all(keys[remaining[places]] == wanted):
            yield region.name, np.sort(remaining[places])
            remaining = np.delete(remaining, places)
    remaining.sort()
    for region in function.regions:
        inside = region.holds(select(args, remaining))
        if inside.any():
            yield region.name, remaining[inside]
        remaining = remaining[~inside]
    if len(remaining):
        yield "elsewhere", remaining


def _keys(args: Arguments) -> np.ndarray:
    """Return the bytes of each point, which can be sorted and compared."""
    table = np.column_stack(args)
    return table.view(f"S{table.itemsize * len(args)}").ravel()
