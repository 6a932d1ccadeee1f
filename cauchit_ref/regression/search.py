"""A deterministic search for the maxima of a likelihood that is not concave.

A badly fitted observation costs only log|η|, so a fit can give up on it, and each choice of
observations to give up may have its own maximum. Scattered starts find the broad choices. Starts
that flip one influential observation of the best fit find its neighbours. Large data are explored
through sketches: weighted samples that keep the influential observations.
"""

from collections.abc import Iterable
from math import isclose

import numpy as np

from .design import Design
from .influence import Influence
from .inputs import Floats
from .likelihood import Likelihood, Plane
from .newton import Climb, climb, derivatives, movement
from .separation import check_overlap

_ROUNDS = 5
_STARTS = (8, 64)  # the fewest and most scattered starts in a round
_WORK = 600_000  # starts × observations × parameters in a round, within those bounds
_FIRST_WORK = 120_000  # the same for the first round, which has at most half as many
_NEARBY = (1, 8)  # the fewest and most pairs of starts on all of large data
_NEARBY_WORK = 2_000_000
_SKETCH_ROWS = 1500
_SKETCH_ROWS_PER_PARAMETER = 40
_LARGER = 12  # times as large are the sketches that give the first start and vet the others
_VETTINGS = 3  # such sketches in a row
_PROMOTED = 8  # maxima of a sketch that are climbed on more data
_CLOSE = 1  # in log-likelihood; a new maximum this near the best hints at a higher one
_SAME = 1e-4  # the `movement` below which two maxima are one
_FIRST_STEPS = 40  # before the test for separation, since separated data would climb for ever


def find_maxima(design: Design, starts: Iterable[Floats] = ()) -> list[Climb]:
    """Return the distinct maxima found, best first, or raise a SeparationError."""
    likelihood, size = design.likelihood, len(design.names)
    start = pilot(design, np.zeros(size))
    if start is None:  # the outcomes are probably separated, and each step would be slow
        first = climb(likelihood, np.zeros(size), steps=1)
    else:
        first = climb(likelihood, start, steps=_FIRST_STEPS)
    check_overlap(design, first.params)
    if not first.converged:
        first = climb(likelihood, first.params)
    search = Search(likelihood, Plane.whole(size), design.metric, first)
    search.climb_from(starts)
    search.explore()
    # An unfinished climb that stands above every maximum shows that the best was missed.
    if not search.maxima or beats(search.best.value, search.maxima[0].value):
        raise RuntimeError(
            "the fit did not converge: the likelihood is too flat at its top to fix the "
            "coefficients, as when the outcomes are separated but for rows of negligible weight"
        )
    # One more step polishes each maximum to full precision.
    return [climb(likelihood, maximum.params, steps=1) for maximum in search.maxima]


def beats(value: float, other: float) -> bool:
    """Return whether one log-likelihood is above another by more than rounding error."""
    return value - other > 1e-9 * abs(value)


def _sketch_rows(likelihood: Likelihood) -> int:
    return max(_SKETCH_ROWS, _SKETCH_ROWS_PER_PARAMETER * len(likelihood.design))


def _is_very_large(likelihood: Likelihood) -> bool:
    return len(likelihood.weights) > 2 * _LARGER * _sketch_rows(likelihood)


def _pull(likelihood: Likelihood, points: list[Floats]) -> Floats:
    """Return each observation's share of the scores, averaged over the points."""
    scores = (derivatives(likelihood.eta(point), likelihood.weights)[0] for point in points)
    return np.asarray(sum(score / (len(points) * score.sum()) for score in scores))


def pilot(design: Design, start: Floats, free: Floats | None = None) -> Floats | None:
    """Return a better start on very large data: the maximum of a sketch, or None if it has none."""
    likelihood = design.likelihood
    if not _is_very_large(likelihood):
        return start
    # Successes and failures get half of the sketch each, however rare either is.
    outcomes = (design.signs > 0).astype(int)
    shares = 0.5 / np.bincount(outcomes)[outcomes]
    rows, rng = _LARGER * _sketch_rows(likelihood), np.random.default_rng(0)
    for _ in range(_VETTINGS):
        if start.any():
            shares += _pull(likelihood, [start]) / _VETTINGS
        top = climb(likelihood.sketch(shares * rows, rng), start, free, steps=2 * _FIRST_STEPS)
        if not top.converged:
            return None
        start = top.params
    return start


