"""Which functions and dtypes a run covers, and their fixed points as a CSV file."""

from collections.abc import Iterable
from typing import TextIO

from .catalog import CATALOG, Function, lookup
from .errors import NoVerdictError
from .floats import DTYPES
from .spelling import spell_rows

COLUMNS = ("function", "dtype", "x", "x1", "loc", "scale", "value")

Subject = tuple[Function, str]
"""A function and a dtype."""


def choose(names: Iterable[str] | None, dtype: str | None) -> list[Subject]:
    """Return the named functions in the given dtype. None means all."""
    if dtype not in (None, *DTYPES):
        raise NoVerdictError(f"dtype must be 'float64' or 'float32', not {dtype!r}")
    functions = map(lookup, dict.fromkeys(CATALOG if names is None else names))
    return [(function, each) for function in functions for each in DTYPES if dtype in (None, each)]


def write_csv(subjects: Iterable[Subject], file: TextIO) -> None:
    """Write the fixed points of every region, with the value column empty."""
    file.write(",".join(COLUMNS) + "\n")
    for function, dtype in subjects:
        cells = ("{}" if column in function.columns else "" for column in COLUMNS[2:])
        row = ",".join([function.name, dtype, *cells]) + "\n"
        for region in function.regions:
            file.write(spell_rows(row, region.points(dtype)))
