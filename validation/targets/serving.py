"""What runs in the process of an `IsolatedTarget`."""

import contextlib
import io
import os
import pickle
import sys
import warnings
from functools import partial

import numpy as np

from ..catalog import JUDGED
from ..catalog.points import Arguments, compact
from ..errors import NoVerdictError
from .process import reuse_freed_blocks
from .ways import Way

SERVER = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]

_KNOWN_ONCE_STARTED = (
    "advice",
    "arrays",
    "calls",
    "constants",
    "flushes",
    "language",
    "notes",
    "unjudged",
)


def serve() -> None:
    """Load a target, and answer requests until there are no more."""
    # Move the pipes out of the target's reach: it reads nothing, and prints to standard error.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        for stream in (sys.stdout, sys.stderr):  # so that no print fails, whatever the locale
            assert isinstance(stream, io.TextIOWrapper)
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        if sys.platform != "win32":
            import fcntl

            # A pipe that holds a whole batch saves task switches. Linux has it, up to a quota.
            with contextlib.suppress(AttributeError, OSError):
                for pipe in (requests, replies):
                    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)
            # A process that the target forks must not hold the replies open, and so hide a crash.
            hang_up = partial(os.dup2, 2, replies.fileno(), inheritable=False)
            os.register_at_fork(after_in_child=hang_up)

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
                name, count, sent, way = pickle.load(requests)
                args = tuple(np.broadcast_to(arg, count) for arg in sent)
                send(next(target.evaluate(JUDGED[name], [args], way)))
        except NoVerdictError as error:
            send(error)


def request(name: str, args: Arguments, way: Way) -> object:
    """Pack a batch for the pipe."""
    return name, len(args[0]), [*map(compact, args)], way
