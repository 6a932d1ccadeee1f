"""Exact cases, ULP errors, condition numbers and bad calls."""

import math
import sys
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cauchit_ref import oracle
from cauchit_ref.oracle import certain, elementary
from cauchit_ref.oracle.ball import Ball, Undecided

HUGE, TINY = sys.float_info.max, 5e-324


@pytest.mark.parametrize(
    ("call", "dtype", "expected"),
    [
        (("cauchy.ppf", 0.75, 1.0, 2.0**-53), "float64", 1.0),
        (("cauchy.ppf", 0.75, 1 + 2.0**-52, 2.0**-53), "float64", 1 + 2.0**-51),
        (("cauchy.isf", 0.25, 1.0, 2.0**-24), "float32", 1.0),
        (("cauchy.ppf", 0.75, 1.0, 2.0**-24 + 2.0**-47), "float32", 1 + 2.0**-23),
        (("cauchy.ppf", 0.75, HUGE, 2.0**970), "float64", math.inf),
        (("cauchy.ppf", 0.75, HUGE, math.nextafter(2.0**970, 0)), "float64", HUGE),
        (("cauchy.ppf", 0.25, 3.0, 3.0), "float64", 0.0),
        (("cauchy.ppf", 0.5, -0.0, 3.0), "float64", 0.0),
        (("cauchy.ppf", 0.49, 0.0, TINY), "float64", -0.0),
        (("cauchy.logcdf", HUGE, 0.0, TINY), "float64", -0.0),
        (("cauchy.logcdf", math.inf, 0.0, 1.0), "float64", 0.0),
        (("cauchit.inverse_deriv2", 1e30), "float32", -0.0),
        (("cauchit.inverse", 1e300), "float64", 1 - 2.0**-53),
        (("cauchit.inverse", 1e30), "float32", 1 - 2.0**-24),
        (("cauchit.inverse", 1e300), "float32", 1.0),
        (("halfcauchy.cdf", 1.0, 1e-60), "float32", math.nan),
    ],
)
def test_ties_zeros_and_edges(call, dtype, expected):
    assert oracle.rounded(*call, dtype=dtype).hex() == expected.hex()


@pytest.mark.parametrize(
    ("eta0", "eta1", "quarters"),
    [(7.0, 7.0, 0), (3.0, -2.0, -3), (0.5, 3.0, 1), (3.0, 0.5, -1), (-8.0, 0.125, 2)],
)
def test_change_is_exact_between_irrational_angles(eta0, eta1, quarters):
    assert oracle.approximate("cauchit.change", eta0, eta1) == Fraction(quarters, 4)
    assert oracle.ulp_error("cauchit.change", quarters / 4, eta0, eta1) == 0


def test_decimal_ties_go_to_even_unless_broken():
    assert oracle.digits("cauchit.inverse", -1.0, digits=1) == Decimal("0.2")
    assert oracle.digits("cauchy.ppf", 0.6, 0.25, TINY, digits=1) == Decimal("0.3")
    assert oracle.digits("cauchy.cdf", -HUGE, -TINY, HUGE, digits=1) == Decimal("0.3")


def test_rational_arguments_are_exact():
    root3 = oracle.approximate("halfcauchy.ppf", Fraction(2, 3), 1.0, bits=300)
    assert abs(root3**2 - 3) < Fraction(1, 2**296)


def test_integers_are_exact_too():
    assert oracle.approximate("cauchy.ppf", 0.5, 2**70 + 1, 1) == 2**70 + 1


def test_ten_thousand_digits():
    with mpmath.workdps(10_050):
        expected = mpmath.nstr(mpmath.log(2 * mpmath.pi), 10_000, strip_zeros=False)
    assert str(oracle.digits("halfcauchy.entropy", 1.0, digits=10_000)) == expected


@pytest.mark.parametrize(
    ("call", "dtype", "expected"),
    [
        (("cauchit.inverse", 0.75 + 3 * 2.0**-53, 1.0), "float64", 3),
        (("cauchit.inverse", 0.75 + 3 * 2.0**-24, 1.0), "float32", 3),
        (("cauchit.link", -0.0, 0.5), "float64", 0),
        (("cauchit.link", 2 * TINY, 0.5), "float64", 2),
        (("cauchy.ppf", 1.0, 0.75, 1.0, 2.0**-53), "float64", 0.5),
        (("cauchit.link", math.nan, 2.0), "float64", 0),
        (("cauchit.link", 1.0, 2.0), "float64", math.inf),
        (("cauchit.link", math.nan, 0.3), "float64", math.inf),
        (("cauchit.link", math.inf, 1.0), "float64", 0),
        (("cauchit.link", -math.inf, 1.0), "float64", math.inf),
        (("cauchit.link", -math.inf, TINY), "float64", 0),
        (("cauchit.link", -HUGE, TINY), "float64", math.inf),
        (("cauchy.cdf", 1 - 2.0**-53, 1e300, 0.0, 1.0), "float64", 1),
        (("cauchit.inverse", 1 - 2.0**-53, math.inf), "float64", 0.5),
        (("cauchit.inverse", 1 - 2.0**-52, 1e300), "float64", 2),
    ],
)
def test_ulp_error(call, dtype, expected):
    assert oracle.ulp_error(*call, dtype=dtype) == expected


def test_either_end_of_the_inverse_link_is_right():
    assert oracle.ulp_error("cauchit.inverse", 1.0, 1e20) < 1e-4
    assert oracle.ulp_error("cauchit.inverse", 1 - 2.0**-53, 1e20) < 1e-4


