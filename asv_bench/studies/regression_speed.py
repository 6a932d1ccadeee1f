"""CPU time and peak memory of `fit`, beside one IRLS run of statsmodels, and time of intervals."""

import tracemalloc
from functools import partial
from time import process_time
from timeit import timeit

import numpy as np

from asv_bench.peers.timing import race
from asv_bench.studies.regression_search import Floats, irls
from cauchit_ref import fit


def problem(rows: int, columns: int, kind: str) -> tuple[Floats, Floats]:
    rng = np.random.default_rng(rows)
    X = rng.standard_normal((rows, columns))
    y = 0.3 + X @ rng.standard_normal(columns) > rng.standard_cauchy(rows)
    if kind == "outliers":
        X[: rows // 20] *= 30
        y[: rows // 20] = rng.random(rows // 20) < 0.5
    return X, 1.0 * (np.arange(rows) < 20 if kind == "rare" else y)


if __name__ == "__main__":
    cases = [(rows, 10, kind) for rows in (700, 50_000) for kind in ("plain", "outliers")]
    for case in [*cases, (20_000, 100, "plain"), (500_000, 10, "plain"), (500_000, 10, "rare")]:
        data = problem(*case)
        calls = {"fit": partial(fit, *data), "statsmodels": partial(irls, *data)}
        seconds = race(calls, rounds=5 if case[0] < 1000 else 0)
        tracemalloc.start()
        model = fit(*data)
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        seconds["summary"] = timeit(model.summary, timer=process_time, number=1)
        if case[2] != "rare":
            X = data[0]
            rows = 1_000_000 if case[0] >= 50_000 and case[2] == "plain" else 100
            new = np.random.default_rng(0).standard_normal((rows, X.shape[1]))
            for name, call in {
                f"{rows:,} probabilities": partial(model.predict_interval, new),
                "marginal effects": partial(model.average_marginal_effects, X),
            }.items():
                seconds[name] = timeit(call, timer=process_time, number=1)
        print(case, {k: f"{s:.2g} s" for k, s in seconds.items()}, f"{megabytes:.0f} MB")
