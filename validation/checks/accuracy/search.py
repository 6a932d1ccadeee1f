"""Which points a target is asked about. Each step of the search is a generator of batches."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, groupby, product

import numpy as np

from ...catalog import CATALOG, FORMATS, STANDARD, Function, Gradient, Region, thresholds
from ...catalog.draws import Draws
from ...catalog.formats import FloatFormat, format_of
from ...catalog.function import X
from ...catalog.points import Arguments, Floats, concatenate, select
from ...catalog.tolerance import SCOPES
from ...targets import ways
from ...targets.protocol import Answers, Reply, Target
from ...targets.ways import Way
from . import cells
from .errormap import FIXED, Batch, ErrorMap, Source, runs
from .errors import Evidence, has_no_digit

SWEEP, HOMING, CONSTANTS, EVERY_FLOAT32 = "sweep", "homing", "constants", "every float32"

POINTS = 2**20
"""The sweep of one function in one dtype, shared evenly between its regions."""
SEED = 1
BINADES = range(0, 2**32, 2**23)
"""The first bit pattern of each binade of float32, with its sign."""

_BATCH = 2**15  # stays in the cache, and within the timeout of a slow target
_THINNING = 16
_LEADS, _PIECES = 2, 256
_ALONE_FROM_EACH_REGION, _POOLED_FROM_EACH_REGION = 4, 256
_ALONE_AT_AN_END = 16
_ALONE_FOR_A_GRADIENT, _SHORT_FOR_A_GRADIENT = 8, 26
_PLAIN_PARAMETERS = ((0, 1), (0, 2), (3, 1), (-1.5, 0.375))
_LIKELIEST_CONSTANTS, _PAIRED_CONSTANTS = 256, 32
_TOLERANCES = (2.0**-20, 2.0**-32, 2.0**-44)

_ALIKE = {(each.signature, each.coordinate): name for name, each in CATALOG.items()}
"""One function for all that put each point in the same cell."""

Step = list[Batch]
"""Batches that are asked in one go, and in one way."""


def fixed_points(function: Function, dtype: str) -> Step:
    """Return the first step, which every target gets."""
    return [_drawn(function, region, dtype, None, 0) for region in function.regions_in(dtype)]


def later_steps(
    target: Target, errors: ErrorMap, first: Sequence[tuple[Batch, Answers]], *, in_full: bool
) -> Iterator[Step]:
    """Yield the other steps. Unless `in_full`, they go lightly where the target has failed."""
    function, dtype = errors.rule.function, errors.rule.dtype

    def is_open() -> bool:
        return in_full or errors.failing_scope == len(SCOPES)

    answered = [batch.select(answers.replies == Reply.VALUE) for batch, answers in first]
    if target.takes_arrays:
        yield _at_constants(function, dtype, target.constants)
        yield from _other_ways(function, answered, with_long_array=is_open())
        if is_open() and not isinstance(function, Gradient):
            yield _each_size_alone(function, answered, target.constants)
    elif function.parameters:  # a command may remember its last line
        pairs = _pairs(function, select(answered[0].args, slice(0)))
        yield [Batch.of(function, Source(ways.PAIRS.name, ways.PAIRS.name), pairs)]
    if not target.is_swept:
        return
    regions = {
        region: in_full or bool(np.median(cells.scope_of(batch.cell)) < errors.failing_scope)
        for region, batch in zip(function.regions_in(dtype), answered, strict=True)
        if region.is_swept and len(batch.cell)
    }
    yield _sweep(function, dtype, regions)
    yield from _homing(errors, to_the_last_bit=is_open())


def _drawn(function: Function, region: Region, dtype: str, count: int | None, seed: int) -> Batch:
    args, cell = _points(
        _ALIKE[function.signature, function.coordinate], region, dtype, count, seed
    )
    return Batch(Source(region.name, SWEEP if seed else FIXED, region.listed), args, cell)


@lru_cache(maxsize=160)  # the regions of four functions, which is under 100 MB
def _points(
    name: str, region: Region, dtype: str, count: int | None, seed: int
) -> tuple[Arguments, cells.Indices]:
    first, *others = region.points(dtype, count, seed)
    args = first, *(np.broadcast_to(a[0], len(a)) if np.all(a == a[0]) else a for a in others)
    return args, cells.place(CATALOG[name], args)


forget_points = _points.cache_clear


def _in_batches(batch: Batch) -> Step:
    starts = range(0, len(batch.cell), _BATCH)
    return [batch.select(slice(start, start + _BATCH)) for start in starts]


def packed(step: Step) -> list[Step]:
    """Group small batches into calls. Those that lie on the axis share none with the others."""
    calls: list[Step] = []
    for _, batches in groupby(step, key=lambda batch: cells.is_on_axis(batch.cell[0])):
        room = 0
        for batch in batches:
            if len(batch.cell) > room:
                calls.append([])
                room = _BATCH
            calls[-1].append(batch)
            room -= len(batch.cell)
    return calls


def _sweep(function: Function, dtype: str, regions: dict[Region, bool]) -> Step:
    """Draw from some regions, given whether each deserves its full share."""
    fmt, budget, batches = FORMATS[dtype], POINTS, []
    for region in (each for each in regions if each.listed):
        whole = _drawn(function, region, dtype, POINTS, SEED)
        rest = whole.select(slice(region.size(fmt.info), None))
        budget -= len(rest.cell) // 2
        batches += _in_batches(rest) if regions[region] else []
    is_axis_done = fmt.is_short and len(function.variables) == 1
    sampled = [each for each in regions if not (each.listed or (each.standard and is_axis_done))]
    for region in sampled:
        count = math.ceil(budget / len(sampled) / (1 if regions[region] else _THINNING))
        batches += _in_batches(_drawn(function, region, dtype, count, SEED))
    return batches


def _plain_point(function: Function) -> list[float]:
    return [each.typical if each.standard is None else each.standard for each in function.signature]


def _at_constants(function: Function, dtype: str, constants: Floats) -> Step:
    """Put each argument at the target's own numbers, and near them, and each two at once."""
    fmt, likeliest, parts = FORMATS[dtype], constants[:_LIKELIEST_CONSTANTS], []
    nearly = np.outer(likeliest, [1 + side * t for side in (-1, 1) for t in _TOLERANCES]).ravel()
    typical = [each.typical for each in function.signature]
    standard = _plain_point(function)

    def vary(others: Sequence[float], index: int, values: Floats) -> None:
        columns = [np.full(len(values), other) for other in others]
        parts.append(tuple(map(fmt.round, (*columns[:index], values, *columns[index + 1 :]))))

    for index, argument in enumerate(function.signature):
        vary(
            standard,
            index,
            thresholds.around(likeliest if index else constants, argument.ends, fmt),
        )
        vary(standard, index, thresholds.forms(nearly, argument.ends))
        vary(typical, index, thresholds.around(likeliest, argument.ends, fmt))
    few = likeliest[:_PAIRED_CONSTANTS]
    for one, other in combinations(range(len(standard)), 2):
        columns = [np.full(2 * len(few) ** 2, each) for each in standard]
        columns[one], columns[other] = (each.ravel() for each in np.meshgrid([*few, *-few], few))
        parts.append(tuple(map(fmt.round, columns)))
    if function.first is X:  # as (x - loc)/scale, exactly
        vary([*standard[:-1], 2], 0, 2 * thresholds.around(likeliest, X.ends, fmt))
    args = concatenate(parts)
    source = Source(CONSTANTS, CONSTANTS, is_picked=True)
    return _in_batches(Batch.of(function, source, select(args, function.in_support(args))))


