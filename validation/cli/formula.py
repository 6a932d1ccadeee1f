"""`cauchit-ref formula`."""

from typing import Annotated

import typer

from . import output
from .options import LANGUAGES, Names


def formula(
    names: Names,
    language: Annotated[str, typer.Option(metavar=LANGUAGES, help="python is NumPy.")],
    dtype: Annotated[
        str | None,
        typer.Option(metavar="float64|float32", help="By default float64, or both for arrays."),
    ] = None,
) -> None:
    """Print the recommended formulas, as one file that works as it is."""
    from ..targets import formulas

    with output.until_closed():
        print(formulas.formula(names, language.lower(), dtype), end="")
