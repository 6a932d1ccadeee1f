"""The rows of a results file, however it was saved."""

import csv
import io
import json
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

from ...catalog import COLUMNS
from ...errors import NoVerdictError

MAX_LINE = 10_000
MAX_LINES = 20_000_000
_MAX_TITLE_LINES = 100


class Rows:
    """Finds the header, then yields each row's line number and its cells in `COLUMNS` order."""

    def __init__(self, path: Path, file: io.BufferedReader) -> None:
        self._path, self._line = path, 0
        # Titles and notes may be in any encoding; the cells that count are ASCII.
        encoding = json.detect_encoding(file.peek(4))
        self._lines = self._read(io.TextIOWrapper(file, encoding, "replace", newline=""))
        self._delimiter, self.header = self._find_header()
        if twice := [name for name in COLUMNS if self.header.count(name) > 1]:
            raise self.error(self._line, f"the column {twice[0]} appears twice")

    def error(self, line: int, cause: str) -> NoVerdictError:
        """Make the error for a bad line."""
        return NoVerdictError(f"{self._path}, line {line}: {cause}")

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        width, row_names = len(self.header), None
        places = [self.header.index(name) if name in self.header else width for name in COLUMNS]
        try:
            for cells in csv.reader(self._lines, delimiter=self._delimiter, skipinitialspace=True):
                if not "".join(cells).strip() or cells[0].startswith("#"):
                    continue
                if row_names is None:  # R's write.table gives them no heading
                    row_names = len(cells) == width + 1 and "." not in cells[places[0]]
                if row_names:
                    del cells[0]
                if len(cells) != width:
                    self._check_width(cells, max(place for place in places if place < width))
                    cells = (cells + [""] * width)[:width]
                cells.append("")
                yield self._line, [cells[place] for place in places]
        except csv.Error as error:
            raise self.error(self._line, f"{error}; is a quote left open?") from None

    def _check_width(self, cells: list[str], last_needed: int) -> None:
        width = len(self.header)
        if any(map(str.strip, cells[width:])) or len(cells) < last_needed:
            hint = "; with decimal commas, separate cells by semicolons" * (len(cells) > width)
            raise self.error(self._line, f"{len(cells)} cells, but the header has {width}{hint}")

    def _read(self, file: TextIO) -> Iterator[str]:
        with file:
            for self._line, text in enumerate(iter(partial(file.readline, MAX_LINE + 1), ""), 1):
                if len(text) > MAX_LINE:
                    raise self.error(self._line, f"longer than {MAX_LINE:,} characters")
                if self._line > MAX_LINES:
                    raise self.error(self._line, f"more than {MAX_LINES:,} lines; split the file")
                yield text

    def _find_header(self) -> tuple[str, list[str]]:
        for text in islice(self._lines, _MAX_TITLE_LINES):
            for delimiter in ",;\t| ":
                cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
                # R's read.csv renames the column "function", a reserved word, to "function."
                names = [cell.strip().lower().removesuffix(".") for cell in cells]
                if {"function", "value"} <= set(names) and {"x", "scale"} & set(names):
                    return delimiter, names
        raise NoVerdictError(
            f"{self._path} has no header with the columns {','.join(COLUMNS)} in its first"
            f" {_MAX_TITLE_LINES} lines; `cauchit-ref inputs` writes a file to start from"
        )
