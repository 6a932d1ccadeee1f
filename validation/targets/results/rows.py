"""The rows of a results file, however it was saved. No line is dropped without a reason."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from operator import itemgetter
from typing import Any

from ...catalog import COLUMNS, STANDARD, SYNONYMS

MAX_LINE = 10_000
MAX_LINES = 20_000_000
_MAX_TITLE_LINES = 100

SHEET_ERROR = re.compile(r"#[^\s#]+[!?]|#[^\s#a-z\d]+|#n/a|\w+:5\d\d")
"""A spreadsheet's error value in any language, such as #NUM!, #ZAHL!, #NV or Err:502."""

_MEANINGS = {other: name for name in COLUMNS for other in (name, *SYNONYMS.get(name, ()))}
RIVALS = {n: _MEANINGS[n] for n in ("p", "logp", "eta", "got", "actual", "result", "output")}
"""Names that may be the real column, though one of ours is there too."""

_VALUE_HEADING = re.compile("|".join(("value", *SYNONYMS["value"])), re.I)
_NUMBER = re.compile(r"\s*[+−-]?([.,]?\d[\d.,]*([ed][+-]?\d+)?|0x[\da-f.p+-]+|inf\w*)\s*", re.I)
_OF_A_TABLE = ("hex", "true", "max_ulp", "may_throw", "may_be_nan")
_NO_PARAMETERS = {"", "unnamed: 0", "index", "id", "row", *_OF_A_TABLE, *_MEANINGS} - {"b"}
_FIGURE = r"([+-]?\d+(?:\.\d+)?(?:e[+-]?\d+)?)"
_SETTING = re.compile(rf"\b(\w+)[\"']?(?: *= *|[:,;\s]+(?!\d+ +[a-z]+\b(?! *[:\d]))){_FIGURE}")
"""A name and a number. Without =, a number that a word follows may begin an address or a count."""
_CALL = re.compile(rf"cauchy *\((?: *[a-z]+ *,)?(?: *{_FIGURE} *[,;])? *{_FIGURE} *\)")


class RowError(Exception):
    """A line number, and what is wrong there."""


@dataclass(frozen=True)
class _Header:
    delimiter: str
    names: list[str]
    """As they are written, in lower case."""
    line: int

    def columns(self) -> dict[str, int]:
        """Return the place of each column that it has. Our own name wins over any other."""
        found = {}
        for column in COLUMNS:
            places = [i for i, name in enumerate(self.names) if name == column]
            if not (places or (column == "x1" and "x" in self.names)):  # `upper` may bound a value
                places = [i for i, name in enumerate(self.names) if _MEANINGS.get(name) == column]
            if len(places) > 1:
                both = " and ".join(self.names[place] for place in places[:2])
                raise RowError(self.line, f"the column {column} appears twice, as {both}")
            if places:
                found[column] = places[0]
        return found


