"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from ..catalog import FORMATS
from ..catalog.tolerance import ALL, SCOPES

Dtype = StrEnum("Dtype", {name: name for name in FORMATS})  # type: ignore[misc]
FLOAT64 = Dtype("float64")
Scope = StrEnum("Scope", {name: name for name in SCOPES})  # type: ignore[misc]
WHOLE_SCOPE = Scope(ALL)


Functions = Annotated[
    list[str] | None,
    typer.Option(
        "--function", metavar="NAME", help="Only this function or pattern. May be repeated."
    ),
]
OneDtype = Annotated[Dtype | None, typer.Option("--dtype", help="Only this dtype.")]
OneScope = Annotated[Scope, typer.Option("--scope", help="The inputs that the verdict covers.")]
Waivers = Annotated[
    list[str] | None,
    typer.Option(
        "--waive",
        metavar="subnormals|ends",
        help="Leave out what is so by design. May be repeated.",
    ),
]
Binds = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=SYMBOL(ARG, ...)", help="A function of --library. May be repeated."),
]
Thorough = Annotated[
    bool, typer.Option("--thorough", help="Give a command the sweep and the homing too.")
]
Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="How long a target may take over one batch.")
]


def file_option(help: str) -> Any:
    """Make an option that names a file."""
    return typer.Option(metavar="FILE", help=help, readable=False)
