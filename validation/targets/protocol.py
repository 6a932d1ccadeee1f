"""What every kind of target does for the harness."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..catalog import Function
from ..floats import Arguments, Floats


class Reply(IntEnum):
    """What a target did at one point."""

    VALUE = 0
    RAISED = 1
    UNSUPPORTED = 2
    UNTRIED = 3  # it shared a batch with too many points that raise


@dataclass(frozen=True)
class Answers:
    """A target's replies to a batch of points. A value is NaN where there is none."""

    values: Floats
    replies: NDArray[np.uint8]
    message: str = ""
    """The first error that it raised."""

    @classmethod
    def without_values(cls, count: int, reply: Reply, message: str = "") -> "Answers":
        """Give the same reply at every point."""
        return cls(np.full(count, np.nan), np.full(count, reply, np.uint8), message)

    def select(self, which: slice | NDArray[np.intp]) -> "Answers":
        """Keep some of the points."""
        return Answers(self.values[which], self.replies[which], self.message)


class TargetLostError(Exception):
    """The target's process died or had to be ended."""

    def __init__(self, status: Literal["crashed", "timed out"], detail: str) -> None:
        super().__init__(status, detail)
        self.status, self.detail = status, detail


class Target(ABC):
    """An implementation under test. It can be pickled, and used from several threads."""

    takes_arrays = True
    """Whether it is fast enough, and cheap enough to call, for the full search."""

    @abstractmethod
    def start(self) -> dict[str, str]:
        """Check that it can run, and return the versions of the software that it uses."""

    @abstractmethod
    def evaluate(self, function: Function, batches: Sequence[Arguments]) -> Iterator[Answers]:
        """Answer each batch, or raise `TargetLostError`."""

    def close(self) -> None:  # noqa: B027
        """End its processes, busy or not."""
