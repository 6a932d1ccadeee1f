"""A results file: the answers of hardware, a spreadsheet or anything else that we cannot call."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...catalog import CATALOG, DEFAULT_DTYPES, STANDARD, Function
from ...catalog.points import Arguments, select
from ...errors import NoVerdictError
from ...spelling import WrittenDigits, spell
from ..protocol import Answers, Reply, Target
from .reader import Reader
from .rows import RowError, read_rows

_MOST_RANGES = 40


class ResultsTarget(Target):
    """It has answers at inputs of its own, and at no others."""

    takes_arrays = is_swept = False
    calls = dict.fromkeys(CATALOG, "Check the formula in its value column")

    def __init__(self, path: Path, default_dtype: str | None) -> None:
        self.name, self.words, self._path = str(path), ("--results", str(path)), path
        self._absent = {name: spell(value) for name, value in STANDARD.items()}
        self._absent["dtype"] = default_dtype or ""
        self._dtypes = [default_dtype] if default_dtype else DEFAULT_DTYPES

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
        self.notes = tuple(self._rows_left_out())
        return {}

    def how_to_offer(self, function: Function) -> str:
        if others := self._other_dtypes():
            return f"its rows in {others[0]} need --dtype {others[0]}"
        return "fill in its value column" if function.name in CATALOG else ""

    def _other_dtypes(self) -> list[str]:
        """Return the dtypes that have values in the file, but were not asked for."""
        filled = {
            dtype
            for (_, dtype), (_, answers) in self._file.sheets.items()
            if np.any(answers.replies != Reply.UNSUPPORTED)
        }
        return sorted(filled.difference(self._dtypes))

    def _rows_left_out(self) -> Iterator[str]:
        if self._file.lost:
            lines = _ranges(self._file.lost)
            yield f"A spreadsheet lost the input of these lines, which are not judged: {lines}."
        for dtype in self._other_dtypes():
            yield f"The rows in {dtype} are not judged; they need --dtype {dtype}."

    def evaluate(self, function: Function, batches: Sequence[Arguments]) -> Iterator[Answers]:
        return (Answers.without_values(len(args[0]), Reply.UNSUPPORTED) for args in batches)

    def first_answers(
        self, function: Function, dtype: str
    ) -> Iterator[tuple[str, Arguments, Answers]]:
        if sheet := self._file.sheets.get((function.name, dtype)):
            args, answers = sheet
            self.require_a_value(function, dtype, [answers])
            for region, rows in _by_region(function, args):
                yield region, select(args, rows), answers.select(rows)

    def written_digits(self, function: Function, dtype: str) -> WrittenDigits | None:
        return self._file.digits[dtype] if (function.name, dtype) in self._file.sheets else None


def _ranges(lines: list[int]) -> str:
    """List line numbers, and shorten three or more in a row to their ends.

    >>> _ranges([9, 3, 4, 7, 8])
    '3, 4, 7-9'
    """
    ordered = np.sort(lines)
    runs = np.split(ordered, np.flatnonzero(np.diff(ordered) > 1) + 1)
    text = ", ".join(
        f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run))
        for run in runs[:_MOST_RANGES]
    )
    more = sum(map(len, runs[_MOST_RANGES:]))
    return f"{text} and {more:,} more" if more else text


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
