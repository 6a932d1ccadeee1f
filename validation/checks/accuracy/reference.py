"""The errors of the kernels themselves, which only the oracle and the `stable` formulas can tell.

Those formulas share nothing with the kernels, and in float64 each is within 16 ULP, of its largest
term if it is a sum. So a result in a narrower format is right if all numbers within `_MARGIN` of
the formula's round to it. Every other point goes to the oracle.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from cauchit_ref import oracle

from ...catalog import Function
from ...catalog.formats import format_of
from ...catalog.points import Arguments, Floats, Mask, compact, select
from ...catalog.region import EVERY_INPUT
from ...catalog.tolerance import largest_term
from ...targets.builtin import stable
from ...targets.protocol import Answers
from .errormap import Batch, ErrorMap
from .errors import Evidence, widened

_BY_ORACLE = 1300  # points of a function, shared evenly between its regions
_MARGIN = 2.0**-44  # 256 ULP of float64 or more, which leaves one point in 500,000 to the oracle
_ENOUGH_FAILURES = 16


def add_fixed_points(errors: ErrorMap, batches: list[Batch]) -> None:
    """Judge an even sample of each region, and every input of a short format."""
    function, share = errors.rule.function, _BY_ORACLE / len(errors.rule.function.regions)
    for batch in batches:
        if batch.source.region == EVERY_INPUT:
            add_all(errors, [batch])
        else:
            some = batch.select(slice(None, None, math.ceil(len(batch.cell) / share)))
            errors.fold(batch.source, _examine(function, some, function.kernel(*some.args)))


def add_all(errors: ErrorMap, batches: Iterable[Batch]) -> None:
    """Judge every point in a narrow format, but stop early if the kernel is plainly wrong."""
    function, wrong, uncounted = errors.rule.function, 0, 0
    for batch, following in pairwise(chain(batches, [None])):
        assert batch
        got = function.kernel(*batch.args)
        doubtful, uncounted = _doubtful(function, batch, got), uncounted + len(got)
        if following and following.cell[-1] == batch.cell[0] and not doubtful.any():
            continue
        doubtful[0] = True  # it stands for those of its cell that are not
        indices = np.flatnonzero(doubtful)
        vouched, uncounted = uncounted - len(indices), 0
        for some in np.array_split(indices, math.ceil(len(indices) / _ENOUGH_FAILURES)):
            evidence = _examine(function, batch.select(some), got[some])
            errors.fold(batch.source, replace(evidence, tried=1 + vouched * (some == 0)))
            wrong += int(np.count_nonzero(evidence.error))
            if wrong >= _ENOUGH_FAILURES:
                return


def _doubtful(function: Function, batch: Batch, got: Floats) -> Mask:
    fmt, last = format_of(got), select(batch.args, slice(-1, None))
    is_one_cell = not batch.cell.strides[0]
    if is_one_cell and not function.in_support(last)[0]:  # the function is constant there
        constant = function.rounded(tuple(float(arg[0]) for arg in last), fmt.name)
        return ~_identical(got, fmt.round([constant]))
    args: Arguments = widened(tuple(map(compact, batch.args)))
    value = getattr(stable, function.identifier)(*args)
    if is_one_cell:  # in which a term hardly changes
        args = select(batch.args, np.array([0, -1]))
    term = largest_term(function, args)
    size = np.maximum(np.abs(value), term.max() if is_one_cell else term)
    # A formula that overflows in float64 leaves no doubt in a narrower format.
    margin = np.where(np.isfinite(value), _MARGIN * size, 0)
    low, high = fmt.round(value - margin), fmt.round(value + margin)
    if function.unclamped:
        below_one = fmt.round(np.where(np.isinf(batch.args[0]), 1, 1 - float(fmt.info.epsneg)))
        low, high = np.minimum(low, below_one), np.minimum(high, below_one)
    return ~(_identical(got, low) & _identical(got, high))


def _identical(a: Floats, b: Floats) -> Mask:
    is_same: Mask = a.view(f"u{a.itemsize}") == b.view(f"u{a.itemsize}")
    return is_same if is_same.all() else is_same | np.isnan(a) & np.isnan(b)


def _examine(function: Function, batch: Batch, got: Floats) -> Evidence:
    """Compare the kernel's answers with the oracle, point by point."""
    dtype, expected, errors = got.dtype.name, got.copy(), np.empty(len(got))
    rows = zip(*(each.tolist() for each in (got, *batch.args)), strict=True)
    for index, (value, *point) in enumerate(rows):
        errors[index] = oracle.ulp_error(function.name, value, *point, dtype=dtype)
        # The error alone cannot show a tie, the sign of a zero, or a probability of 1.
        if errors[index] >= 0.5 or value in (0, 1):
            expected[index] = oracle.rounded(function.name, *point, dtype=dtype)
    errors = np.where(_identical(got, expected), 0, np.maximum(errors, 0.5))
    return Evidence.of(batch.args, batch.cell, Answers.of(got), expected, errors)
