"""From what the user named to a `Target`."""

from functools import partial
from pathlib import Path

from ..errors import NoVerdictError
from . import loading
from .builtin import r
from .command import CommandTarget
from .isolated import IsolatedTarget
from .itself import SelfTarget
from .protocol import Target
from .results import ResultsTarget


def open_target(
    target: object,
    *,
    command: str | None,
    results: str | Path | None,
    dtype: str | None,
    timeout: float,
    arrays: str | None = None,
) -> Target:
    """Return the one target that was given, or else this library. Nothing is started yet."""
    if sum(source is not None for source in (target, command, results)) > 1:
        raise NoVerdictError("give only one of a target, --command and --results")
    if arrays and (target is None or target in ("self", "r")):
        raise NoVerdictError("--arrays needs a Python target that is written in that library")
    if command is not None:
        return CommandTarget(command, timeout)
    if results is not None:
        return ResultsTarget(Path(results), dtype)
    if target is not None and not isinstance(target, str | Path):
        return loading.of_object(target, arrays)
    if target in (None, "self"):
        return SelfTarget()
    if target == "r":
        return r.target(timeout)
    name = str(target)
    words = (name, "--arrays", arrays) if arrays else (name,)
    return IsolatedTarget(name, words, partial(loading.of_name, name, arrays), timeout)
