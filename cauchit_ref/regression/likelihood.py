"""The log-likelihood of binary outcomes, and the planes to which a fit can be constrained."""

from dataclasses import dataclass

import numpy as np

from .. import cauchy
from .inputs import Floats
from .newton import whitener

_BLOCK = 2048  # observations handled at once where a copy of them all would be large


@dataclass(frozen=True)
class Likelihood:
    """The sum of weightᵢ · log F(ηᵢ), where η = params @ design + offset.

    Since 1 − F(η) = F(−η), a failure is a success with its covariates and offset negated. So
    every observation here is a success, and a group with both outcomes is two observations.
    `design` has shape (parameters, observations).
    """

    design: Floats
    weights: Floats
    offset: Floats

    def eta(self, params: Floats) -> Floats:
        """Return the linear predictor of every observation."""
        return params @ self.design + self.offset

    def value(self, params: Floats) -> Floats:
        """Return the log-likelihood of a point, or of each of several."""
        return np.asarray(cauchy.logcdf(self.eta(params)) @ self.weights)

    def blocks(self) -> list[slice]:
        """Divide the observations into blocks."""
        return [slice(start, start + _BLOCK) for start in range(0, len(self.weights), _BLOCK)]

    def sketch(self, chance: Floats, rng: np.random.Generator) -> "Likelihood":
        """Return an unbiased estimate, which keeps each observation with its own chance."""
        chance = np.minimum(chance, 1)
        rows = np.flatnonzero(rng.random(len(chance)) < chance)
        design = self.design.take(rows, axis=1)
        return Likelihood(design, self.weights[rows] / chance[rows], self.offset[rows])


@dataclass(frozen=True)
class Plane:
    """The params ``origin + free @ u``, for every u."""

    origin: Floats
    free: Floats

    @classmethod
    def whole(cls, size: int) -> "Plane":
        """Return the space of all params."""
        return cls(np.zeros(size), np.eye(size))

    @classmethod
    def where(cls, rows: Floats, values: Floats) -> "Plane":
        """Return the plane on which ``rows @ params == values``.

        Each equation eliminates one parameter. An orthogonal basis would mix the columns of X,
        and one with a wild value would then round the others away.
        """
        origin, free = np.zeros(rows.shape[1]), np.eye(rows.shape[1])
        for row, value in zip(rows, values, strict=True):
            rates = row @ free
            pivot = np.abs(rates).argmax()
            direction = free[:, pivot] / rates[pivot]
            origin = origin + (value - row @ origin) * direction
            free = np.delete(free - np.outer(direction, rates), pivot, axis=1)
        return cls(origin, free)

    def whitener(self, metric: Floats) -> Floats:
        """Return directions that span the plane and are orthonormal under `metric`."""
        return self.free @ whitener(self.free.T @ metric @ self.free)

    def nearest(self, point: Floats, metric: Floats) -> Floats:
        """Return the point of the plane that is nearest to `point` under `metric`."""
        root = self.whitener(metric)
        return self.origin + root @ ((point - self.origin) @ metric @ root)
