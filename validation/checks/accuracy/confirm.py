"""The oracle's word on single points. Nothing is reported on the kernels' word alone."""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from ...catalog import Function
from ...catalog.formats import format_of
from ...catalog.points import Floats, Mask, extremeness, point, select
from ...catalog.tolerance import MOST_ALLOWANCE
from .evidence import Evidence, Rule
from .findings import Point

_CANDIDATES = 24
"""How many points to ask about when the kernels cannot tell which is the worst."""


class Confirmer:
    """Finds the worst of some evidence, and remembers what the oracle said."""

    def __init__(self, function: Function, evidence: Evidence) -> None:
        self._function, self.evidence = function, evidence
        self._format, self._dtype = format_of(evidence.got), evidence.got.dtype.name
        self._known: dict[int, tuple[float, float]] = {}

    def errors(self, index: int) -> tuple[float, float]:
        """Return a point's error in plain ULP, and as the default verdict counts it."""
        if index not in self._known:
            evidence = self.evidence
            args, got = point(evidence.args, index), float(evidence.got[index])
            plain = self._function.ulp_error(got, args, self._dtype)
            allowance = float(evidence.allowance[index])
            if allowance == MOST_ALLOWANCE:  # the truth is as good as 0, so the estimate is exact
                judged = float(evidence.error[index]) / allowance
            else:
                judged = plain / allowance if plain < math.inf else self._at_overflow(index)
            self._known[index] = plain, judged
        return self._known[index]

    def error(self, index: int, *, judged: bool) -> float:
        """Return one of a point's `errors`."""
        plain, counted = self.errors(index)
        return counted if judged else plain

    def largest(self, among: Mask, *, judged: bool) -> int | None:
        """Return the index of the largest error."""
        evidence = self.evidence
        if not among.any():
            return None
        estimates = np.where(among, evidence.error, -1)
        if judged and self._function.terms:
            estimates /= evidence.allowance
        top = estimates.max()
        if 1 <= top < 2**12 and not self._format.is_narrow:  # estimates are whole numbers
            least, count = top - 1, _CANDIDATES
        else:
            least, count = top, 4 if top < 1 else 1
        rivals = self._ranked(estimates, np.flatnonzero(estimates >= least))
        return max(map(int, rivals[:count]), key=lambda index: self.error(index, judged=judged))

    def worst_failure(self, rule: Rule, among: Mask) -> int | None:
        """Return the index of the worst point that exceeds the limit, if any does."""
        doubtful, judged = among & rule.may_exceed(self.evidence), rule.max_ulp is None
        if (worst := self.largest(doubtful, judged=judged)) is None:
            return None

        def exceeds(index: int) -> bool:
            if rule.limit == 0.5:  # a tie rounded to odd has no larger error, but is wrong
                return self._rounded(index).hex() != float(self.evidence.got[index]).hex()
            return self.error(index, judged=judged) > rule.limit

        if exceeds(worst):
            return worst
        others = self._ranked(rule.errors(self.evidence), np.flatnonzero(doubtful))
        return next(filter(exceeds, others.tolist()), None)

    def point(self, index: int) -> Point:
        """Describe a point in full."""
        args = point(self.evidence.args, index)
        got, expected = float(self.evidence.got[index]), self._rounded(index)
        return Point(args, got, expected, *self.errors(index), self._function.condition(args))

    def _rounded(self, index: int) -> float:
        return self._function.rounded(point(self.evidence.args, index), self._dtype)

    def _ranked(self, estimates: Floats, indices: NDArray[np.intp]) -> NDArray[np.intp]:
        """Put the largest errors first, and among infinite ones the least extreme input."""
        if estimates[indices].min() == np.inf:
            sizes = extremeness(select(self.evidence.args, indices))
            return indices[np.argsort(sizes, kind="stable")]
        return indices[np.argsort(-estimates[indices], kind="stable")]

    def _at_overflow(self, index: int) -> float:
        true = self._function.approximate(point(self.evidence.args, index), bits=80)
        if not isinstance(true, Fraction):
            return math.inf
        return self._format.error_at_overflow(float(self.evidence.got[index]), true)
