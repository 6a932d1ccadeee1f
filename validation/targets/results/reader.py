"""The numbers of a results file, by function and dtype."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...catalog import COLUMNS, FORMATS, STANDARD, Function, lookup
from ...catalog.points import Arguments, Floats, Mask, concatenate
from ...errors import NoVerdictError, excerpt
from ...spelling import NotANumberError, parse_column
from ..protocol import Answers, Reply, WrittenDigits
from .rows import Rows

_CHUNK = 50_000
_BLANK = 255
_NOT_NUMBERS = {
    "": _BLANK,
    "na": Reply.VALUE,  # R writes NaN so
    "unsupported": Reply.UNSUPPORTED,
    **dict.fromkeys(["error", "#num!", "#div/0!", "#value!", "#n/a"], Reply.RAISED),
}
_UNUSED = {"", "na", "nan", "n/a", "null", "none", "-"}
_SIGNIFICAND = re.compile(r"^[+-]?0*(?:(\.)0*)?([\d.]*)", re.M)


@dataclass(frozen=True)
class Sheet:
    """The rows of one function in one dtype."""

    args: Arguments
    answers: Answers
    digits: WrittenDigits
    """Those of all the file's numbers in this dtype."""


def read(path: Path, default_dtype: str | None) -> dict[tuple[str, str], Sheet]:
    """Read a file. `default_dtype` applies if it has no dtype column."""
    try:
        with path.open("rb") as file:
            return _Reader(Rows(path, file), default_dtype).sheets()
    except OSError as error:
        raise NoVerdictError(f"cannot read {path}: {error.strerror}") from None


class _Reader:
    def __init__(self, rows: Rows, default_dtype: str | None) -> None:
        self._rows, self._default_dtype = rows, default_dtype
        self._digits: dict[tuple[str, bool], int] = defaultdict(int)
        self._marks: dict[str, tuple[int, str]] = {}

    def sheets(self) -> dict[tuple[str, str], Sheet]:
        parts = defaultdict(list)
        rows = iter(self._rows)
        while chunk := list(islice(rows, _CHUNK)):
            groups: dict[tuple[str, str], list[tuple[Any, ...]]] = defaultdict(list)
            for line, cells in chunk:
                groups[cells[0], cells[1]].append((line, *cells[2:]))
            for key, group in groups.items():
                if (
                    key[0].strip().lower() != "function"
                ):  # files joined end to end repeat the header
                    function, dtype = self._subject(group[0][0], *key)
                    parts[function.name, dtype].append(self._columns(function, dtype, group))
        return {key: self._sheet(*key, concatenate(columns)) for key, columns in parts.items()}

    def _subject(self, line: int, name: str, dtype: str) -> tuple[Function, str]:
        try:
            function = lookup(name.strip().lower())
        except NoVerdictError as error:
            raise self._rows.error(line, str(error)) from None
        if "dtype" not in self._rows.header:
            if not self._default_dtype:
                raise self._rows.error(line, "there is no dtype column; add one, or give --dtype")
            return function, self._default_dtype
        dtype = dtype.strip().lower()
        if dtype not in FORMATS:
            raise self._rows.error(line, f"dtype is {excerpt(dtype)}, not {' or '.join(FORMATS)}")
        return function, dtype

    def _columns(self, function: Function, dtype: str, group: list[tuple[Any, ...]]) -> Arguments:
        """Return line numbers, replies, values and then the arguments."""
        lines, *texts = zip(*group, strict=True)
        cells = dict(zip(COLUMNS[2:], texts, strict=True))
        values, replies = self._numbers("value", cells.pop("value"), lines, dtype)
        args = []
        for column in function.columns:
            if column in STANDARD and column not in self._rows.header:
                args.append(np.full(len(lines), STANDARD[column], dtype))
                continue
            arg, kinds = self._numbers(column, cells.pop(column), lines, dtype)
            # pandas writes NaN as an empty cell, and then the value is empty too.
            missing = (kinds != Reply.VALUE) & ((kinds != _BLANK) | (replies != _BLANK))
            self._refuse(missing, lines, f"{function.name} needs a number in the column {column}")
            args.append(arg)
        for column, unused in cells.items():
            for text in set(unused):
                if text.strip().lower() not in _UNUSED:
                    line = lines[unused.index(text)]
                    if self._numbers(column, (text,), (line,), dtype)[0] != STANDARD.get(column):
                        cause = f"{function.name} takes no {column}, but it is {excerpt(text)}"
                        raise self._rows.error(line, cause)
        return np.array(lines), replies, values, *args

    def _numbers(
        self, column: str, cells: tuple[str, ...], lines: tuple[int, ...], dtype: str
    ) -> tuple[Floats, NDArray[np.uint8]]:
        """Parse a column, and say what each cell holds."""
        joined = "\0".join(cells).lower()
        self._note_decimal_marks(joined, cells, lines)
        joined = joined.replace(",", ".").replace("−", "-").replace("∞", "inf")
        texts = list(map(str.strip, joined.split("\0")))
        if len(texts) != len(cells):
            self._refuse(np.array(["\0" in cell for cell in cells]), lines, "it has a NUL byte")
        kinds = np.zeros(len(texts), np.uint8)
        if not _NOT_NUMBERS.keys().isdisjoint(texts):
            kinds[:] = [_NOT_NUMBERS.get(text, Reply.VALUE) for text in texts]
            texts = ["nan" if text in _NOT_NUMBERS else text for text in texts]
        try:
            numbers = parse_column(texts, dtype)
        except NotANumberError as error:
            cause = f"{column} is {excerpt(cells[error.index])}, which is not a number"
            raise self._rows.error(lines[error.index], cause) from None
        key = dtype, column == "value"
        if self._digits[key] < FORMATS[dtype].digits:
            written = map("".join, _SIGNIFICAND.findall("\n".join(texts)))
            # Programs that keep 15 digits still write a large whole number in full.
            most = max(len(each) - 1 if "." in each else min(len(each), 15) for each in written)
            self._digits[key] = max(self._digits[key], 17 if "x" in joined else most)
        return numbers, kinds

    def _note_decimal_marks(
        self, joined: str, cells: tuple[str, ...], lines: tuple[int, ...]
    ) -> None:
        """Refuse a mixture, in which 1,234 could be either of two numbers."""
        for mark in ",.":
            if mark in joined and mark not in self._marks:
                marked = (
                    (line, cell) for line, cell in zip(lines, cells, strict=True) if mark in cell
                )
                self._marks[mark] = next(marked)
        if len(self._marks) == 2:
            (line, comma), (other, point) = self._marks[","], self._marks["."]
            cause = f"{excerpt(comma)} has a comma, but {excerpt(point)} in line {other} a point"
            raise self._rows.error(line, f"{cause}; use one decimal mark, and none for thousands")

    def _sheet(self, name: str, dtype: str, columns: Arguments) -> Sheet:
        lines, replies, values, *args = columns
        blank = replies == _BLANK
        if blank.all():
            replies[:] = Reply.UNSUPPORTED
        else:
            cause = "the value is empty; write a number, NaN or unsupported, or delete the row"
            self._refuse(blank & lookup(name).in_domain(tuple(args)), lines, cause)
            replies[blank] = Reply.VALUE
        answers = Answers(values, replies.astype(np.uint8), "the file records an error")
        digits = WrittenDigits(self._digits[dtype, False], self._digits[dtype, True], len(lines))
        return Sheet(tuple(args), answers, digits)

    def _refuse(self, bad: Mask, lines: tuple[int, ...] | Floats, cause: str) -> None:
        if bad.any():
            raise self._rows.error(int(lines[bad.argmax()]), cause)
