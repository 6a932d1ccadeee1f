"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class Dtype(StrEnum):
    float64 = "float64"
    float32 = "float32"


Functions = Annotated[
    list[str] | None,
    typer.Option("--function", metavar="NAME", help="Only this function. May be repeated."),
]
OneDtype = Annotated[Dtype | None, typer.Option("--dtype", help="Only this dtype.")]
