"""The numbers of a results file, by function and dtype."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from ...catalog import COLUMNS, FORMATS, STANDARD, Function, lookup
from ...catalog.points import Arguments, Floats, Mask, concatenate, select
from ...errors import NoVerdictError, excerpt
from ...spelling import NotANumberError, WrittenDigits, parse_column
from ..protocol import Answers, Reply
from .rows import RIVALS, SHEET_ERROR, RowError

_CHUNK = 50_000
_BLANK, _SHEET_ERROR = 254, 255
_WORDS = {"": _BLANK, "na": Reply.VALUE, "unsupported": Reply.UNSUPPORTED, "error": Reply.RAISED}
_UNUSED = {"", "na", "nan", "n/a", "null", "none", "-"}
_FORTRAN_EXPONENT = re.compile(r"d(?=[+-]\d)|(?<=\d{4})(?=[+-]\d{3}\b)")


class Reader:
    """The points and answers in some rows, how they were written, and the lines not to judge."""

    def __init__(self, rows: Iterator[tuple[Any, ...]]) -> None:
        self.lost: list[int] = []
        self.empty: list[int] = []
        self.digits: dict[str, WrittenDigits] = defaultdict(WrittenDigits)
        self._decimal_marks: set[str] = set()
        parts = defaultdict(list)
        while chunk := list(islice(rows, _CHUNK)):
            groups = defaultdict(list)
            for row in chunk:
                groups[row[0].strip(), row[1].strip()].append(row[2:])
            for (name, dtype), group in groups.items():
                *columns, hidden, lines = zip(*group, strict=True)
                if SHEET_ERROR.fullmatch(name) or SHEET_ERROR.fullmatch(dtype):
                    self.lost += lines
                    continue
                function, dtype = _subject(lines[0], name.lower(), dtype.lower())
                _refuse_hidden_parameter(function, hidden, lines)
                cells = dict(zip(COLUMNS[2:], columns, strict=True))
                parts[function.name, dtype].append(self._parse(function, dtype, cells, lines))
        self.sheets = {key: self._sheet(key[0], *concatenate(each)) for key, each in parts.items()}

    def _sheet(
        self, name: str, lines: Any, replies: Any, values: Floats, *args: Floats
    ) -> tuple[Arguments, Answers]:
        if (blank := replies == _BLANK).all():
            self.empty += lines.tolist()
            replies[:] = Reply.UNSUPPORTED
        else:
            cause = "the value is empty; write a number, NaN or unsupported, or delete the row"
            _refuse(blank & lookup(name).in_domain(args), lines, cause)
            replies[blank] = Reply.VALUE
        return args, Answers(values, replies, "the file records an error")

    def _parse(
        self, function: Function, dtype: str, cells: dict[str, Any], lines: Sequence[int]
    ) -> Arguments:
        values, replies = self._numbers("value", cells.pop("value"), lines, dtype)
        args, lost = [], np.zeros(len(lines), bool)
        for column in function.columns:
            arg, kinds = self._numbers(column, cells.pop(column), lines, dtype)
            # A spreadsheet has no infinity: it takes the word for text, or for a formula.
            lost |= (kinds == _SHEET_ERROR) | (np.isinf(arg) & (replies == _SHEET_ERROR))
            # pandas writes NaN as an empty cell, and then the value is empty too.
            missing = (kinds != Reply.VALUE) & ((kinds != _BLANK) | (replies != _BLANK))
            _refuse(
                missing & ~lost, lines, f"{function.name} needs a number in the column {column}"
            )
            args.append(arg)
        for column, unused in cells.items():
            for text in (text for text in set(unused) if text.strip().lower() not in _UNUSED):
                line = lines[unused.index(text)]
                if self._numbers(column, [text], [line], dtype)[0] != STANDARD.get(column):
                    raise RowError(line, f"{function.name} takes no {column}: {excerpt(text)}")
        self.lost += np.array(lines)[lost].tolist()
        replies[replies == _SHEET_ERROR] = Reply.RAISED
        return select((np.array(lines), replies, values, *args), ~lost)

    def _numbers(
        self, column: str, cells: Sequence[str], lines: Sequence[int], dtype: str
    ) -> tuple[Floats, Any]:
        """Parse a column, and say what each cell holds."""
        words = {cell: kind for cell in set(cells) if (kind := _kind(cell.strip())) is not None}
        text = "\0".join(["nan" if cell in words else cell.strip() for cell in cells]).lower()
        for mark in (mark for mark in ".," if mark in text):
            self._decimal_marks.add(mark)
            if len(self._decimal_marks) == 2:  # then 1,234 could be either of two numbers
                cause = (
                    "numbers have both . and , here or before; use one decimal mark, and no other"
                )
                _refuse(np.array([mark in cell for cell in cells]), lines, cause)
        text = text.replace(",", ".").replace("−", "-").replace("∞", "inf")
        texts = _FORTRAN_EXPONENT.sub("e", text).split("\0")
        try:
            numbers = parse_column(texts, dtype)
        except NotANumberError as error:
            cause = f"{column} is {excerpt(cells[error.index])}, which is not a number"
            raise RowError(lines[error.index], cause) from None
        self.digits[dtype].include(texts, are_values=column == "value")
        return numbers, np.array([words.get(cell, Reply.VALUE) for cell in cells], np.uint8)


def _kind(cell: str) -> int | None:
    return _SHEET_ERROR if SHEET_ERROR.fullmatch(cell) else _WORDS.get(cell.lower())


def _refuse_hidden_parameter(
    function: Function, hidden: Sequence[Any], lines: Sequence[int]
) -> None:
    """Refuse to take a default, or one of two columns, if a column left out may be the real one."""
    for suspect, line in zip(hidden, lines, strict=True) if any(hidden) else ():
        names, missing = suspect or ((), ())
        wanted = " or ".join(name for name in missing if name in (*function.parameters, "value"))
        for name in names:
            if name in RIVALS and (RIVALS[name] == "value" or name in function.arguments):
                raise RowError(line, f"both {RIVALS[name]} and {name} have numbers; keep one")
            if name not in RIVALS and wanted:
                cause = f"there is no column {wanted}, and the unknown column {excerpt(name)}"
                advice = "rename or remove it, or add the missing column"
                raise RowError(line, f"{cause} has numbers; {advice}")


def _subject(line: int, name: str, dtype: str) -> tuple[Function, str]:
    if not name:
        raise RowError(
            line,
            "it names no function; write that in every row, or in none and give one --function",
        )
    if dtype not in FORMATS:
        cause = f"dtype is {excerpt(dtype)}, not one of {', '.join(FORMATS)}"
        raise RowError(
            line, cause if dtype else "it has no dtype; add that column, or give --dtype"
        )
    try:
        return lookup(name), dtype
    except NoVerdictError as error:
        raise RowError(line, str(error)) from None


def _refuse(bad: Mask, lines: Sequence[int], cause: str) -> None:
    if bad.any():
        raise RowError(int(lines[int(bad.argmax())]), cause)
