"""Child processes that may crash, hang or flood their output, and that never outlive a run."""

import contextlib
import os
import re
import signal
import subprocess
import threading
import uuid
import weakref
from collections.abc import Iterator, Sequence
from typing import IO, Any

import numpy as np

from ..errors import printable
from .protocol import TargetLostError

Stream = IO[bytes] | int

# Our end of its input closes however we end, even by SIGKILL, and then it kills its group.
_GUARD = ["/bin/sh", "-c", "read line; kill -s KILL 0"]
_TAIL_BYTES = 1 << 14
_QUOTED_CHARACTERS = 300
_STACK_FRAME = re.compile(r"^\s+at .*", re.M)
_COMPLAINT = re.compile(r"^(?=\S).*(error|exception|fatal|panic)", re.I | re.M)
_SECONDS_BETWEEN_PIECES = 60


class Child:
    """A process in a group of its own, so that ending it ends whatever it started."""

    def __init__(self, argv: Sequence[str], stdin: Stream, stdout: Stream) -> None:
        pipe = subprocess.PIPE
        self._guard = subprocess.Popen(_GUARD, stdin=pipe, process_group=0)
        self.process = subprocess.Popen(
            argv, stdin=stdin, stdout=stdout, stderr=pipe, process_group=self._guard.pid
        )
        self._timed_out = False
        self._tail = bytearray()
        self._drain = threading.Thread(target=_keep_tail, args=(self.process.stderr, self._tail))
        self._drain.daemon = True
        self._drain.start()
        self.close = weakref.finalize(self, _reap, self._guard, self.process)

    def kill(self) -> None:
        """End it from any thread. Whoever is waiting for it then sees a crash."""
        if self.close.alive:
            _kill(self._guard, self.process)

    @contextlib.contextmanager
    def deadline(self, seconds: float) -> Iterator[None]:
        """Kill it if the block takes too long, and then raise `TargetLostError`."""

        def expire() -> None:
            self._timed_out = True
            self.kill()

        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), expire)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
        if self._timed_out:
            self.close()
            raise TargetLostError("timed out", f"no answer in {seconds:.3g} s (--timeout)")

    def wait(self) -> int:
        """Wait for it to end, and return its exit status, or minus the signal that ended it."""
        status = self.process.wait()
        return 128 - status if status - 128 in signal.valid_signals() else status  # via a shell

    def ending(self) -> str:
        """Say how it ended, and quote its standard error from its last complaint, if it has one."""
        status = self.wait()
        self.close()
        self._drain.join(1)
        how = f"exit status {status}" if status >= 0 else f"killed: {signal.strsignal(-status)}"
        output = _STACK_FRAME.sub("", self._tail.decode(errors="replace"))
        if complaints := list(_COMPLAINT.finditer(output)):
            quoted = " ".join(output[complaints[-1].start() :].split())[:_QUOTED_CHARACTERS]
        else:
            quoted = " ".join(output.split())[-_QUOTED_CHARACTERS:]
        return f"{how}; its last output was: {printable(quoted)}" if quoted else how


class Children:
    """The processes of one target. All copies that are unpickled in one process share theirs."""

    def __init__(self, key: uuid.UUID | None = None) -> None:
        self.idle: list[Child] = []
        self._key, self._is_copy = key or uuid.uuid4(), key is not None
        self._all: weakref.WeakSet[Child] = weakref.WeakSet()
        self._lock = threading.Lock()
        self._closed = False
        self._holder: threading.Timer | None = None
        _SHARED[self._key] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self._key,)

    def spawn(self, argv: Sequence[str], stdin: Stream, stdout: Stream) -> Child:
        """Start another."""
        with self._lock:
            if self._closed:
                raise TargetLostError("crashed", "the run has ended")
            self._all.add(child := Child(argv, stdin, stdout))
        return child

    def keep(self, child: Child) -> None:
        """Keep a child for the next piece of work."""
        with self._lock:
            self.idle.append(child)
            # Nobody closes a copy on a cluster. Its children end with the last reference to it,
            # so a timer holds one until the next piece has had time to arrive.
            if self._is_copy:
                if self._holder:
                    self._holder.cancel()
                self._holder = threading.Timer(_SECONDS_BETWEEN_PIECES, self._let_go)
                self._holder.daemon = True
                self._holder.start()

    def close(self) -> None:
        """End them all, and start no more."""
        with self._lock:
            self._closed = True
            for child in self._all:
                child.kill()
                child.wait()
        self.idle.clear()

    def _let_go(self) -> None:
        self._holder = None


_SHARED: weakref.WeakValueDictionary[uuid.UUID, Children] = weakref.WeakValueDictionary()


def _shared(key: uuid.UUID) -> Children:
    return _SHARED.get(key) or Children(key)


def reuse_freed_blocks() -> None:
    """Keep glibc from returning every temporary array to the system, which halves a sweep's time.

    Freeing a block of up to 32 MiB raises the size that it keeps (see M_MMAP_THRESHOLD in
    mallopt(3)). That lasts as long as the process, so it is only for processes of our own.
    """
    np.empty(30 << 20, np.uint8)


def _keep_tail(stream: IO[bytes], tail: bytearray) -> None:
    with stream:
        while chunk := os.read(stream.fileno(), 1 << 16):
            tail[:] = (tail + chunk)[-_TAIL_BYTES:]


def _kill(guard: "subprocess.Popen[bytes]", process: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(guard.pid, signal.SIGKILL)
        os.killpg(process.pid, signal.SIGKILL)  # timeout(1), for one, makes a group of its own


def _reap(guard: "subprocess.Popen[bytes]", process: "subprocess.Popen[bytes]") -> None:
    _kill(guard, process)
    process.wait()
    guard.wait()
    # `_keep_tail` closes standard error.
    for pipe in filter(None, (guard.stdin, process.stdin, process.stdout)):
        with contextlib.suppress(BrokenPipeError):
            pipe.close()
