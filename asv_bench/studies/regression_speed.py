"""Time and memory of `fit`, search included, beside one IRLS run of statsmodels.

    OMP_NUM_THREADS=1 taskset -c 0 python asv_bench/studies/regression_speed.py

Times are CPU seconds, the best of three. Memory is the peak of NumPy's allocations.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from regression_search import Floats, irls

from cauchit_ref.regression import fit

COLUMNS = 10
LARGEST_FOR_PEER = 500_000


def problem(rows: int, outliers: float) -> tuple[Floats, Floats]:
    """Draw from a cauchit model, and then multiply a share of the rows of X by 30."""
    rng = np.random.default_rng(rows)
    X = rng.standard_normal((rows, COLUMNS))
    y = 0.3 + X @ rng.standard_normal(COLUMNS) > rng.standard_cauchy(rows)
    spoilt = rng.random(rows) < outliers
    X[spoilt] *= 30
    y[spoilt] = rng.random(spoilt.sum()) < 0.5
    return X, y.astype(float)


def seconds(run: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        began = time.process_time()
        run()
        times.append(time.process_time() - began)
    return min(times)


def megabytes(run: Callable[[], object]) -> float:
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--rows", nargs="+", type=int, default=(100, 700, 50_000, 500_000, 5_000_000)
    )
    print("     rows outliers    fit s   fit MB statsmodels s speed-up")
    for rows in parser.parse_args().rows:
        for outliers in (0, 0.05):
            data = problem(rows, outliers)
            ours = seconds(partial(fit, *data))
            line = f"{rows:9,} {outliers:8.0%} {ours:8.3f} {megabytes(partial(fit, *data)):8.0f}"
            if rows <= LARGEST_FOR_PEER:
                theirs = seconds(partial(irls, *data))
                line += f" {theirs:13.3f} {theirs / ours:8.2f}"
            print(line, flush=True)


if __name__ == "__main__":
    main()
