"""How the long commands show progress, print, protect files and end."""

import codecs
import contextlib
import errno
import io
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from .. import atomic
from ..errors import NoVerdictError

_IN_ASCII = {"−": "-", "·": "*", "÷": "/", "⁻": "^-", "¹": "1", "²": "^2", "√": "sqrt", "∞": "inf"}
_IN_ASCII |= {"γ": "gamma", "η": "eta", "π": "pi"}


def prepare_streams() -> None:
    """End lines alike on every system, and spell out any sign that the encoding lacks."""
    codecs.register_error("spell out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell out", newline="\n")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    sign, end = error.object[error.start], error.start + 1
    word = _IN_ASCII.get(sign, ascii(sign)[1:-1])
    return (f"{word} " if word.isalpha() and error.object[end : end + 1].isalpha() else word), end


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
    hangup = signal.Signals["SIGBREAK" if sys.platform == "win32" else "SIGHUP"]
    for number in (signal.SIGTERM, hangup):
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

    styled = Text(text)
    styled.highlight_regex(r"(?m)^PASSED|(?<=  )(ok|holds)(?=  |$)", "green")
    styled.highlight_regex(r"(?m)^FAILED|(?<=  )(FAIL|crashed|timed out)(?=  |$)", "bold red")
    styled.highlight_regex(r"(?m)  erratum:", "yellow")
    styled.highlight_regex(r"(?m)^.+(?=\n-+$)", "bold")
    console = Console(soft_wrap=True)
    if sys.stdout.isatty():  # an older Windows console takes its colours by calls, not as text
        console.print(styled)
        return
    with console.capture() as captured:  # or rich would exit at a closed pipe
        console.print(styled)
    with until_closed():
        print(captured.get(), end="")


@contextlib.contextmanager
def until_closed() -> Iterator[None]:
    """Print, but stop quietly if the reader has had enough."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def is_closed_pipe(error: OSError) -> bool:
    """Say whether printing failed because nobody reads it. Windows calls that a bad argument."""
    if sys.platform == "win32" and (error.winerror, error.filename) == (None, None):
        return error.errno in (errno.EPIPE, errno.EINVAL)
    return isinstance(error, BrokenPipeError)