def _other_ways(function: Function, answered: Step, *, with_long_array: bool) -> Iterator[Step]:
    """Ask again about points that got a value."""

    def pool(count: int) -> Arguments:
        usable = (batch.select(~cells.is_beyond(batch.cell)) for batch in answered)
        return concatenate(_spread(batch.args, count) for batch in usable)

    def asked(way: Way, *batches: Arguments) -> Step:
        source = Source(way.name, way.name)
        return [Batch.of(function, source, args) for args in batches if len(args[0])]

    alone, many = pool(_ALONE_FROM_EACH_REGION), pool(_POOLED_FROM_EACH_REGION)
    censored = _shuffled(select(many, function.is_at_an_end(many) & ~function.is_standard(many)))
    alone = concatenate([alone, select(censored, slice(_ALONE_AT_AN_END))])
    is_gradient = isinstance(function, Gradient)
    if is_gradient:  # autodiff takes long over each call
        alone = select(_shuffled(alone), slice(_ALONE_FOR_A_GRADIENT))
    yield asked(ways.ONE, alone)
    # A target may refuse a whole array for one point outside the support.
    inside = function.in_support(many)
    outside, many = (
        select(many, ~inside & function.in_domain(many)),
        _shuffled(select(many, inside)),
    )
    alone, some = select(alone, function.in_support(alone)), select(many, slice(ways.SHORT_POINTS))
    yield asked(ways.SHORT, select(some, slice(_SHORT_FOR_A_GRADIENT)) if is_gradient else some)
    if with_long_array:
        yield asked(ways.LONG, many)
    if with_long_array and not is_gradient:
        yield asked(ways.BLOCKS, some)
    # Another incoming gradient moves the sizes at which a step overflows.
    is_tame = cells.scope_of(cells.place(function, some)) < len(SCOPES) - 1
    if isinstance(function, Gradient):
        yield asked(ways.WEIGHTED, tame := select(some, is_tame))
        yield asked(ways.MASKED, tame)
        for way in ways.FROZEN if len(function.parameters) > 1 else ():
            if function.arguments[function.index] != way.frozen:
                yield asked(way, tame)
        if 0 < len(function.variables) <= function.index:
            yield asked(ways.SHARED, select(tame, slice(_ALONE_FOR_A_GRADIENT)))
            if len(function.parameters) > 1:
                yield asked(ways.FITTING, tame)
    else:
        yield asked(ways.TRAINING, many, outside)
        yield asked(ways.PAIRS, _pairs(function, outside), tuple(np.repeat(alone, 2, axis=1)))
        yield asked(ways.GRID, concatenate(_grids(function, format_of(many[0]))))
        yield asked(ways.REUSED, select(some, is_tame))
    yield asked(ways.ALIAS, many, outside)
    yield asked(ways.SCALARS, alone)
    if function.parameters:
        yield asked(
            ways.PLAIN,
            alone,
            _with_round_parameters(function, some),
            _plain_grid(function, format_of(many[0])),
        )
    if function.parameters and "loc" not in function.parameters:
        for way in ways.SHIFTED:
            yield asked(way, *(_movable(function, args, way.loc) for args in (some, outside)))


