"""`cauchit-ref certify`."""

from pathlib import Path
from typing import Annotated

import typer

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
    Waivers,
    file_option,
)


def certify(
    target: Annotated[
        str | None,
        typer.Argument(
            metavar="TARGET",
            help="self (the default), a name from `cauchit-ref list`, a Python file or module,"
            " or a distribution as MODULE:NAME.",
        ),
    ] = None,
    results: Annotated[Path | None, file_option("Judge the values in a CSV file.")] = None,
    command: Annotated[
        str | None,
        typer.Option("--command", metavar="COMMAND", help="Judge a command, by the line protocol."),
    ] = None,
    library: Annotated[
        str | None, typer.Option(metavar="FILE", help="Judge a shared library, by --bind.")
    ] = None,
    bind: Binds = None,
    thorough: Thorough = False,
    functions: Functions = None,
    dtype: OneDtype = None,
    max_ulp: Annotated[
        float | None,
        typer.Option(metavar="N", help="Hold every point to this. 0.5 is correct rounding."),
    ] = None,
    scope: OneScope = WHOLE_SCOPE,
    waive: Waivers = None,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Also try all 2^32 float32 inputs.")
    ] = False,
    arrays: Annotated[
        str | None,
        typer.Option(metavar="torch|jax", help="Pass these arrays, and judge the gradients too."),
    ] = None,
    timeout: Timeout = TIMEOUT,
    verbose: Annotated[bool, typer.Option("--verbose", help="Show every finding.")] = False,
    json: Annotated[Path | None, file_option("Write the report as JSON.")] = None,
    html: Annotated[Path | None, file_option("Write the report as one page, with plots.")] = None,
    markdown: Annotated[Path | None, file_option("Write the report as Markdown.")] = None,
    junit: Annotated[Path | None, file_option("Write the report as JUnit XML.")] = None,
    save_baseline: Annotated[Path | None, file_option("Record today's errors.")] = None,
    baseline: Annotated[
        Path | None, file_option("Fail only if accuracy is worse than this.")
    ] = None,
) -> None:
    """Find how wrong an implementation is, where, why, and what fixes it.

    The exit status is 0 if it passed, 1 if it failed, and 2 if there is no verdict.
    """
    from .. import atomic, certification, report
    from ..targets.process import reuse_freed_blocks

    reuse_freed_blocks()
    outputs = [json, html, markdown, junit]
    views = [report.to_json, report.to_html, report.to_markdown, report.to_junit]
    files = {path: view for path, view in zip(outputs, views, strict=True) if path}
    inputs = [results, library, target, target and target.rpartition(":")[0]]
    output.check_paths([*outputs, save_baseline], inputs)
    output.check_paths(outputs, [baseline])  # only a baseline may replace a baseline
    unsaved = None
    with output.prompt_exit():
        try:
            with output.progress_bar() as progress:
                outcome = certification.certify(
                    target,
                    command=command,
                    results=results,
                    library=library,
                    bind=bind or (),
                    thorough=thorough,
                    functions=functions,
                    dtype=dtype and dtype.value,
                    max_ulp=max_ulp,
                    scope=scope.value,
                    waive=waive or (),
                    exhaustive=exhaustive,
                    arrays=arrays,
                    baseline=baseline,
                    save_baseline=save_baseline,
                    timeout=timeout,
                    verbose=verbose,
                    progress=progress,
                )
        except certification.NotSavedError as error:
            outcome, unsaved = error.report, error
        output.show(str(outcome))
        for path, view in files.items():
            atomic.write(path, view(outcome))
    if unsaved:
        raise unsaved
    raise typer.Exit(0 if outcome.passed else 1)