class Search:
    """The maxima on one plane that are found so far, and the ways to look for more.

    `first` is where a first climb ended. `effort`, at most 1, scales the number of starts.
    """

    def __init__(
        self,
        likelihood: Likelihood,
        plane: Plane,
        metric: Floats,
        first: Climb,
        effort: float = 1,
        seed: int | np.random.Generator = 0,
    ) -> None:
        self.likelihood, self.plane, self.metric, self.effort = likelihood, plane, metric, effort
        self.rng = np.random.default_rng(seed)  # seeded, so that the same data give the same fit
        self.free = plane.free if plane.free.shape[1] < len(metric) else None
        self.starts = self._afford(_WORK, *_STARTS)
        self.first = first
        self.best = first  # the highest point reached, converged or not
        self.maxima = [first] if first.converged else []

    def explore(self) -> None:
        """Look for more maxima, unless the effort is too slight for a pair of starts."""
        if self.starts < 2:
            return
        if len(self.likelihood.weights) <= 2 * _sketch_rows(self.likelihood):
            self._explore_directly()
        else:
            self._explore_sketches()

    def climb_from(self, starts: Iterable[Floats]) -> None:
        """Climb from the starts, and record where they lead."""
        for start in starts:
            top = climb(self.likelihood, start, self.free, self.maxima)
            if top.value > self.best.value:
                self.best = top
            known = any(top is maximum for maximum in self.maxima)
            if top.converged and not known and not any(self._same(top, m) for m in self.maxima):
                self.maxima = sorted([*self.maxima, top], key=lambda maximum: -maximum.value)

    def _afford(self, work: int, fewest: int, most: int) -> int:
        return int(self.effort * min(max(work // self.likelihood.design.size, fewest), most))

    def _explore_directly(self) -> None:
        """Climb from rounds of starts until a round finds nothing new that matters."""
        # Data with a single maximum, as most have, are done after the smaller first round.
        count = self._afford(_FIRST_WORK, _STARTS[0], _STARTS[1] // 2)
        for _ in range(_ROUNDS):
            known = {id(maximum) for maximum in self.maxima}
            flips = Influence(self.likelihood, self.plane, self.best).flips(self.starts // 2)
            self.climb_from([*self._scattered(count), *flips])
            found = [maximum.value for maximum in self.maxima if id(maximum) not in known]
            if self.free is None:
                done = not found and (len(known) == 1 or count == self.starts)
            else:  # A constrained fit lists no maxima, so those far below its best do not matter.
                done = all(value < self.best.value - _CLOSE for value in found)
            if done:
                break
            count = self.starts

    def _explore_sketches(self) -> None:
        """Explore sketches made at the best point, until one leads to nothing higher."""
        for _ in range(_ROUNDS):
            height, influence = self.best.value, Influence(self.likelihood, self.plane, self.best)
            shares = influence.shares()
            sketch = self._sketch(shares)
            sketch.explore()
            starts = [*sketch._rivals(), *influence.flips(self.starts)]
            if _is_very_large(self.likelihood):
                starts = self._vetted(starts, shares)
            if len(sketch.maxima) > 1:  # no sketch resolves close maxima, so look on all the data
                starts.extend(influence.nearby(self._afford(_NEARBY_WORK, *_NEARBY), self.rng))
            self.climb_from(starts)
            if not beats(self.best.value, height):
                break

    def _vetted(self, starts: list[Floats], shares: Floats) -> list[Floats]:
        """Return the other maxima that the starts lead to, on larger sketches.

        Most lead back to the best point. Others are maxima only for lack of the rows that would
        object to them, so those rows join the next sketch.
        """
        for vetting in range(_VETTINGS):
            if not starts:
                break
            if vetting:
                shares = shares + _pull(self.likelihood, starts) / _VETTINGS
            sketch = self._sketch(_LARGER * shares)
            sketch.climb_from(starts)
            starts = sketch._rivals()
        return starts

    def _sketch(self, shares: Floats) -> "Search":
        """Return a search of a new sketch, begun from the best point."""
        sketch = self.likelihood.sketch(shares * _sketch_rows(self.likelihood), self.rng)
        first = climb(sketch, self.best.params, self.free)
        return Search(sketch, self.plane, self.metric, first, self.effort, self.rng)

    def _rivals(self) -> list[Floats]:
        """Return the best maxima, except the one that the first climb reached."""
        others = [maximum.params for maximum in self.maxima if maximum is not self.first]
        return others[: round(self.effort * _PROMOTED)]

    def _same(self, first: Climb, second: Climb) -> bool:
        eta = self.likelihood.eta
        level = isclose(first.value, second.value, rel_tol=1e-6)
        return level and movement(eta(first.params), eta(second.params)) < _SAME

    def _scattered(self, count: int) -> Floats:
        """Draw starts of every steepness: half at random, half fitted to a few observations."""
        basis = self.plane.whitener(self.metric)
        size = basis.shape[1]
        chosen = self.rng.integers(len(self.likelihood.weights), size=(count // 2, 2 * size))
        few = self.likelihood.design.T[chosen] @ basis
        # They may lack full rank, so there is a ridge, which no wild row may round away.
        few /= np.maximum(1, np.linalg.norm(few, axis=2, keepdims=True) / 1e4)
        ridge = 1e-2 * np.eye(size)
        fitted = np.linalg.solve(few.mT @ few + ridge, few.sum(axis=1)[..., None])[..., 0]
        directions = np.vstack([fitted, self.rng.standard_normal(fitted.shape)])
        lengths = np.linalg.norm(directions, axis=1, keepdims=True)
        steepness = 10 ** self.rng.uniform(-1, 3, lengths.shape)
        moves = directions * (steepness / np.where(lengths, lengths, 1)) @ basis.T
        return np.asarray(self.plane.nearest(np.zeros(len(basis)), self.metric) + moves)
