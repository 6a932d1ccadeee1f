"""A Python target in processes of its own. Run as a module, this is the other end of the pipe."""

import os
import pickle
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..catalog import JUDGED, Function
from ..catalog.points import Arguments
from ..errors import NoVerdictError
from .builtin import BUILT_IN
from .process import Child, Children, reuse_freed_blocks
from .protocol import Answers, Target, TargetLostError
from .python import PythonTarget, how_to_define, load

_LEAST_SECONDS_TO_IMPORT = 30


class IsolatedTarget(Target):
    """A built-in target, Python file or module. Each thread that asks gets a process."""

    def __init__(self, name: str, timeout: float, arrays: str | None = None) -> None:
        self.name, self._timeout, self.arrays = name, timeout, arrays
        self.words = (name, "--arrays", arrays) if arrays else (name,)
        self._context = (os.getcwd(), list(sys.path))
        self._children = Children()

    def start(self) -> dict[str, str]:
        try:
            child, (versions, self.arrays) = self._spawn()
        except TargetLostError as lost:
            raise NoVerdictError(f"cannot load {self.name}: {lost.detail}") from None
        self._children.idle.append(child)
        return versions

    def evaluate(self, function: Function, batches: Sequence[Arguments]) -> Iterator[Answers]:
        for args in batches:
            try:
                child = self._children.idle.pop()
            except IndexError:
                child, _ = self._spawn()
            # A constant that was broadcast crosses the pipe as one number.
            compact = [arg if arg.strides[0] else arg[:1] for arg in args]
            answers = _ask(child, (function.name, compact), self._timeout)
            self._children.idle.append(child)
            yield answers

    def how_to_offer(self, function: Function) -> str:
        return "" if self.name in BUILT_IN else how_to_define(function)

    def close(self) -> None:
        self._children.close()

    def _spawn(self) -> tuple[Child, tuple[dict[str, str], str | None]]:
        child = self._children.spawn([sys.executable, "-P", "-m", __name__])
        timeout = max(self._timeout, _LEAST_SECONDS_TO_IMPORT)
        reply = _ask(child, (self.name, self.arrays, *self._context), timeout)
        if isinstance(reply, NoVerdictError):
            raise reply
        return child, reply


def _ask(child: Child, request: object, timeout: float) -> Any:
    with child.deadline(timeout):
        try:
            pickle.dump(request, child.stdin, pickle.HIGHEST_PROTOCOL)
            child.stdin.flush()
            reply = pickle.load(child.stdout)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            reply = TargetLostError("crashed", child.obituary())
    if isinstance(reply, TargetLostError):
        raise reply
    return reply


def _serve() -> None:
    # Move the pipes out of the target's reach: it reads nothing, and prints to standard error.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

        def send(reply: object) -> None:
            pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()

        name, arrays, directory, path = pickle.load(requests)
        if os.path.isdir(directory):  # on a cluster it may not be
            os.chdir(directory)
        sys.path += [*path, directory]
        os.environ.setdefault("JAX_ENABLE_X64", "1")  # for constants that are made on import
        try:
            target = PythonTarget(load(name), arrays)
        except NoVerdictError as error:
            send(error)
            return
        send((target.start(), target.arrays))
        reuse_freed_blocks()
        while requests.peek(1):
            name, args = pickle.load(requests)
            send(*target.evaluate(JUDGED[name], [np.broadcast_arrays(*args)]))


if __name__ == "__main__":
    _serve()
