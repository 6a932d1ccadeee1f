"""Likelihood-ratio statistics and profile intervals: the best fits that obey a constraint.

The drop of a point is how far its log-likelihood lies below the best. An interval holds the values
that a parameter takes at the points whose drop is within a limit. Every connected set of such
points holds a maximum, so the profile is followed outward from each maximum within the limit. Where
it passes the limit, a search on that plane makes sure that no other branch lies higher.
"""

from math import ceil, inf, sqrt

import numpy as np

from .design import Design
from .inputs import Floats
from .likelihood import Plane
from .newton import Climb, climb, movement, whitener
from .search import Search, beats, pilot

Piece = tuple[float, float]

# A summary has a test and two bounds for each parameter. On small data each gets a whole search.
# On larger data they share the effort of a few searches.
_SMALL = 100_000  # observations × parameters²
_SEARCHES_FOR_TESTS = 8
_SEARCHES_FOR_BOUNDS = 3  # on each side
_RIVALS = 4  # other maxima of the full fit that are starts for a constrained one
_PARABOLIC = 0.05  # a bound this near, relatively, to the parabola's needs no search on large data
_TOLERANCE = 1e-5  # of the drop, before a last step that about squares it
_UNBOUNDED = 1e6  # times the scale of a parameter; further out, rounding takes the information
_SHORT_CLIMB = 6  # steps; a longer one, as when an outcome is rare, is quicker by way of a sketch
_MAX_STEPS = 300
_PROBES = 8  # steps from one maximum to the next


class HigherPoint(Exception):
    """A constrained fit beat the full fit, which therefore was not the best."""

    def __init__(self, params: Floats) -> None:
        self.params = params


