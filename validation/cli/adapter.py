"""`cauchit-ref adapter`."""

from enum import StrEnum
from importlib.resources import files
from typing import Annotated

import typer


class Starter(StrEnum):
    c = "c"
    java = "java"
    js = "js"
    julia = "julia"
    python = "python"
    r = "r"
    rust = "rust"


def adapter(
    language: Annotated[Starter, typer.Argument(case_sensitive=False, help="Your library's.")],
) -> None:
    """Print a working adapter, to edit so that it calls your library."""
    starter = files(__package__) / "templates" / f"starter.{language}"
    print(starter.read_text("utf-8"), end="", flush=True)