def _each_size_alone(function: Function, answered: Step, constants: Floats) -> Step:
    """Code may take a short cut if a whole array lies on one side of some threshold."""
    args, plain = concatenate(batch.args for batch in answered), _plain_point(function)
    cell = np.concatenate([batch.cell for batch in answered])
    is_extreme = cells.scope_of(cell) == len(SCOPES) - 1
    is_rung = cells.is_on_axis(cell) & ~(is_extreme & (cells.step_of(cell) % _THINNING > 0))
    kinds = cell + cells.CELLS * cells.shape_of(function, args)
    ladder = select(select(args, is_rung), np.unique(kinds[is_rung], return_index=True)[1])
    beside = np.outer(constants[:_PAIRED_CONSTANTS], [1 - _TOLERANCES[0], 1 + _TOLERANCES[0]])
    values = np.append(beside, -beside)
    columns = np.tile(np.array(plain, float)[:, None], len(plain) * len(values))
    for index in range(len(plain)):
        columns[index, index * len(values) : (index + 1) * len(values)] = values
    every = concatenate([ladder, tuple(map(format_of(args[0]).round, columns))])
    source = Source(ways.ALONE.name, ways.ALONE.name)
    return _in_batches(Batch.of(function, source, select(every, function.in_support(every))))


def _pairs(function: Function, outside: Arguments) -> Arguments:
    """Put plain points after odd ones, and beside others whose parameters are nearly theirs."""
    fmt, split = format_of(outside[0]), len(function.variables)
    plain = _plain_point(function)
    odd = concatenate([_spread(function.regions[0].points(fmt.name), 4), _spread(outside, 2)])
    rows = [row for each in np.transpose(odd)[function.is_standard(odd)] for row in (each, plain)]
    for index, argument in enumerate(function.signature[split:], split):
        own = np.array([*plain[:index], argument.typical, *plain[index + 1 :]])
        is_own = np.arange(len(own)) == index
        factors = [1 + 2.0**-18, *([-1] if argument.name == "loc" else [])]
        rows += [row for factor in factors for row in (own, np.where(is_own, factor * own, own))]
        rows += [np.where(is_own, size, own) for size in (2.0**-29, 2.0**-28)]
    # However small a tolerance is, it tells no two of the least lengths apart.
    is_length = np.array([a.is_a_place or a.name in STANDARD for a in function.signature])
    least = np.where(is_length, 8 / fmt.moderate, 1) * [a.typical for a in function.signature]
    for is_own in np.eye(len(least), dtype=bool)[is_length]:
        rows += [least, np.where(is_own, least / 2, least)]
    return tuple(map(fmt.round, np.array(rows, float).T.copy()))


