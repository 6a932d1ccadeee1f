"""A results file: the answers of hardware, a spreadsheet or anything else that we cannot call."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...catalog import CATALOG, STANDARD, Function, Region
from ...catalog.points import Arguments, select
from ...errors import NoVerdictError, excerpt
from ...spelling import WrittenDigits, spell
from ..protocol import Answers, Reply, Target
from ..ways import USUAL, Way
from .reader import Reader
from .rows import RowError, Rows

_MOST_RANGES = 40
_ELSEWHERE = Region("elsewhere", "the file has these points", lambda draws: [])


class ResultsTarget(Target):
    """It has answers at inputs of its own, and at no others."""

    takes_arrays = is_swept = False
    has_own_inputs = True
    calls = dict.fromkeys(CATALOG, "Check the formula in its value column")

    def __init__(self, path: Path, named: Sequence[str], dtype: str | None) -> None:
        self.name, self.words, self._path = str(path), ("--results", str(path)), path
        self._absent = {name: spell(value) for name, value in STANDARD.items()}
        self._absent |= {"dtype": dtype or "", "function": named[0] if len(named) == 1 else ""}

    def start(self) -> dict[str, str]:
        try:
            with self._path.open("rb") as file:
                self._file = Reader(iter(rows := Rows(file, self._absent)))
        except OSError as error:
            raise NoVerdictError(f"cannot read {self.name}: {error.strerror}") from None
        except RowError as error:
            raise NoVerdictError("{}, line {}: {}".format(self.name, *error.args)) from None
        skipped = {**rows.skipped, "a row whose input a spreadsheet lost": self._file.lost}
        skipped["a row of a function whose values are all empty"] = self._file.empty
        notes = [
            f"Not judged, because it is {reason}: line {_ranges(lines)}."
            for reason, lines in skipped.items()
            if lines
        ]
        if notes and not self._file.sheets:
            raise NoVerdictError(" ".join([f"{self.name} has no row to judge.", *notes]))
        if columns := ", ".join(map(excerpt, rows.unused_columns)):
            notes.append(f"These columns are not read: {columns}.")
        self.notes = tuple(notes)
        self.own_subjects = {
            subject: len(answers.replies)
            for subject, (_, answers) in self._file.sheets.items()
            if np.any(answers.replies != Reply.UNSUPPORTED)
        }
        return {}

    def how_to_offer(self, function: Function) -> str:
        if others := [dtype for name, dtype in self.own_subjects if name == function.name]:
            return f"its rows are in {others[0]}"
        return "fill in its value column" if function.name in CATALOG else ""

    def evaluate(
        self, function: Function, batches: Sequence[Arguments], way: Way = USUAL
    ) -> Iterator[Answers]:
        return (Answers.without_values(len(args[0]), Reply.UNSUPPORTED) for args in batches)

    def own_rows(self, function: Function, dtype: str) -> list[tuple[Region, Arguments, Answers]]:
        if not (sheet := self._file.sheets.get((function.name, dtype))):
            return []
        args, answers = sheet
        parts = _by_region(function, args)
        return [(region, select(args, rows), answers.select(rows)) for region, rows in parts]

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


def _by_region(function: Function, args: Arguments) -> Iterator[tuple[Region, np.ndarray]]:
    """Give each point to the first region that claims it."""
    # A crosscutting region claims only its own fixed points, and only if they are all there.
    keys, dtype = _keys(args), args[0].dtype.name
    remaining = np.argsort(keys)
    for region in (each for each in function.regions_in(dtype) if each.crosscutting):
        wanted = np.sort(_keys(region.points(dtype)))
        repeats = np.arange(len(wanted)) - np.searchsorted(wanted, wanted)
        places = np.searchsorted(keys[remaining], wanted) + repeats
        if np.all(places < len(remaining)) and np.all(keys[remaining[places]] == wanted):
            yield region, np.sort(remaining[places])
            remaining = np.delete(remaining, places)
    remaining.sort()
    for region in function.regions:
        inside = region.holds(select(args, remaining))
        if inside.any():
            yield region, remaining[inside]
        remaining = remaining[~inside]
    if len(remaining):
        yield _ELSEWHERE, remaining


def _keys(args: Arguments) -> np.ndarray:
    """Return the bytes of each point, which can be sorted and compared."""
    table = np.column_stack(args)
    return table.view(f"S{table.itemsize * len(args)}").ravel()
