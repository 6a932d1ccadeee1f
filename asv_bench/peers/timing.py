"""Interleaved best-of timing."""

import math
import time
import timeit
from collections.abc import Callable, Mapping

Call = Callable[[], object]

_SAMPLE_SECONDS = 0.0005


def race(calls: Mapping[str, Call], rounds: int) -> dict[str, float]:
    """Return each call's best time, taking turns so that a slow spell falls on all alike.

    The clock is the CPU time of all the process's threads. On one core that is the elapsed time
    less what other processes took.
    """
    timers = {name: timeit.Timer(call, timer=time.process_time) for name, call in calls.items()}
    for timer in timers.values():
        timer.timeit(1)  # Compiles, and grows the heap.
    best = {name: timer.timeit(1) for name, timer in timers.items()}
    for _ in range(rounds):
        for name, timer in timers.items():
            # A short call is sampled twice, as the first finds the previous contender's caches.
            number = math.ceil(_SAMPLE_SECONDS / best[name])
            samples = timer.repeat(2 if best[name] < 10 * _SAMPLE_SECONDS else 1, number)
            best[name] = min(best[name], min(samples) / number)
    return best