def _grids(function: Function, fmt: FloatFormat) -> Iterator[Arguments]:
    """Yield points in order, as for a plot, and intervals that share ends, as a histogram's do."""
    count, (low, high) = ways.GRID_LENGTH, function.first.ends
    split = max(len(function.variables), 1)
    for reach, direction in product((4, 2**10), (1,) if split > 1 else (1, -1)):
        ends = max(low, function.support_start, -reach), min(high, reach)
        edges = np.linspace(*ends, count + 3)[1:-1][::direction]
        variables = [edges[index : index + count] for index in range(split)]
        steady = [np.full(count, each.standard) for each in function.signature[split:]]
        for varied in range(-1, len(steady)):
            moving = [
                2 * np.abs(edges[:count]) + 1 if n == varied else each
                for n, each in enumerate(steady)
            ]
            yield tuple(map(fmt.round, (*variables, *moving)))


def _plain_grid(function: Function, fmt: FloatFormat) -> Arguments:
    """Give a grid a scale that no other point has, so that it is asked in a call of its own."""
    *others, scale = next(_grids(function, fmt))
    return *others, np.full_like(scale, 2**-5)


def _spread(args: Arguments, count: int) -> Arguments:
    """Keep some evenly spaced points, or all of a region that has only a few more."""
    if len(args[0]) <= 4 * count:
        return args
    return select(args, np.linspace(0, len(args[0]) - 1, count).astype(np.intp))


def _shuffled(args: Arguments) -> Arguments:
    order = np.argsort(Draws("order", len(args[0]), "float64").uniform())
    while len(order) and math.gcd(len(order), 10) > 1:  # so that no chunk is a copy of another
        order = order[:-1]
    return select(args, order)


def _with_round_parameters(function: Function, args: Arguments) -> Arguments:
    if function.variables:  # with round numbers among them, for a report to show
        x = format_of(args[0]).round(thresholds.SIGNED)
        rounds = function.with_standard(*[x] * len(function.variables))
        args = concatenate([select(rounds, function.in_support(rounds)), args])
    variables, parts = args[: len(function.variables)], []
    for values in _PLAIN_PARAMETERS:
        given = dict(zip(STANDARD, values, strict=True))
        parts.append((*variables, *(np.full_like(args[0], given[p]) for p in function.parameters)))
    return concatenate(parts)