def test_ulp_error_starts_from_the_argument_in_its_dtype():
    quantile = oracle.rounded("cauchit.link", float(np.float32(0.9999)), dtype="float32")
    assert oracle.ulp_error("cauchit.link", quantile, 0.9999, dtype="float32") <= 0.5


def test_the_wrong_side_of_a_near_tie_is_more_than_half_an_ulp():
    args = (0.75, 1.0, 2.0**-53 * (1 + 2.0**-52))
    assert oracle.ulp_error("cauchy.ppf", 1.0, *args) > 0.5


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (("cauchit.inverse", 1.0), 2 / (3 * math.pi)),
        (("cauchit.inverse", -1e300), 1),
        (("cauchit.inverse", 0.0), 0),
        (("cauchit.link", 0.5), math.inf),
        (("cauchit.link", 0.0), math.nan),
        (("cauchit.change", -1.0, 1.0), 2 / math.pi),
        (("cauchy.pdf", 3.0, 3.0, 1.0), 0),
        (("cauchy.logpdf_dx", 3.0, 1.0, 2.0), 0),
        (("halfcauchy.cdf_dscale", 2.0, 2.0), 0),
        (("halfcauchy.pdf", 1e-40, 1.0), 2e-80),
        (("cauchy.logpdf_dscale", 3.0, 1.0, 2.0), math.inf),
        (("cauchy.cdf", 1e150, 1e150, 1e-150), 2e300 / math.pi),
        (("cauchy.cdf", math.inf, 0.0, 1.0), math.nan),
        (("halfcauchy.cdf", 0.0, 1.0), math.nan),
        (("halfcauchy.ppf", 1 - 2.0**-53, 1.0), 2.0**53),
        (("halfcauchy.entropy", 1.0), 1 / math.log(2 * math.pi)),
    ],
)
def test_condition(call, expected):
    assert oracle.condition(*call) == pytest.approx(expected, rel=1e-14, abs=0, nan_ok=True)


@settings(derandomize=True, deadline=None)
@given(st.integers(-(2**70), 2**70), st.integers(1, 2**70), st.integers(-1150, 900))
def test_nearest_agrees_with_python(numerator, denominator, exponent):
    value = Fraction(numerator, denominator) * Fraction(2) ** exponent
    assert oracle.nearest(value).hex() == float(value).hex()


def test_nearest_does_not_round_twice():
    above_a_tie = 1 + Fraction(1, 2**24) + Fraction(1, 2**80)
    assert oracle.nearest(above_a_tie, "float32") == 1 + 2.0**-23
    assert oracle.nearest(Fraction(2**80 + 1, 2**1155)) == TINY


@pytest.mark.parametrize("x", [0.0, 0.3, 2.5, 40.0])
def test_cdf_is_the_integral_of_the_density(x):
    with mpmath.workdps(35):
        density = lambda t: 2.5 / (mpmath.pi * (2.5**2 + t * t))  # noqa: E731
        half = 2 * mpmath.quad(density, [0, x / 8, x])
        whole = mpmath.quad(density, [-mpmath.inf, -5, 0, -x / 8 + 1, x - mpmath.mpf(0.5)])
        assert abs(half - mpmath.mpf(str(oracle.digits("halfcauchy.cdf", x, 2.5)))) < 1e-29
        assert abs(whole - mpmath.mpf(str(oracle.digits("cauchy.cdf", x, 0.5, 2.5)))) < 1e-29


@pytest.mark.parametrize(("name", "halves"), [("cauchy.entropy", 2), ("halfcauchy.entropy", 1)])
@pytest.mark.parametrize("scale", [0.125, 2.5])
def test_entropy_is_the_integral_of_the_density(name, halves, scale):
    def integrand(t):
        density = 2 * scale / (halves * mpmath.pi * (scale**2 + t * t))
        return -density * mpmath.log(density)

    with mpmath.workdps(35):
        integral = halves * mpmath.quad(integrand, [0, scale, mpmath.inf])
        assert abs(integral - mpmath.mpf(str(oracle.digits(name, scale)))) < 1e-28


def test_log_of_a_long_number_just_above_a_quarter():
    log = elementary.at_precision(64).log(Ball(2**500 + 1, 2**502))
    assert log.centre / log.denominator == pytest.approx(math.log(0.25))


def test_a_ball_that_touches_zero_asks_for_more_precision():
    with pytest.raises(Undecided):
        1 / Ball(1, 10, 1)
    with pytest.raises(Undecided):
        elementary.at_precision(64).log(Ball(1, 10, 2))


def test_precision_is_capped():
    with pytest.raises(ArithmeticError, match="could not decide"):
        certain.settle(lambda m: certain.tight(m.pi - m.pi, 1), 96)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: oracle.rounded("cauchy.cfd", 1.0), ValueError, "'cauchy.cfd'"),
        (lambda: oracle.rounded("cauchy.cdf", 1.0), TypeError, "x, loc, scale"),
        (lambda: oracle.rounded("cauchit.link", "0.5"), TypeError, "'0.5'"),
        (lambda: oracle.rounded("cauchit.link", 0.5, dtype="float8"), ValueError, "float8"),
        (lambda: oracle.digits("cauchit.link", 0.5, digits=0), ValueError, "digits"),
        (lambda: oracle.approximate("cauchit.link", 0.5, bits=10**9), ValueError, "bits"),
    ],
)
def test_bad_calls_name_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()
