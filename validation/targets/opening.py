"""From what the user named to a `Target`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..errors import NoVerdictError
from . import TIMEOUT, loading, shared_library
from .builtin import r
from .command import CommandTarget
from .isolated import IsolatedTarget
from .itself import SelfTarget
from .protocol import Target
from .results import ResultsTarget


def open_target(
    target: object = None,
    *,
    command: str | None = None,
    results: str | Path | None = None,
    library: str | Path | None = None,
    bind: Sequence[str] | str = (),
    arrays: str | None = None,
    thorough: bool = False,
    named: Sequence[str] = (),
    dtype: str | None = None,
    timeout: float = TIMEOUT,
) -> Target:
    """Return the one target that was given, or else this library. Nothing is started yet."""
    if sum(source is not None for source in (target, command, results, library)) > 1:
        raise NoVerdictError("give only one of a target, --command, --results and --library")
    if arrays and (target is None or target in ("self", "r")):
        raise NoVerdictError("--arrays needs a Python target that is written in that library")
    if bind and library is None:
        raise NoVerdictError("--bind needs --library")
    if thorough and results is not None:
        raise NoVerdictError("--thorough cannot ask a results file about more points")
    if command is not None:
        return CommandTarget(("--command", command), command, timeout, thorough=thorough)
    if results is not None:
        return ResultsTarget(Path(results), named, dtype)
    if library is not None:
        return _library(str(library), [bind] if isinstance(bind, str) else bind, timeout)
    if target is not None and not isinstance(target, str | Path):
        return loading.of_object(target, arrays)
    if target in (None, "self"):
        return SelfTarget()
    if target == "r":
        return r.target(timeout, thorough=thorough)
    name = str(target)
    words = (name, "--arrays", arrays) if arrays else (name,)
    return IsolatedTarget(name, words, partial(loading.of_name, name, arrays), timeout)


def _library(file: str, binds: Sequence[str], timeout: float) -> Target:
    words = ("--library", file, *(word for bind in binds for word in ("--bind", bind)))
    load = partial(shared_library.load, file, shared_library.parse_binds(binds))
    return IsolatedTarget(file, words, load, timeout)