def _movable(function: Function, args: Arguments, loc: float) -> Arguments:
    """Move x to the nearest numbers to which loc can be added exactly."""
    shift = args[0].dtype.type(loc)
    args = function.moved(args, lambda x: (x + shift) - shift)
    places = [arg for each, arg in zip(function.signature, args, strict=True) if each.is_a_place]
    is_exact = [((x + shift) - x == shift) & ((x + shift) - shift == x) for x in places]
    return select(args, np.all(is_exact, axis=0)) if places else args


def _homing(errors: ErrorMap, *, to_the_last_bit: bool) -> Iterator[Step]:
    """Split the bit patterns around the worst points again and again, and once around each edge."""
    rule, points = errors.rule, errors.points()
    is_usual = np.array([source.way == ways.USUAL for source in errors.parts])[points.source]
    points = points.select(is_usual & cells.is_valid(points.cell))
    axis = points.select(cells.is_on_axis(points.cell))
    edges = [
        run[end(axis.args[0][run])]
        for run, end in product(runs(rule, axis, axis.is_failing, 16), (np.argmin, np.argmax))
    ]
    source, width = Source(HOMING, HOMING, is_picked=True), 2**rule.format.precision
    leads = _leads(points)
    around = concatenate([leads.args, select(axis.args, np.array(edges, np.intp))])
    while width:
        args = _around(around, width, max(len(rule.function.variables), 1))
        if not (inside := rule.function.in_support(args)).any():
            return
        yield [Batch.of(rule.function, source, select(args, inside))]
        leads = _leads(Evidence.join([leads, errors.parts[source][-1]]))
        around, width = leads.args, width // _PIECES if to_the_last_bit else 0


def _leads(points: Evidence) -> Evidence:
    """Keep the worst few points with a right digit, in each tail and half of the middle."""
    errors = np.where(has_no_digit(points) | cells.is_beyond(points.cell), 0, points.judged)
    quarter = np.searchsorted(cells.step_at(np.array([-1.0, 0, 1])), cells.step_of(points.cell))
    groups, chosen = 4 * (points.cell // cells.STEPS) + quarter, []
    for _ in range(_LEADS):
        best = cells.best_of_each(groups, errors)
        chosen.append(best[errors[best] > 0.5])
        errors[best] = 0
    return points.select(np.concatenate(chosen))


def _around(leads: Arguments, width: int, variables: int) -> Arguments:
    """Spread the variables evenly over `width` floats around each lead. Ends move together."""
    step, half = width // _PIECES | 1, min(width, _PIECES) // 2
    offsets = step * np.array([*range(-half, 0), *range(1, half + 1)])
    fmt, args = format_of(leads[0]), [np.repeat(arg, len(offsets)) for arg in leads]
    last = fmt.rank(fmt.info.max)
    for index, x in enumerate(leads[:variables]):
        ranks = (fmt.rank(x).clip(width - last, last - width)[:, None] + offsets).ravel()
        is_endless = np.isinf(args[index]) & (variables > 1)
        args[index] = np.where(is_endless, args[index], fmt.at_rank(ranks))
    return tuple(args)


def every_float32(function: Function, start: int, count: int = 2**17) -> Iterator[Batch]:
    """Yield the binade that starts at a bit pattern, at loc 0 and scale 1, in batches."""
    source = Source(EVERY_FLOAT32, EVERY_FLOAT32, is_picked=True)
    others = [np.broadcast_to(np.float32(STANDARD[name]), count) for name in function.arguments[1:]]
    counter = np.arange(count, dtype=np.uint32)
    for first in range(start, start + BINADES.step, count):
        args = (counter + first).view(np.float32), *others
        # The floats are in order, so most batches lie in one cell, but for a power of two.
        ends = cells.place(function, select(args, np.array([0, 1, -1])))
        if np.all(ends == ends[0]):
            yield Batch(source, args, np.broadcast_to(ends[0], count))
        else:
            yield Batch.of(function, source, args)
