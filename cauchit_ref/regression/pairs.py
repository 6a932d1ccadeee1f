"""The finite change in probability between paired rows, without cancellation."""

from dataclasses import dataclass

import numpy as np

from .. import cauchit
from .inputs import Floats


@dataclass(frozen=True)
class Pairs:
    """Covariates and linear predictors before and after a change.

    `shift` is η₁ − η₀ computed from the change in the covariates, so it keeps the digits that
    rounding takes from a large η.
    """

    before: Floats
    after: Floats
    eta0: Floats
    eta1: Floats
    shift: Floats

    def change(self) -> Floats:
        """Return F(η₁) − F(η₀)."""
        # At η = 1e9 a shift of 0.1 survives to six digits. The slope restores the rest.
        close = np.abs(self.shift) < np.abs(self.eta0) / 2
        lost = np.where(close, self.shift - (self.eta1 - self.eta0), 0)
        return np.asarray(
            cauchit.change(self.eta0, self.eta1) + lost * cauchit.inverse_deriv(self.eta1)
        )

    def mean_gradient(self, shares: Floats) -> Floats:
        """Return the derivatives of ``shares @ change()`` by the intercept and coefficients."""
        density0, density1 = cauchit.inverse_deriv(self.eta0), cauchit.inverse_deriv(self.eta1)
        # f₁ − f₀ = −π f₀ f₁ (η₀ + η₁)(η₁ − η₀), and f₁x₁ − f₀x₀ is regrouped around it.
        rise = (
            -np.pi * (density0 * self.eta0 + density0 * self.eta1) * density1 * self.shift * shares
        )
        steeper = np.where((rise > 0)[:, None], self.after, self.before)
        common = shares * np.minimum(density0, density1)
        return np.append(rise.sum(), rise @ steeper + common @ (self.after - self.before))
