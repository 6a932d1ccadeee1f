"""Which inputs a table holds, and in what order."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

from ..catalog import FORMATS, Function, Region, golden, hard_cases
from ..catalog.hard_cases import Kind
from ..catalog.pitfalls import pitfalls
from ..catalog.tolerance import in_range

Input = tuple[tuple[float, ...], str]
"""Arguments, and the reason to try them."""

DEFAULT_ROWS = 30

_LARGEST_BATCH = 1024


def inputs(function: Function, dtype: str) -> Iterator[Input]:
    """Yield distinct inputs without end, the most telling first.

    Each source opens with a few, which together fit the default table. Then they take turns.
    """
    seen: set[bytes] = set()

    def unseen(source: Iterable[Input]) -> Iterator[Input]:
        for args, reason in source:
            stored = FORMATS[dtype].round(args)
            if (key := stored.tobytes()) not in seen:
                seen.add(key)
                yield tuple(stored.tolist()), reason

    special, *regions = function.regions_in(dtype)
    regions = [each for each in regions if each.is_swept or not each.crosscutting]
    regions = [each for each in regions if each.name != "breakpoints"]
    regions.sort(key=lambda region: not region.crosscutting)
    judged = [region for region in regions if in_range(function, region.points(dtype, 1))[0]]
    openings = [
        (_special_values(special, dtype), 3),
        *((_sample(region, dtype), 1) for region in judged),
        (((args, f"known pitfall: {why}") for args, why in pitfalls(function, dtype)), 2),
        (_hard_cases(function, dtype), 1),
        *((_sample(region, dtype), 1) for region in regions if region not in judged),
    ]
    room = DEFAULT_ROWS - sum(share for _, share in openings)
    openings.insert(0, (_examples(function), room))
    for source, share in openings:
        yield from islice(unseen(source), share)
    # One at a time, so that a small region which has run out of new points holds up no other.
    sources = [source for source, _ in openings]
    while True:
        yield from unseen(chain.from_iterable(islice(source, 1) for source in sources))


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
    reason = f"{region.name}: {region.reason}"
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
