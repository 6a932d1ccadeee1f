"""Choose the inputs that open each table, by the mutants of the `stable` formulas that they catch.

Each is the point that catches most of those that the rows before it miss. A mutant counts once for
every scope in which it can be caught, so that a table of a narrow scope is as telling.
"""

import csv
import sys
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cauchit_ref.validation.catalog import CATALOG, DEFAULT_DTYPES, Function
from cauchit_ref.validation.catalog.points import Arguments, Mask, concatenate, point, select
from cauchit_ref.validation.catalog.tolerance import SCOPES, in_range, in_scope
from cauchit_ref.validation.checks.accuracy.errors import oddness
from cauchit_ref.validation.spelling import spell
from cauchit_ref.validation.tables.selection import TELLING, known_inputs

from .mutants import caught_at, mutants_of

_FROM_EACH_REGION = 1500
_SERIES_START = (1e-2, 1e-6)


def _candidates(function: Function, dtype: str) -> tuple[Arguments, NDArray[np.str_]]:
    """Return some fixed points that the verdict covers, the roundest first, and their regions."""
    parts, regions = [], []
    for region in function.regions:
        args = region.points(dtype)
        step = 1 + len(args[0]) // _FROM_EACH_REGION
        is_round = oddness(function, args).argsort(kind="stable").argsort() < _FROM_EACH_REGION // 4
        is_kept = (np.arange(len(args[0])) % step == 0) | is_round
        parts.append(select(args, is_kept & in_range(function, args)))
        regions += [region.name] * len(parts[-1][0])
    order = oddness(function, args := concatenate(parts)).argsort(kind="stable")
    return select(args, order), np.array(regions)[order]


def _catches(function: Function, args: Arguments) -> Mask:
    """Give each mutant in each scope a row, which says at which points it is caught."""
    scopes = [in_scope(function, args, scope) for scope in SCOPES]
    caught = [caught_at(mutant, args) for mutant in mutants_of(function)]
    return np.array([each & scope for each in caught for scope in scopes] + _unlike(function, args))


def _unlike(function: Function, args: Arguments) -> list[Mask]:
    """Say where two faults show that no mutant has: a flushed result, and a series cut short."""
    values, sizes = np.abs(function.kernel(*args)), np.abs(function.position(args))
    is_flushed = (values > 0) & (values < np.finfo(values.dtype).tiny)
    starts = [size**side for size in _SERIES_START for side in (1, -1)]
    near = [function.is_standard(args) & (sizes >= each / 2) & (sizes < each) for each in starts]
    return [is_flushed & (values > 2**10 * np.finfo(values.dtype).smallest_subnormal), *near]


def choose(function: Function, dtype: str) -> Iterator[tuple[str, tuple[float, ...]]]:
    """Yield regions and points, until no mutant is left that a candidate catches."""
    args, regions = _candidates(function, dtype)
    left = _catches(function, args)
    if known := [each for each, _ in known_inputs(function, dtype)]:
        left = left[~_catches(function, tuple(np.array(known, dtype).T.copy())).any(axis=1)]
    while left.any():
        best = left.sum(axis=0).argmax()
        yield regions[best], point(args, best)
        left = left[~left[:, best]]


@np.errstate(all="ignore")
def main(names: list[str]) -> None:
    """Write the rows of some functions anew, or of all."""
    old = list(csv.reader(TELLING.read_text().splitlines()))[1:]
    rows = [["function", "dtype", "region", "arguments"]]
    for name, function in CATALOG.items():
        if names and name not in names:
            rows += [row for row in old if row[0] == name]
            continue
        for dtype in DEFAULT_DTYPES:
            chosen = choose(function, dtype)
            rows += [[name, dtype, region, " ".join(map(spell, args))] for region, args in chosen]
    with TELLING.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main(sys.argv[1:])
