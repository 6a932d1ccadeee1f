"""A named set of inputs, and the ways to make one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from .draws import Draws
from .formats import FORMATS, Info, format_of
from .points import Arguments, Floats, Mask

Interval = tuple[float, float]

# With 32 points to a binade, no tenth of a binade in 1e-30..1e30 can fall between two of them.
_DENSE = (2.0**-100, 2.0**100)
_POINTS_PER_DENSE_BINADE = 32
_SMALLEST_SIZE = 512

EVERY_INPUT = "every input"


def _nothing(args: Arguments) -> Mask:
    return np.zeros(len(args[0]), bool)


@dataclass(frozen=True)
class Region:
    """Inputs that are hard, or common, for one reason."""

    name: str
    reason: str
    draw: Callable[[Draws], Sequence[Floats]]
    holds: Callable[[Arguments], Mask] = _nothing
    """Which of some points belong here. A region that only samples others claims none."""
    size: Callable[[Info], int] = lambda info: 2 * _SMALLEST_SIZE
    """How many points cover the region."""
    standard: bool = True
    """Whether all its points have loc 0 and scale 1."""
    listed: bool = False
    """Whether it is a short list of points, which no seed changes."""
    is_swept: bool = True
    """Whether the search draws more points than the fixed ones."""
    crosscutting: bool = False
    """Whether its points lie among those of the other regions, and so it claims none."""

    def points(self, dtype: str, count: int | None = None, seed: int = 0) -> Arguments:
        """Return all arguments of `count` seeded points; by default, the fixed points.

        A listed region has no more points than its list, of which the fixed ones may be the start.
        """
        count = self.size(FORMATS[dtype].info) if count is None else count
        with np.errstate(all="ignore"):
            columns = self.draw(Draws(f"{self.name} {dtype} {seed}", count, dtype))
            return tuple(FORMATS[dtype].round(column[:count]) for column in columns)

    def at_standard(self, *parameters: float) -> "Region":
        """Extend a region of the variables alone to a function with these standard parameters."""
        count = len(parameters)

        def draw(draws: Draws) -> list[Floats]:
            variables = self.draw(draws)
            return [*variables, *(np.full(len(variables[0]), value) for value in parameters)]

        def holds(args: Arguments) -> Mask:
            inside = self.holds(args[:-count])
            for arg, value in zip(args[-count:], parameters, strict=True):
                inside = inside & (arg == value)
            return inside

        return replace(self, draw=draw, holds=holds)


def is_moderate(args: Arguments) -> Mask:
    """Say which points have only moderate arguments."""
    bound = format_of(args[0]).moderate
    sizes = map(np.abs, args)
    return np.asarray(
        np.logical_and.reduce(
            [(size == 0) | (size >= 1 / bound) & (size <= bound) for size in sizes]
        )
    )


def listed(
    name: str,
    reason: str,
    rows: Callable[[Info], Sequence[Sequence[float]]],
    *,
    standard: bool = True,
    crosscutting: bool = False,
) -> Region:
    """Make a region of a few chosen points."""

    def columns(info: Info) -> list[Floats]:
        return list(np.array(rows(info), np.float64).T)

    def holds(args: Arguments) -> Mask:
        inside = _nothing(args)
        for row in rows(format_of(args[0]).info):
            pairs = zip(args, row, strict=True)
            inside |= np.all([np.isnan(a) if math.isnan(v) else a == v for a, v in pairs], axis=0)
        return inside

    return Region(
        name,
        reason,
        lambda draws: columns(draws.info),
        _nothing if crosscutting else holds,
        lambda info: len(rows(info)),
        standard,
        listed=True,
        crosscutting=crosscutting,
    )


def every_input(grids: Sequence[Sequence[float]]) -> Region:
    """Make the region of every bit pattern, beside each combination of the other arguments.

    Its fixed points are those of the first combination.
    """

    def draw(draws: Draws) -> list[Floats]:
        bits = draws.info.bits
        first = np.arange(2**bits, dtype=f"u{bits // 8}").view(draws.info.dtype)
        first[np.isnan(first)] = np.nan  # text has only one NaN
        others = np.array(list(product(*grids)), np.float64)[: math.ceil(draws.count / 2**bits)]
        return [np.tile(first, len(others)), *np.repeat(others.T, 2**bits, axis=1)]

    reason = "the format has few enough numbers to try them all"
    return Region(
        EVERY_INPUT,
        reason,
        draw,
        size=lambda info: 1 << info.bits,
        standard=False,
        listed=True,
        crosscutting=True,
    )


def span(
    name: str,
    reason: str,
    distances: Callable[[Info], Interval],
    *sides: tuple[float, int],
) -> Region:
    """Make a region of x that sweeps every binade of the distance from some anchors.

    Each side is an anchor and a direction: (0, -1) is the negative axis, (1, -1) is below 1.
    """

    def stretches(info: Info) -> list[tuple[float, float, float]]:
        """Cut the distances where the density of points changes, and weigh each part."""
        low, high = map(float, distances(info))
        cuts = [low, *(cut for cut in _DENSE if low < cut < high), high]
        parts = []
        for start, stop in pairwise(cuts):
            binades = max(math.frexp(stop)[1] - math.frexp(start)[1], 1)
            density = _POINTS_PER_DENSE_BINADE if _DENSE[0] <= start < _DENSE[1] else 1
            parts.append((start, stop, float(binades * density)))
        return parts

    def weight(info: Info) -> float:
        return len(sides) * sum(weight for _, _, weight in stretches(info))

    def draw(draws: Draws) -> list[Floats]:
        parts, total, covered, drawn = [], weight(draws.info), 0.0, 0
        for anchor, direction in sides:
            for low, high, share in stretches(draws.info):
                covered += share
                count = round(draws.count * covered / total) - drawn
                parts.append(anchor + direction * draws.sweep(low, high, count))
                drawn += count
        return [np.concatenate(parts)]

    def holds(args: Arguments) -> Mask:
        low, high = map(float, distances(format_of(args[0]).info))
        offsets = [direction * (args[0] - anchor) for anchor, direction in sides]
        return np.asarray(np.any([(low <= d) & (d <= high) for d in offsets], axis=0))

    return Region(name, reason, draw, holds, lambda info: max(int(weight(info)), _SMALLEST_SIZE))
