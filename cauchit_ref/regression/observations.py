"""The data of one fit, checked."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import cauchy
from .inputs import (
    Floats,
    Names,
    check_aligned,
    read_covariates,
    read_vector,
    read_weights,
    require,
)

MAX_COLUMNS = 500
MAX_COUNT = 1e15  # float64 holds every whole number up to 9e15


@dataclass(frozen=True)
class Observations:
    """Binomial outcomes with their covariates. Rows of zero weight or trials have weight 0."""

    covariates: Floats
    names: Names | None
    successes: Floats
    trials: Floats
    weights: Floats
    offset: Floats

    @classmethod
    def read(cls, X: Any, y: Any, trials: Any, weights: Any, offset: Any) -> "Observations":
        """Check and convert the arguments of `fit`."""
        covariates, names = read_covariates(X)
        rows, columns = covariates.shape
        if columns > MAX_COLUMNS:
            raise ValueError(f"X has {columns} columns and {rows} rows; the limit is {MAX_COLUMNS}")
        successes, sizes = _read_outcomes(y, trials, rows)
        frequencies = read_weights(weights, rows)
        require(frequencies <= MAX_COUNT, frequencies, "weights", f"the limit is {MAX_COUNT:g}")
        if not sizes[frequencies > 0].any():
            raise ValueError("no rows to use: trials is 0 in every row that has weight")
        shift = read_vector(0.0 if offset is None else offset, "offset", rows)
        require(np.abs(shift) <= MAX_COUNT, shift, "offset", f"the limit is ±{MAX_COUNT:g}")
        check_aligned(X=X, y=y, trials=trials, weights=weights, offset=offset)
        return cls(covariates, names, successes, sizes, frequencies * (sizes > 0), shift)

    def loglik_and_deviance(self, eta: Floats) -> tuple[float, float]:
        """Return the log-likelihood, with its binomial coefficients, and the deviance.

        `eta` holds the linear predictor of each row of positive weight.
        """
        from scipy.special import xlog1py

        used = self.weights > 0
        successes, trials, weights = self.successes[used], self.trials[used], self.weights[used]
        # Written out, both are small differences between terms as large as `trials`.
        counts = np.array([successes, trials - successes])
        expected = trials * cauchy.cdf(np.array([eta, -eta]))
        excess = counts - expected
        deviance = 2 * float(np.sum(weights * (xlog1py(counts, excess / expected) - excess)))
        saturated = _stirling_remainder(trials) - _stirling_remainder(counts).sum(axis=0)
        return float(weights @ saturated) - deviance / 2, deviance


def _stirling_remainder(n: Floats) -> Floats:
    """Return log n! − (n·log n − n). The terms left out cancel in a saturated binomial."""
    from scipy.special import gammaln, xlogy

    large = np.maximum(n, 20)  # from here on, the next term of the series is below 2e-15
    series = np.polyval([-1 / 1680, 1 / 1260, -1 / 360, 1 / 12], large**-2.0) / large
    return np.where(
        n < 20, gammaln(n + 1) - xlogy(n, n) + n, np.log(2 * np.pi * large) / 2 + series
    )


def _read_outcomes(y: Any, trials: Any, rows: int) -> tuple[Floats, Floats]:
    grouped = "for grouped data pass counts of successes as y, and the group sizes as trials="
    if np.isscalar(y):
        raise ValueError(f"y is a single number or name ({y!r}); pass an outcome for each row of X")
    if np.shape(y)[1:] == (2,):
        raise ValueError(f"y has two columns; {grouped}")
    successes = read_vector(y, "y", rows)
    if trials is None:
        require(
            (successes == 0) | (successes == 1), successes, "y", f"code it 0 or 1, or {grouped}"
        )
        return successes, np.broadcast_to(1.0, rows)
    sizes = _whole(read_vector(trials, "trials", rows), "trials", "it must be a whole number")
    require(
        (sizes >= 0) & (sizes <= MAX_COUNT), sizes, "trials", f"its range is 0 to {MAX_COUNT:g}"
    )
    successes = _whole(successes, "y", "it must be a whole count: multiply proportions by trials")
    require((successes >= 0) & (successes <= sizes), successes, "y", "its range is 0 to trials")
    return successes, sizes


def _whole(values: Floats, label: str, advice: str) -> Floats:
    # A proportion times its trials is whole only to rounding error.
    nearest = np.rint(values)
    require(np.isclose(values, nearest, rtol=1e-14, atol=0), values, label, advice)
    return nearest
