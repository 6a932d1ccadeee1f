"""The regions in which several arguments vary: x with loc and scale."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product
from math import inf, nan, pi

import numpy as np

from cauchit_ref import cauchit

from . import thresholds
from .draws import Draws
from .points import Arguments, Floats, Mask
from .region import Interval, Region, is_moderate, listed, span

ORDINARY, INVALID, NEAR_LOC = "ordinary parameters", "invalid parameters", "x near loc"

_ORDINARY_SIZES = (2.0**-7, 2.0**7)


def moderate(draws: Draws) -> Interval:
    bound = draws.format.moderate / 2
    return 1 / bound, bound


def anything(draws: Draws) -> Floats:
    """Draw from every binade, and often from those at the two ends."""
    info = draws.info
    least, tiny, greatest = float(info.smallest_subnormal), float(info.tiny), float(info.max)
    low, high = draws.magnitudes(least, 16 * tiny), draws.magnitudes(greatest / 8, greatest)
    ends = np.where(draws.chance(0.5), low, high)
    return np.where(draws.chance(0.3), ends, draws.magnitudes(least, greatest))


def nudge(draws: Draws) -> Floats:
    """Draw factors that differ from 1 by anything from a rounding error to a sixteenth."""
    return 1 + draws.signed(float(draws.info.eps) / 4, 2.0**-4)


def _probabilities(draws: Draws) -> Floats:
    """Draw many points at the least distance from 0, 1/2 and 1, where formulas are worst.

    In a uniform sample, one lucky point would set the largest error, and so a baseline.
    """
    offset = draws.signed(_ORDINARY_SIZES[0], 0.25)
    return np.where(draws.chance(0.5), 0.5 + offset, offset % 1)


def everything(args: Arguments) -> Mask:
    return np.ones(len(args[0]), bool)


def _is_ordinary(args: Arguments) -> Mask:
    scale, size = args[-1], np.max(np.abs(args[1:] or args), axis=0)
    return np.asarray(
        is_moderate(args) & (scale >= _ORDINARY_SIZES[0]) & (size <= _ORDINARY_SIZES[1])
    )


def _has_bad_parameters(parameters: Arguments) -> Mask:
    """Say where (loc, scale), or a scale alone, is outside the domain."""
    return np.asarray(~(np.all(np.isfinite(parameters), axis=0) & (parameters[-1] > 0)))


def _graded(draw: Callable[[Draws, Callable[[], Floats], float], list[Floats]]) -> list[Region]:
    """Make three regions from a way to draw points.

    It takes a source of magnitudes, and the share of points with an unrelated first argument.
    """
    return [
        Region(
            ORDINARY,
            "loc or scale may be ignored or misplaced",
            lambda d: draw(d, lambda: d.magnitudes(*_ORDINARY_SIZES), 0),
            _is_ordinary,
            standard=False,
        ),
        Region(
            "wide parameters",
            "x, loc and scale differ by many orders of magnitude",
            lambda d: draw(d, lambda: d.magnitudes(*moderate(d)), 0.5),
            is_moderate,
            standard=False,
        ),
        Region(
            "extreme parameters",
            "x - loc, x/scale or scale^2 leaves the range of floats",
            lambda d: draw(d, lambda: anything(d), 0.5),
            everything,
            standard=False,
        ),
    ]


def _invalid(*rows: tuple[float, ...], first_parameter: int) -> Region:
    reason = "scale must be positive and finite, and loc finite"
    return replace(
        listed(INVALID, reason, lambda f: rows, standard=False),
        holds=lambda args: _has_bad_parameters(args[first_parameter:]),
    )


_BAD_SCALES = (-1, 0, inf, nan)


def parameter_regions(*, folded: bool, quantile: bool) -> tuple[Region, ...]:
    """Return the regions of a function of (x, scale) if folded, or else of (x, loc, scale)."""

    def draw(draws: Draws, magnitudes: Callable[[], Floats], unrelated: float) -> list[Floats]:
        scale = magnitudes()
        loc = np.where(draws.chance(1 if folded else 0.25), 0, draws.signs() * magnitudes())
        if quantile:
            near, far = _probabilities(draws), magnitudes()
            far = np.where(far < 1, far, 1 - draws.magnitudes(float(draws.info.eps), 0.5))
        else:
            near, far = loc + scale * draws.signed(*_ORDINARY_SIZES), draws.signs() * magnitudes()
        x = np.where(draws.chance(unrelated) | (np.abs(near) > draws.info.max), far, near)
        return [np.abs(x), scale] if folded else [x, loc, scale]

    def alone(varied: str, default: str) -> Region:
        def draw_alone(draws: Draws) -> list[Floats]:
            size = draws.magnitudes(*_ORDINARY_SIZES)
            zeros, ones = np.zeros(draws.count), np.ones(draws.count)
            loc, scale = (draws.signs() * size, ones) if varied == "loc" else (zeros, size)
            x = _probabilities(draws) if quantile else loc + scale * draws.signed(*_ORDINARY_SIZES)
            return [x, loc, scale]

        reason = f"a fast path for {default} may forget the {varied}"
        return Region(f"{varied} alone", reason, draw_alone, standard=False, crosscutting=True)

    round_x = thresholds.PROBABILITIES if quantile else thresholds.SIGNED
    round_parameters = [thresholds.SIZES] if folded else [thresholds.SIGNED, thresholds.SIZES]
    loc = () if folded else (-3.0,)
    centre = sum(loc)
    marks = (0, 0.25, 0.5, 0.75, 1) if quantile else (centre, centre + 2.5, centre - 2.5, inf, -inf)
    bad = [(0.75, *loc, scale) for scale in _BAD_SCALES]
    return (
        listed(
            "special parameters",
            "endpoints and exact values, moved and stretched",
            lambda f: [(x, *loc, 2.5) for x in (*marks, nan)],
            standard=False,
        ),
        _invalid(*bad, *([] if folded else [(0.75, inf, 1), (0.75, nan, 1)]), first_parameter=1),
        *_graded(draw),
        *([] if folded else [alone("loc", "scale 1"), alone("scale", "loc 0")]),
        *([] if quantile else [infinite("infinite x", product((inf, -inf), *round_parameters))]),
        thresholds.grid(round_x, *round_parameters),
        *_approaches(folded=folded, quantile=quantile),
    )


def _approach(name: str, draw: Callable[[Draws], list[Floats]]) -> Region:
    reason = "a test with a tolerance may take one number for another"
    return Region(name, reason, draw, standard=False, is_swept=False, crosscutting=True)


def _approaches(*, folded: bool, quantile: bool) -> list[Region]:
    """Return the regions that come near a default or an equality, at every relative distance."""

    def point(draws: Draws, loc: Floats, scale: Floats, z: Floats | None = None) -> list[Floats]:
        z = draws.signed(*_ORDINARY_SIZES) if z is None else z
        x = _probabilities(draws) if quantile else scale * np.abs(z) if folded else loc + scale * z
        return [x, scale] if folded else [x, loc, scale]

    def scale_near_1(draws: Draws) -> list[Floats]:
        loc = np.where(draws.chance(0.5), 0, draws.signed(*_ORDINARY_SIZES))
        return point(draws, loc, nudge(draws))

    def loc_near_0(draws: Draws) -> list[Floats]:
        least = max(float(draws.info.eps) ** 2, moderate(draws)[0])
        loc = draws.signed(least, _ORDINARY_SIZES[0])
        return point(draws, loc, np.where(draws.chance(0.5), 1, np.abs(loc) * _factor(draws)))

    def x_near_loc(draws: Draws) -> list[Floats]:
        loc = draws.signed(*_ORDINARY_SIZES)
        distance = loc * draws.signed(float(draws.info.eps), 2.0**-4)
        scale = np.where(draws.chance(0.5), 1, np.abs(distance) * _factor(draws))
        return point(draws, loc, scale, distance / scale)

    def x_near_scale(draws: Draws) -> list[Floats]:
        scale = np.where(draws.chance(0.5), 1, draws.magnitudes(*_ORDINARY_SIZES))
        return point(draws, np.zeros(draws.count), scale, draws.signs() * nudge(draws))

    return [
        _approach("scale near 1", scale_near_1),
        *([] if folded else [_approach("loc near 0", loc_near_0)]),
        *([] if folded or quantile else [_approach(NEAR_LOC, x_near_loc)]),
        *([] if quantile else [_approach("x near scale", x_near_scale)]),
    ]


def _factor(draws: Draws) -> Floats:
    return draws.magnitudes(1, 16)


def infinite(name: str, rows: Iterable[tuple[float, ...]]) -> Region:
    reason, points = "inf - inf or inf/inf gives NaN", list(rows)
    return listed(name, reason, lambda f: points, standard=False, crosscutting=True)


def logpdf_crossing(*, folded: bool) -> Region:
    """Return the points at which the density is close to 1."""

    def draw(draws: Draws) -> list[Floats]:
        peak = (2 if folded else 1) / pi
        scale = draws.magnitudes(2.0**-20, peak)
        x = np.sqrt(scale * (peak - scale)) * nudge(draws)
        return [x, scale] if folded else [draws.signs() * x, np.zeros(draws.count), scale]

    return Region(
        "zero crossing",
        "the density is near 1: its logs cancel",
        draw,
        standard=False,
        is_swept=False,
    )


def score_crossing(*, folded: bool) -> Region:
    """Return the points at which |x - loc| is close to the scale."""

    def draw(draws: Draws) -> list[Floats]:
        scale, loc = draws.magnitudes(*_ORDINARY_SIZES), draws.signed(*_ORDINARY_SIZES)
        distance = scale * nudge(draws)
        return [distance, scale] if folded else [loc + draws.signs() * distance, loc, scale]

    return Region("zero crossing", "z^2 - 1 cancels", draw, standard=False)


def quantile_crossing(direction: int) -> Region:
    """Return the points at which loc + direction * scale * link(p) is close to 0."""

    def draw(draws: Draws) -> list[Floats]:
        p, scale = draws.format.round(_probabilities(draws)), draws.magnitudes(*_ORDINARY_SIZES)
        offset = draws.format.round(scale) * cauchit.link(p.astype(np.float64))
        return [p, -direction * offset * nudge(draws), scale]

    return Region("zero crossing", "loc cancels scale*tan", draw, standard=False, is_swept=False)


def entropy_regions(root: float) -> tuple[Region, ...]:
    """Return the regions of log(scale/root)."""
    crossing = span(
        "zero crossing",
        "log(scale) cancels the constant",
        lambda f: (f.eps * root / 2, root / 16),
        (root, -1),
        (root, 1),
    )
    return (
        listed("special values", "the standard distribution", lambda f: [[1]]),
        Region(
            "everyday",
            "scales of everyday size",
            lambda d: [d.magnitudes(0.25, 16)],
            standard=False,
        ),
        _invalid(*((scale,) for scale in _BAD_SCALES), first_parameter=0),
        replace(crossing, standard=False, is_swept=False),
        *_graded(lambda draws, magnitudes, unrelated: [magnitudes()]),
        *(replace(region, standard=False) for region in thresholds.HALF_LINE),
        _approach("scale near 1", lambda draws: [nudge(draws)]),
    )
