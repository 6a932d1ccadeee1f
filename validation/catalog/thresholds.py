"""The round numbers at which code changes branch, and where a `<` for a `<=` leaves a gap."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import product
from math import inf

import numpy as np

from .draws import Draws
from .formats import FORMATS, FloatFormat, Info
from .points import Floats
from .region import Region, listed

THRESHOLDS = "thresholds"

_USUAL = (2, 0.05, 0.5, 10, 0.025, 0.975, 0.125, 0.375, 0.625, 0.875, 0.995, 0.999, 0.9995, 0.9999)
_DECADES = range(-324, 309)
_BINADES = range(-1074, 1024)
_FIXED_WITH_TWO_DIGITS, _FIXED_WITH_ONE_DIGIT = 16, 40  # decades on each side of 1


@cache
def _round_numbers() -> tuple[Floats, Floats]:
    """Return the likeliest thresholds, which all targets get, and then the rest."""
    likely = [*_USUAL, *(2.0**power for power in sorted(_BINADES, key=abs))]
    rest: list[float] = []
    for power, digits in product(sorted(_DECADES, key=abs), range(10, 100)):
        reach = _FIXED_WITH_TWO_DIGITS if digits % 10 else _FIXED_WITH_ONE_DIGIT
        is_likely = digits == 10 or abs(power) <= reach
        (likely if is_likely else rest).append(float(f"{digits}e{power - 1}"))
    return np.array(likely), np.array(rest)


def _region(spread: Callable[[Floats], list[Floats]], low: float, high: float) -> Region:
    """Make the region of the thresholds inside (low, high), each in the forms of `spread`."""

    @cache
    def listing(fmt: FloatFormat) -> tuple[Floats, int]:
        parts = []
        for numbers in _round_numbers():
            ranks = fmt.rank(np.column_stack(spread(numbers)).ravel())
            parts.append(np.concatenate([ranks, ranks - 1, ranks + 1]))
        ranks, first = np.unique(np.concatenate(parts), return_index=True)
        first = np.sort(first[(fmt.rank(low) < ranks) & (ranks < fmt.rank(high))])
        values = fmt.at_rank(np.concatenate(parts)[first]).astype(np.float64)
        return values, int(np.count_nonzero(first < len(parts[0])))

    def size(info: Info) -> int:
        return listing(FORMATS[info.dtype.name])[1]

    reason = "code changes branch at round numbers, and may leave a gap there"
    return Region(
        THRESHOLDS,
        reason,
        lambda draws: [listing(draws.format)[0]],
        size=size,
        listed=True,
        crosscutting=True,
    )


REAL_LINE = _region(lambda t: [t, -t], -inf, inf)
HALF_LINE = _region(lambda t: [t], 0, inf)
NEGATIVE_LINE = _region(lambda t: [-t], -inf, 0)
PROBABILITY = _region(lambda t: [t, 1 - t, 0.5 - t, 0.5 + t], 0, 1)


def _one_end_round(draws: Draws) -> list[Floats]:
    (t,) = REAL_LINE.draw(draws)
    others = np.resize([0.0, 1.0, -3.0], len(t))
    return [np.column_stack(pair).ravel() for pair in ((t, others), (others, t))]


PAIR = replace(REAL_LINE, draw=_one_end_round, size=lambda info: 2 * REAL_LINE.size(info))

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
