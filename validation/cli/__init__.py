"""The `cauchit-ref` command.

Each command is a function in its own module. That module imports the heavy parts inside the
function, so that no command pays for another. Raising `NoVerdictError` exits with status 2.
"""

import os
import sys
import traceback
from typing import Annotated, NoReturn

import typer

from cauchit_ref import __version__

from ..errors import NoVerdictError, printable
from . import adapter, certify, compare, evaluate, formula, inputs, listing, output, table

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("certify")(certify.certify)
app.command("compare")(compare.compare)
app.command("formula")(formula.formula)
app.command("adapter")(adapter.adapter)
app.command("inputs")(inputs.inputs)
app.command("table")(table.table)
app.command("eval", context_settings=evaluate.SETTINGS)(evaluate.evaluate)
app.command("list")(listing.listing)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"cauchit-ref {__version__}", flush=True)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """The reference for the cauchit link and the Cauchy and half-Cauchy distributions."""


def main() -> None:
    """Run the command line. Whatever goes wrong, status 1 means only that the target failed."""
    output.prepare_streams()
    try:
        # On Windows, Typer would replace a pattern such as cauchy.* with the names of files.
        app(prog_name="cauchit-ref", windows_expand_args=False)
    except NoVerdictError as error:
        _give_up(printable(str(error)))
    except OSError as error:  # such as a full disk
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try to write again at exit
        if output.is_closed_pipe(error):
            sys.exit(2)
        _give_up(printable(str(error)))
    except Exception:
        _give_up(f"an internal error left no verdict\n{traceback.format_exc()}")


def _give_up(message: str) -> NoReturn:
    try:
        print(f"cauchit-ref: {message}", file=sys.stderr, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    sys.exit(2)
