"""Which observations matter at a point of the likelihood."""

import numpy as np

from .inputs import Floats
from .likelihood import Likelihood, gram, log_cdf_derivatives, whitener

_REACH = 8  # standard errors; to flip an observation from further costs over 8²/2 in loglik


class Influence:
    """The linear predictor of each observation at `params`, and how loosely the data hold it."""

    def __init__(self, likelihood: Likelihood, params: Floats) -> None:
        self.likelihood = likelihood
        self.params = params
        self.eta = likelihood.eta(params)
        self.slope, curvature = log_cdf_derivatives(self.eta)
        self.root = whitener(gram(likelihood.design, likelihood.weights * curvature))
        whitened = self.root.T @ likelihood.design
        self.error = np.sqrt(np.einsum("ji,ji->i", whitened, whitened))  # standard error of η

    def flips(self, count: int) -> Floats:
        """Return up to `count` points: the cheapest moves that each reverse the sign of one η."""
        distance = 1 + np.abs(self.eta)
        near = np.flatnonzero(distance < _REACH * self.error)
        rows = near[np.argsort(distance[near] / self.error[near])[:count]]
        directions = self.root.T @ self.likelihood.design[:, rows] / self.error[rows]
        lengths = -2 * np.copysign(distance[rows], self.eta[rows]) / self.error[rows]
        return np.asarray(self.params + (self.root @ (directions * lengths)).T)

    def nearby(self, pairs: int, rng: np.random.Generator) -> Floats:
        """Return random points some standard errors away, in opposite pairs."""
        moves = _REACH * rng.standard_normal((pairs, len(self.params))) @ self.root.T
        return self.params + np.vstack([moves, -moves])

    def sketch(self, rows: int, rng: np.random.Generator) -> Likelihood:
        """Return an unbiased estimate of the likelihood, from about `rows` observations.

        A third each are drawn by weight, by leverage, and by their pull on the estimate.
        """
        weights = self.likelihood.weights
        scores = weights, weights * self.error, weights * self.error * self.slope
        chance = np.minimum(1, sum(score / score.sum() for score in scores) * (rows / 3))
        chosen = np.flatnonzero(rng.random(len(chance)) < chance)
        return self.likelihood.select(chosen, 1 / chance[chosen])
