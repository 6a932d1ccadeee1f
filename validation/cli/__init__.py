"""The `cauchit-ref` command.

Each command is a function in its own module. That module imports the heavy parts inside the
function, so that no command pays for another. Raising `NoVerdictError` exits with status 2.
"""

import sys
from typing import Annotated

import typer

from cauchit_ref import __version__

from ..errors import NoVerdictError
from . import certify, evaluate, inputs, listing, table

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("certify")(certify.certify)
app.command("inputs")(inputs.inputs)
app.command("table")(table.table)
app.command("eval", context_settings=evaluate.SETTINGS)(evaluate.evaluate)
app.command("list")(listing.listing)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"cauchit-ref {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """The reference for the cauchit link and the Cauchy and half-Cauchy distributions."""


def main() -> None:
    """Run the command line."""
    try:
        app(prog_name="cauchit-ref")
    except NoVerdictError as error:
        print(f"cauchit-ref: {error}", file=sys.stderr)
        sys.exit(2)
