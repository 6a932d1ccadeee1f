"""`cauchit-ref table`."""

import sys
from typing import Annotated

import typer

from . import output
from .options import FLOAT64, WHOLE_SCOPE, Dtype, Names, OneScope, Waivers


def table(
    names: Names,
    dtype: Annotated[Dtype, typer.Option(help="The type of arguments and values.")] = FLOAT64,
    rows: Annotated[int, typer.Option("-n", "--rows", help="How many for each function.")] = 30,
    scope: OneScope = WHOLE_SCOPE,
    waive: Waivers = None,
    format: Annotated[
        str,
        typer.Option(
            metavar="csv|json|c|java|js|julia|python|r|rust",
            help="Data, or source code with a ULP comparator.",
        ),
    ] = "csv",
) -> None:
    """Write reference values for your own tests, the most telling first."""
    from .. import tables

    made = tables.table(names, dtype=dtype.value, n=rows, scope=scope.value, waive=waive or ())
    with output.until_closed():
        made.write(sys.stdout, format.lower())
