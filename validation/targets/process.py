"""Child processes that may crash, hang or flood their output, and that never outlive a run."""

import contextlib
import os
import re
import signal
import subprocess
import threading
import time
import uuid
import weakref
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import IO, Any, TypeVar

import numpy as np

from ..errors import printable
from .group import Command, Group
from .protocol import TargetLostError

Stream = IO[bytes] | int
Outcome = TypeVar("Outcome")

_TAIL_BYTES = 1 << 14
_QUOTED_CHARACTERS = 300
_STACK_FRAME = re.compile(r"^\s+at .*", re.M)
_COMPLAINT = re.compile(r"^(?=\S).*(error|exception|fatal|panic)", re.I | re.M)
_SECONDS_BETWEEN_PIECES = 60
_SECONDS_BETWEEN_LOOKS = 0.02
# The exit statuses that stand for a signal: a shell's, and those of a crash on Windows.
_SIGNALS = {128 + number: number for number in signal.valid_signals()} | {
    0xC0000005: signal.SIGSEGV,  # STATUS_ACCESS_VIOLATION
    0xC000001D: signal.SIGILL,  # STATUS_ILLEGAL_INSTRUCTION
    0xC0000094: signal.SIGFPE,  # STATUS_INTEGER_DIVIDE_BY_ZERO
    0xC00000FD: signal.SIGSEGV,  # STATUS_STACK_OVERFLOW
    0xC0000409: signal.SIGABRT,  # STATUS_STACK_BUFFER_OVERRUN, which abort() gives too
}


def result_of(future: Future[Outcome], look: Callable[[], None] = lambda: None) -> Outcome:
    """Wait in short steps, and `look` after each. On Windows, Ctrl-C interrupts no other wait."""
    while not future.done():
        wait([future], _SECONDS_BETWEEN_LOOKS)
        look()
    return future.result()


class Child:
    """A process in a group of its own, so that ending it ends whatever it started."""

    def __init__(self, command: Command, stdin: Stream, stdout: Stream) -> None:
        self._group = Group(command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE)
        self.process = self._group.process
        self._waiter = ThreadPoolExecutor(1)
        self._tail = bytearray()
        self._drain = threading.Thread(target=_keep_tail, args=(self.process.stderr, self._tail))
        self._drain.daemon = True
        self._drain.start()
        self.close = weakref.finalize(self, _reap, self._group)

    def kill(self) -> None:
        """End it from any thread. Whoever is waiting for it then sees a crash."""
        if self.close.alive:
            self._group.kill()

    def within(
        self, seconds: float, work: Callable[[], Outcome], look: Callable[[], None] = lambda: None
    ) -> Outcome:
        """Do work that waits for it. End it if that takes too long, or if `look` raises."""
        deadline, future = time.monotonic() + seconds, self._waiter.submit(work)

        def look_at_the_clock() -> None:
            look()
            if time.monotonic() > deadline and not future.done():
                raise TargetLostError("timed out", f"no answer in {seconds:.3g} s (--timeout)")

        try:
            return result_of(future, look_at_the_clock)
        except BaseException:
            self.close()
            raise

    def wait(self) -> int:
        """Wait for it to end, and return its exit status, or minus the signal that ended it."""
        status = self.process.wait()
        return -_SIGNALS[status] if status in _SIGNALS else status

    def ending(self) -> str:
        """Say how it ended, and quote its standard error from its last complaint, if it has one."""
        status = self.wait()
        self.close()
        self._drain.join(1)
        number = f"{status:#x}" if status > 0xFFFF else status  # as Windows lists its own
        how = f"exit status {number}" if status >= 0 else f"killed: {signal.strsignal(-status)}"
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

    def spawn(self, command: Command, stdin: Stream, stdout: Stream) -> Child:
        """Start another."""
        with self._lock:
            if self._closed:
                raise TargetLostError("crashed", "the run has ended")
            self._all.add(child := Child(command, stdin, stdout))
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


def _reap(group: Group) -> None:
    group.close()
    # `_keep_tail` closes standard error.
    for pipe in filter(None, (group.process.stdin, group.process.stdout)):
        with contextlib.suppress(OSError):  # nobody reads what was left to write
            pipe.close()
