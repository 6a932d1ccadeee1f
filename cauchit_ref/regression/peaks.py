"""The greatest value of a function over the params whose drop is within a limit.

Where a fit is steep, an average effect rises and falls as each row's η passes 0, so it has many
peaks. Random walks fill the region, differential evolution moves their highest points uphill, and
SLSQP takes the best of those to the top. Walks seldom enter the region's thin tips, so SLSQP also
starts from points of its outline.
"""

from collections.abc import Callable, Iterator
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from .inputs import Floats
from .newton import derivatives, gram, whitener
from .profile import Profile

Function = Callable[[Floats], Floats]

_WALKERS = 200
_WORK = 60_000  # walkers × (observations + rows averaged), if that allows fewer
_WALK = 300  # moves of each walker that fill the region
_GENERATIONS = 100
_STRETCHED = 0.15  # the share of moves that only make the fit steeper or flatter
_ASCENTS = 4  # from high points, and as many from the outline, if there are walkers
_MORE_ASCENTS = (8, 64)  # the fewest and most, once ascents have ended on different peaks
_FURTHEST = 100  # times the outline's largest param, which keeps an unbounded search finite
_LEGS = 30  # of an ascent, each in the units that suit its start
_STEP = 0.1  # the first of a leg, as a share of the region's radius
_REACH = 20.0  # first steps that a leg may go along each axis
_TOLERANCE = 1e-4  # of the limit, and of the rise that a first step promises


class Peaks:
    """A search of the region that an `outline` spans, for functions that average so many `rows`."""

    def __init__(self, profile: Profile, limit: float, outline: Floats, rows: int) -> None:
        self.profile, self.likelihood, self.limit = profile, profile.likelihood, limit
        self.outline, self.furthest = outline, _FURTHEST * np.abs(outline).max()
        self.rng = np.random.default_rng(0)
        walkers = min(_WALKERS, _WORK // (len(self.likelihood.weights) + rows))
        # Too few would not span the region, and with vast counts rounding would hide its edge.
        blurred = np.finfo(float).eps * abs(profile.best.value) > _TOLERANCE * limit
        self.walkers = 0 if walkers <= profile.size or blurred else walkers

    def fill(self) -> Iterator[Floats]:
        """Yield batches of points from all over the region."""
        yield from self.outline[:, None]
        params = self.rng.choice(self.outline, self.walkers)
        for _ in range(_WALK if self.walkers else 0):
            inside = self._holds(moved := self._move(params))
            params[inside] = moved[inside]
            yield moved[inside]

    def highest(self, height: Function, gradient: Function, ranked: Floats) -> Floats:
        """Return the highest point found from points of the region, which come highest first."""

        def ascend(starts: Floats) -> list[Floats]:
            return [self._ascend(height, gradient, start) for start in starts]

        if self.walkers:
            ranked = self._evolve(height, _top_heavy(ranked, self.walkers))
        count = _ASCENTS if self.walkers else 1
        peaks = ascend(_top_heavy(ranked, count)) + ascend(self.rng.choice(self.outline, count))
        heights, estimate = height(np.array(peaks)), height(self.profile.best.params)
        if np.ptp(heights) > 10 * _TOLERANCE * min(abs(heights[0]), heights[0] - estimate):
            more = np.clip(self.walkers, *_MORE_ASCENTS)
            peaks += ascend(self.rng.permutation(self.outline)[:more])
        return max(peaks, key=lambda peak: float(height(peak)))

    def _holds(self, params: Floats) -> NDArray[np.bool_]:
        drop = self.profile.best.value - self.likelihood.value(params)
        return np.asarray((drop < self.limit) & (np.abs(params).max(axis=1) < self.furthest))

    def _evolve(self, height: Function, params: Floats) -> Floats:
        """Return the points, highest first, after making each move that is uphill and inside."""
        heights = height(params)
        for _ in range(_GENERATIONS):
            reached = height(moved := self._move(params))
            up = np.flatnonzero(reached > heights)
            up = up[self._holds(moved[up])]
            params[up], heights[up] = moved[up], reached[up]
        return params[np.argsort(-heights)]

    def _move(self, params: Floats) -> Floats:
        """Move each point by a multiple of the difference between two others, or stretch it."""
        start, end = self.rng.choice(params, (2, len(params)))
        lengths = 10 ** self.rng.uniform(-2, 0.2, (len(params), 1))
        stretched = params * np.exp(lengths * self.rng.standard_normal(lengths.shape))
        moved = params + lengths * (end - start)
        return np.where(self.rng.random(lengths.shape) < _STRETCHED, stretched, moved)

    def _ascend(self, height: Function, gradient: Function, params: Floats) -> Floats:
        """Return the peak to which a point leads."""
        reach = _REACH
        for _ in range(_LEGS):
            params, rise, converged = self._leg(height, gradient, params, reach)
            if rise < 10 * _TOLERANCE:
                if converged or reach < 0.1:
                    break
                reach /= 8
        return params

    def _leg(
        self, height: Function, gradient: Function, start: Floats, reach: float
    ) -> tuple[Floats, float, bool]:
        """Return the highest point of the region that SLSQP tries, its rise, and if that is all."""
        from scipy.optimize import minimize

        likelihood = self.likelihood
        curvature = derivatives(likelihood.eta(start), likelihood.weights)[1]
        root = whitener(gram(likelihood.design, np.abs(curvature))) * _STEP * sqrt(2 * self.limit)
        base, unit = height(start), np.hypot.reduce(gradient(start) @ root, initial=0)
        best, highest = start, 0.0
        if not unit:
            return best, highest, True

        def slack(u: Floats) -> float:
            params = start + root @ u
            return 1 - self.profile.drop(params, float(likelihood.value(params))) / self.limit

        def slack_gradient(u: Floats) -> Floats:
            score = derivatives(likelihood.eta(start + root @ u), likelihood.weights)[0]
            return likelihood.design @ score @ root / self.limit

        def loss(u: Floats) -> float:
            nonlocal best, highest
            params = start + root @ u
            rise = float((height(params) - base) / unit)
            if rise > highest and np.abs(params).max() < self.furthest and slack(u) > -_TOLERANCE:
                best, highest = params, rise
            return -rise

        end = minimize(  # type: ignore[call-overload]
            loss,
            np.zeros(len(root)),
            method="SLSQP",
            jac=lambda u: -gradient(start + root @ u) @ root / unit,
            bounds=[(-reach, reach)] * len(root),
            constraints={"type": "ineq", "fun": slack, "jac": slack_gradient},
            tol=_TOLERANCE / 10,
            options={"maxiter": 40},
        )
        return best, highest, end.success and end.fun < 10 * _TOLERANCE


def _top_heavy(ranked: Floats, count: int) -> Floats:
    """Pick points from the first to the last, ever more sparsely."""
    return np.asarray(ranked[np.geomspace(1, len(ranked), count).astype(int) - 1])
