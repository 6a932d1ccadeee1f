"""`cauchit-ref table`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from .options import FLOAT64, Dtype


class Language(StrEnum):
    csv = "csv"
    json = "json"
    c = "c"
    rust = "rust"
    python = "python"
    js = "js"
    r = "r"


def table(
    name: Annotated[str, typer.Argument(help="A function, such as halfcauchy.cdf.")],
    dtype: Annotated[Dtype, typer.Option(help="The type of arguments and values.")] = FLOAT64,
    rows: Annotated[int, typer.Option("-n", "--rows", help="How many rows.")] = 30,
    format: Annotated[
        Language,
        typer.Option(case_sensitive=False, help="Data, or source code with a ULP comparator."),
    ] = Language.csv,
) -> None:
    """Write reference values for your own tests, the most telling first."""
    from .. import tables

    tables.table(name, dtype=dtype.value, n=rows).write(sys.stdout, format.value)
    sys.stdout.flush()  # here, a closed pipe still ends the command quietly
