"""`cauchit-ref compare`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..errors import NoVerdictError
from . import output
from .options import WHOLE_SCOPE, Functions, OneDtype, OneScope, file_option


def compare(
    targets: Annotated[
        list[str],
        typer.Argument(
            metavar="TARGET...",
            help="Each is a TARGET of certify, or a .json report that it wrote of any target.",
        ),
    ],
    functions: Functions = None,
    dtype: OneDtype = None,
    scope: OneScope = WHOLE_SCOPE,
    markdown: Annotated[Path | None, file_option("Write the tables as Markdown.")] = None,
    html: Annotated[Path | None, file_option("Write the tables as one page.")] = None,
) -> None:
    """Put the errors of several targets side by side. This gives no verdict, so it exits with 0."""
    from .. import atomic, certification, report
    from ..catalog import ENTRIES, as_pattern, choose
    from ..report import lineup, terminal

    subjects = choose(functions, dtype and dtype.value, ENTRIES)
    patterns = functions and list(map(as_pattern, functions))
    output.check_paths([markdown, html], list(targets))
    documents = {name: lineup.load(Path(name)) for name in targets if name.endswith(".json")}
    for name, document in documents.items():
        if document.get("scope", WHOLE_SCOPE.value) != scope.value:
            raise NoVerdictError(f"{name} has another scope than {scope.value}; give that --scope")
        if functions or dtype:
            asked = {(function.name, each) for function, each in subjects}
            kept = [r for r in document["results"] if (r["function"], r["dtype"]) in asked]
            document["results"] = kept
    with output.prompt_exit():
        for name in dict.fromkeys(each for each in targets if each not in documents):
            with output.progress_bar() as progress:
                outcome = certification.certify(
                    name,
                    functions=patterns,
                    dtype=dtype and dtype.value,
                    scope=scope.value,
                    progress=progress,
                )
            documents[name] = json.loads(report.to_json(outcome))
        page = lineup.lineup({name: documents[name] for name in targets})
        output.show(terminal.render(page))
        for path, view in ((markdown, report.markdown), (html, report.html)):
            if path:
                atomic.write(path, view.render(page))
