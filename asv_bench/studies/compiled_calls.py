"""Time cython_api beside the C library and SciPy, from Cython: the figures in docs/compiled.md."""

import tempfile
import timeit
from functools import partial

import numpy as np
import pyximport

COUNT = 1 << 12


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        pyximport.install(build_dir=folder, language_level=3)
        from . import compiled_loops

    rng = np.random.default_rng(0)
    x, p, out = rng.standard_cauchy(COUNT), rng.random(COUNT), np.empty(COUNT)
    print("ns per element")
    for name, points in [("cdf", x), ("logpdf", x), ("ppf", p)]:
        ways = compiled_loops.WAYS
        calls = {
            way: partial(getattr(compiled_loops, name), way, points, 0.5, 2, out) for way in ways
        }
        rounds = [{way: timeit.timeit(calls[way], number=1) for way in ways} for _ in range(200)]
        best = {way: min(times[way] for times in rounds) / COUNT * 1e9 for way in ways}
        print(name, *(f"{way} {time:.1f}" for way, time in best.items()), sep=" | ")


if __name__ == "__main__":
    main()
