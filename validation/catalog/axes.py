"""The regions of a first argument: a point on the real line, or a probability."""

from dataclasses import replace
from math import inf, nan

import numpy as np

from cauchit_ref import cauchit, halfcauchy

from . import thresholds
from .formats import Info
from .region import Region, listed, span

_ABOVE, _BELOW = (0.0, 1), (0.0, -1)
_NEAR = 2.0**-7


def _far(info: Info) -> float:
    """Return where a far tail starts: sooner in a format that has few bits or little range."""
    return 2.0 ** min(12, (info.nmant + 1) // 2, info.maxexp // 4)


def _square_overflows(info: Info) -> float:
    return 2.0 ** (info.maxexp // 2)


def _cube_underflows(info: Info) -> float:
    return 2.0 ** -(info.maxexp // 3)


def _subnormal(*sides: tuple[float, int]) -> Region:
    reason = "subnormal input may be flushed to zero"
    return span("subnormal", reason, lambda f: (f.smallest_subnormal, f.tiny), *sides)


def _middle(*sides: tuple[float, int]) -> tuple[Region, ...]:
    return (
        span("centre", "most of the probability is here", lambda f: (_NEAR, 4), *sides),
        span("near 0", "1 + x^2 and 1/2 + x lose x", lambda f: (f.tiny, _NEAR), *sides),
        _subnormal(*sides),
    )


def _tail(name: str, small: str, side: tuple[float, int]) -> tuple[Region, ...]:
    return (
        span(f"{name} tail", f"{small} cancels", lambda f: (4, _far(f)), side),
        span(
            f"far {name} tail",
            f"{small} loses every digit",
            lambda f: (_far(f), _square_overflows(f)),
            side,
        ),
        span(f"{name} overflow", "x^2 overflows", lambda f: (_square_overflows(f), f.max), side),
    )


def _landmarks(info: Info) -> list[float]:
    return [1, inf, float(info.max), float(info.tiny), float(info.smallest_subnormal)]


def _negative_binades(info: Info) -> list[list[float]]:
    """These are few, since a target may raise an error for each of them."""
    powers = range(info.minexp, info.maxexp)
    return [[-1.5 * 2.0**power] for power in powers if power % (2 if abs(power) < 100 else 16) == 0]


def _around(name: str, reason: str, anchor: float) -> Region:
    return span(name, reason, lambda f: (f.eps * anchor / 2, _NEAR), (anchor, -1), (anchor, 1))


_SPECIAL = "zeros, infinities, NaN and exact values"

REAL_LINE = (
    listed(
        "special values",
        _SPECIAL,
        lambda f: [[0.0], *([s * x] for x in _landmarks(f) for s in (1, -1)), [nan], [-0.0]],
    ),
    Region("everyday", "a standard Cauchy sample", lambda d: [cauchit.link(d.uniform())]),
    *_tail("lower", "1/2 + atan(x)/pi", _BELOW),
    *_tail("upper", "1 - cdf", _ABOVE),
    *_middle(_BELOW, _ABOVE),
    *thresholds.REAL_LINE,
)

HALF_LINE = (
    listed("special values", _SPECIAL, lambda f: [[x] for x in (0.0, *_landmarks(f), nan, -0.0)]),
    Region("everyday", "a standard half-Cauchy sample", lambda d: [halfcauchy.ppf(d.uniform())]),
    *_tail("upper", "1 - cdf", _ABOVE),
    *_middle(_ABOVE),
    replace(
        listed(
            "below the support",
            "there is no probability below 0",
            lambda f: [[-x] for x in (*_landmarks(f), 0.5, 1e-10, 1e10)],
        ),
        holds=lambda args: args[0] < 0,
    ),
    *thresholds.HALF_LINE,
    listed(
        "negative axis",
        "a branch on |x| may come before the test of its sign",
        _negative_binades,
        crosscutting=True,
    ),
)

PROBABILITY = (
    listed(
        "special values",
        "the endpoints, the quartiles and NaN",
        lambda f: [
            [p] for p in (0, 1, 0.5, 0.25, 0.75, 1 - float(f.epsneg), *_landmarks(f)[3:], nan, -0.0)
        ],
    ),
    Region("everyday", "a uniform sample", lambda d: [d.uniform()]),
    span(
        "near 0", "p - 1/2 and 1 - p lose p", lambda f: (_cube_underflows(f), 1 / _far(f)), _ABOVE
    ),
    span("near 1", "rounding pi*p moves the pole", lambda f: (f.epsneg, 1 / _far(f)), (1.0, -1)),
    _around("near 1/2", "1/tan(pi*p) misses the zero at 1/2", 0.5),
    span("lower tail", "p - 1/2 rounds", lambda f: (1 / _far(f), 0.125), _ABOVE),
    span("upper tail", "the pole magnifies rounding", lambda f: (1 / _far(f), 0.125), (1.0, -1)),
    _around("near 1/4", "formulas change branch at 1/4", 0.25),
    _around("near 3/4", "formulas change branch at 3/4", 0.75),
    span(
        "centre",
        "the body of the distribution",
        lambda f: (_NEAR, 0.125),
        *((anchor, direction) for anchor in (0.25, 0.5, 0.75) for direction in (-1, 1)),
    ),
    span("overflow", "powers of 1/p overflow", lambda f: (f.tiny, _cube_underflows(f)), _ABOVE),
    _subnormal(_ABOVE),
    replace(
        listed(
            "outside the domain",
            "tan is periodic, but p outside [0, 1] has no quantile",
            lambda f: [
                [p] for p in (2, -1, 1.25, -0.25, 1 + float(f.eps), -float(f.tiny), inf, -inf)
            ],
        ),
        holds=lambda args: np.asarray((args[0] < 0) | (args[0] > 1)),
    ),
    *thresholds.PROBABILITY,
)
