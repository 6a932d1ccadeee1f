"""The draws in each stretch of the line, beside what a right sampler would put there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from cauchit_ref import halfcauchy

from ...catalog.formats import FloatFormat
from ...catalog.points import Floats, Mask
from . import chance, truth
from .tally import SIDES, SIZES, Tally

BODY = (SIZES > 2**-7) & (SIZES < 2**7)
"""The sizes that are in neither tail. They hold 99% of the probability."""
_DOT_EVERY = 4
_FEWEST_PLOTTED = 10  # fewer draws are mostly noise


@dataclass(frozen=True)
class Stretches:
    """Counts of the draws whose size is from each of `SIZES` up to each of `ends`."""

    direction: str
    """Such as "above loc"."""
    share: float
    """The probability of that direction."""
    ends: Floats
    trials: int
    hits: Floats
    least: Floats
    most: Floats
    """Bounds on the number of hits that a right sampler expects."""

    def expected(self, stretched: float = 1) -> Floats:
        """Return the hits that an exact sampler expects, if its scale is `stretched` times ours."""
        start, end = (halfcauchy.sf(sizes, scale=stretched) for sizes in (SIZES, self.ends))
        return np.asarray(self.trials * self.share * (start - end))

    def surprise(self, hits: Floats, among: Mask) -> Floats:
        """Return the surprise of some counts, or 0 outside `among`."""
        return np.where(among, chance.surprise(hits, self.trials, self.least, self.most), 0)

    def by_cell(self) -> "Stretches":
        """From stretches that go on for ever, make those that end where the next begins."""
        hits, least, most = (np.append(each[1:], 0) for each in (self.hits, self.least, self.most))
        bounds = np.maximum(self.least - most, 0), self.most - least
        ends = np.append(SIZES[1:], np.inf)
        return Stretches(self.direction, self.share, ends, self.trials, self.hits - hits, *bounds)

    def describe(self, index: int) -> str:
        """Say how many draws one stretch has, and how many it should."""
        start, end = SIZES[index], self.ends[index]
        hits, expected, where = self.hits[index], self.expected()[index], f"{start:.3g} or more"
        if end < np.inf:
            where = f"{start:.3g} to {end:.3g}"
        elif expected > self.trials / 2:
            hits, expected = self.trials - hits, self.trials - expected
            where = f"less than {start:.3g}"
        about = f"{expected:,.0f}" if expected >= 10 else f"{expected:.2g}"
        return (
            f"{hits:,.0f} of {self.trials:,} draws lie {where} scales {self.direction},"
            f" where about {about} should."
        )


@cache
def _beyond(case: truth.Case, side: int, fmt: FloatFormat) -> Floats:
    return truth.beyond(case, side, SIZES, fmt)


def outwards(tally: Tally, cases: Sequence[int]) -> list[Stretches]:
    """Pool some cases, and count beyond each size: on each side of loc, and lastly on both."""
    draws = tally.draws[list(cases)]
    hits = tally.cells[list(cases), :, :0:-1].sum(axis=0).cumsum(axis=1)[:, ::-1].astype(float)
    sides = (1, 1) if tally.sampler.is_folded else SIDES  # folding puts both halves above loc
    bounds = np.array([[_beyond(tally.cases[i], side, tally.fmt) for i in cases] for side in sides])

    def pooled(direction: str, share: float, hits: Floats, bounds: Floats) -> Stretches:
        least, most = np.tensordot(draws, np.minimum(bounds, 1), 1)
        endless = np.full_like(SIZES, np.inf)
        return Stretches(direction, share, endless, int(draws.sum()), hits, least, most)

    if tally.sampler.is_folded:
        return [pooled(f"from {tally.loc:g}", 1, hits.sum(axis=0), bounds.sum(axis=0))]
    return [
        pooled("above loc", 0.5, hits[0], bounds[0]),
        pooled("below loc", 0.5, hits[1], bounds[1]),
        pooled("from loc", 1, hits.sum(axis=0), bounds.sum(axis=0)),
    ]


def fit(tally: Tally, cases: Sequence[int]) -> str:
    """Say which parameters the quartiles suggest, in terms of those that were asked for."""
    above, below = tally.cells[list(cases)].sum(axis=0)
    shares = np.cumsum([*below[::-1], *above]) / tally.draws[list(cases)].sum()
    low, median, high = np.interp([0.25, 0.5, 0.75], shares[:-1], [*-SIZES[::-1], 0, *SIZES])
    if tally.sampler.is_folded:
        return f"Their median is {median:.3g} scales."
    return (
        f"Their median is loc {median:+z.2f} scales, and their quartiles are"
        f" {(high - low) / 2:.3g} scales from it."
    )


def tails(tally: Tally) -> dict[str, list[tuple[float, float]]]:
    """Return some probabilities of each tail, with its share of the standard draws over each."""
    upper, *lower = outwards(tally, [0])
    pairs = {
        "upper tail": (upper.expected(), upper.hits),
        "lower tail": (lower[0].expected(), lower[0].hits)
        if lower
        else (upper.trials - upper.expected(), upper.trials - upper.hits),
    }
    return {
        label: [
            (float(expected / upper.trials), float(hits / expected))
            for size, expected, hits in list(zip(SIZES, *pair, strict=True))[::_DOT_EVERY]
            if _FEWEST_PLOTTED <= expected <= upper.trials / 4 and size < float(tally.fmt.info.max)
        ]
        for label, pair in pairs.items()
    }
