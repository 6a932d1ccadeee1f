"""The one inequality behind every test, and so the rate of false alarms.

Let K count the successes of n independent trials whose mean probability is at most p. Then, for
k > np, P(K ≥ k) ≤ exp(−s), where s = k·log(k/np) + (n − k)·log((n − k)/(n − np)) is called the
*surprise* of k. The same holds below the mean, and for draws without replacement (Hoeffding's
theorems 1 and 4). It is a bound for every n, and not an approximation.

A test that looks at m counts, each on two sides, fails only at a surprise above
log(2m/`PER_TEST`). By the union bound, a right sampler fails it with probability below `PER_TEST`,
however the counts depend on each other.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr

from ...catalog.points import Floats

PER_TEST = 2e-8
"""Six tests can fail by chance, of two samplers in at most four dtypes: 9.6e-7 for a run."""


def surprise(hits: ArrayLike, trials: ArrayLike, least: ArrayLike, most: ArrayLike) -> Floats:
    """Measure how far counts are from every expected count between `least` and `most`."""
    hits, trials = np.asarray(hits, np.float64), np.asarray(trials, np.float64)
    nearest = np.clip(hits, least, most)
    return np.asarray(rel_entr(hits, nearest) + rel_entr(trials - hits, trials - nearest))


def limit(counts: int) -> float:
    """Return the largest surprise that passes, in a test of so many counts."""
    return math.log(2 * counts / PER_TEST)


def has_grown(then: float, now: float) -> bool:
    """Say whether a fault is over twice its former size, by more than chance explains.

    A size is a surprise or a rare count, so its square root varies by less than 1 from run to run.
    """
    return math.sqrt(now) > math.sqrt(2 * then) + math.sqrt(limit(1))
