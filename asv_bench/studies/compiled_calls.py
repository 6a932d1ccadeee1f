"""Time cython_api from Cython and Numba, beside libm and SciPy: the figures in compiled.md."""

import tempfile
import timeit
from collections.abc import Callable
from functools import partial

import numba
import numpy as np
import pyximport

from cauchit_ref import cauchy

COUNT = 1 << 12


def in_numba(function: Callable[..., float]) -> Callable[..., None]:
    @numba.njit
    def fill(points: np.ndarray, loc: float, scale: float, out: np.ndarray) -> None:
        for i in range(len(points)):
            out[i] = function(points[i], loc=loc, scale=scale)

    return fill


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        pyximport.install(build_dir=folder, language_level=3)
        from . import compiled_loops

    rng = np.random.default_rng(0)
    x, p, out = rng.standard_cauchy(COUNT), rng.random(COUNT), np.empty(COUNT)
    print("ns per element")
    for name, points in [("cdf", x), ("logpdf", x), ("ppf", p)]:
        loop, arguments = getattr(compiled_loops, name), (points, 0.5, 2.0, out)
        calls = {way: partial(loop, way, *arguments) for way in compiled_loops.WAYS}
        calls["numba"] = partial(in_numba(getattr(cauchy, name)), *arguments)
        rounds = [{way: timeit.timeit(calls[way], number=1) for way in calls} for _ in range(200)]
        best = {way: min(times[way] for times in rounds) / COUNT * 1e9 for way in calls}
        print(name, *(f"{way} {time:.1f}" for way, time in best.items()), sep=" | ")


if __name__ == "__main__":
    main()