class Rows:
    """Yields each row's cells in `COLUMNS` order, any unread columns of numbers, and its line.

    A header may come again, as where files are joined, and holds until the next.
    """

    def __init__(self, file: io.BufferedReader, absent: dict[str, str]) -> None:
        self.skipped: dict[str, list[int]] = defaultdict(list)
        """The lines that are neither blank, a header nor a row, by what they were taken for."""
        self.unused_columns: dict[str, None] = {}
        self._lines, self._absent = _lines(file), absent
        self._header: _Header | None = None
        self._record: list[int] = []

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        self._skip_title()
        while header := self._header:
            self._header = None
            try:
                yield from self._rows(header)
            except csv.Error as error:
                raise RowError(self._record[0], f"{error}; is a quote left open?") from None

    def _skip_title(self) -> None:
        title, header = [], None
        for number, line in islice(self._lines, _MAX_TITLE_LINES):
            if header := _header_in(number, line):
                break
            title += [(number, line)] if re.search(r"\w", line) else []
        if not header:
            columns = ",".join(COLUMNS)
            raise RowError(1, f"no header like {columns} follows; `cauchit-ref inputs` writes one")
        for number, line in title:
            cells = _cells(line, header.delimiter)
            has_numbers = sum(map(bool, map(_NUMBER.fullmatch, cells))) > 1
            if has_numbers and len(cells) == len(header.names) and not line.startswith("#"):
                raise RowError(number, f"a row comes before the header on line {header.line}")
            _refuse_parameters_in(number, line, header)
            self.skipped["a title"].append(number)
        self._header = header

    def _section(self, current: _Header) -> Iterator[str]:
        """Yield the lines up to the next header, but no comment, in which a quote means nothing."""
        for number, line in self._lines:
            if _VALUE_HEADING.search(line) and (header := _header_in(number, line)):
                self._header = header
                return
            if line.lstrip(' "').startswith("#") and _is_comment(_cells(line, current.delimiter)):
                _refuse_parameters_in(number, line, current)
                self.skipped["a comment"].append(number)
            else:
                self._record.append(number)
                yield line

    def _rows(self, header: _Header) -> Iterator[tuple[Any, ...]]:
        places, width = header.columns(), len(header.names)
        others = {i: name for i, name in enumerate(header.names) if i not in places.values()}
        self.unused_columns |= dict.fromkeys(filter(None, others.values()))
        missing = [name for name in STANDARD if name not in places]
        missing += ["value"] if header.names[places["value"]] != "value" else []
        unknown = {i: name for i, name in others.items() if missing and name not in _NO_PARAMETERS}
        unknown |= {i: name for i, name in others.items() if name in RIVALS}
        pick = itemgetter(*(places.get(name, width + i) for i, name in enumerate(COLUMNS)))
        fillers, needed = [self._absent.get(name, "") for name in COLUMNS], max(places.values())
        has_row_names, lines = None, self._section(header)
        for cells in csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True):
            line, is_long = self._record[0], len(self._record) > 1
            self._record.clear()
            if is_long and any(_holds_a_row(cell, header.delimiter, needed) for cell in cells):
                raise RowError(line, "a quote is left open, and swallows the rows after it")
            if not "".join(cells).strip():
                continue
            if has_row_names is None:  # R's write.table gives them no heading
                is_shifted = "function" in places and "." not in cells[: places["function"] + 1][-1]
                has_row_names = len(cells) == width + 1 and (is_shifted or header.delimiter != ",")
                has_row_names &= bool(cells[-1].strip())
            cells = cells[1:] if has_row_names else cells
            if len(cells) < needed or "".join(cells[width:]).strip():
                hint = (
                    "; with decimal commas, separate cells by semicolons" if cells[width:] else ""
                )
                raise RowError(
                    line, f"the header has {width} cells, and this has {len(cells)}{hint}"
                )
            cells = [*cells[:width], *[""] * (width - len(cells)), *fillers]
            numeric = unknown and [n for i, n in unknown.items() if _NUMBER.fullmatch(cells[i])]
            yield *pick(cells), numeric and (numeric, missing), line


def _refuse_parameters_in(number: int, line: str, header: _Header) -> None:
    """Take no default for a parameter to which a title or a comment gives another value."""
    settings = _SETTING.findall(line.lower())
    for call in _CALL.findall(line.lower()):
        settings += zip(STANDARD, call, strict=True)
    for name, text in settings:
        column = _MEANINGS.get(name)
        is_missing = column in STANDARD and column not in header.columns()
        if text and is_missing and float(text) != STANDARD[str(column)]:
            raise RowError(number, f"this line gives {name} = {text}; make that a column")


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _is_comment(cells: list[str]) -> bool:
    return not (any(cells[1:]) and SHEET_ERROR.fullmatch(cells[0].strip()))


def _holds_a_row(cell: str, delimiter: str, separators: int) -> bool:
    lines = cell.splitlines(keepends=True)
    return "\n" in cell and any(line.count(delimiter) >= separators for line in lines)


def _header_in(number: int, line: str) -> _Header | None:
    for delimiter in ",;\t| ":
        # numpy.savetxt starts it with "#", and R's read.csv puts a dot after "function".
        cells = _cells(line.lstrip("#\ufeff"), delimiter)
        names = [cell.strip().lower().removesuffix(".") for cell in cells]
        known = [_MEANINGS[name] for name in names if name in _MEANINGS]
        is_prose = "function" not in known and delimiter == " " and len(known) < len(names) - 1
        is_row = any(map(_NUMBER.fullmatch, names))
        if "value" in known and {"x", "scale"} & set(known) and not (is_prose or is_row):
            return _Header(delimiter, names, number)
    return None


def _lines(file: io.BufferedReader) -> Iterator[tuple[int, str]]:
    # Titles and notes may be in any encoding; the cells that count are ASCII.
    with io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), "replace") as text:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), 1):
            if "\0" in line:
                raise RowError(number, "not text; save a compressed file or a workbook as CSV")
            if len(line) > MAX_LINE:
                raise RowError(number, f"longer than {MAX_LINE:,} characters")
            if number > MAX_LINES:
                raise RowError(number, f"more than {MAX_LINES:,} lines; split the file")
            yield number, line
