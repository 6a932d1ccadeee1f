"""This library as a target."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..catalog import Function
from ..catalog.points import Arguments
from .protocol import Answers, Target


class SelfTarget(Target):
    """The kernels, which must then be judged by something else."""

    name, words = "self", ("self",)
    is_reference = True

    def evaluate(self, function: Function, batches: Sequence[Arguments]) -> Iterator[Answers]:
        for args in batches:
            yield Answers(function.kernel(*args), np.zeros(len(args[0]), np.uint8))
