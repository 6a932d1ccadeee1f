"""Interleaved best-of timing, and the record of it."""

import math
import time
import timeit
from collections.abc import Callable, Mapping
from dataclasses import dataclass

OURS = "cauchit_ref"
SAMPLER = "HalfCauchy.sample"
Call = Callable[[], object]

_SAMPLE_SECONDS = 0.002


@dataclass(frozen=True)
class Timing:
    """The seconds for one call that each contender took at the same work."""

    function: str
    dtype: str
    size: int
    seconds: Mapping[str, float]
    case: str = ""
    floor: float = 0
    """The seconds for a part of the work that no contender can avoid, if that is of interest."""

    @property
    def fastest_peer(self) -> str:
        return min((name for name in self.seconds if name != OURS), key=self.seconds.__getitem__)

    def speedup(self, peer: str | None = None) -> float:
        """Return the time of a peer, by default the fastest, over ours."""
        return self.seconds[peer or self.fastest_peer] / self.seconds[OURS]

    def nanoseconds(self, contender: str = OURS) -> float:
        """Return the time for one element."""
        return self.seconds[contender] / self.size * 1e9


def race(calls: Mapping[str, Call], rounds: int) -> dict[str, float]:
    """Return each call's best time, taking turns so that a slow spell falls on all alike.

    The clock is the CPU time of all the process's threads. On one core that is the elapsed time
    less what other processes took.
    """
    timers = {name: timeit.Timer(call, timer=time.process_time) for name, call in calls.items()}
    repeats = {}
    for name, timer in timers.items():
        timer.timeit(1)  # Compiles, and grows the heap.
        repeats[name] = math.ceil(_SAMPLE_SECONDS / timer.timeit(1))
    best = dict.fromkeys(calls, math.inf)
    for _ in range(rounds):
        for name, timer in timers.items():
            # Twice in a row: the first finds the caches as the previous contender left them.
            best[name] = min(best[name], min(timer.repeat(2, repeats[name])) / repeats[name])
    return best
