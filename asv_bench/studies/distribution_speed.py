"""The torch classes beside torch's own, and the NumPy sampler beside SciPy's, as Markdown tables.

    OMP_NUM_THREADS=1 python -m asv_bench.studies.distribution_speed

A torch step constructs the distribution with validation, calls one method, and differentiates the
sum in the value and every parameter. Times are CPU time, the best of interleaved runs.
"""

import argparse
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import torch
from scipy import stats

from asv_bench.peers.timing import race
from cauchit_ref import HalfCauchy
from cauchit_ref.interop import torch as drop_ins

PARAMETERS = {"HalfCauchy": (2.5,), "Cauchy": (0.3, 2.5)}
METHODS = ["log_prob", "cdf", "icdf", "rsample"]
SIZES = [1, 1000, 1_000_000]


def step(distribution: Any, method: str, value: Any, parameters: list[Any]) -> None:
    argument = value.shape if method == "rsample" else value
    getattr(distribution(*parameters), method)(argument).sum().backward()
    for tensor in (value, *parameters):
        tensor.grad = None


def compare_steps(name: str, method: str, dtype: torch.dtype, size: int, rounds: int) -> str:
    parameters = [torch.tensor(each, dtype=dtype) for each in PARAMETERS[name]]
    if method == "icdf":
        value = torch.rand(size, dtype=dtype)
    else:
        value = getattr(torch.distributions, name)(*parameters).sample((size,))
    for tensor in (value, *parameters):
        tensor.requires_grad_()
    calls = {
        library: partial(step, getattr(module, name), method, value, parameters)
        for library, module in {"ours": drop_ins, "torch": torch.distributions}.items()
    }
    seconds = race(calls, rounds)
    return f"{seconds['ours'] * 1e6:,.0f} µs, {seconds['torch'] / seconds['ours']:.2f}x"


def print_classes(rounds: int) -> None:
    print("| Method | dtype |", " | ".join(f"n = {size:,}" for size in SIZES), "|")
    print("|---" * (2 + len(SIZES)) + "|")
    for name, method, dtype in product(PARAMETERS, METHODS, ["float32", "float64"]):
        cells = [compare_steps(name, method, getattr(torch, dtype), n, rounds) for n in SIZES]
        print(f"| `{name}.{method}` | {dtype} |", " | ".join(cells), "|")


def print_sampler(rounds: int) -> None:
    rng = np.random.default_rng(0)
    print("| Draws | The uniforms alone | cauchit_ref | SciPy | Ratio |\n|---|---|---|---|---|")
    for size in (2**14, 2**20):
        calls = {
            "uniforms": partial(rng.random, size),
            "ours": partial(HalfCauchy(2.5).sample, size, rng),
            "SciPy": partial(stats.halfcauchy.rvs, scale=2.5, size=size, random_state=rng),
        }
        seconds = race(calls, rounds)
        cells = " | ".join(f"{each / size * 1e9:.1f} ns" for each in seconds.values())
        print(f"| {size:,} | {cells} | {seconds['SciPy'] / seconds['ours']:.2f}x |")


if __name__ == "__main__":
    tables = {"classes": print_classes, "sampler": print_sampler}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", choices=tables, help="only this one")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    torch.manual_seed(0)
    for table in [options.table] if options.table else tables:
        tables[table](options.rounds)
        print()
