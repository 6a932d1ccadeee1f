"""Time cauchit_ref on one core beside NumPy, SciPy, statsmodels, torch, JAX and `stable`."""

# ruff: noqa: E402

import argparse
import json
import os
import subprocess
import sys
from dataclasses import asdict
from fnmatch import fnmatchcase
from itertools import product

# Libraries size their thread pools on import, by these variables or by the CPUs that they may use.
os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", CAUCHIT_REF_NUM_THREADS="1")
os.environ.update(JAX_PLATFORMS="cpu", JAX_ENABLE_X64="1", JAX_CPU_ENABLE_ASYNC_DISPATCH="0")

import numpy as np

from cauchit_ref._kernels import ISA

from ..benchmarks.workloads import DTYPES, FUNCTIONS, everyday, scalar_parameters
from . import page, results
from .contenders import everyone, packaged
from .timing import race

ROUNDS = {2**14: 5, 2**20: 2}
"""Each size, and how many turns the contenders get at it."""

HELD_TO_AVX2 = {
    "CAUCHIT_REF_ISA": "avx2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2",
}


def measure(name: str, dtype: str) -> list[results.Timing]:
    timings = []
    for size, rounds in ROUNDS.items():
        arrays, label = everyday(name, dtype, size), f"{size:,}"
        cases = {f"{label}, standard": {}}
        if parameters := scalar_parameters(name):
            cases[f"{label}, loc and scale"] = parameters
        for case, given in cases.items():
            seconds = race(everyone(name, arrays, **given), rounds)
            timings.append(results.Timing(name, dtype, size, case, seconds))
    if dtype == "float64" and not name.startswith("cauchit."):
        scalars = tuple(array.item() for array in everyday(name, dtype, 1))
        timings.append(
            results.Timing(name, dtype, 1, "one float", race(packaged(name, scalars), 5))
        )
    return timings


def held_to_avx2() -> list[results.Timing]:
    """Time everything in a new process, since the libraries choose their code on import."""
    command = [sys.executable, "-m", "asv_bench.peers", "--json"]
    printed = subprocess.check_output(command, env=os.environ | HELD_TO_AVX2)
    return [results.Timing(**fields) for fields in json.loads(printed)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m asv_bench.peers", description=__doc__)
    parser.add_argument("--function", nargs="+", default=["*"], help="names, or '*.cdf'")
    parser.add_argument("--dtype", nargs="+", default=DTYPES, choices=DTYPES)
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    parser.add_argument("--json", action="store_true", help="print the seconds, and no tables")
    options = parser.parse_args()
    for pattern in options.function:
        if not any(fnmatchcase(name, pattern) for name in FUNCTIONS):
            parser.error(f"{pattern!r} matches no function; `cauchit-ref list` shows them all")
    names = [name for name in FUNCTIONS if any(fnmatchcase(name, p) for p in options.function)]
    if options.write and (names != FUNCTIONS or options.dtype != DTYPES):
        parser.error("--write needs a whole run, without --function or --dtype")
    with np.errstate(all="ignore"):
        found = [t for dtype, name in product(options.dtype, names) for t in measure(name, dtype)]
    if options.json:
        print(json.dumps([asdict(timing) for timing in found]))
    else:
        print(results.details(found), results.summary(found), sep="\n\n")
    if options.write:
        page.write(found, held_to_avx2=held_to_avx2() if ISA == "avx512" else ())


if __name__ == "__main__":
    main()
