"""Which observations matter at a point of the likelihood."""

import numpy as np
from numpy.typing import NDArray

from .inputs import Floats
from .likelihood import Likelihood, Plane
from .newton import Climb, derivatives

_REACH = 8  # standard errors; to flip an observation from further costs over 8²/2 in loglik


class Influence:
    """The linear predictor of each observation at a point, and how loosely the data hold it."""

    def __init__(self, likelihood: Likelihood, plane: Plane, point: Climb) -> None:
        self.likelihood = likelihood
        self.params = point.params
        self.eta = likelihood.eta(point.params)
        self.root = plane.whitener(point.information)
        whitened = (self.root.T @ likelihood.design[:, rows] for rows in likelihood.blocks())
        # The standard error of each η.
        self.error = np.sqrt(np.concatenate([np.einsum("ji,ji->i", z, z) for z in whitened]))

    def loosest(self, count: int) -> NDArray[np.intp]:
        """Return up to `count` observations: those whose η is cheapest to reverse."""
        distance = 1 + np.abs(self.eta)
        near = np.flatnonzero(distance < _REACH * self.error)
        return near[np.argsort(distance[near] / self.error[near])[:count]]

    def flips(self, count: int) -> Floats:
        """Return up to `count` points: the cheapest moves that each reverse the sign of one η."""
        rows, distance = self.loosest(count), 1 + np.abs(self.eta)
        directions = self.root.T @ self.likelihood.design[:, rows] / self.error[rows]
        lengths = -2 * np.copysign(distance[rows], self.eta[rows]) / self.error[rows]
        return np.asarray(self.params + (self.root @ (directions * lengths)).T)

    def nearby(self, pairs: int, rng: np.random.Generator) -> Floats:
        """Return random points some standard errors away, in opposite pairs."""
        moves = _REACH * rng.standard_normal((pairs, self.root.shape[1])) @ self.root.T
        return self.params + np.vstack([moves, -moves])

    def shares(self) -> Floats:
        """Return each observation's share of a sketch.

        Equal parts go by weight, by the error of η, by leverage, and by pull on the estimate.
        """
        weights, error = self.likelihood.weights, self.error
        pull = derivatives(self.eta, weights)[0] * error
        claims = weights, weights * error, weights * error**2, pull
        return np.asarray(sum(claim / (len(claims) * claim.sum()) for claim in claims))
