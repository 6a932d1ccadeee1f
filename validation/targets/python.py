"""A target made of Python functions on arrays, called in this process."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ..catalog import Function, Gradient
from ..catalog.formats import has_short_format
from ..catalog.points import Arguments, Floats, Mask, select
from ..errors import NoVerdictError
from .answering import SCALAR_ADVICE, Compute, answer
from .arrays import library
from .binding import Binding
from .offer import Offer
from .protocol import Answers, Reply, Target


class PythonTarget(Target):
    """The functions of an `Offer`."""

    is_thread_safe = False

    def __init__(self, name: str, offer: Offer, arrays: str | None = None) -> None:
        if arrays and offer.arrays and arrays != offer.arrays:
            raise NoVerdictError(f"{name} takes the arrays of {offer.arrays}, not of {arrays}")
        self.name, self.arrays, self.notes = name, arrays or offer.arrays, offer.notes
        self.advice = offer.advice
        self.calls = {
            name: f"It was called as {binding.text}, with 1-d arrays. {SCALAR_ADVICE}"
            for name, binding in offer.bindings.items()
        }
        self._offer, self._library = offer, library(self.arrays) if self.arrays else None

    def start(self) -> dict[str, str]:
        used = {self._library.name: str(self._library.module.__version__)} if self._library else {}
        return self._offer.versions | used

    def evaluate(self, function: Function, batches: Sequence[Arguments]) -> Iterator[Answers]:
        gradient = function if isinstance(function, Gradient) else None
        binding = self._offer.bindings.get(gradient.parent.name if gradient else function.name)
        for args in batches:
            if not binding or (
                gradient and function.arguments[gradient.index] not in binding.takes
            ):
                yield Answers.without_values(len(args[0]), Reply.UNSUPPORTED)
                continue
            answerable = binding.can_answer(function, args)
            asked = answerable & gradient.is_judged(args) if gradient else answerable
            compute = partial(self._compute, binding, gradient)
            yield _answer_some(function, compute, args, asked, answerable)

    @np.errstate(all="ignore")
    def _compute(self, binding: Binding, gradient: Gradient | None, args: Arguments) -> Floats:
        if self._library is None:
            returned = binding.apply(*(arg.copy() if binding.may_write else arg for arg in args))
        elif gradient is None:
            returned = self._library.values(binding.apply, args)
        else:
            returned = self._library.gradient(binding.apply, args, gradient.index)
        values = np.array(returned)  # a copy, because it may reuse its buffer
        is_float = values.dtype.kind == "f" or has_short_format(values)
        if not (is_float or values.dtype.kind in "iuO") or returned is None:
            raise TypeError(f"it returned {type(returned).__name__} ({values.dtype}), not floats")
        if values.shape != args[0].shape and not values.size == len(args[0]) == 1:
            raise TypeError(f"it returned shape {values.shape} for {len(args[0])} points")
        values = values.ravel() if is_float else values.ravel().astype(np.float64)
        if np.ma.is_masked(returned):  # what lies under a mask is not an answer
            values[np.ma.getmaskarray(returned).ravel()] = np.nan
        return values


def _answer_some(
    function: Function, compute: Compute, args: Arguments, asked: Mask, answerable: Mask
) -> Answers:
    if asked.all():
        return answer(function, compute, args)
    values = np.full(len(asked), np.nan)
    replies = np.where(answerable, Reply.UNTRIED, Reply.UNSUPPORTED).astype(np.uint8)
    if not asked.any():
        return Answers(values, replies)
    part = answer(function, compute, select(args, asked))
    values[asked], replies[asked] = part.values, part.replies
    return Answers(values, replies, part.message)
