"""The range of a quantity over the region: the params whose drop is within a limit.

A linear predictor is profiled like a parameter. An effect is not linear, so profiles only outline
the region, and a search for the effect's peaks starts from the points that they pass.
"""

from math import inf

import numpy as np

from .effects import Effects, MeanSlopes
from .influence import Influence
from .inputs import Floats
from .likelihood import Plane
from .parabola import parabolic_margins
from .peaks import Peaks
from .profile import Profile

_OUTLINED = 16  # loosely held observations whose η is profiled for the outline
_ENDLESS = 1000  # times as steep as the fit; a peak there in an unbounded region would go on moving


class ConfidenceRegion:
    """The params that a likelihood-ratio test would not reject."""

    def __init__(self, profile: Profile, limit: float) -> None:
        self.profile, self.likelihood, self.limit = profile, profile.likelihood, limit
        self.top = Influence(self.likelihood, Plane.whole(profile.size), profile.best)
        # A model always has an intercept, which a fit without one holds at 0.
        padding = (0, 0) if profile.design.intercept else (1, 0)
        self.transform = np.pad(profile.design.transform, (padding, (0, 0)))
        self.origin = np.pad(profile.design.origin, padding)

    def margins(self, rows: Floats) -> Floats:
        """Return how far each row's product with the intercept and coefficients falls and rises."""
        # Scaled to 1, a row of any magnitude survives the change of units.
        scale = np.abs(rows[:, -self.profile.size :]).max(axis=1, keepdims=True)
        rows = rows / np.where(scale, scale, 1) @ self.transform
        margins = np.full((len(rows), 2), np.nan)
        # Preparing the formula costs about as much as profiling one row for each parameter.
        if len(rows) > self.profile.size and len(self.profile.within(self.limit)) == 1:
            margins = parabolic_margins(self.top, rows, self.limit)
        left = np.isnan(margins[:, 0])
        distinct, inverse = np.unique(rows[left], axis=0, return_inverse=True)
        margins[left] = np.reshape([self._profile(row) for row in distinct], (-1, 2))[inverse]
        with np.errstate(over="ignore"):
            return np.asarray(margins * scale)

    def ranges(self, effects: Effects) -> Floats:
        """Return the least and the greatest value of each effect."""
        profile, transform = self.profile, self.transform

        def values(params: Floats) -> Floats:
            return effects.values(params @ transform.T + self.origin)

        def jacobian(params: Floats) -> Floats:
            return effects.jacobian(transform @ params + self.origin) @ transform

        loose = self.likelihood.design.T[self.top.loosest(_OUTLINED)]
        margins = [self._profile(row) for row in (*transform, *jacobian(self.top.params), *loose)]
        outline = np.array([*(top.params for top in profile.within(self.limit)), *profile.trail])
        endless = _ENDLESS * (1 + np.abs(self.top.params).max()) if np.isinf(margins).any() else inf
        peaks = Peaks(profile, self.limit, outline, len(effects.shares))
        batches = list(peaks.fill())
        points, heights = np.vstack(batches), np.vstack([values(batch) for batch in batches])

        def bound(j: int, sign: int) -> float:
            peak = peaks.highest(
                lambda params: sign * values(params)[..., j],
                lambda params: sign * jacobian(params)[j],
                points[np.argsort(-sign * heights[:, j])],
            )
            value = float(values(peak)[j])
            if isinstance(effects, MeanSlopes) and np.abs(peak).max() > endless:
                # As a fit steepens for ever, a slope either grows without bound or vanishes.
                return sign * inf if sign * value > 0 else 0.0
            return value

        return np.reshape([(bound(j, -1), bound(j, 1)) for j in range(heights.shape[1])], (-1, 2))

    def _profile(self, row: Floats) -> Floats:
        """Return how far ``row @ params`` falls and rises."""
        if not (scale := np.abs(row).max()):
            return np.zeros(2)
        pieces = self.profile.pieces(row / scale, self.limit)
        return np.asarray(scale * np.array([pieces[0][0], pieces[-1][1]]) - row @ self.top.params)
