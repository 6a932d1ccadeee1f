"""Independent pieces of work, run on any `concurrent.futures` executor.

Pieces take names and return plain data, so that they can cross to another machine.
"""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from ..targets.process import result_of
from ..targets.protocol import Target

Progress = Callable[[str, int, int], None]
"""Is told what is being done, and how many of how many pieces are finished."""

Outcome = TypeVar("Outcome")

_MOST_THREADS = 3  # each may hold a process with torch in it


@dataclass(frozen=True)
class Workers:
    """Where pieces run, and who is told of their progress."""

    executor: Executor | None
    """None for the caller's own thread."""
    progress: Progress

    def run(self, pieces: Sequence[tuple[str, Callable[[], Outcome]]]) -> list[Outcome]:
        """Run labelled pieces, and return their outcomes in order."""
        futures = [self.executor.submit(work) for _, work in pieces] if self.executor else []
        outcomes: list[Outcome] = []
        try:
            for done, (label, work) in enumerate(pieces):
                self.progress(label, done, len(pieces))
                outcomes.append(result_of(futures[done]) if futures else work())
        finally:
            for future in futures:
                future.cancel()
        return outcomes


@contextlib.contextmanager
def workers_for(
    target: Target, executor: Executor | None, progress: Progress | None
) -> Iterator[Workers]:
    """Use the caller's executor, or else as many threads as the target allows."""
    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        default = threads if target.is_thread_safe else None
        yield Workers(executor or default, progress or (lambda *_: None))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
