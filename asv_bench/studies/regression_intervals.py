"""How often the bounds of an `Estimate` are those that brute force finds.

The reference takes the fit's maxima as starts, and shares no code with the library. Long random
walks fill the params that a test would not reject, and differential evolution pushes each quantity
to its extremes among them. A bound is narrow if that passes it at 98% of the χ² quantile, and
unconfirmed if that cannot reach it at 102%.
"""

import argparse
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from cauchit_ref import SeparationError, fit

Floats = NDArray[np.float64]
Quantity = Callable[[Floats], Floats]  # of each row of an array of params


def problem(seed: int, fewest: int, most: int, widest: int) -> dict[str, Any]:
    """Draw the arguments of a fit, which may have outliers, trials, weights and an offset."""
    rng = np.random.default_rng(seed)
    n = round(np.exp(rng.uniform(np.log(fewest), np.log(most))))
    p = rng.integers(1, min(widest, n // 4) + 1)
    X = rng.standard_normal((n, p)) + rng.random() * rng.standard_normal((n, 1))
    if p > 1 and rng.random() < 0.3:
        X[:, 0] = X[:, 0] > 0.5
    trials = rng.integers(1, rng.choice([2, 2, 2, 6]), n)
    weights = [np.ones(n), rng.integers(1, 4, n), rng.uniform(0.2, 2, n)][rng.choice([0, 0, 1, 2])]
    offset = rng.choice([0, 0, 1]) * rng.standard_normal(n)
    signal = X @ rng.standard_normal(p)
    eta = rng.choice([1, 3, 10, 30]) * signal / signal.std() + rng.standard_normal() + offset
    y = rng.binomial(trials, stats.cauchy.cdf(eta))
    outliers = rng.choice(n, rng.integers(2 + n // 15), replace=False)
    X[outliers] *= 10 ** rng.uniform(0, 1.5, (len(outliers), 1))
    y[outliers] = rng.binomial(trials[outliers], 0.5)
    if rng.random() < 0.3:
        X = (X + 10 ** rng.uniform(0, 6, p)) * 10 ** rng.uniform(-8, 8, p)
    return {"X": X, "y": y, "trials": trials, "weights": weights, "offset": offset}


def cdf(eta: Floats) -> Floats:
    return np.arctan2(1, -eta) / np.pi


class Reference:
    """The likelihood of a problem, in params for centred and scaled columns."""

    def __init__(self, data: dict[str, Any], walkers: int, steps: int) -> None:
        self.centre, self.spread = np.median(data["X"], axis=0), data["X"].std(axis=0)
        self.walkers, self.steps, self.rng = walkers, steps, np.random.default_rng(0)
        counts = np.append(*data["weights"] * np.array([data["y"], data["trials"] - data["y"]]))
        rows = np.column_stack([self.design(data["X"]), data["offset"]])
        self.rows, self.counts = np.vstack([rows, -rows])[counts > 0].T, counts[counts > 0]

    def design(self, X: Floats) -> Floats:
        return np.column_stack([np.ones(len(X)), (X - self.centre) / self.spread])

    def params(self, params: Floats) -> Floats:
        """Convert rows of params from the units of X."""
        coef = params[:, 1:]
        return np.column_stack([params[:, 0] + coef @ self.centre, coef * self.spread])

    def loglik(self, params: Floats) -> Floats:
        eta = params @ self.rows[:-1] + self.rows[-1]
        return np.asarray(np.log(cdf(eta)) @ self.counts)

    def propose(self, params: Floats) -> Floats:
        """Move each point by a multiple of the difference of two others, or else stretch it."""
        first, second = params[self.rng.integers(len(params), size=(2, len(params)))]
        length = 10 ** self.rng.uniform(-2, 0.2, (len(params), 1))
        stretched = params * np.exp(length * self.rng.standard_normal(length.shape))
        moved = params + length * (first - second)
        return np.where(self.rng.random(length.shape) < 0.15, stretched, moved)

    def fill(self, maxima: Floats, floor: float) -> Floats:
        """Return points above a log-likelihood, from walks that may pass below it for a while."""
        params = maxima[self.rng.integers(len(maxima), size=self.walkers)]
        params = params * (1 + 0.01 * self.rng.standard_normal(params.shape))
        heights = np.minimum(self.loglik(params), floor)
        found = [maxima[self.loglik(maxima) >= floor]]
        for step in range(4 * self.steps):
            moved = self.propose(params)
            reached = np.minimum(self.loglik(moved), floor)
            heat = 1 - step % self.steps / self.steps
            accepted = reached - heights >= heat * np.log(self.rng.random(len(params)))
            params[accepted], heights[accepted] = moved[accepted], reached[accepted]
            found.append(moved[reached == floor])
        return np.vstack(found)

    def evolve(self, quantity: Quantity, points: Floats, floor: float) -> Floats:
        """Return points above a log-likelihood at which the quantity is as great as can be."""
        ranks = np.geomspace(1, len(points), self.walkers).astype(int) - 1
        blocks = np.array_split(points, 1 + len(points) // self.walkers)
        params = points[np.argsort(-np.concatenate([quantity(block) for block in blocks]))[ranks]]
        values = quantity(params)
        for step in range(self.steps):
            moved = self.propose(params)
            reached = quantity(moved)
            better = np.flatnonzero(reached > values)
            better = better[self.loglik(moved[better]) >= floor]
            params[better], values[better] = moved[better], reached[better]
            if step > self.steps // 3 and step % 10 == 0:  # the best replace the worst
                order, few = np.argsort(values), self.walkers // 5
                params[order[:few]], values[order[:few]] = (
                    params[order[-few:]],
                    values[order[-few:]],
                )
        return np.asarray(params)


def probability(Z: Floats, offset: Floats, params: Floats) -> Floats:
    return cdf(params @ Z + offset)


def slope(Z: Floats, offset: Floats, shares: Floats, unit: Floats, params: Floats) -> Floats:
    return np.asarray(params @ unit * (1 / (1 + (params @ Z.T + offset) ** 2) @ shares) / np.pi)


def change(Z0: Floats, Z1: Floats, offset: Floats, shares: Floats, params: Floats) -> Floats:
    return np.asarray((cdf(params @ Z1.T + offset) - cdf(params @ Z0.T + offset)) @ shares)


def estimates(
    model: Any, data: dict[str, Any], reference: Reference, level: float
) -> Iterator[tuple[str, Quantity, float, float]]:
    """Yield the kind, the definition and the library's bounds of several quantities.

    They are three probabilities, and one column's effects over all the rows and at one of them.
    """
    X, offset, weights = data["X"], data["offset"], data["weights"] * data["trials"]
    Z, rng = reference.design(X), np.random.default_rng(len(X))
    rows = rng.choice(len(X), 3, replace=False)
    got = model.predict_interval(X[rows], level, offset=offset[rows])
    for i, lower, upper in zip(rows, got.lower, got.upper, strict=True):
        yield "probability", partial(probability, Z[i], offset[i]), lower, upper

    j = rng.integers(X.shape[1])
    after = X + np.eye(X.shape[1])[j] * reference.spread[j] / 2
    unit = np.eye(Z.shape[1])[1 + j] / reference.spread[j]
    for some in slice(None), rows[:1]:
        options = {"weights": weights[some], "offset": offset[some], "level": level}
        cases = offset[some], weights[some] / weights[some].sum()
        got = model.average_marginal_effects(X[some], **options)
        yield "marginal effect", partial(slope, Z[some], *cases, unit), got.lower[j], got.upper[j]
        got = model.average_contrast(X[some], after[some], **options)
        quantity = partial(change, Z[some], reference.design(after[some]), *cases)
        yield "contrast", quantity, got.lower, got.upper


def verdicts(data: dict[str, Any], level: float) -> Iterator[tuple[str, str]]:
    """Yield the kind of each bound, and whether it is right, narrow or unconfirmed."""
    model, reference = fit(**data), Reference(data, walkers=200, steps=500)
    claims = list(estimates(model, data, reference, level))
    maxima = reference.params(np.array([maximum.params for maximum in model.local_maxima]))
    limit = stats.chi2.ppf(level, 1) / 2
    inner, outer = reference.loglik(maxima[0]) - limit * np.array([0.98, 1.02])
    points = reference.fill(maxima, inner)
    for kind, quantity, lower, upper in claims:
        for height, bound in (lambda b, q=quantity: -q(b), -lower), (quantity, upper):
            within = reference.evolve(height, points, inner)
            beyond = reference.evolve(height, np.vstack([within, points[::50]]), outer)
            # A bound at a peak inside the region does not move with the limit.
            slack = 1e-6 * abs(bound) if np.isfinite(bound) else 0
            if height(within).max() > bound + slack:
                yield kind, "narrow"
            else:
                yield kind, "right" if height(beyond).max() >= bound - slack else "unconfirmed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", nargs=2, type=int, default=(5000, 5300))
    parser.add_argument("--rows", nargs=2, type=int, default=(8, 200))
    parser.add_argument("--columns", type=int, default=5)
    parser.add_argument("--level", type=float, default=0.95)
    options, tally = parser.parse_args(), Counter[tuple[str, str]]()
    warnings.simplefilter("ignore", UserWarning)  # that the model has moved
    for seed in range(*options.seeds):
        with suppress(SeparationError):
            found = list(verdicts(problem(seed, *options.rows, options.columns), options.level))
            tally.update(found)
            if doubts := [verdict for verdict in found if verdict[1] != "right"]:
                print("seed", seed, *doubts, flush=True)
    print(*sorted(tally.items()), sep="\n")


if __name__ == "__main__":
    main()
