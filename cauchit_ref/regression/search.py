"""A deterministic search for the maxima of a likelihood that is not concave.

A badly fitted observation costs only log|η|, so a fit can give up on it, and each choice of
observations to give up may have its own maximum. Scattered starts find the broad choices. Starts
that flip one influential observation of the best fit find its neighbours. Large data are explored
through sketches: weighted samples that keep the influential observations.
"""

import numpy as np
from numpy.typing import NDArray

from .design import Design
from .influence import Influence
from .inputs import Floats
from .likelihood import Likelihood, whitener
from .newton import climb, newton_step

_ROUNDS = 4
_STARTS = (8, 64)  # the fewest and most scattered starts in a round
_WORK = 600_000  # starts × observations × parameters in a round, within those bounds
_NEARBY_WORK = 2_000_000  # the same for pairs of starts on all of large data
_SKETCH_ROWS = 1500
_SKETCH_ROWS_PER_PARAMETER = 40
_LARGER = 12  # times as large are the samples that give the first start and vet the others
_PROMOTED = 8  # maxima of a sketch that are climbed on more data
_SAME = 1e-4  # the Likelihood.movement below which two maxima are one


def find_maxima(design: Design) -> tuple[Floats, Floats]:
    """Return the distinct maxima found, best first: their params and their log-likelihoods."""
    likelihood = design.likelihood
    size, observations = likelihood.design.shape
    sketch_rows = max(_SKETCH_ROWS, _SKETCH_ROWS_PER_PARAMETER * size)
    typical_length = np.median(design.lengths[:: 1 + observations // sketch_rows])
    # Seeded, so that the same data always give the same fit.
    search = _Search(
        likelihood, whitener(design.moments) / typical_length, np.random.default_rng(0)
    )
    if observations <= 2 * sketch_rows:
        search.explore()
    else:
        search.explore_sketches(sketch_rows)
    # An unfinished climb that stands above every maximum shows that the best was missed.
    if search.rose_above(search.values.max(initial=-np.inf)):
        raise RuntimeError(
            "the fit did not converge: the likelihood is too flat at its top to fix the "
            "coefficients, as when the outcomes are separated but for rows of negligible weight"
        )
    # One more step polishes each maximum to full precision.
    return search.maxima + newton_step(likelihood, search.maxima)[0], search.values


class _Search:
    """The maxima of one likelihood found so far, and the ways to look for more."""

    def __init__(self, likelihood: Likelihood, basis: Floats, rng: np.random.Generator) -> None:
        self.likelihood = likelihood
        self.basis = basis  # each column changes a typical η by about 1
        self.rng = rng
        self.starts = int(np.clip(_WORK // likelihood.design.size, *_STARTS))
        self.maxima: Floats = np.empty((0, len(basis)))
        self.values: Floats = np.empty(0)
        self.best: Floats = np.zeros(len(basis))  # the highest point reached, converged or not
        self.height = -np.inf

    def explore(self) -> None:
        """Climb from zero, then from rounds of starts until a round finds nothing new."""
        self.climb_from(self.best[None])
        for _ in range(_ROUNDS):
            known = len(self.maxima)
            flips = Influence(self.likelihood, self.best).flips(self.starts // 2)
            self.climb_from(np.vstack([self._scattered(), flips]))
            if len(self.maxima) == known:
                break

    def explore_sketches(self, rows: int) -> None:
        """Explore sketches made at the best point, until one leads to nothing higher."""
        observations = len(self.likelihood.weights)
        very_large = observations > 2 * _LARGER * rows
        start = self.best[None]
        if very_large:
            sample = np.sort(self.rng.integers(observations, size=_LARGER * rows))
            pilot = climb(self.likelihood.select(sample, np.ones(len(sample))), start)
            start = pilot.params if pilot.converged[0] else start
        self.climb_from(start)
        for _ in range(_ROUNDS):
            height, influence = self.height, Influence(self.likelihood, self.best)
            sketch = _Search(influence.sketch(rows, self.rng), self.basis, self.rng)
            sketch.explore()
            rough = len(sketch.maxima) > 1
            starts = np.vstack([sketch.rivals_of(self.best), influence.flips(self.starts)])
            if very_large and len(starts):
                # Most lead back to the best point, which a larger sketch shows cheaply.
                sketch = _Search(influence.sketch(_LARGER * rows, self.rng), self.basis, self.rng)
                sketch.climb_from(starts)
                starts = sketch.rivals_of(self.best)
            if rough:  # no sample resolves close maxima, so look around on all the data
                pairs = int(np.clip(_NEARBY_WORK // self.likelihood.design.size, 1, _STARTS[0]))
                starts = np.vstack([starts, influence.nearby(pairs, self.rng)])
            self.climb_from(starts)
            if not self.rose_above(height):
                break

    def climb_from(self, starts: Floats) -> None:
        """Climb from the starts, and record where they lead."""
        if not len(starts):
            return
        climbs = climb(self.likelihood, starts)
        if climbs.values.max() > self.height:
            self.best, self.height = climbs.params[climbs.values.argmax()], climbs.values.max()
        params = np.vstack([self.maxima, climbs.params[climbs.converged]])
        values = np.append(self.values, climbs.values[climbs.converged])
        kept, rest = [], np.argsort(-values, kind="stable")
        while rest.size:
            head, rest = rest[0], rest[1:]
            kept.append(head)
            same = np.isclose(values[rest], values[head], rtol=1e-6, atol=0)
            same[same] = self._same(params[rest[same]], params[head])
            rest = rest[~same]
        self.maxima, self.values = params[kept], values[kept]

    def rivals_of(self, start: Floats) -> Floats:
        """Return the best maxima found, except the one that `start` leads to."""
        known = climb(self.likelihood, start[None]).params[0]
        return self.maxima[~self._same(self.maxima, known)][:_PROMOTED]

    def rose_above(self, value: float) -> bool:
        """Return whether the best point beats a log-likelihood by more than rounding error."""
        return self.height - value > 1e-9 * abs(self.height)

    def _same(self, points: Floats, point: Floats) -> NDArray[np.bool_]:
        return self.likelihood.movement(points, point - points) < _SAME

    def _scattered(self) -> Floats:
        """Draw starts of every steepness: half at random, half fitted to a few observations."""
        size, observations = self.likelihood.design.shape
        chosen = self.rng.integers(observations, size=(self.starts // 2, 2 * size))
        few = self.likelihood.design.T[chosen] @ self.basis
        factor = whitener(few.mT @ few + 1e-2 * np.eye(size))  # a ridge: they may lack full rank
        fitted = (factor @ (factor.mT @ few.sum(axis=1)[..., None]))[..., 0]
        directions = np.vstack([fitted, self.rng.standard_normal(fitted.shape)])
        lengths = np.linalg.norm(directions, axis=1, keepdims=True)
        steepness = 10 ** self.rng.uniform(-1, 3, lengths.shape)
        return np.asarray(directions * (steepness / np.where(lengths, lengths, 1)) @ self.basis.T)