class Profile:
    """The constrained fits of one design. Parameters are the user's, and known by position."""

    def __init__(self, design: Design, maxima: list[Climb]) -> None:
        self.design, self.likelihood = design, design.likelihood
        self.maxima = list(maxima)
        self.best = maxima[0]
        self.trail: list[Floats] = []  # the points within the limit that profiles have passed
        self.size = len(design.names)
        self.affordable = _SMALL / (self.size * self.likelihood.design.size)

    def statistic(self, dropped: list[int], alone: bool) -> float:
        """Return twice the drop of the best fit in which these parameters are 0.

        A test that is not `alone` shares its effort with one for every other parameter.
        """
        plane = Plane.where(self.design.transform[dropped], -self.design.origin[dropped])
        top = self._climb(plane, plane.nearest(self.best.params, self.best.information), self.best)
        effort = 1 if alone else self._effort(_SEARCHES_FOR_TESTS)
        return 2 * max(self._drop(self._search(plane, top, effort)), 0)

    def interval(self, parameter: int, limit: float) -> list[Piece]:
        """Return the ranges, in order, over which a parameter's drop is within the limit."""
        origin = self.design.origin[parameter]
        pieces = self.pieces(self.design.transform[parameter], limit)
        return [(float(low + origin), float(high + origin)) for low, high in pieces]

    def pieces(self, row: Floats, limit: float) -> list[Piece]:
        """Return the same for ``row @ params``, in standard units."""
        pieces: list[Piece] = []
        for top in self.maxima:  # which may grow meanwhile
            at = row @ top.params
            if self._drop(top) < limit and not any(low <= at <= high for low, high in pieces):
                pieces.append((-self._bound(-row, top, limit), self._bound(row, top, limit)))
        merged: list[Piece] = []
        for low, high in sorted(pieces):
            if merged and low <= merged[-1][1]:
                merged[-1] = merged[-1][0], max(high, merged[-1][1])
            else:
                merged.append((low, high))
        return merged

    def within(self, limit: float) -> list[Climb]:
        """Return the known maxima whose drop is within the limit."""
        return [top for top in self.maxima if self._drop(top) < limit]

    def _bound(self, row: Floats, top: Climb, limit: float) -> float:
        """Raise ``row @ params`` from a maximum until the profile's drop reaches the limit."""
        axis = Plane.where(row[None], np.ones(1))
        start = float(row @ top.params)
        tangent, parabolic = self._forecast(axis, top, limit)
        unit = float(np.linalg.norm(row @ whitener(self.design.metric)))  # moves a typical η by 1
        point, inside, outside, step = top, top, inf, parabolic
        for _ in range(_MAX_STEPS):
            reached = float(row @ inside.params)
            if reached - start > _UNBOUNDED * max(parabolic, unit):
                return inf
            furthest = reached + self._stride(row, start, reached, parabolic, limit)
            at = min(float(row @ point.params) + step, furthest)
            if not reached < at < outside:
                at = (reached + min(outside, furthest)) / 2
            if self._drop(point) > 1.1 * limit:  # it may have fallen to a lower branch
                point, tangent = inside, self._forecast(axis, inside, limit)[0]
            params = point.params + (at - row @ point.params) * tangent
            plane = Plane(at * axis.origin, axis.free)
            point = self._climb(plane, params, point)
            tangent, step = self._forecast(axis, point, limit)
            crossed = abs(self._drop(point) - limit) < _TOLERANCE * limit
            if crossed or outside - reached < _TOLERANCE**2 * (at - start):
                plain = len(self.maxima) == 1 and abs((at - start) / parabolic - 1) < _PARABOLIC
                effort = 0 if plain and self.affordable < 1 else self._effort(_SEARCHES_FOR_BOUNDS)
                higher = self._search(plane, point, effort)
                if self._drop(higher) > (1 - _TOLERANCE) * limit:
                    self.trail.append((point if crossed else inside).params)
                    return at + step if crossed else at
                point, outside = higher, inf
                tangent, step = self._forecast(axis, point, limit)
            if self._drop(point) < limit:
                inside = point
                self.trail.append(point.params)
            else:
                outside = at
        raise RuntimeError("the profile likelihood is too irregular to follow to its bound")

    def _forecast(self, axis: Plane, point: Climb, limit: float) -> tuple[Floats, float]:
        """Return the profile's direction at a point, and the step at which its parabola crosses."""
        root = axis.whitener(point.information)
        tangent = axis.origin - root @ (axis.origin @ point.information @ root)
        slope, bend = -float(point.gradient @ tangent), float(tangent @ point.information @ tangent)
        gap = limit - self._drop(point)
        rate = slope + sqrt(max(slope**2 + 2 * bend * gap, 0))
        return tangent, 2 * gap / rate if rate > 0 else inf

    def _stride(
        self, row: Floats, start: float, reached: float, parabolic: float, limit: float
    ) -> float:
        """Return the longest step: shorter on the way to another maximum, so that a gap shows."""
        peaks = [float(row @ top.params) for top in self.within(limit)]
        ahead = min((peak for peak in peaks if peak > reached), default=inf)
        return min(2 * max(reached - start, parabolic), max(ahead - start, 2 * parabolic) / _PROBES)

    def _effort(self, searches: int) -> float:
        return min(1, max(searches / self.size, self.affordable))

    def _climb(self, plane: Plane, start: Floats, near: Climb) -> Climb:
        top = climb(self.likelihood, start, plane.free, (), near.information, _SHORT_CLIMB)
        if not top.converged:
            closer = pilot(self.design, top.params, plane.free)
            start = top.params if closer is None else closer
            top = climb(self.likelihood, start, plane.free, (), top.information)
        if beats(top.value, self.best.value):
            raise HigherPoint(top.params)
        return top

    def _search(self, plane: Plane, top: Climb, effort: float) -> Climb:
        """Return the best point found on a plane, given one maximum on it."""
        if not effort or not plane.free.size:
            return top
        search = Search(self.likelihood, plane, self.design.metric, top, effort)
        rivals = [rival for rival in self.maxima[1:] if rival.value > top.value]
        rivals = rivals[: ceil(_RIVALS * effort)]
        search.climb_from(plane.nearest(rival.params, rival.information) for rival in rivals)
        search.explore()
        if not beats(search.best.value, top.value):
            return top
        # Another branch may lead to a maximum that the full search missed.
        summit = climb(self.likelihood, search.best.params, known=self.maxima)
        if beats(summit.value, self.best.value):
            raise HigherPoint(summit.params)
        if summit.converged and not any(summit is known for known in self.maxima):
            self.maxima.append(summit)
        return search.best

    def _drop(self, point: Climb) -> float:
        return self.drop(point.params, point.value)

    def drop(self, params: Floats, value: float) -> float:
        """Return the drop of the point at `params`, whose log-likelihood is `value`."""
        drop, rounding = self.best.value - value, np.finfo(float).eps * abs(value)
        if rounding > 1e-9 * abs(drop):
            # Very near the top, where counts in the billions put the whole interval, the parabola
            # is nearer the truth than that difference.
            shift, eta = params - self.best.params, self.likelihood.eta
            parabola = float(shift @ self.best.information @ shift) / 2
            moved = movement(eta(self.best.params), eta(params))
            if moved < 1e-3 and moved * parabola < rounding:
                return parabola
        return drop
