"""`cauchit-ref certify`."""

import contextlib
import os
import signal
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import NoVerdictError
from ..targets import TIMEOUT
from .options import Functions, OneDtype


def _file(help: str) -> Any:
    return typer.Option(metavar="FILE", help=help, readable=False)


def certify(
    target: Annotated[
        str | None,
        typer.Argument(
            metavar="TARGET",
            help="self (the default), a name from `cauchit-ref list`, or a Python file or module.",
        ),
    ] = None,
    results: Annotated[Path | None, _file("Judge the values in a CSV file.")] = None,
    command: Annotated[
        str | None,
        typer.Option("--command", metavar="COMMAND", help="Judge a command, by the line protocol."),
    ] = None,
    functions: Functions = None,
    dtype: OneDtype = None,
    max_ulp: Annotated[
        float | None,
        typer.Option(metavar="N", help="Hold every point to this. 0.5 is correct rounding."),
    ] = None,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Also try all 2^32 float32 inputs.")
    ] = False,
    arrays: Annotated[
        str | None,
        typer.Option(metavar="torch|jax", help="Pass these arrays, and judge the gradients too."),
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long the target may take over one batch.")
    ] = TIMEOUT,
    json: Annotated[Path | None, _file("Write the report as JSON.")] = None,
    html: Annotated[Path | None, _file("Write the report as one page, with plots.")] = None,
    save_baseline: Annotated[Path | None, _file("Record today's errors.")] = None,
    baseline: Annotated[Path | None, _file("Fail only if accuracy is worse than this.")] = None,
) -> None:
    """Find how wrong an implementation is, where, why, and what fixes it.

    The exit status is 0 if it passed, 1 if it failed, and 2 if there is no verdict.
    """
    from .. import atomic, certification, report
    from ..targets.process import reuse_freed_blocks

    reuse_freed_blocks()
    files = {path: view for path, view in ((json, report.to_json), (html, report.to_html)) if path}
    _check_paths([json, html, save_baseline], [results, target])
    _check_paths([json, html], [baseline])  # only a baseline may replace a baseline
    for path in files:
        atomic.check_writable(path)
    with _prompt_exit():
        with _progress_bar() as progress:
            outcome = certification.certify(
                target,
                command=command,
                results=results,
                functions=functions,
                dtype=dtype and dtype.value,
                max_ulp=max_ulp,
                exhaustive=exhaustive,
                arrays=arrays,
                baseline=baseline,
                save_baseline=save_baseline,
                timeout=timeout,
                progress=progress,
            )
        _show(report.to_text(outcome))
        for path, view in files.items():
            atomic.write(path, view(outcome))
    raise typer.Exit(0 if outcome.passed else 1)


def _check_paths(outputs: list[Path | None], inputs: list[Path | str | None]) -> None:
    taken = {Path(path).resolve() for path in inputs if path and Path(path).is_file()}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise NoVerdictError(f"{path} is given twice, and would be overwritten")
        taken.add(path.resolve())


@contextlib.contextmanager
def _prompt_exit() -> Iterator[None]:
    """On a signal, unwind so that children end and drafts go, then wait for no thread."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        os._exit(130)


@contextlib.contextmanager
def _progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Draw a bar on a terminal. In a log, name only the exhaustive sweeps, which are long."""
    from rich.console import Console
    from rich.progress import Progress

    terminal = sys.stderr.isatty()
    bar = Progress(console=Console(stderr=True), transient=True)
    task = bar.add_task("starting", total=None)

    def update(label: str, done: int, total: int) -> None:
        if not done:
            bar.reset(task)
        if not (terminal or done) and "every float32" in label:
            print(label, file=sys.stderr, flush=True)
        bar.update(task, description=label, completed=done, total=total)

    with bar if terminal else contextlib.nullcontext():
        yield update


def _show(text: str) -> None:
    """Print the report. A closed pipe does not change the verdict."""
    from rich.console import Console
    from rich.text import Text

    styled = Text(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
    styled.highlight_regex(r"(?m)^PASSED|  (ok|holds)$", "green")
    styled.highlight_regex(r"(?m)^FAILED|  (FAIL|BROKEN|raised|crashed|timed out)$", "bold red")
    styled.highlight_regex(r"(?m)  erratum:", "yellow")
    styled.highlight_regex(r"(?m)^.+(?=\n-+$)", "bold")
    console = Console(soft_wrap=True)
    with console.capture() as captured:
        console.print(styled)
    try:
        print(captured.get(), end="", flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
