"""How often 95% intervals from the likelihood, and by Wald's method, hold the truth."""

import argparse
import warnings
from contextlib import suppress

import numpy as np

from cauchit_ref import CauchitModel, SeparationError, fit

CASES = [(30, 1), (30, 3), (30, 10), (100, 10)]  # rows and true slope


def intervals(model: CauchitModel, x: np.ndarray) -> np.ndarray:
    """Return a row with the value and the bounds of a probability and of each average."""
    estimates = [
        model.predict_interval([0.5]),
        model.average_marginal_effects(x),
        model.average_contrast(x, x + 1),
    ]
    return np.array([np.ravel([each.value, each.lower, each.upper]) for each in estimates])


def coverage(rows: int, slope: int, draws: int) -> np.ndarray:
    """Return each method's share of intervals that cover each quantity, then of slopes above 0."""
    rng, outcomes = np.random.default_rng([rows, slope]), list[object]()
    true = CauchitModel(intercept=0, coef=[slope], cov=np.zeros((2, 2)))
    while len(outcomes) < draws:
        x = rng.standard_normal(rows)
        with suppress(SeparationError):
            model = fit(x, slope * x > rng.standard_cauchy(rows))
            wald = CauchitModel(intercept=model.intercept, coef=model.coef, cov=model.cov)
            slopes = model.conf_int()[1], model.coef + 1.96 * model.se[1] * np.array([-1, 1])
            truth, outcome = np.append(slope, intervals(true, x)[:, 0]), []
            for method, ends in zip([model, wald], slopes, strict=True):
                low, high = np.vstack([ends, intervals(method, x)[:, 1:]]).T
                outcome.append([*(low < truth) & (truth < high), low[0] > 0])
            outcomes.append(outcome)
    return np.asarray(np.array(outcomes).mean(axis=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=400)
    draws = parser.parse_args().draws
    warnings.simplefilter("ignore")  # about intervals in pieces
    print("Likelihood, then Wald: covers slope, probability, effect, contrast; slope is above 0")
    for case in CASES:
        print(*case, *coverage(*case, draws), flush=True)
