"""The data of one fit, checked."""

from dataclasses import dataclass, replace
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
    row_labels,
)

MAX_COLUMNS = 500
MAX_COUNT = 1e15  # float64 holds every whole number up to 9e15
_ROUNDED = "if it comes from rounded proportions, pass np.round(y)"


@dataclass(frozen=True)
class Observations:
    """Binomial outcomes with their covariates. Rows of zero weight or trials have weight 0."""

    covariates: Floats
    names: Names | None
    successes: Floats
    trials: Floats
    weights: Floats
    offset: Floats
    index: Any  # pandas' labels of the rows, or None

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
        used = frequencies * (sizes > 0)
        return cls(covariates, names, successes, sizes, used, shift, row_labels(X))

    def copy(self) -> "Observations":
        """Return the same data in arrays that the user cannot change later."""
        return replace(
            self,
            covariates=self.covariates.copy(),
            successes=self.successes.copy(),
            offset=self.offset.copy(),
        )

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
    if np.isscalar(y) and not isinstance(y, str):
        raise ValueError(f"y is a single number ({y!r}); pass an outcome for each row of X")
    if np.shape(y)[1:] == (2,):
        raise ValueError(f"y has two columns; {grouped}")
    successes = read_vector(y, "y", rows)
    proportions = ((successes >= 0) & (successes <= 1)).all()
    if trials is None:
        advice = f"code it 0 or 1, or {grouped}"
        if proportions:
            advice = (
                "for proportions of known group sizes pass y=np.round(p * n) and trials=n; "
                "otherwise give each row twice, with y = 1 and weights p, and with y = 0 and "
                "weights 1 − p"
            )
        require((successes == 0) | (successes == 1), successes, "y", advice)
        return successes, np.broadcast_to(1.0, rows)
    sizes = _whole(read_vector(trials, "trials", rows), "trials", "it must be a whole number")
    require(
        (sizes >= 0) & (sizes <= MAX_COUNT), sizes, "trials", f"its range is 0 to {MAX_COUNT:g}"
    )
    advice = "multiply proportions by trials, and round" if proportions else _ROUNDED
    successes = _whole(successes, "y", f"it must be a whole count: {advice}")
    require((successes >= 0) & (successes <= sizes), successes, "y", "its range is 0 to trials")
    return successes, sizes


def _whole(values: Floats, label: str, advice: str) -> Floats:
    # A proportion times its trials is whole only to rounding error.
    nearest = np.rint(values)
    require(np.isclose(values, nearest, rtol=1e-14, atol=0), values, label, advice)
    return nearest
