"""Average effects as functions of the params, which here always begin with an intercept.

`values` takes one vector of params or a row for each of several, and returns the effects along the
last axis. `jacobian` takes one vector, and returns a row of derivatives for each effect.
"""

from dataclasses import dataclass

import numpy as np

from .. import cauchit
from .inputs import Floats
from .pairs import Pairs


@dataclass(frozen=True)
class MeanSlopes:
    """The average marginal effect of each covariate."""

    matrix: Floats
    offset: Floats
    shares: Floats

    def values(self, params: Floats) -> Floats:
        density = cauchit.inverse_deriv(_eta(params, self.matrix, self.offset)) @ self.shares
        return np.asarray(density[..., None] * params[..., 1:])

    def jacobian(self, params: Floats) -> Floats:
        eta = _eta(params, self.matrix, self.offset)
        bend = self.shares * cauchit.inverse_deriv2(eta)
        jacobian = np.outer(params[1:], np.append(bend.sum(), bend @ self.matrix))
        jacobian[:, 1:] += self.shares @ cauchit.inverse_deriv(eta) * np.eye(len(jacobian))
        return jacobian


@dataclass(frozen=True)
class MeanChange:
    """The average contrast between paired rows."""

    before: Floats
    after: Floats
    offset: Floats
    shares: Floats

    def values(self, params: Floats) -> Floats:
        return np.asarray(self._pairs(params).change() @ self.shares)[..., None]

    def jacobian(self, params: Floats) -> Floats:
        return self._pairs(params).mean_gradient(self.shares)[None]

    def _pairs(self, params: Floats) -> Pairs:
        eta0, eta1 = (_eta(params, matrix, self.offset) for matrix in (self.before, self.after))
        shift = params[..., 1:] @ (self.after - self.before).T
        return Pairs(self.before, self.after, eta0, eta1, shift)


Effects = MeanSlopes | MeanChange


def _eta(params: Floats, matrix: Floats, offset: Floats) -> Floats:
    return params[..., 1:] @ matrix.T + params[..., :1] + offset
