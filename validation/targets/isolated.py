"""A Python target in processes of its own."""

import math
import os
import pickle
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..catalog import JUDGED, Function
from ..catalog.points import Arguments, select
from ..errors import NoVerdictError
from . import ways
from .process import Child, Children
from .protocol import Answers, Target, TargetLostError
from .serving import SERVER, request
from .ways import USUAL, Way

_LEAST_SECONDS_TO_IMPORT = 30
_SECONDS_TO_NARROW = 5
_PIECES = 2**8  # of a fatal batch: a call costs far less than the process that each crash takes
_LONG_BATCH = 2**17
_SLACK = 10  # a long batch may take this many times as long, point for point, as those before it


class IsolatedTarget(Target):
    """The target that `load` makes in another process. Each thread that asks gets a process."""

    def __init__(
        self, name: str, words: tuple[str, ...], load: Callable[[], Target], timeout: float
    ) -> None:
        self.name, self.words, self._load, self._timeout = name, words, load, timeout
        self._context = (os.getcwd(), list(sys.path))
        self._children = Children()
        self._points: Counter[str] = Counter()
        self._microseconds: Counter[str] = Counter()

    def start(self) -> dict[str, str]:
        try:
            child, (versions, facts) = self._spawn()
        except TargetLostError as lost:
            raise NoVerdictError(f"cannot load {self.name}: {lost.detail}") from None
        vars(self).update(facts)
        self._children.keep(child)
        return dict(versions)

    def evaluate(
        self, function: Function, batches: Sequence[Arguments], way: Way = USUAL
    ) -> Iterator[Answers]:
        # One process answers them all, so that a sampler that seeds itself does not start again.
        try:
            child = self._children.idle.pop()
        except IndexError:
            child, _ = self._spawn()
        try:
            for args in batches:
                yield self._evaluate(child, function.name, args, way)
        finally:
            if child.close.alive:
                self._children.keep(child)

    def close(self) -> None:
        self._children.close()

    def _evaluate(self, child: Child, name: str, args: Arguments, way: Way) -> Answers:
        count, timeout = ways.LONG_LENGTH if way == ways.LONG else len(args[0]), self._timeout
        if count > _LONG_BATCH:
            known = self._points[name]
            pace = self._microseconds[name] / 1e6 / known if known else timeout / _LONG_BATCH
            timeout += _SLACK * pace * count
        started = time.monotonic_ns()
        try:
            answers: Answers = _ask(child, request(name, args, way), timeout)
        except TargetLostError as lost:
            if way != USUAL:
                raise TargetLostError(lost.status, f"{way.words}: {lost.detail}") from None
            if lost.status == "crashed" and (point := self._crashing_point(name, args)):
                how, semicolon, output = lost.detail.partition(";")
                raise TargetLostError("crashed", f"{how} at {point}{semicolon}{output}") from None
            raise
        self._microseconds[name] += (time.monotonic_ns() - started) // 1000
        self._points[name] += count
        return answers

    def _crashing_point(self, name: str, args: Arguments) -> str | None:
        """Find a point of a fatal batch that is fatal on its own, if that is quickly done."""
        while piece := self._fatal_piece(name, args):
            if len(args[0]) == 1:
                named = zip(JUDGED[name].arguments, args, strict=True)
                return ", ".join(f"{key}={float(value[0])!r}" for key, value in named)
            args = piece
        return None

    def _fatal_piece(self, name: str, args: Arguments) -> Arguments | None:
        """Give a new process a batch piece by piece, and return the piece on which it crashes."""
        try:
            child, _ = self._spawn()
        except (TargetLostError, NoVerdictError):
            return None
        deadline, length = time.monotonic() + _SECONDS_TO_NARROW, math.ceil(len(args[0]) / _PIECES)
        try:
            for start in range(0, len(args[0]), length):
                piece = select(args, slice(start, start + length))
                _ask(child, request(name, piece, USUAL), deadline - time.monotonic())
                if time.monotonic() > deadline:
                    break
        except TargetLostError as lost:
            return piece if lost.status == "crashed" else None
        finally:
            child.close()
        return None

    def _spawn(self) -> tuple[Child, Any]:
        child = self._children.spawn(SERVER, subprocess.PIPE, subprocess.PIPE)
        timeout = max(self._timeout, _LEAST_SECONDS_TO_IMPORT)
        return child, _ask(child, (self._load, *self._context), timeout)


def _ask(child: Child, question: object, timeout: float) -> Any:
    requests, replies = child.process.stdin, child.process.stdout
    assert requests
    assert replies

    def exchange() -> Any:
        try:
            pickle.dump(question, requests, pickle.HIGHEST_PROTOCOL)
            requests.flush()
            return pickle.load(replies)
        except (OSError, EOFError, pickle.UnpicklingError):
            return TargetLostError("crashed", child.ending())

    def notice_a_crash() -> None:  # which a process that it started may hide, by holding the pipe
        if child.process.poll() is not None:
            child.kill()

    reply = child.within(timeout, exchange, notice_a_crash)
    if isinstance(reply, TargetLostError | NoVerdictError):
        child.close()
        raise reply
    return reply
