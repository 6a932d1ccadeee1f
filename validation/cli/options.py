"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer

from ..catalog import FORMATS

Dtype = StrEnum("Dtype", {name: name for name in FORMATS})  # type: ignore[misc]
FLOAT64 = Dtype("float64")


Functions = Annotated[
    list[str] | None,
    typer.Option("--function", metavar="NAME", help="Only this function. May be repeated."),
]
OneDtype = Annotated[Dtype | None, typer.Option("--dtype", help="Only this dtype.")]
