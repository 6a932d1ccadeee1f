"""Reference values that other projects can paste into their tests."""

import io
import math
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

from ..catalog import FORMATS, Function, choose, lookup
from ..errors import NoVerdictError
from .languages import LANGUAGES, write_csv, write_template
from .model import Row, rows
from .selection import DEFAULT_ROWS

__all__ = ["LANGUAGES", "MAX_ROWS", "Row", "Table", "table"]

MAX_ROWS = 1_000_000


@dataclass(frozen=True)
class Table:
    """The rows of one function in one dtype, made by `table`. Iterate over it, or write it."""

    function: Function
    dtype: str
    count: int

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Row]:
        return rows(self.function, self.dtype, self.count)

    def write(self, file: TextIO, format: str = "csv") -> None:
        """Stream the table to a text file, as csv, json, c, rust, python, js or r."""
        if format not in LANGUAGES:
            raise NoVerdictError(f"format must be one of {', '.join(LANGUAGES)}, not {format!r}")
        if format == "csv":
            write_csv(self.function, self.dtype, self, file)
        else:
            write_template(self.function, self.dtype, self, self.count, format, file)

    def render(self, format: str = "csv") -> str:
        """Return what `write` would write."""
        text = io.StringIO()
        self.write(text, format)
        return text.getvalue()


def table(name: str, *, dtype: str = "float64", n: int = DEFAULT_ROWS) -> Table:
    """Make a table of reference values, the most telling first.

    Parameters
    ----------
    name : str
        The function, such as ``"halfcauchy.cdf"``.
    dtype : {"float64", "float32", "float16", "bfloat16"}
    n : int
        The number of rows, up to 1,000,000. A shorter table is the start of a longer one.

    Returns
    -------
    Table
        An iterable of `Row`, with ``write(file, format)`` and ``render(format)``.

    Examples
    --------
    >>> from cauchit_ref.validation import table
    >>> row = next(row for row in table("cauchy.logpdf") if "pitfall" in row.reason)
    >>> row.args, row.value, row.reason
    ((1e+200, 0.0, 1.0), -922.1787670834676, 'known pitfall: x^2 overflows')
    """
    if not 1 <= operator.index(n) <= MAX_ROWS:
        raise NoVerdictError(f"a table has from 1 to {MAX_ROWS:,} rows, not {n:,}")
    [(function, dtype)] = choose([lookup(name).name], dtype)
    # Each number of either sign, infinity included, and NaN.
    inputs = 2 * (int(FORMATS[dtype].rank(math.inf)) + 1) + 1
    if len(function.arguments) == 1 and n > inputs:
        raise NoVerdictError(f"{name} has only {inputs:,} inputs in {dtype}, not {n:,}")
    return Table(function, dtype, n)
