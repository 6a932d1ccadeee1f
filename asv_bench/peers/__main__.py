"""Time cauchit_ref beside NumPy, SciPy, statsmodels, torch and JAX.

A whole run rewrites the tables and the chart of docs/performance.md. A run with --section,
--function, --dtype or --size only prints.
"""

import argparse
from fnmatch import fnmatchcase
from importlib.util import find_spec

from rich.console import Console

from . import cores

_NEEDED = ("asv", "jax", "matplotlib", "statsmodels", "torch")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m asv_bench.peers", description=__doc__)
    if missing := [name for name in _NEEDED if find_spec(name) is None]:
        parser.exit(2, f"the comparison needs more packages: pip install {' '.join(missing)}\n")

    cores.confine(cores.AVAILABLE[:1])
    from ..benchmarks.workloads import DTYPES, FUNCTIONS
    from . import measure, page, tables

    def matching(pattern: str) -> list[str]:
        if names := [name for name in FUNCTIONS if fnmatchcase(name, pattern)]:
            return names
        raise argparse.ArgumentTypeError(f"{pattern!r} matches none of {', '.join(FUNCTIONS)}")

    def positive(text: str) -> int:
        if int(text) < 1:
            raise ValueError(text)
        return int(text)

    parser.add_argument("-s", "--section", nargs="+", choices=measure.SECTIONS)
    parser.add_argument("-f", "--function", nargs="+", type=matching, help="names, or '*.cdf'")
    parser.add_argument("-d", "--dtype", nargs="+", choices=DTYPES)
    parser.add_argument("-n", "--size", nargs="+", type=positive, help="default: 16384 1048576")
    parser.add_argument("-r", "--rounds", type=positive, default=5, help="default: 5")
    options = parser.parse_args()

    chosen = [name for names in options.function or [FUNCTIONS] for name in names]
    plan = measure.Plan(
        chosen, options.dtype or DTYPES, options.size or (2**14, 2**20), options.rounds
    )
    results = {}
    for section in options.section or measure.SECTIONS:
        Console(stderr=True, log_path=False).log(f"timing {section}")
        results[section] = list(measure.SECTIONS[section](plan))
    print(tables.details(results), tables.summary(results), sep="\n\n")
    if not (options.section or options.function or options.dtype or options.size):
        page.write(results, options.rounds)


if __name__ == "__main__":
    main()
