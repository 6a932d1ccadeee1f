"""The kernels against the oracle, point by point."""

import math

import numpy as np

from cauchit_ref import oracle

from ..catalog import Function
from ..floats import Arguments, Floats, select
from ..measuring.evidence import Evidence
from ..measuring.survey import Survey

POINTS_PER_REGION = 256


def survey(function: Function, dtype: str, all_fixed_points: bool) -> Survey:
    """Judge an even sample of each region's fixed points, or all of them."""
    gathered = Survey(function, dtype)
    for region in function.regions:
        args = region.points(dtype)
        if not all_fixed_points:
            args = select(args, slice(None, None, math.ceil(len(args[0]) / POINTS_PER_REGION)))
        gathered.record(region.name, args, examine(function, args, function.kernel(*args)))
    return gathered


def examine(function: Function, args: Arguments, got: Floats) -> Evidence:
    """Ask the oracle about every point."""
    dtype, expected, errors = got.dtype.name, got.copy(), np.empty(len(got))
    for index, (value, *point) in enumerate(zip(*(a.tolist() for a in (got, *args)), strict=True)):
        errors[index] = oracle.ulp_error(function.name, value, *point, dtype=dtype)
        # The error alone cannot show a tie, the sign of a zero, or a probability of 1.
        if errors[index] >= 0.5 or value in (0, 1):
            expected[index] = oracle.rounded(function.name, *point, dtype=dtype)
    same = (got == expected) & (np.signbit(got) == np.signbit(expected))
    right = same | np.isnan(got) & np.isnan(expected)
    no, zeros = np.zeros(len(got), bool), np.zeros(len(got))
    return Evidence(args, got, expected, no, right, errors, zeros, zeros + 1, ~no)
