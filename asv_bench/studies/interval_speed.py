"""`between` and `logbetween` beside a difference of cdfs in NumPy: the table in intervals.md."""

from itertools import product

import numpy as np
from tabulate import tabulate

from asv_bench.benchmarks.workloads import Arrays, everyday, scalar_parameters
from asv_bench.peers.contenders import OURS, everyone
from asv_bench.peers.timing import race

COUNT = 2**14


def intervals(name: str) -> dict[str, Arrays]:
    low, high = everyday(name, "float64", COUNT)
    end = np.random.default_rng(0).integers(3, size=COUNT)
    return {
        "everyday": (low, high),
        "one ULP wide": (low, np.nextafter(low, np.inf)),
        "infinite ends": (np.where(end == 0, -np.inf, low), np.where(end == 1, np.inf, high)),
    }


def timed(name: str, ends: Arrays) -> str:
    calls = everyone(name, ends, **scalar_parameters(name))
    seconds = race({each: calls[each] for each in (OURS, "NumPy")}, rounds=30)
    return f"{seconds[OURS] / COUNT * 1e9:.1f} ns, {seconds['NumPy'] / seconds[OURS]:.1f}x"


if __name__ == "__main__":
    names = map(".".join, product(["cauchy", "halfcauchy"], ["between", "logbetween"]))
    with np.errstate(all="ignore"):
        rows = [
            {"Function": f"`{name}`"}
            | {kind: timed(name, e) for kind, e in intervals(name).items()}
            for name in names
        ]
    print(tabulate(rows, "keys", "github"))
