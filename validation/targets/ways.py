"""The ways in which users call a function, each of which may take another path through it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from ..catalog import STANDARD
from ..catalog.points import Arguments


@dataclass(frozen=True)
class Way:
    """One way to ask about a batch of points."""

    name: str
    words: str = ""
    """How it completes the description of a call."""
    may_refuse: bool = False
    """Whether a target may raise an error when it is called so."""
    loc: float = 0.0
    """The loc that a half-Cauchy is given. It is added to x, or taken from the quantile."""
    stretch: float = 1.0
    """What a sampler's usual parameters are multiplied by."""
    frozen: str = ""
    """The one argument whose gradient is not taken."""


USUAL = Way("arrays")
ONE = Way("one element", "in an array of one element")
ALONE = Way("each size alone", ONE.words, may_refuse=True)
SHORT = Way("short arrays", "in a short array")
LONG = Way("long array", "in an array of over a million elements")
BLOCKS = Way("whole blocks", "in an array of whole blocks, or one element more", may_refuse=True)
PAIRS = Way("pairs", "beside another point", may_refuse=True)
GRID = Way("grid", "on an evenly spaced grid", may_refuse=True)
ALIAS = Way("other names", "by another name of the method")
REUSED = Way("reused object", "by an object that has been used, beside another", may_refuse=True)
PLAIN = Way("plain numbers", "with plain numbers as parameters", may_refuse=True)
SCALARS = Way("scalars", "with plain numbers as all its arguments", may_refuse=True)
WEIGHTED = Way("incoming gradient", "with all gradients taken of a weighted sum", may_refuse=True)
MASKED = Way("masked loss", "beside elements whose incoming gradient is 0", may_refuse=True)
TRAINING = Way("forward pass", "while its gradients are being taken", may_refuse=True)
FITTING = Way("both parameters", "with gradients taken of both loc and scale", may_refuse=True)
TOGETHER = Way("all gradients", may_refuse=True)
SHARED = Way("shared parameters", "with one loc and scale for two elements", may_refuse=True)
FROZEN = tuple(
    Way(f"frozen {name}", f"with all gradients taken but that in {name}", True, frozen=name)
    for name in STANDARD
)
SHIFTED = tuple(
    Way(f"loc {loc:g}", f"once the distribution is moved to loc {loc:g}", may_refuse=True, loc=loc)
    for loc in (2.0, -3.0)
)
STRETCHED = tuple(
    Way(f"{size} scales", f"with {size} scales", may_refuse=True, stretch=2.0**power)
    for size, power in (("small", -20), ("large", 20))
)
OF_ARRAYS = (ONE, ALONE, SHORT, LONG, BLOCKS, PAIRS, GRID)
_OF_AUTODIFF = (TRAINING, WEIGHTED, MASKED, FITTING, *FROZEN, SHARED)
WAYS = {
    way.name: way for way in (*OF_ARRAYS, *_OF_AUTODIFF, ALIAS, REUSED, PLAIN, SCALARS, *SHIFTED)
}
"""Those that the search tries after the usual one."""

LONG_LENGTH = 2**20 + 4099  # no size of chunk, vector or thread divides it
BLOCK_LENGTHS = 8192, 8193, 10_000
GRID_LENGTH = 127
EXACT_INCOMING = (2.0, -1.0, -0.5)
"""The incoming gradients, in turn. Dividing by them is exact."""
ROUGH_INCOMING = (1234.5678, -98765.4321, 1.2345678e-6)
"""Others for everyday points, which no cast or clamp would leave as they are."""

_LENGTHS = {
    **dict.fromkeys((ONE, ALONE, SHARED), (1,)),
    PAIRS: (2,),
    GRID: (GRID_LENGTH,),
    SHORT: (2, 3, 5, 7, 9, 15, 17, 31, 33, 63, 127, 1001),
}
SHORT_POINTS = 1343
"""Enough for every short length."""


def calls(way: Way, count: int) -> Iterator[NDArray[np.intp]]:
    """Yield the points of each call."""
    start = 0
    for length in cycle(_LENGTHS.get(way, (count,))):
        if start >= count:
            return
        yield np.arange(start, min(start + length, count))
        start += length


def sharing(parameters: Arguments, count: int) -> list[NDArray[np.intp]]:
    """Group the points that have the same parameters."""
    if not parameters:
        return [np.arange(count)]
    order = np.lexsort(parameters)
    changes = np.any([each[order][1:] != each[order][:-1] for each in parameters], axis=0)
    return np.split(order, 1 + np.flatnonzero(changes))
