"""What every kind of target does for the harness."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from types import MappingProxyType
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..catalog import Function
from ..catalog.points import Arguments, Floats
from ..errors import NoVerdictError
from ..spelling import WrittenDigits

_TOO_MANY_FOR_CHANCE = 10


class Reply(IntEnum):
    """What a target did at one point."""

    VALUE = 0
    RAISED = 1
    UNSUPPORTED = 2
    UNTRIED = 3  # it is not judged, or it shared a batch with too many points that raise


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
    """An implementation under test. It states what it can do, so nothing tests its type."""

    name: str
    words: tuple[str, ...] = ()
    """How the command line names it, if it can."""
    takes_arrays = True
    """Whether it gets each batch as arrays, and so is fast enough for any number of points."""
    is_swept = True
    """Whether it gets the sweep and the homing, after the fixed points."""
    is_thread_safe = True
    is_reference = False
    """Whether it is the kernels, against which other targets are screened."""
    arrays: str | None = None
    """Once it has started, the library whose arrays it takes and whose autodiff is judged."""
    notes: tuple[str, ...] = ()
    """Once it has started, sentences for the report, such as what was bound."""
    calls: Mapping[str, str] = MappingProxyType({})
    """Once it has started, a sentence on how it is asked for each function."""
    advice: Mapping[str, str] = MappingProxyType({})
    """Once it has started, how its user could make it offer each function."""

    def start(self) -> dict[str, str]:
        """Check that it can run, and return the versions of the software that it uses."""
        return {}

    def may_offer(self, function: Function) -> bool:
        """Say whether to ask it about a function, since even making the points takes time."""
        return not self.calls or (function.part_of or function.name) in self.calls

    @abstractmethod
    def evaluate(self, function: Function, batches: Sequence[Arguments]) -> Iterator[Answers]:
        """Answer each batch, or raise `TargetLostError`."""

    def first_answers(
        self, function: Function, dtype: str
    ) -> Iterator[tuple[str, Arguments, Answers]]:
        """Answer each region's fixed points, and yield them under the region's name."""
        names = [region.name for region in function.regions_in(dtype)]
        batches = [region.points(dtype) for region in function.regions_in(dtype)]
        answered = list(self.evaluate(function, batches))
        self.require_a_value(function, dtype, answered)
        return zip(names, batches, answered, strict=True)

    def written_digits(self, function: Function, dtype: str) -> WrittenDigits | None:
        """Say how its numbers were written, if someone else chose both inputs and digits."""
        return None

    def how_to_offer(self, function: Function) -> str:
        """Say how it could offer a function that it lacks, if its user can change it."""
        return self.advice.get(function.name, "")

    def close(self) -> None:  # noqa: B027
        """End its processes, busy or not."""

    def require_a_value(self, function: Function, dtype: str, answered: list[Answers]) -> None:
        """Give no verdict on a function that only raises, since it was called wrongly."""
        replies = np.concatenate([answers.replies for answers in answered])
        if (
            function.name in self.calls
            and not np.any(replies == Reply.VALUE)
            and np.count_nonzero(replies == Reply.RAISED) >= _TOO_MANY_FOR_CHANCE
            and (error := next((each.message for each in answered if each.message), None))
        ):
            raise NoVerdictError(
                f"{self.name} gave an error at every point of {function.name} in {dtype}: {error}."
                f" {self.calls[function.name]}."
            )
