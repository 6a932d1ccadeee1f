"""The log-likelihood and its derivatives, at many parameter vectors at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .. import cauchit, cauchy
from .inputs import Floats

# Linear predictors handled at once: few enough for them and their covariates to stay in the cache.
_BLOCK = 2**13


@dataclass(frozen=True)
class Likelihood:
    """The sum of weightᵢ · log F(ηᵢ), where η = params @ design + offset.

    Since 1 − F(η) = F(−η), a failure is a success with its covariates and offset negated. So
    every observation here is a success, and a group with both outcomes is two observations.

    `design` has shape (parameters, observations). Methods take `params` of shape
    (points, parameters) and give a result for each point.
    """

    design: Floats
    weights: Floats
    offset: Floats

    def value(self, params: Floats) -> Floats:
        """Return the log-likelihood."""
        total = np.zeros(len(params))
        for points, rows, eta in self._blocks(params):
            total[points] += cauchy.logcdf(eta) @ self.weights[rows]
        return total

    def derivatives(self, params: Floats) -> tuple[Floats, Floats]:
        """Return the gradient and the observed information, which is minus the Hessian."""
        gradient = np.zeros_like(params)
        information = np.zeros((*params.shape, len(self.design)))
        for points, rows, eta in self._blocks(params):
            slope, curvature = log_cdf_derivatives(eta)
            gradient[points] += (slope * self.weights[rows]) @ self.design[:, rows].T
            information[points] += gram(self.design[:, rows], curvature * self.weights[rows])
        return gradient, information

    def movement(self, params: Floats, step: Floats) -> Floats:
        """Return the largest change that a step makes to any η, relative to 1 + |η|.

        That is the scale on which log F bends, whatever the weights and the units of X.
        """
        largest = np.zeros(len(params))
        for points, rows, eta in self._blocks(params):
            change = np.abs(step[points] @ self.design[:, rows]) / (1 + np.abs(eta))
            largest[points] = np.maximum(largest[points], change.max(axis=1))
        return largest

    def eta(self, params: Floats) -> Floats:
        """Return the linear predictor of every observation."""
        return params @ self.design + self.offset

    def select(self, rows: NDArray[np.intp], inflation: Floats) -> "Likelihood":
        """Return the likelihood of some observations, with their weights multiplied."""
        design = self.design.take(rows, axis=1)
        return Likelihood(design, self.weights[rows] * inflation, self.offset[rows])

    def _blocks(self, params: Floats) -> Iterator[tuple[slice, slice, Floats]]:
        observations = len(self.weights)
        for rows in _slices(observations, _BLOCK):
            for points in _slices(len(params), _BLOCK // observations):
                yield points, rows, params[points] @ self.design[:, rows] + self.offset[rows]


def log_cdf_derivatives(eta: Floats) -> tuple[Floats, Floats]:
    """Return the first derivative of log F, and minus the second."""
    probability = cauchy.cdf(eta)
    slope = cauchit.inverse_deriv(eta) / probability
    return slope, slope * slope - cauchit.inverse_deriv2(eta) / probability


def gram(design: Floats, weights: Floats) -> Floats:
    """Return the sum of weightᵢ · zᵢzᵢᵀ over observations; `weights` may be a stack of vectors."""
    size, observations = design.shape
    total = np.zeros((weights[..., 0].size * size, size))
    for rows in _slices(observations, _BLOCK):
        weighted = design[:, rows] * weights[..., None, rows]
        total += weighted.reshape(len(total), -1) @ design[:, rows].T
    return total.reshape(*weights.shape[:-1], size, size)


def whitener(matrix: Floats) -> Floats:
    """Return W such that W @ W.T inverts a symmetric matrix, or each of a stack of them.

    Eigenvalues are replaced by their magnitudes, and kept above rounding error.
    """
    return spectral_factor(matrix)[0]


def spectral_factor(matrix: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """Return the `whitener`, and whether the matrix is positive definite."""
    # Small eigenvalues survive only if the diagonal is balanced first.
    scale = np.sqrt(np.abs(np.diagonal(matrix, axis1=-2, axis2=-1)))[..., None]
    scale[scale == 0] = 1
    values, vectors = np.linalg.eigh(matrix / scale / scale.mT)
    magnitudes = np.maximum(np.abs(values), np.finfo(float).eps)
    return vectors / scale / np.sqrt(magnitudes)[..., None, :], values[..., 0] > 0


def _slices(length: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(start, start + size) for start in range(0, length, size))
