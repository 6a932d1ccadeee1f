"""The round numbers at which code changes branch, and where a `<` for a `<=` leaves a gap."""

from dataclasses import replace
from functools import cache
from itertools import product
from math import e, inf, pi, sqrt

import numpy as np
from numpy.typing import NDArray

from cauchit_ref import halfcauchy

from .draws import Draws
from .formats import FORMATS, FloatFormat, Info
from .points import Floats
from .region import Interval, Region, listed

_USUAL = (2, 0.05, 0.5, 10, 0.025, 0.975, 0.125, 0.375, 0.625, 0.875, 0.995, 0.999, 0.9995, 0.9999)
_DECADES = range(-324, 309)
_BINADES = range(-1074, 1024)
_FIXED_WITH_TWO_DIGITS, _FIXED_WITH_ONE_DIGIT = 16, 40  # decades on each side of 1
_PROBABILITIES = (0, 1)
MANY_DIGITS = 3


@cache
def _decimals() -> tuple[Floats, NDArray[np.int_], NDArray[np.int_]]:
    """Return the numbers of one or two digits from 1 outwards, with their decades and digits."""
    powers, digits = np.array(list(product(sorted(_DECADES, key=abs), range(10, 100)))).T
    texts = map("{}e{}".format, digits.tolist(), (powers - 1).tolist())
    return np.array(list(map(float, texts))), np.abs(powers), digits


def _round_numbers() -> tuple[Floats, Floats]:
    """Return the likeliest thresholds, which all targets get, and then the rest."""
    numbers, decades, digits = _decimals()
    reach = np.where(digits % 10, _FIXED_WITH_TWO_DIGITS, _FIXED_WITH_ONE_DIGIT)
    is_likely = (digits == 10) | (decades <= reach)
    powers = [2.0**power for power in sorted(_BINADES, key=abs)]
    return np.concatenate([_USUAL, powers, numbers[is_likely]]), numbers[~is_likely]


def forms(numbers: Floats, ends: Interval) -> Floats:
    """Return the arguments at which code may compare something with each positive number."""
    if ends == _PROBABILITIES:
        return np.column_stack([numbers, 1 - numbers, 0.5 - numbers, 0.5 + numbers]).ravel()
    return np.column_stack([numbers, -numbers]).ravel()


def _beside(numbers: Floats, ends: Interval, fmt: FloatFormat, reach: int = 1) -> NDArray[np.int64]:
    """Return the ranks of their forms, and then of the floats on each side, inside the ends."""
    steps = [0, *(side * step for step in range(1, reach + 1) for side in (-1, 1))]
    ranks = np.add.outer(steps, fmt.rank(forms(numbers, ends))).ravel()
    return ranks[(fmt.rank(ends[0]) < ranks) & (ranks < fmt.rank(ends[1]))]


def _first_of_each(ranks: NDArray[np.int64]) -> NDArray[np.int64]:
    return ranks[np.sort(np.unique(ranks, return_index=True)[1])]


@np.errstate(all="ignore")
def around(constants: Floats, ends: Interval, fmt: FloatFormat) -> Floats:
    """Return the arguments at which code with these constants may change branch.

    Two floats on each side allow for a constant or an argument that is computed.
    """
    numbers = np.column_stack([constants, 1 / constants, np.sqrt(constants)]).ravel()
    return fmt.at_rank(_first_of_each(_beside(numbers, ends, fmt, reach=2)))


def digits(values: Floats, ends: Interval, fmt: FloatFormat) -> NDArray[np.int8]:
    """Count the digits that it takes to name each argument, up to `MANY_DIGITS`.

    A power of ten counts as none, and a probability such as 0.999 as its distance from 1 does.
    """
    known, counts = _digit_table(ends == _PROBABILITIES, fmt)
    index = np.searchsorted(known, sizes := np.abs(values)).clip(max=len(known) - 1)
    return np.where(known[index] == sizes, counts[index], np.int8(MANY_DIGITS))


