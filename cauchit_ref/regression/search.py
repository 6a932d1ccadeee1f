"""A deterministic search for the maxima of a likelihood that is not concave.

A badly fitted observation costs only log|η|, so a fit can give up on it, and each choice of
observations to give up may have its own maximum. Scattered starts find the broad choices. Starts
that flip one influential observation of the best fit find its neighbours.
"""

import numpy as np

from .design import Design
from .inputs import Floats
from .likelihood import Likelihood, gram, log_cdf_derivatives, whitener
from .newton import Climbs, climb, newton_step

_ROUNDS = 4
_STARTS = (8, 64)  # the fewest and most scattered starts in a round
_WORK = 600_000  # starts × observations × parameters in a round, within those bounds
_SKETCH_ROWS = 1500
_SKETCH_ROWS_PER_PARAMETER = 40
_PILOT_SKETCHES = 16  # size of the sample that gives the first start on large data
_PROMOTED = 6  # maxima of a sketch that are climbed on all the data
_REACH = 8  # standard errors; flipping an observation from further away costs over 32 in loglik
_SAME = 1e-4  # the Likelihood.movement below which two maxima are one


def find_maxima(design: Design) -> Climbs:
    """Return the distinct maxima that the search finds, best first, to full precision."""
    likelihood = design.likelihood
    size, observations = likelihood.design.shape
    sketch_rows = max(_SKETCH_ROWS, _SKETCH_ROWS_PER_PARAMETER * size)
    search = _Search(
        likelihood,
        whitener(design.moments) / np.median(design.lengths[:: 1 + observations // sketch_rows]),
    )
    if observations <= 2 * sketch_rows:
        search.explore(np.zeros((1, size)))
    else:
        search.explore_sketches(sketch_rows)
    maxima = search.maxima
    # An unfinished climb that stands higher than every maximum shows that the best was missed.
    if not len(maxima.values) or search.height - maxima.values[0] > -1e-9 * search.height:
        raise RuntimeError(
            "the fit did not converge: the likelihood is too flat at its top to fix the "
            "coefficients, as when outcomes are all but separated or columns all but collinear"
        )
    polished = maxima.params + newton_step(likelihood, maxima.params)[0]
    return Climbs(polished, maxima.values, maxima.converged)


class _Search:
    """The maxima found so far, and the ways to look for more."""

    def __init__(self, likelihood: Likelihood, basis: Floats) -> None:
        self.likelihood = likelihood
        self.basis = basis  # each column changes a typical η by about 1
        self.rng = np.random.default_rng(0)
        self.starts = int(np.clip(_WORK // likelihood.design.size, *_STARTS))
        self.maxima = Climbs(np.empty((0, len(basis))), np.empty(0), np.empty(0, dtype=bool))
        self.best = np.zeros(len(basis))  # the highest point reached, converged or not
        self.height = -np.inf

    def explore(self, first: Floats) -> None:
        """Climb from `first`, then from rounds of starts until one finds nothing new."""
        self._climb_from(first)
        for _ in range(_ROUNDS):
            flips = self._flips(*self._sensitivity(), self.starts // 2)
            if not self._climb_from(np.vstack([self._scattered(), flips])):
                break

    def explore_sketches(self, sketch_rows: int) -> None:
        """Explore weighted samples of large data, and climb on all of it from what they find."""
        observations = len(self.likelihood.weights)
        zero = np.zeros((1, len(self.basis)))
        sample = np.arange(0, observations, 1 + observations // (_PILOT_SKETCHES * sketch_rows))
        pilot = climb(self.likelihood.select(sample, np.ones(len(sample))), zero)
        self._climb_from(pilot.params if pilot.converged[0] else zero)
        for _ in range(_ROUNDS):
            height = self.height
            eta, factor, error = self._sensitivity()
            sketch = _Search(self._sketch(eta, error, sketch_rows), self.basis)
            sketch._climb_from(self.best[None])
            known = sketch.best
            sketch.explore(zero)
            others = sketch.maxima.params[~sketch._same(sketch.maxima.params, known)]
            flips = self._flips(eta, factor, error, self.starts)
            self._climb_from(np.vstack([others[:_PROMOTED], flips]))
            if self.height - height <= -1e-12 * height:
                break

    def _climb_from(self, starts: Floats) -> bool:
        """Record where the starts lead; return whether that is to any new maximum."""
        if not len(starts):
            return False
        climbs = climb(self.likelihood, starts)
        if climbs.values.max() > self.height:
            self.best, self.height = climbs.params[climbs.values.argmax()], climbs.values.max()
        params = np.vstack([self.maxima.params, climbs.params[climbs.converged]])
        values = np.append(self.maxima.values, climbs.values[climbs.converged])
        kept, rest = [], np.argsort(-values, kind="stable")
        while rest.size:
            head, rest = rest[0], rest[1:]
            kept.append(head)
            same = np.isclose(values[rest], values[head], rtol=1e-6, atol=0)
            same[same] = self._same(params[rest[same]], params[head])
            rest = rest[~same]
        grew = len(kept) > len(self.maxima.values)
        self.maxima = Climbs(params[kept], values[kept], np.ones(len(kept), dtype=bool))
        return grew

    def _same(self, points: Floats, point: Floats) -> Floats:
        return self.likelihood.movement(points, point - points) < _SAME

    def _scattered(self) -> Floats:
        """Draw starts of every steepness: half at random, half fitted to a few observations."""
        vectors = self.basis.T @ self.likelihood.design
        size, observations = vectors.shape
        few = vectors.T[self.rng.integers(observations, size=(self.starts // 2, 2 * size))]
        fitted = np.linalg.solve(few.mT @ few + 1e-2 * np.eye(size), few.sum(axis=1)[..., None])
        directions = np.vstack([fitted[..., 0], self.rng.standard_normal(fitted.shape[:2])])
        directions /= np.linalg.norm(directions, axis=1, keepdims=True) + 1e-300
        return 10 ** self.rng.uniform(-1, 3, (len(directions), 1)) * directions @ self.basis.T

    def _sensitivity(self) -> tuple[Floats, Floats, Floats]:
        """Return, at the best point, each η, a root of the covariance, and each η's error."""
        design, eta = self.likelihood.design, self.likelihood.eta(self.best)
        factor = whitener(gram(design, self.likelihood.weights * log_cdf_derivatives(eta)[1]))
        whitened = factor.T @ design
        return eta, factor, np.sqrt(np.einsum("ji,ji->i", whitened, whitened))

    def _flips(self, eta: Floats, factor: Floats, error: Floats, count: int) -> Floats:
        """Return the cheapest moves from the best point that reverse the sign of one η."""
        distance = 1 + np.abs(eta)
        near = np.flatnonzero(distance < _REACH * error)
        rows = near[np.argsort(distance[near] / error[near])[:count]]
        shift = -2 * np.copysign(distance[rows], eta[rows]) / error[rows] ** 2
        return self.best + (factor @ factor.T @ self.likelihood.design[:, rows] * shift).T

    def _sketch(self, eta: Floats, error: Floats, rows: int) -> Likelihood:
        """Sample observations by weight, leverage and influence, and reweight without bias."""
        weights = self.likelihood.weights
        scores = weights, weights * error, weights * error * log_cdf_derivatives(eta)[0]
        chance = np.minimum(1, sum(score * (rows / 3 / score.sum()) for score in scores))
        chosen = np.flatnonzero(self.rng.random(len(chance)) < chance)
        return self.likelihood.select(chosen, 1 / chance[chosen])
