"""A target made of Python functions on arrays, called in this process."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..catalog import ENTRIES, Function
from ..catalog.points import Arguments
from ..errors import NoVerdictError
from . import constants
from .answering import SCALAR_ADVICE
from .arrays import library
from .caller import Caller
from .offer import Offer
from .protocol import Answers, Reply, Target
from .ways import USUAL, Way


class PythonTarget(Target):
    """The functions of an `Offer`."""

    is_thread_safe = False

    def __init__(self, name: str, offer: Offer, arrays: str | None = None) -> None:
        if arrays and offer.arrays and arrays != offer.arrays:
            raise NoVerdictError(f"{name} takes the arrays of {offer.arrays}, not of {arrays}")
        self.name, self.arrays, self.notes = name, arrays or offer.arrays, offer.notes
        self.advice, self.unjudged = offer.advice, offer.unjudged
        self.language = self.arrays or "python"
        self.calls = {
            name: f"It was called as {binding.text}, with 1-d arrays. {SCALAR_ADVICE}"
            for name, binding in offer.bindings.items()
        }
        self._offer, self._library = offer, library(self.arrays) if self.arrays else None
        self._callers: dict[tuple[str, np.dtype[Any]], Caller] = {}

    def start(self) -> dict[str, str]:
        code = [each for binding in self._offer.bindings.values() for each in binding.code]
        self.constants = np.r_[self.constants, constants.in_python(code)]
        self.flushes = self.arrays == "jax" or sys.float_info.min / 2 == 0
        used = {self._library.name: str(self._library.module.__version__)} if self._library else {}
        return self._offer.versions | used

    def evaluate(
        self, function: Function, batches: Sequence[Arguments], way: Way = USUAL
    ) -> Iterator[Answers]:
        name = function.part_of or function.name
        for args in batches:
            if name not in self._offer.bindings:
                yield Answers.without_values(len(args[0]), Reply.UNSUPPORTED)
                continue
            if (key := (name, args[0].dtype)) not in self._callers:
                caller = Caller(ENTRIES[name], self._offer.bindings[name], self._library)
                self._callers[key] = caller.fitted(args[0].dtype)
            yield replace(self._callers[key], function=function).answer(args, way)
