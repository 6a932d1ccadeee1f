"""The failure to show: the mildest that fails badly, at round numbers where they will do."""

from functools import cache

import numpy as np

from ....catalog import Function
from ....catalog.formats import FloatFormat, format_of
from ....catalog.function import Argument
from ....catalog.points import Arguments, Floats
from ..evidence import Rule
from .symptoms import Sample

Rank = tuple[int, bool, float]
"""How telling an example is, the least being the best."""

_BADLY = 0.25  # a relative error that leaves no digit right

# An input's oddness is counted in decades from 1. These are what other traits add to it.
_ONE_DIGIT, _TWO_DIGITS, _MANY_DIGITS = 1.0, 1.5, 20.0
_NOT_STANDARD = 0.5
_AT_AN_END = 1000.0  # of the domain, or outside it


@cache
def _roundness_table(fmt: FloatFormat, *, is_probability: bool) -> tuple[Floats, Floats]:
    """Return the round numbers of a format in order, and what the digits of each cost."""
    costs = {0.0: 0.0}
    for power in range(-323, 309):
        for digits in range(10, 100, 1 if abs(power) < 10 else 10):
            cost = 0 if digits == 10 else _TWO_DIGITS if digits % 10 else _ONE_DIGIT
            costs[float(f"{digits}e{power - 1}")] = cost
    if is_probability:
        for size, cost in [each for each in costs.items() if 1e-17 < each[0] < 0.01]:
            nines = min(-np.log10(size) / 4, 2)
            for p in (1 - size, 0.5 - size, 0.5 + size):
                costs.setdefault(float(f"{p:.16g}"), cost + nines)
        costs[0.5] = 0
    by_cost = sorted(costs, key=costs.__getitem__)
    values, first = np.unique(fmt.round(by_cost).astype(np.float64), return_index=True)
    return values, np.array([costs[each] for each in by_cost])[first]


def _oddness(argument: Argument, values: Floats, fmt: FloatFormat) -> Floats:
    sizes = np.abs(values)
    table, costs = _roundness_table(fmt, is_probability=argument.is_probability)
    index = np.searchsorted(table, sizes).clip(max=len(table) - 1)
    digits = np.where(table[index] == sizes, costs[index], _MANY_DIGITS)
    if argument.is_probability:
        sizes = np.minimum(sizes, np.abs(1 - values))
    decades = np.abs(np.log10(np.where(sizes > 0, sizes, 1)))
    low, high = argument.ends
    oddness = np.where((low < values) & (values < high), 0, _AT_AN_END)
    oddness += np.fmin(decades, _AT_AN_END) + digits + np.isnan(values)
    if argument.standard is not None:
        oddness += np.where(values == argument.standard, 0, _NOT_STANDARD)
    return np.asarray(oddness + np.signbit(values) / 64)


def choose(rule: Rule, failures: Sample, *, is_pervasive: bool) -> tuple[int, Rank]:
    """Return the index of the best example among the failures of one cause, and its rank."""
    fmt, errors = format_of(failures.evidence.got), rule.errors(failures.evidence)
    clearly = errors > 2 * rule.limit
    grades = [
        clearly if is_pervasive else clearly & (failures.relative >= _BADLY),
        clearly & (errors > 2.0 ** (fmt.precision / 2)),
        errors > 4 * rule.limit,
        clearly,
        ~failures.nowhere(),
    ]
    grade, among = next((grade, each) for grade, each in enumerate(grades) if each.any())
    is_standard = bool((among & failures.on_axis).any())
    indices = np.flatnonzero(among & (failures.on_axis == is_standard))
    pairs = zip(failures.function.signature, failures.args, strict=True)
    oddness = np.sum([_oddness(argument, arg[indices], fmt) for argument, arg in pairs], axis=0)
    if oddness.min() >= _AT_AN_END:  # less telling than half the digits lost at a real input
        grade = max(grade, 1)
    return int(indices[oddness.argmin()]), (grade, not is_standard, float(oddness.min()))


def rounder(function: Function, point: Arguments) -> Arguments:
    """Return round points near one, which may be milder and fail as badly."""
    fmt, ladders = format_of(point[0]), []
    is_standard = function.is_standard(point)[0]
    for argument, (value,) in zip(function.signature, point, strict=True):
        table, costs = _roundness_table(fmt, is_probability=argument.is_probability)
        ladder = [value] if argument.standard is None else [value, argument.standard]
        if argument.standard is None or not is_standard:
            is_alone = is_standard and len(function.variables) == 1
            for cost, reach in ((0, len(table)), (_ONE_DIGIT, 12), (_MANY_DIGITS, 24)):
                numbers, count = table[costs <= cost], reach if is_alone else 1
                index = int(np.searchsorted(numbers, abs(float(value))))
                nearby = numbers[max(index - count, 0) : index + count]
                ladder += np.copysign(nearby, float(value)).tolist()
        if len(function.variables) > 1:  # two variables may have to be close, but not equal
            ladder += fmt.at_rank(fmt.rank(ladder) + 1).tolist()
        ladders.append(np.unique(np.array(ladder, np.float64)))
    return tuple(fmt.round(column.ravel()) for column in np.meshgrid(*ladders))
