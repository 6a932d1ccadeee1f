"""Which inputs a table holds, and in what order."""

import csv
import math
from collections.abc import Iterable, Iterator
from itertools import chain, compress, count, islice
from pathlib import Path

from .. import waivers as waiving
from ..catalog import FORMATS, Function, Region, golden, hard_cases
from ..catalog.hard_cases import Kind
from ..catalog.pitfalls import pitfalls
from ..catalog.tolerance import ALL, in_range, in_scope
from ..spelling import parse

Input = tuple[tuple[float, ...], str]
"""Arguments, and the reason to try them."""

DEFAULT_ROWS = 30
TELLING = Path(__file__).with_name("telling.csv")
"""The points that catch most faults, which tools/telling.py chooses."""

_LARGEST_BATCH = 1024
_PITFALLS = 2


def inputs(
    function: Function, dtype: str, scope: str = ALL, waivers: Iterable[str] = ()
) -> Iterator[Input]:
    """Yield distinct inputs, the most telling first, but none that a scope or waiver leaves out.

    They end only when every number of the dtype has been tried in a function of one argument.
    """
    distinct = _distinct(function, dtype)
    while chunk := list(islice(distinct, DEFAULT_ROWS)):
        args = tuple(FORMATS[dtype].round([each for each, _ in chunk]).T.copy())
        is_kept = in_scope(function, args, scope) & ~waiving.left_out(function, args, waivers)
        yield from compress(chunk, is_kept)


def known_inputs(function: Function, dtype: str) -> Iterator[Input]:
    """Yield the worked examples and the commonest pitfalls, which open every table."""
    return chain(_examples(function), islice(_pitfalls(function, dtype), _PITFALLS))


def _distinct(function: Function, dtype: str) -> Iterator[Input]:
    fmt, seen = FORMATS[dtype], set[bytes]()
    # Each number of either sign, infinity included, and NaN
    most = 2 * int(fmt.rank(math.inf)) + 3 if len(function.arguments) == 1 else math.inf

    def unseen(source: Iterable[Input]) -> Iterator[Input]:
        for args, reason in source:
            if (key := (stored := fmt.round(args)).tobytes()) not in seen:
                seen.add(key)
                yield tuple(stored.tolist()), reason

    yield from unseen(chain(known_inputs(function, dtype), _telling(function, dtype)))
    special, *regions = function.regions_in(dtype)
    told = {reason for _, reason in _telling(function, dtype)}
    regions.sort(
        key=lambda each: (
            _reason(each) in told or not in_range(function, each.points(dtype, 1))[0],
            not each.crosscutting,
        )
    )
    sources = [
        _hard_cases(function, dtype),
        _special_values(special, dtype),
        _pitfalls(function, dtype),
        *(_sample(region, dtype) for region in regions),
    ]
    # One at a time, so that a small region which has run out of new points holds up no other.
    while len(seen) < most:
        yield from unseen(chain.from_iterable(islice(source, 1) for source in sources))


def _telling(function: Function, dtype: str) -> Iterator[Input]:
    for name, own_dtype, region, args in csv.reader(TELLING.read_text().splitlines()):
        if (name, own_dtype) == (function.name, dtype):
            yield tuple(map(parse, args.split())), _reason(function.region(region))


def _pitfalls(function: Function, dtype: str) -> Iterator[Input]:
    return ((args, f"known pitfall: {why}") for args, why in pitfalls(function, dtype))


def _reason(region: Region) -> str:
    return f"{region.name}: {region.reason}"


def _examples(function: Function) -> Iterator[Input]:
    for row in golden.load():
        if row.function == function.name:
            yield row.args, f"worked example: {row.document}"


def _special_values(region: Region, dtype: str) -> Iterator[Input]:
    """Yield the ends of the domain and NaN before the rest."""

    def rank(item: Input) -> int:
        x = item[0][0]
        return 0 if not math.isfinite(x) else 1 if x in (0, 1) else 2

    return iter(sorted(_sample(region, dtype), key=rank))


def _sample(region: Region, dtype: str) -> Iterator[Input]:
    """Yield batches that each span the region, so that any first part of them does too."""
    reason = _reason(region)
    for batch in [0] if region.listed else count():
        size = None if region.listed else min(batch + 1, _LARGEST_BATCH)
        columns = [column.tolist() for column in region.points(dtype, size, seed=batch)]
        yield from ((args, reason) for args in zip(*columns, strict=True))


def _hard_cases(function: Function, dtype: str) -> Iterator[Input]:
    for case in () if FORMATS[dtype].is_short else hard_cases.load(dtype):
        # One ULP from overflow, no tolerance can forgive an error of one ULP.
        if case.function == function.name and case.kind is not Kind.OVERFLOW:
            near = f": within 2^-{case.bits:.0f}" if case.kind is Kind.NEAR_TIE else ""
            yield case.args, f"{case.kind}{near}"