@cache
def _digit_table(is_probability: bool, fmt: FloatFormat) -> tuple[Floats, NDArray[np.int8]]:
    numbers, decades, leading = _decimals()
    counts = np.select([leading == 10, leading % 10 == 0], [0, 1], 2)
    if is_probability:
        near = (numbers < 1) & (decades < 17)
        written = np.array([float(f"{p:.16g}") for p in forms(numbers[near], _PROBABILITIES)])
        numbers, counts = np.r_[numbers, written], np.r_[counts, counts[near].repeat(4)]
    order = np.argsort(counts := np.r_[0, counts], kind="stable")
    known, first = np.unique(fmt.round(np.r_[0, numbers][order]).astype(float), return_index=True)
    return known, counts[order][first].astype(np.int8)


def _breakpoints() -> Floats:
    """Return where well-known arctangents, tangents and logarithms change method."""
    fractions = [k / 64 for k in range(1, 64)] + [k / 16 for k in range(16, 65)] + [1 / 3, 2 / 3]
    angles = [k / 48 for k in range(1, 48)]  # of a right angle, with its halves and thirds
    constants = [pi, 2 * pi, pi / 2, pi / 4, e, 0.6931471805599453, sqrt(2), sqrt(3)]
    return np.concatenate([fractions, angles, halfcauchy.ppf(angles), constants])


def _regions(ends: Interval) -> tuple[Region, Region]:
    """Make the regions of the round numbers and of the breakpoints inside some ends."""

    @cache
    def listing(fmt: FloatFormat) -> tuple[Floats, int]:
        likely, rest = (_beside(numbers, ends, fmt) for numbers in _round_numbers())
        ranks = _first_of_each(np.concatenate([likely, rest]))
        return fmt.at_rank(ranks).astype(np.float64), len(np.unique(likely))

    @cache
    def breaks(fmt: FloatFormat) -> Floats:
        return around(_breakpoints(), ends, fmt).astype(np.float64)

    thresholds = Region(
        "thresholds",
        "code changes branch at round numbers, and may leave a gap there",
        lambda draws: [listing(draws.format)[0]],
        size=lambda info: listing(FORMATS[info.dtype.name])[1],
        listed=True,
        crosscutting=True,
    )
    return thresholds, replace(
        thresholds,
        name="breakpoints",
        reason="well-known methods change branch here, and may leave a gap",
        draw=lambda draws: [breaks(draws.format)],
        size=lambda info: len(breaks(FORMATS[info.dtype.name])),
    )


REAL_LINE, HALF_LINE = _regions((-inf, inf)), _regions((0, inf))
NEGATIVE_LINE, PROBABILITY = _regions((-inf, 0)), _regions(_PROBABILITIES)


def _at_either_end(region: Region) -> Region:
    def draw(draws: Draws) -> list[Floats]:
        (t,) = region.draw(draws)
        others = np.resize([0.0, 1.0, -3.0], len(t))
        return [np.column_stack(pair).ravel() for pair in ((t, others), (others, t))]

    return replace(region, draw=draw, size=lambda info: 2 * region.size(info))


PAIR = tuple(map(_at_either_end, REAL_LINE))

SIZES = (2, 1, 0.5, 3, 10, 0.1, 2.5, 5, 100, 0.01)
SIGNED = (*SIZES, 0, *(-size for size in SIZES))
PROBABILITIES = (0.05, 0.5, 0.25, 0.75, 0.025, 0.1, 0.2, 0.8, 0.9, 0.95, 0.975, 0.99, 0, 1)


def grid(*axes: tuple[float, ...]) -> Region:
    """Make the region of every combination of some round values of each argument.

    The last argument also takes a large and a small value, which other regions pair with no
    point that is special or outside the support.
    """

    def rows(info: Info) -> list[tuple[float, ...]]:
        large = 2.0 ** (info.maxexp // 4)
        return list(product(*axes[:-1], (*axes[-1], large, 1 / large)))

    reason = "arguments may be equal, or take a fast path for a round value"
    return listed("round arguments", reason, rows, standard=False, crosscutting=True)
