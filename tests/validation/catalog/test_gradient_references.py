"""The references of the gradients: the oracle's dual numbers, and the rules that screen."""

from fractions import Fraction

import numpy as np
import pytest

from cauchit_ref import oracle
from cauchit_ref.validation.catalog import CATALOG, GRADIENTS, tolerance
from cauchit_ref.validation.catalog.points import concatenate, point, select

STEP = Fraction(1, 2**160)


def some_points(gradient, regions, count):
    args = concatenate(each.points("float64", count) for each in regions)
    return select(args, gradient.is_judged(args))


def difference_quotient(gradient, at):
    """It is one-sided, so that it serves at the edge of the support too."""
    at, index = [arg if np.isinf(arg) else Fraction(arg) for arg in at], gradient.index
    step = -STEP if at[index] == gradient.signature[index].ends[1] else STEP
    before, after = (
        oracle.approximate(gradient.parent.name, *at[:index], x, *at[index + 1 :], bits=400)
        for x in (at[index], at[index] + step)
    )
    return 0 if before == after else (after - before) / step


@pytest.mark.parametrize("name", GRADIENTS)
def test_the_oracle_gives_the_slope(name):
    gradient = GRADIENTS[name]
    chosen = ("everyday", "ordinary parameters", "special values", "special parameters")
    args = some_points(gradient, [each for each in gradient.regions if each.name in chosen], 5)
    assert len(args[0]) >= 3
    for at in (point(args, index) for index in range(len(args[0]))):
        slope = difference_quotient(gradient, at)
        slope = slope if abs(slope) > 2**20 * STEP else 0  # the quotient's own error
        assert gradient.rounded(at, "float32") == oracle.nearest(slope, "float32"), at
        assert gradient.ulp_error(float(slope), at, "float64") <= 0.5


@pytest.mark.parametrize("name", GRADIENTS)
def test_the_rules_are_as_near_the_oracle_as_screening_assumes(name):
    gradient = GRADIENTS[name]
    args = some_points(gradient, gradient.regions, 4)
    values = gradient.kernel(*args)
    errors = [
        gradient.ulp_error(v, point(args, i), "float64") for i, v in enumerate(values.tolist())
    ]
    assert np.all(errors <= gradient.kernel_ulp * tolerance.allowance(gradient, args, values))


def test_every_argument_of_every_function_has_a_gradient():
    assert len(GRADIENTS) == sum(len(function.arguments) for function in CATALOG.values())


def test_the_condition_number_is_that_of_the_derivative():
    at = 3.0, 1.0, 2.5
    expected = oracle.condition("cauchy.logcdf_dscale", *at)
    assert GRADIENTS["cauchy.logcdf d/dscale"].condition(at) == pytest.approx(expected, rel=1e-13)
    assert GRADIENTS["cauchy.ppf d/dloc"].condition((0.3, 1.0, 2.0)) == 0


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
        ("cauchy.pdf d/dscale", (1, 0, 2), True),
        ("cauchy.cdf d/dscale", (np.inf, 0, 2), False),
        ("cauchy.logbetween d/dscale", (1, np.inf, 0, 2), True),
        ("cauchy.logbetween d/dscale", (np.inf, np.inf, 0, 2), False),
    ],
)
def test_which_points_are_judged(name, at, judged):
    assert GRADIENTS[name].is_judged(tuple(np.array([at], float).T)).tolist() == [judged]
