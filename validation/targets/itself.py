"""This library as a target."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..catalog import Function, Sampler
from ..catalog.formats import format_of
from ..catalog.points import Arguments
from .protocol import Answers, Reply, Target
from .ways import USUAL, Way


class SelfTarget(Target):
    """The kernels, which must then be judged by something else."""

    name, words = "self", ("self",)
    is_reference = True

    def evaluate(
        self, function: Function, batches: Sequence[Arguments], way: Way = USUAL
    ) -> Iterator[Answers]:
        rng = np.random.default_rng([0, len(batches)])  # repeatable, but not from call to call
        for args in batches:
            if not isinstance(function, Sampler):
                yield Answers.of(function.kernel(*args))
            elif function.draw and not format_of(args[0]).is_short:  # it would draw a float32
                yield Answers.of(function.draw(rng, *args))
            else:
                yield Answers.without_values(len(args[0]), Reply.UNSUPPORTED)
