"""A safeguarded Newton method that climbs from many starts in step.

SciPy's optimisers take one start at a time, and spend longer in Python than in the likelihood.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .inputs import Floats
from .likelihood import Likelihood, spectral_factor

_MAX_ITERATIONS = 200
_MAX_BACKTRACKS = 40
# Both in units of Likelihood.movement. Within _TRUSTED the quadratic model is more accurate than
# a difference of two log-likelihoods. A step of _CONVERGED leaves an error of about its square.
_TRUSTED = 1e-3
_CONVERGED = 1e-6


@dataclass(frozen=True)
class Climbs:
    """Where each climb ended, its log-likelihood there, and whether that is a strict maximum."""

    params: Floats
    values: Floats
    converged: NDArray[np.bool_]


def newton_step(likelihood: Likelihood, params: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """Return the Newton step from each point, and whether the likelihood is concave there.

    Along a direction of upward curvature the step is reversed, so that it always leads uphill.
    """
    gradient, information = likelihood.derivatives(params)
    factor, concave = spectral_factor(information)
    return (factor @ (factor.mT @ gradient[..., None]))[..., 0], concave


def climb(likelihood: Likelihood, starts: Floats) -> Climbs:
    """Climb from each start until it converges or can rise no further."""
    params = starts.copy()
    values = likelihood.value(params)
    converged = np.zeros(len(params), dtype=bool)
    active = np.arange(len(params))
    for _ in range(_MAX_ITERATIONS):
        if not active.size:
            break
        step, concave = newton_step(likelihood, params[active])
        movement = likelihood.movement(params[active], step)
        converged[active] = concave & (movement < _CONVERGED)
        trusted = concave & (movement < _TRUSTED)
        params[active], values[active], moved = _backtrack(
            likelihood, params[active], values[active], step, trusted
        )
        active = active[moved & ~converged[active]]
    return Climbs(params, values, converged)


def _backtrack(
    likelihood: Likelihood, params: Floats, values: Floats, step: Floats, trusted: NDArray[np.bool_]
) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """Shorten each step that is not trusted until it raises the likelihood, and take it."""
    moved = np.zeros(len(params), dtype=bool)
    for length in 3.0 ** -np.arange(_MAX_BACKTRACKS):
        pending = np.flatnonzero(~moved)
        if not pending.size:
            break
        trial = params[pending] + length * step[pending]
        reached = likelihood.value(trial)
        accepted = (reached > values[pending]) | trusted[pending]
        taken = pending[accepted]
        params[taken], values[taken], moved[taken] = trial[accepted], reached[accepted], True
    return params, values, moved
