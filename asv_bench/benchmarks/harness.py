"""What all timing benchmarks share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from typing import Any


class Timed(ABC):
    """Many samples of one call each: an interruption spoils few of them, and not their median.

    asv runs `setup` again before every sample. The call is prepared only once, so that this
    neither takes long nor empties the caches.
    """

    number = 1
    repeat = (3, 200, 0.1)  # At least, at most, and the seconds after which to stop.
    warmup_time = 0.01

    def __init__(self) -> None:
        self._prepared = cache(self.prepare)

    @abstractmethod
    def prepare(self, *params: Any) -> Callable[[], object]:
        """Build the input and return the call to be measured."""

    def setup(self, *params: Any) -> None:
        self.call = self._prepared(*params)

    def time_call(self, *params: Any) -> None:
        self.call()


class TimedAndWeighed(Timed):
    """Also records the peak memory of the process, input and interpreter included."""

    def peakmem_call(self, *params: Any) -> None:
        self.call()
