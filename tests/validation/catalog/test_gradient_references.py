"""Each stated derivative, against a difference quotient of its parent in the oracle."""

from fractions import Fraction

import numpy as np
import pytest

from cauchit_ref import oracle
from cauchit_ref.validation.catalog import CATALOG, GRADIENTS
from cauchit_ref.validation.catalog.points import concatenate, point, select

STEP = Fraction(1, 2**160)


def some_points(gradient, dtype):
    chosen = ("everyday", "ordinary parameters", "special values", "special parameters")
    regions = [region for region in gradient.regions if region.name in chosen]
    args = concatenate(each.points(dtype, None if each.listed else 3) for each in regions)
    return select(args, gradient.is_judged(args))


def difference_quotient(gradient, at):
    """It is one-sided, so that it serves at the edge of the support too."""
    at, index = [Fraction(arg) for arg in at], gradient.index
    step = -STEP if at[index] == 1 else STEP
    before, after = (
        oracle.approximate(gradient.parent.name, *at[:index], x, *at[index + 1 :], bits=400)
        for x in (at[index], at[index] + step)
    )
    return 0 if before == after else (after - before) / step


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("name", GRADIENTS)
def test_a_reference_is_the_correctly_rounded_slope(name, dtype):
    gradient = GRADIENTS[name]
    args = some_points(gradient, dtype)
    assert len(args[0]) >= 3
    for index, value in enumerate(gradient.kernel(*args).tolist()):
        at = point(args, index)
        slope = difference_quotient(gradient, at)
        slope = slope if abs(slope) > 2**20 * STEP else 0  # the quotient's own error
        assert value == gradient.rounded(at, dtype) == oracle.nearest(slope, dtype), at
        assert gradient.ulp_error(value, at, dtype) <= 0.5
        assert float(gradient.approximate(at, 60)) == pytest.approx(float(slope), rel=1e-15, abs=0)


def test_an_entry_states_a_derivative_or_none_for_each_argument():
    for function in CATALOG.values():
        assert len(function.derivatives) in (0, len(function.arguments))


@pytest.mark.parametrize(
    ("name", "at", "judged"),
    [
        ("halfcauchy.cdf d/dx", (0, 1), True),
        ("halfcauchy.logpdf d/dx", (-1, 1), True),
        ("halfcauchy.ppf d/dp", (0, 1), True),
        ("halfcauchy.ppf d/dp", (1, 1), False),
        ("halfcauchy.logcdf d/dscale", (0, 1), False),
        ("cauchy.cdf d/dx", (1e100, 0, 1), True),
        ("cauchy.cdf d/dx", (2e100, 0, 1), False),
        ("cauchy.cdf d/dx", (1, 0, -1), False),
        ("cauchy.pdf d/dx", (1, 0, 2), False),
    ],
)
def test_which_points_are_judged(name, at, judged):
    assert GRADIENTS[name].is_judged(tuple(np.array([at], float).T)).tolist() == [judged]
