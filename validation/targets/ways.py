"""The ways in which users call a function, each of which may take another path through it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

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


USUAL = Way("arrays")
ONE = Way("one element", "in an array of one element")
SHORT = Way("short arrays", "in a short array")
LONG = Way("long array", "in an array of over a million elements")
PLAIN = Way("plain numbers", "with plain numbers as parameters", may_refuse=True)
SCALARS = Way("scalars", "with plain numbers as all its arguments", may_refuse=True)
WEIGHTED = Way("incoming gradient", "under an incoming gradient other than 1", may_refuse=True)
SHIFTED = tuple(
    Way(f"loc {loc:g}", f"once the distribution is moved to loc {loc:g}", may_refuse=True, loc=loc)
    for loc in (2.0, -3.0)
)
WAYS = {way.name: way for way in (ONE, SHORT, LONG, PLAIN, SCALARS, WEIGHTED, *SHIFTED)}
"""All but the usual one."""

LONG_LENGTH = 2**20 + 4099  # no size of chunk, vector or thread divides it
INCOMING = (2.0, -1.0, -0.5)
"""The incoming gradients, in turn. Dividing by them is exact."""

_SHORT_LENGTHS = (2, 3, 5, 7, 9, 15, 17, 31, 33, 63, 127, 1001)


def calls(way: Way, count: int) -> Iterator[NDArray[np.intp]]:
    """Yield the points of each call."""
    start = 0
    for length in cycle((1,) if way == ONE else _SHORT_LENGTHS if way == SHORT else (count,)):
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
