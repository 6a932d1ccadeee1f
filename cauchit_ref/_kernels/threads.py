"""Share a long array among threads.

The threads last for one call. That costs some 100 µs each, and leaves nothing to hang after a fork.
"""

from __future__ import annotations

import contextlib
import os
import threading
from collections import deque
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .driver import Kernel

ELEMENTS_PER_THREAD = 1 << 19  # at least, to repay starting it
LONGEST_PIECE = 1 << 20  # Ctrl-C is noticed between pieces, and at each call of the oracle


def requested_threads() -> int | None:
    """The number that the environment asks for, if any."""
    if ours := os.environ.get("CAUCHIT_REF_NUM_THREADS", "").strip():
        if not ours.isdecimal() or int(ours) < 1:
            raise ValueError(f"CAUCHIT_REF_NUM_THREADS is {ours!r}; set it to a positive integer")
        return int(ours)
    # This one is other libraries' too: it may list nested levels, and is not ours to refuse.
    outermost = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return (int(outermost) or None) if outermost.isdecimal() else None


REQUESTED_THREADS = requested_threads()


def thread_limit() -> int:
    if REQUESTED_THREADS:
        return REQUESTED_THREADS
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def is_shifted(argument: NDArray[Any], out: NDArray[Any]) -> bool:
    """NumPy lets the output trail an input in the same memory, which is safe only in order."""
    if not np.may_share_memory(argument, out):
        return False
    return argument.strides != out.strides or argument.ctypes.data != out.ctypes.data


def evaluate_in_pieces(kernel: Kernel, out: NDArray[Any], arguments: list[NDArray[Any]]) -> bool:
    """Fill `out`, and say whether any argument was outside the domain."""
    threads = max(1, min(thread_limit(), len(out) // ELEMENTS_PER_THREAD))
    if threads > 1 and any(is_shifted(argument, out) for argument in arguments):
        threads = 1
    length = LONGEST_PIECE if threads == 1 else min(LONGEST_PIECE, len(out) // (4 * threads))
    pieces = deque(slice(start, start + length) for start in range(0, len(out), length))
    invalid: list[bool] = []
    failures: list[BaseException] = []

    def work(busy: threading.RLock) -> None:
        try:
            with busy:
                while piece := next_piece():
                    chosen = [array[piece] for array in arguments]
                    invalid.append(kernel.evaluate(out[piece], chosen, failures=failures))
        except BaseException as failure:
            pieces.clear()
            failures.append(failure)

    def next_piece() -> slice | None:
        with contextlib.suppress(IndexError):
            return pieces.popleft()
        return None

    locks = [threading.RLock() for _ in range(threads)]
    workers = [threading.Thread(target=work, args=[lock]) for lock in locks[1:]]
    try:
        with contextlib.suppress(RuntimeError):  # no more threads to be had: fewer do the work
            for worker in workers:
                worker.start()
        work(locks[0])
    finally:
        # The arrays borrow NumPy's memory, so no worker may outlast this call, even after Ctrl-C.
        # Thread.join cannot promise that: once interrupted, it takes its thread for finished.
        while locks:
            try:
                pieces.clear()
                with locks[-1]:
                    locks.pop()
            except BaseException as failure:
                failures.append(failure)
    for worker in filter(threading.Thread.is_alive, workers):
        worker.join()
    if failures:
        raise failures[0]
    return any(invalid)
