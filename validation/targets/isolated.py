"""A Python target in processes of its own, and the other end of the pipe to each."""

import contextlib
import fcntl
import os
import pickle
import subprocess
import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..catalog import JUDGED, Function
from ..catalog.points import Arguments, compact, select
from ..errors import NoVerdictError
from .process import Child, Children, reuse_freed_blocks
from .protocol import Answers, Target, TargetLostError

_SERVER = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
_LEAST_SECONDS_TO_IMPORT = 30
_SECONDS_TO_BISECT = 5
_SURVIVED = 113  # not 0, since the target may call exit(0)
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
            child, (versions, self.arrays, self.notes, self.calls, self.advice) = self._spawn()
        except TargetLostError as lost:
            raise NoVerdictError(f"cannot load {self.name}: {lost.detail}") from None
        self._children.keep(child)
        return dict(versions)

    def evaluate(self, function: Function, batches: Sequence[Arguments]) -> Iterator[Answers]:
        # One process answers them all, so that a sampler that seeds itself does not start again.
        try:
            child = self._children.idle.pop()
        except IndexError:
            child, _ = self._spawn()
        try:
            for args in batches:
                yield self._evaluate(child, function.name, args)
        finally:
            if child.close.alive:
                self._children.keep(child)

    def close(self) -> None:
        self._children.close()

    def _evaluate(self, child: Child, name: str, args: Arguments) -> Answers:
        count, timeout = len(args[0]), self._timeout
        if count > _LONG_BATCH:
            known = self._points[name]
            pace = self._microseconds[name] / 1e6 / known if known else timeout / _LONG_BATCH
            timeout += _SLACK * pace * count
        started = time.monotonic_ns()
        try:
            answers: Answers = _ask(child, _request(_answer, name, args), timeout)
        except TargetLostError as lost:
            if lost.status == "crashed" and (point := self._crashing_point(name, args)):
                how, semicolon, output = lost.detail.partition(";")
                raise TargetLostError("crashed", f"{how} at {point}{semicolon}{output}") from None
            raise
        self._microseconds[name] += (time.monotonic_ns() - started) // 1000
        self._points[name] += count
        return answers

    def _crashing_point(self, name: str, args: Arguments) -> str | None:
        """Find a point of a fatal batch that is fatal on its own, if that is quickly done."""
        try:
            child, _ = self._spawn()
            point = _ask(child, _request(_bisect_crash, name, args), _SECONDS_TO_BISECT)
        except (TargetLostError, NoVerdictError):
            return None
        try:  # without a fork, which some libraries do not survive
            _ask(child, _request(_answer, name, point), _SECONDS_TO_BISECT)
        except TargetLostError as lost:
            if lost.status == "crashed":
                named = zip(JUDGED[name].arguments, point, strict=True)
                return ", ".join(f"{key}={float(value[0])!r}" for key, value in named)
        child.close()
        return None

    def _spawn(self) -> tuple[Child, Any]:
        child = self._children.spawn(_SERVER, subprocess.PIPE, subprocess.PIPE)
        timeout = max(self._timeout, _LEAST_SECONDS_TO_IMPORT)
        return child, _ask(child, (self._load, *self._context), timeout)


def _request(work: Callable[..., Any], name: str, args: Arguments) -> object:
    return work, name, len(args[0]), [*map(compact, args)]


def _answer(target: Target, function: Function, args: Arguments) -> Answers:
    return next(target.evaluate(function, [args]))


def _bisect_crash(target: Target, function: Function, args: Arguments) -> Arguments:
    """Halve a batch down to one point."""
    while len(args[0]) > 1:
        first, second = (select(args, half) for half in np.array_split(np.arange(len(args[0])), 2))
        args = second if _survives(target, function, first) else first
    return args


def _survives(target: Target, function: Function, args: Arguments) -> bool:
    """Try some points in a fork, which may die."""
    if not (fork := os.fork()):
        try:
            _answer(target, function, args)
            os._exit(_SURVIVED)
        finally:
            os._exit(1)
    return os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]) == _SURVIVED


def _ask(child: Child, request: object, timeout: float) -> Any:
    requests, replies = child.process.stdin, child.process.stdout
    assert requests
    assert replies
    with child.deadline(timeout):
        try:
            pickle.dump(request, requests, pickle.HIGHEST_PROTOCOL)
            requests.flush()
            reply = pickle.load(replies)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            reply = TargetLostError("crashed", child.ending())
    if isinstance(reply, TargetLostError | NoVerdictError):
        child.close()
        raise reply
    return reply


def serve() -> None:
    """Load a target, and answer requests until there are no more."""
    # Move the pipes out of the target's reach: it reads nothing, and prints to standard error.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        # A pipe that holds a whole batch saves task switches. Only Linux has it, up to a quota.
        with contextlib.suppress(AttributeError, OSError):
            for pipe in (requests, replies):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)
        # Nor may a process that it forks hold the replies open, and so hide its crash.
        os.register_at_fork(after_in_child=lambda: os.dup2(2, replies.fileno(), inheritable=False))

        def send(reply: object) -> None:
            pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()

        load, directory, path = pickle.load(requests)
        if os.path.isdir(directory):  # on a cluster it may not be
            os.chdir(directory)
        sys.path += [*path, directory]
        os.environ.setdefault("JAX_ENABLE_X64", "1")  # for constants that are made on import
        warnings.simplefilter("ignore")  # extreme inputs are the point
        try:
            target = load()
            send((target.start(), target.arrays, target.notes, target.calls, target.advice))
            reuse_freed_blocks()
            while requests.peek(1):
                work, name, count, sent = pickle.load(requests)
                args = tuple(np.broadcast_to(arg, count) for arg in sent)
                send(work(target, JUDGED[name], args))
        except NoVerdictError as error:
            send(error)
