"""Reference values that other projects can paste into their tests."""

import io
import operator
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TextIO

from .. import waivers
from ..catalog import FORMATS
from ..catalog.tolerance import ALL, SCOPES
from ..errors import NoVerdictError
from .languages import LANGUAGES, write_csv, write_template
from .model import Contents, Row
from .selection import DEFAULT_ROWS

__all__ = ["LANGUAGES", "MAX_ROWS", "Row", "Table", "table"]

MAX_ROWS = 1_000_000


class Table(Contents):
    """The rows of some functions in one dtype, made by `table`. Iterate over it, or write it."""

    def __len__(self) -> int:
        return self.count * len(self.functions)

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(map(self.rows, self.functions))

    def write(self, file: TextIO, format: str = "csv") -> None:
        """Stream the table to a text file, as csv, json, c, java, js, julia, python, r or rust."""
        if format not in LANGUAGES:
            raise NoVerdictError(f"format must be one of {', '.join(LANGUAGES)}, not {format!r}")
        if format == "csv":
            write_csv(self, file)
        else:
            write_template(self, format, file)

    def render(self, format: str = "csv") -> str:
        """Return what `write` would write."""
        text = io.StringIO()
        self.write(text, format)
        return text.getvalue()


def table(
    name: str | Iterable[str],
    *more: str,
    dtype: str = "float64",
    n: int = DEFAULT_ROWS,
    scope: str = ALL,
    waive: Iterable[str] | str = (),
) -> Table:
    """Make a table of reference values, the most telling first.

    Parameters
    ----------
    name, *more : str or iterable of str
        The functions, such as ``"halfcauchy.cdf"``, or patterns such as ``"cauchy.*"``.
    dtype : {"float64", "float32", "float16", "bfloat16"}
    n : int
        The rows of each function, up to 1,000,000 in all. Fewer are the start of more.
    scope, waive
        As for `certify`. What passes that passes the table.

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
    names = (name, *more) if isinstance(name, str) else (*name, *more)
    made = Table(names, dtype, operator.index(n), scope, waivers.choose(waive))
    if not made.functions:
        raise NoVerdictError("no function was asked for")
    if scope not in SCOPES:
        raise NoVerdictError(f"--scope is {scope!r}; use {', '.join(SCOPES)}")
    if not 1 <= (total := n * len(made.functions)) <= MAX_ROWS:
        raise NoVerdictError(f"a table has from 1 to {MAX_ROWS:,} rows, not {total:,}")
    for function in made.functions:
        may_run_out = FORMATS[dtype].is_short and len(function.arguments) == 1
        if may_run_out and (most := sum(1 for _ in made.inputs(function))) < n:
            raise NoVerdictError(f"{function.name} has only {most:,} inputs in {dtype}, not {n:,}")
    return made
