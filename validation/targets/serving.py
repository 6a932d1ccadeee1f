"""What runs in the process of an `IsolatedTarget`."""

import contextlib
import fcntl
import os
import pickle
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from ..catalog import JUDGED, Function
from ..catalog.points import Arguments, compact, select
from ..errors import NoVerdictError
from .process import reuse_freed_blocks
from .protocol import Answers, Target
from .ways import USUAL, Way

SERVER = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]

_KNOWN_ONCE_STARTED = ("arrays", "language", "flushes", "notes", "calls", "advice", "constants")
_SURVIVED = 113  # not 0, since the target may call exit(0)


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
            send((target.start(), {name: getattr(target, name) for name in _KNOWN_ONCE_STARTED}))
            reuse_freed_blocks()
            while requests.peek(1):
                work, name, count, sent, more = pickle.load(requests)
                args = tuple(np.broadcast_to(arg, count) for arg in sent)
                send(work(target, JUDGED[name], args, *more))
        except NoVerdictError as error:
            send(error)


def request(work: Callable[..., Any], name: str, args: Arguments, *more: object) -> object:
    """Pack some work on a batch, which is one of the functions below, for the pipe."""
    return work, name, len(args[0]), [*map(compact, args)], more


def answer_batch(target: Target, function: Function, args: Arguments, way: Way = USUAL) -> Answers:
    """Ask the target."""
    return next(target.evaluate(function, [args], way))


def bisect_crash(target: Target, function: Function, args: Arguments) -> Arguments:
    """Halve a fatal batch down to one point."""
    while len(args[0]) > 1:
        first, second = (select(args, half) for half in np.array_split(np.arange(len(args[0])), 2))
        args = second if _survives(target, function, first) else first
    return args


def _survives(target: Target, function: Function, args: Arguments) -> bool:
    """Try some points in a fork, which may die."""
    if not (fork := os.fork()):
        try:
            answer_batch(target, function, args)
            os._exit(_SURVIVED)
        finally:
            os._exit(1)
    return os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]) == _SURVIVED
