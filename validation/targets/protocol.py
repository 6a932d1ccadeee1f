"""What every kind of target does for the harness."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from types import MappingProxyType
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..catalog import Function, Region
from ..catalog.points import Arguments, Floats
from ..errors import NoVerdictError
from ..spelling import WrittenDigits
from .ways import USUAL, Way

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
    def of(cls, values: Floats) -> "Answers":
        """Give a value at every point."""
        return cls(values, np.zeros(len(values), np.uint8))

    @classmethod
    def without_values(cls, count: int, reply: Reply, message: str = "") -> "Answers":
        """Give the same reply at every point."""
        return cls(np.full(count, np.nan), np.full(count, reply, np.uint8), message)

    def select(self, which: slice | NDArray[np.intp]) -> "Answers":
        """Keep some of the points."""
        return Answers(self.values[which], self.replies[which], self.message)


def offers(function: Function, batches: Sequence[Arguments], answered: Sequence[Answers]) -> bool:
    """Say whether a target has a function. It may refuse bad arguments before it reads the name."""
    replies = np.concatenate([answers.replies for answers in answered])
    supported = np.concatenate([function.in_support(args) for args in batches])
    return bool(np.any(replies[supported if supported.any() else ...] <= Reply.RAISED))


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
    has_own_inputs = False
    """Whether it has answers at inputs of its own, and at no others."""
    is_thread_safe = True
    is_reference = False
    """Whether it is the kernels, against which other targets are screened."""
    arrays: str | None = None
    """Once it has started, the library whose arrays it takes and whose autodiff is judged."""
    language: str | None = None
    """Once it has started, what it is written in, if that is known."""
    flushes = False
    """Once it has started, whether its platform is known to flush subnormal numbers."""
    notes: tuple[str, ...] = ()
    """Once it has started, sentences for the report, such as what was bound."""
    unjudged: tuple[str, ...] = ()
    """Once it has started, what the verdict must say that it does not cover."""
    calls: Mapping[str, str] = MappingProxyType({})
    """Once it has started, a sentence on how it is asked for each function."""
    advice: Mapping[str, str] = MappingProxyType({})
    """Once it has started, how its user could make it offer each function."""
    own_subjects: Mapping[tuple[str, str], int] = MappingProxyType({})
    """Once it has started, how many inputs of its own it has, by function and dtype."""
    constants: Floats = np.empty(0)
    """Once it has started, the sizes of the numbers in its code."""

    def start(self) -> dict[str, str]:
        """Check that it can run, and return the versions of the software that it uses."""
        return {}

    def may_offer(self, function: Function) -> bool:
        """Say whether to ask it about a function, since even making the points takes time."""
        return not self.calls or (function.part_of or function.name) in self.calls

    @abstractmethod
    def evaluate(
        self, function: Function, batches: Sequence[Arguments], way: Way = USUAL
    ) -> Iterator[Answers]:
        """Answer each batch, or raise `TargetLostError`. Only arrays have other ways of calling."""

    def own_rows(self, function: Function, dtype: str) -> list[tuple[Region, Arguments, Answers]]:
        """If it `has_own_inputs`, return its answers, region by region."""
        return []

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
