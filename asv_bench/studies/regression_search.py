"""How often `fit` reaches the best maximum that a search from many random starts finds.

The reference shares no code with `fit`. It has its own likelihood, in NumPy, and its own
optimiser, Levenberg-Marquardt. statsmodels is scored on the same problems.
"""

import argparse
import warnings
from collections import Counter
from contextlib import suppress

import numpy as np
import statsmodels.api as sm
from numpy.typing import NDArray

from cauchit_ref.regression import SeparationError, fit

Floats = NDArray[np.float64]


def problem(seed: int, fewest: int, most: int) -> tuple[Floats, Floats]:
    """Draw 1 to 10 correlated covariates and an outcome, and add leverage outliers."""
    rng = np.random.default_rng(seed)
    n = round(np.exp(rng.uniform(np.log(fewest), np.log(most))))
    p = rng.integers(1, min(10, n // 5) + 1)
    X = rng.standard_normal((n, p)) + rng.uniform(0, 1) * rng.standard_normal((n, 1))
    if p > 2 and rng.random() < 0.3:
        X[:, 0] = X[:, 0] > 0.5
    signal = X @ rng.standard_normal(p)
    strength = rng.choice([1, 3, 10, 30])  # the last two leave the outcomes nearly separated
    noise = rng.standard_cauchy(n) if rng.random() < 0.5 else rng.logistic(size=n)
    y = strength * signal / signal.std() + rng.standard_normal() > noise
    outliers = rng.choice(n, rng.integers(1, max(2, n // 10) + 1), replace=False)
    spoilt = rng.random((len(outliers), p)) < rng.choice([0.5, 1])
    X[outliers] *= np.where(spoilt, 10 ** rng.uniform(0.5, 2, (len(outliers), 1)), 1)
    y[outliers] ^= rng.random(len(outliers)) < rng.choice([0.5, 1])
    return X, y.astype(float)


def loglik(Z: Floats, params: Floats) -> Floats:
    """Sum log F(Z @ params), where Z is the design with the rows of failures negated."""
    return np.asarray(np.log(np.arctan2(1, -params @ Z.T) / np.pi).sum(axis=-1))


def reference(Z: Floats, seed: int, starts: int) -> float:
    """Return the highest log-likelihood reached from the random starts."""
    rng = np.random.default_rng([seed, 1])
    n, p = Z.shape
    # Half point anywhere, and half are least-squares fits to a few rows.
    subsets = Z[rng.integers(n, size=(starts // 2, 2 * p))]
    params = np.vstack([rng.standard_normal((starts // 2, p)), np.linalg.pinv(subsets).sum(2)])
    params *= 10 ** rng.uniform(-1, 2, (starts, 1))
    products = (Z[:, :, None] * Z[:, None, :]).reshape(n, -1)
    values, damping, active = loglik(Z, params), np.ones(starts), np.arange(starts)
    for _ in range(500):
        eta = params[active] @ Z.T
        slope = 1 / ((1 + eta**2) * np.arctan2(1, -eta))
        curvature = slope * (slope + 2 * eta / (1 + eta**2))
        damped = curvature + damping[active, None] / (1 + eta**2)
        gradient = slope @ Z
        step = np.linalg.solve((damped @ products).reshape(-1, p, p), gradient[..., None])[..., 0]
        reached = loglik(Z, params[active] + step)
        rose = reached > values[active]
        params[active[rose]] += step[rose]
        values[active[rose]] = reached[rose]
        damping[active] *= np.where(rose, 0.3, 4)
        active = active[np.abs((gradient * step).sum(axis=1)) > 1e-10]
        if not active.size:
            break
    return float(values.max())


def irls(X: Floats, y: Floats) -> Floats:
    family = sm.families.Binomial(sm.families.links.Cauchy())
    with warnings.catch_warnings(action="ignore"):
        return np.asarray(sm.GLM(y, sm.add_constant(X), family).fit().params)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", nargs=2, type=int, default=(11_000, 11_300))
    parser.add_argument("--rows", nargs=2, type=int, default=(15, 700))
    parser.add_argument("--starts", type=int, default=300)
    options, tally = parser.parse_args(), Counter[str]()
    for seed in range(*options.seeds):
        X, y = problem(seed, *options.rows)
        with suppress(SeparationError):
            model, Z = fit(X, y), sm.add_constant(X) * (2 * y - 1)[:, None]
            best = reference(Z, seed, options.starts)
            tally["fitted"] += 1
            tally["with several maxima"] += len(model.local_maxima) > 1
            tally["fit matches"] += int(loglik(Z, model.params) > best - 1e-6)
            tally["statsmodels matches"] += int(loglik(Z, irls(X, y)) > best - 1e-3)
    print(dict(tally))


if __name__ == "__main__":
    main()
