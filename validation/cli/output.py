"""How the long commands show progress, print, protect files and end."""

import contextlib
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from .. import atomic
from ..errors import NoVerdictError


def check_paths(outputs: Sequence[Path | None], inputs: Sequence[Path | str | None]) -> None:
    """Refuse before a long run an output that cannot be written, or would replace an input."""
    taken = {Path(path).resolve() for path in inputs if path and Path(path).is_file()}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise NoVerdictError(f"{path} is given twice, and would be overwritten")
        taken.add(path.resolve())
        atomic.check_writable(path)


@contextlib.contextmanager
def prompt_exit() -> Iterator[None]:
    """On a signal, unwind so that children end and drafts go, then wait for no thread."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        os._exit(130)


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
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


def show(text: str) -> None:
    """Print the report. A closed pipe does not change the verdict."""
    from rich.console import Console
    from rich.text import Text

    styled = Text(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
    styled.highlight_regex(r"(?m)^PASSED|(?<=  )(ok|holds)(?=  |$)", "green")
    styled.highlight_regex(r"(?m)^FAILED|(?<=  )(FAIL|crashed|timed out)(?=  |$)", "bold red")
    styled.highlight_regex(r"(?m)  erratum:", "yellow")
    styled.highlight_regex(r"(?m)^.+(?=\n-+$)", "bold")
    console = Console(soft_wrap=True)
    with console.capture() as captured:
        console.print(styled)
    with until_closed():
        print(captured.get(), end="")


@contextlib.contextmanager
def until_closed() -> Iterator[None]:
    """Print, but stop quietly if the reader has had enough."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
