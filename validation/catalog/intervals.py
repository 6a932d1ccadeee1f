"""The regions of a function of two ends, with or without a loc and a scale."""

from dataclasses import replace
from itertools import permutations, product
from math import inf, nan

import numpy as np

from cauchit_ref import cauchit

from . import thresholds
from .draws import Draws
from .formats import Info
from .joint import anything, everything, infinite, moderate, nudge, parameter_regions
from .points import Floats
from .region import Region, is_moderate, listed

CLOSE_PAIR = "close pair"
_PLAIN = 2.0**-12, 2.0**12


def _close_pair(draws: Draws) -> list[Floats]:
    eta = draws.signed(2.0**-20, 2.0**20)
    return [eta, eta * nudge(draws)]


def _far_close_pair(draws: Draws) -> list[Floats]:
    eta = draws.signed(*moderate(draws))
    return [eta, eta * nudge(draws)]


def _one_finite_end(draws: Draws) -> list[Floats]:
    end = np.where(draws.signs() > 0, draws.signed(*moderate(draws)), draws.signed(*_PLAIN))
    ends, is_first = (end, draws.signs() * inf), draws.signs() > 0
    return [np.where(is_first, *ends), np.where(is_first, *ends[::-1])]


def _one_tail(draws: Draws) -> list[Floats]:
    sign = draws.signs()
    return [sign * draws.magnitudes(4, moderate(draws)[1]) for _ in range(2)]


def _right_angle(draws: Draws) -> list[Floats]:
    eta = draws.signed(2.0**-20, 2.0**20)
    return [eta, -nudge(draws) / eta]


def _bins(info: Info) -> list[tuple[float, float]]:
    starts = [
        sign * size * 10.0**power for power in range(7) for size in (1, 2, 3, 5) for sign in (1, -1)
    ]
    ends = ((0, 1), (-0.5, 0.5), (0, 0.5), (0, 2), (0, 10))
    return [(start + below, start + above) for start in starts for below, above in ends]


CHANGE = (
    listed(
        "special values",
        "zeros, infinities, NaN and exact values",
        lambda f: [*product((-1, 1, 0, -inf, inf), repeat=2), (nan, 1), (1, nan)],
    ),
    Region(
        "everyday",
        "two standard Cauchy samples",
        lambda d: [cauchit.link(d.uniform()), cauchit.link(d.uniform())],
    ),
    Region(
        CLOSE_PAIR,
        "the difference of two cdfs cancels",
        _close_pair,
        lambda args: is_moderate(args) & (np.abs(args[1] - args[0]) <= np.abs(args[0]) / 16),
    ),
    Region(
        "one tail",
        "both probabilities are near 0, or both near 1",
        _one_tail,
        lambda args: is_moderate(args) & ((np.minimum(*args) >= 4) | (np.maximum(*args) <= -4)),
    ),
    Region("near 1/2", "1 + a*b changes sign", _right_angle),
    Region(
        "wide pair",
        "the ends differ by many orders of magnitude",
        lambda d: [d.signed(*moderate(d)), d.signed(*moderate(d))],
        is_moderate,
    ),
    Region(
        "extreme pair",
        "a*b overflows, or the probability underflows",
        lambda d: [d.signs() * anything(d), d.signs() * anything(d)],
        everything,
    ),
    *thresholds.PAIR,
    Region("far close pair", "the ends are close, and very large or very small", _far_close_pair),
    Region(
        "plain pair",
        "unlike samples, these ends have cdfs that must be rounded",
        lambda d: [d.signed(*_PLAIN), d.signed(*_PLAIN)],
    ),
    Region("one finite end", "a censored observation may take a path of its own", _one_finite_end),
    listed(
        "bins",
        "whole numbers and their bins may take a path of their own",
        _bins,
        crosscutting=True,
    ),
    replace(thresholds.grid(thresholds.SIGNED, thresholds.SIGNED), standard=True),
    replace(
        infinite(
            "infinite end",
            (row for ends in product(thresholds.SIGNED, (inf, -inf)) for row in permutations(ends)),
        ),
        standard=True,
    ),
)


def _with_second_end(region: Region) -> Region:
    """Turn a region of (x, parameters) into one of intervals that start at x."""

    def draw(draws: Draws) -> list[Floats]:
        x, *parameters = region.draw(draws)
        loc, scale = sum(parameters[:-1]), parameters[-1]
        if region.listed:
            y = np.where(np.isinf(x), loc - scale / 4, x)
            others = [y + scale, y + scale / 1024, 2 * y + 3, loc + 0 * y, np.full_like(x, inf)]
            return [np.choose(np.arange(len(x)) % len(others), others), x, *parameters]
        distance = np.hypot(x - loc, scale)
        others = [x * nudge(draws), 2 * loc - x * nudge(draws), draws.signs() * inf]
        others += [x + distance * draws.signed(2.0**-reach, 2.0**reach) for reach in (2, 7, 20)]
        return [np.choose((draws.uniform() * len(others)).astype(int), others), x, *parameters]

    return replace(region, draw=draw, holds=lambda args: region.holds(args[1:]))


def _arranged(region: Region, *, folded: bool, ordered: bool) -> Region:
    """Bring the ends into the domain, except where they are listed one by one."""

    def draw(draws: Draws) -> list[Floats]:
        a, b, *parameters = region.draw(draws)
        a, b = (np.abs(a), np.abs(b)) if folded and not region.listed else (a, b)
        if ordered and region.name != "special values":
            a, b = np.minimum(a, b), np.maximum(a, b)
        return [a, b, *parameters]

    return replace(region, draw=draw)


def regions(*, folded: bool, ordered: bool) -> tuple[Region, ...]:
    """Return those of (a, b, scale) if folded, or else of (a, b, loc, scale)."""
    standard = (1.0,) if folded else (0.0, 1.0)
    on_axis = [region.at_standard(*standard) for region in CHANGE]
    off_axis = [
        _with_second_end(replace(each, name=each.name.replace("arguments", "parameters")))
        for each in parameter_regions(folded=folded, quantile=False)
    ]
    return tuple(_arranged(each, folded=folded, ordered=ordered) for each in (*on_axis, *off_axis))
