"""Bounds on many linear predictors at once, by a formula, where its error is shown to be small.

In units u in which the information is the identity, the drop is |u|²/2 − T(u, u, u)/6 and a
remainder, where T holds the third derivatives. So along a unit vector a, it reaches r²/2 at
r + T(a, a, a)·r²/6. That misses the drop by up to r⁴·|T(a, a, ·)|²/8, for the bend of the path,
and r⁴·Σ Mᵢ(zᵢ·a)⁴/24, where Mᵢ bounds the fourth derivative of observation zᵢ within its reach.
"""

import numpy as np

from .influence import Influence
from .inputs import Floats
from .likelihood import Likelihood
from .newton import derivatives, gram

_ERROR = 0.015  # of the drop
_TURNS = (-2.21, -0.5525, 0.1475, 1.047)  # the zeros of the fifth derivative of log F
_TERMS = 30  # the fewest, on average, in a sketch of any sum that would use up the error
_BLOCK = 2**17  # numbers that stay in the cache


def parabolic_margins(top: Influence, rows: Floats, limit: float) -> Floats:
    """Return how far each ``row @ params`` can fall and rise, or NaN where the formula fails."""
    eta, weights, radius = top.eta, top.likelihood.weights, np.sqrt(2 * limit)
    whitened, size = top.root.T @ top.likelihood.design, len(top.root)
    third = _higher_derivatives(eta, weights)[0]
    tensor = np.hstack([gram(whitened, third * component) for component in whitened])

    # Over a range of η, the fourth derivative is largest at a turn or at the end nearest to one.
    turns = (np.clip(turn, eta - radius * top.error, eta + radius * top.error) for turn in _TURNS)
    fourth = np.abs([_higher_derivatives(turn, weights)[1] for turn in turns]).max(axis=0) / 24
    allowed = _ERROR * limit / radius**4
    chance = _TERMS * fourth * top.error**4 / allowed
    sketch = Likelihood(whitened, fourth, eta).sketch(chance, np.random.default_rng(0))

    margins = np.empty((len(rows), 2))
    count = 1 + _BLOCK // (size**2 + len(sketch.weights))
    for start in range(0, len(rows), count):
        along = rows[start : start + count] @ top.root
        error = np.linalg.norm(along, axis=1, keepdims=True)
        along /= np.where(error, error, 1)
        bend = np.einsum("ijk,ik->ij", (along @ tensor).reshape(-1, size, size), along)
        miss = np.vecdot(bend, bend) / 8 + np.square((along @ sketch.design) ** 2) @ sketch.weights
        skew = np.where(miss < allowed, np.vecdot(bend, along) * radius**2 / 6, np.nan)
        margins[start : start + count] = error * (skew[:, None] + [-radius, radius])
    return margins


def _higher_derivatives(eta: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the third and fourth derivatives of each weight · log F(η), to five digits or so."""
    step = 1e-3 * (1 + np.abs(eta))
    below, middle, above = (-derivatives(eta + k * step, weights)[1] for k in (-1, 0, 1))
    return (above - below) / (2 * step), (above - 2 * middle + below) / step**2
