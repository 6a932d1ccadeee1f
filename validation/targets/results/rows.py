"""The rows of a results file, however it was saved."""

import csv
import io
import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from operator import itemgetter
from typing import Any

from ...catalog import COLUMNS

MAX_LINE = 10_000
MAX_LINES = 20_000_000
_MAX_TITLE_LINES = 100

SHEET_ERROR = re.compile(r"#[^\s#]+[!?]|#[^\s#a-z\d]+|#n/a|\w+:5\d\d")
"""A spreadsheet's error value in any language, such as #NUM!, #ZAHL!, #NV or Err:502."""


class RowError(Exception):
    """A line number, and what is wrong there."""


def read_rows(file: io.BufferedReader, absent: dict[str, str]) -> Iterator[tuple[Any, ...]]:
    """Yield each row's cells in `COLUMNS` order, then its line. `absent` fills missing columns."""
    lines = _lines(file)
    delimiter, header, start = _find_header(lines)
    if twice := [name for name in COLUMNS if header.count(name) > 1]:
        raise RowError(start, f"the column {twice[0]} appears twice")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    width, needed = len(header), max(header.index(name) for name in COLUMNS if name in header)
    pick = itemgetter(*map([*header, *COLUMNS].index, COLUMNS), -1)
    fillers, row_names = [absent.get(name, "") for name in COLUMNS], None
    for cells in reader:
        line = start + reader.line_num
        if not "".join(cells).strip() or _is_comment(cells):
            continue
        if row_names is None:  # R's write.table gives them no heading
            row_names = len(cells) == width + 1 and "." not in cells[header.index("function")]
        cells = cells[1:] if row_names else cells
        if len(cells) < needed or "".join(cells[width:]).strip():
            hint = "; with decimal commas, separate cells by semicolons" if cells[width:] else ""
            raise RowError(line, f"the header has {width} cells, and this has {len(cells)}{hint}")
        yield pick([*cells[:width], *[""] * (width - len(cells)), *fillers, line])


def _is_comment(cells: list[str]) -> bool:
    starts_with_error_value = any(cells[1:]) and SHEET_ERROR.fullmatch(cells[0].strip())
    return cells[0].startswith("#") and not starts_with_error_value


def _lines(file: io.BufferedReader) -> Iterator[str]:
    # Titles and notes may be in any encoding; the cells that count are ASCII.
    with io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), "replace") as text:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), 1):
            if "\0" in line:
                raise RowError(number, "not text; save a compressed file or a workbook as CSV")
            if len(line) > MAX_LINE:
                raise RowError(number, f"longer than {MAX_LINE:,} characters")
            if number > MAX_LINES:
                raise RowError(number, f"more than {MAX_LINES:,} lines; split the file")
            yield line


def _find_header(lines: Iterator[str]) -> tuple[str, list[str], int]:
    for number, line in enumerate(islice(lines, _MAX_TITLE_LINES), 1):
        for delimiter in ",;\t| ":
            # numpy.savetxt starts it with "#", and R's read.csv puts a dot after "function".
            (cells,) = csv.reader([line.lstrip("#")], delimiter=delimiter, skipinitialspace=True)
            names = [cell.strip().lower().removesuffix(".") for cell in cells]
            if {"function", "value"} <= set(names) and {"x", "scale"} & set(names):
                return delimiter, names, number
    columns = ",".join(COLUMNS)
    raise RowError(1, f"no header like {columns} follows; `cauchit-ref inputs` writes one")
