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
"""Five tests can fail by chance, of two samplers in at most four dtypes: 8e-7 for a run."""


def surprise(hits: ArrayLike, trials: ArrayLike, least: ArrayLike, most: ArrayLike) -> Floats:
    """Measure how far counts are from every expected count between `least` and `most`."""
    hits, trials = np.asarray(hits, np.float64), np.asarray(trials, np.float64)
    nearest = np.clip(hits, least, most)
    return np.asarray(rel_entr(hits, nearest) + rel_entr(trials - hits, trials - nearest))


def limit(counts: int) -> float:
    """Return the largest surprise that passes, in a test of so many counts."""
    return math.log(2 * counts / PER_TEST)
