"""`cauchit-ref compare`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import NoVerdictError
from ..targets import TIMEOUT
from . import output
from .options import (
    WHOLE_SCOPE,
    Binds,
    Functions,
    OneDtype,
    OneScope,
    Thorough,
    Timeout,
    file_option,
)


def compare(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="TARGET...",
            help="Each is a TARGET of certify, or a .json report that it wrote of any target.",
        ),
    ] = None,
    commands: Annotated[
        list[str] | None,
        typer.Option("--command", metavar="COMMAND", help="Add a command. May be repeated."),
    ] = None,
    results: Annotated[
        list[str] | None, file_option("Add the values in a CSV file. May be repeated.")
    ] = None,
    libraries: Annotated[
        list[str] | None,
        typer.Option("--library", metavar="FILE", help="Add a shared library. May be repeated."),
    ] = None,
    bind: Binds = None,
    thorough: Thorough = False,
    functions: Functions = None,
    dtype: OneDtype = None,
    scope: OneScope = WHOLE_SCOPE,
    timeout: Timeout = TIMEOUT,
    markdown: Annotated[Path | None, file_option("Write the tables as Markdown.")] = None,
    html: Annotated[Path | None, file_option("Write the tables as one page.")] = None,
) -> None:
    """Put the errors of several targets side by side. This gives no verdict, so it exits with 0."""
    from .. import atomic, certification, report
    from ..catalog import as_pattern
    from ..report import lineup, terminal

    sources: dict[str, dict[str, Any]] = {
        **{name: {"target": name, "thorough": thorough} for name in targets or ()},
        **{name: {"command": name, "thorough": thorough} for name in commands or ()},
        **{name: {"results": name} for name in results or ()},
        **{name: {"library": name, "bind": bind or ()} for name in libraries or ()},
    }
    if not sources:
        raise NoVerdictError("name the targets to compare; see --help")
    if bind and not libraries:
        raise NoVerdictError("--bind needs --library")
    output.check_paths([markdown, html], list(sources))
    only_dtype = dtype and dtype.value
    documents = {
        name: lineup.load(Path(name), functions, only_dtype, scope.value)
        for name in targets or ()
        if name.lower().endswith(".json")
    }
    with output.prompt_exit():
        for name in [each for each in sources if each not in documents]:
            with output.progress_bar() as progress:
                outcome = certification.certify(
                    **sources[name],
                    functions=functions and list(map(as_pattern, functions)),
                    dtype=only_dtype,
                    scope=scope.value,
                    timeout=timeout,
                    progress=progress,
                )
            documents[name] = json.loads(report.to_json(outcome))
        page = lineup.lineup({name: documents[name] for name in sources}, scope.value)
        output.show(terminal.render(page))
        for path, view in ((markdown, report.markdown), (html, report.html)):
            if path:
                atomic.write(path, view.render(page))
