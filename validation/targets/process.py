"""Child processes that may crash, hang or flood their output, and that never outlive a run."""

import contextlib
import os
import signal
import subprocess
import threading
import weakref
from collections.abc import Iterator, Sequence
from typing import IO, Any

import numpy as np

from .protocol import TargetLostError

_TAIL_BYTES = 1000


class Child:
    """A process in a group of its own, so that ending it ends whatever it started."""

    def __init__(self, argv: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            argv, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True, pipesize=1 << 20
        )
        assert process.stdin
        assert process.stdout
        self.stdin, self.stdout, self._process = process.stdin, process.stdout, process
        self._timed_out = False
        self._tail = bytearray()
        self._drain = threading.Thread(target=_keep_tail, args=(process.stderr, self._tail))
        self._drain.daemon = True
        self._drain.start()
        self.close = weakref.finalize(self, _reap, process)

    def kill(self) -> None:
        """End it from any thread. Whoever is waiting for it then sees a crash."""
        if self.close.alive:
            _kill_group(self._process)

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
            raise TargetLostError("timed out", f"no answer in {seconds:g} s (--timeout)")

    def wait(self) -> int:
        """Wait for it to end, and return its exit status, or minus the signal that ended it."""
        status = self._process.wait()
        return 128 - status if status - 128 in signal.valid_signals() else status  # via a shell

    def obituary(self) -> str:
        """Say how it ended, with the last line that it wrote to standard error."""
        status = self.wait()
        self.close()
        self._drain.join(1)
        how = f"exit status {status}" if status >= 0 else f"killed: {signal.strsignal(-status)}"
        last_words = " ".join(self._tail.decode(errors="replace").split())[-300:]
        return f"{how}; its last output was: {last_words}" if last_words else how


class Children:
    """The processes of one target. A pickled copy starts with none."""

    def __init__(self) -> None:
        self.idle: list[Child] = []
        self._all: weakref.WeakSet[Child] = weakref.WeakSet()
        self._lock = threading.Lock()
        self._closed = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Children, ()

    def spawn(self, argv: Sequence[str]) -> Child:
        """Start another."""
        with self._lock:
            if self._closed:
                raise TargetLostError("crashed", "the run has ended")
            self._all.add(child := Child(argv))
        return child

    def close(self) -> None:
        """End them all, and start no more."""
        with self._lock:
            self._closed = True
            for child in self._all:
                child.kill()
                child.wait()
        self.idle.clear()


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


def _kill_group(process: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def _reap(process: "subprocess.Popen[bytes]") -> None:
    _kill_group(process)
    process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):  # `_keep_tail` closes the third
        with contextlib.suppress(BrokenPipeError):
            pipe.close()
