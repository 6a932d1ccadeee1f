"""The probability of an interval: its laws, its ends, and its derivatives."""

import math
from itertools import product

import gmpy2
import mpfr_reference
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kernel_inputs import ROWS, assert_same_bits, call

from cauchit_ref import cauchit, cauchy, halfcauchy
from cauchit_ref._derivatives import first_derivative
from cauchit_ref._derivatives.rules import DerivativeRule

NAMES = [name for name in ROWS if name.endswith("between")]
reals = st.floats(allow_nan=False)
finite = st.floats(allow_nan=False, allow_infinity=False)
scales = st.floats(min_value=0, exclude_min=True, allow_infinity=False)


def test_values_that_no_difference_of_two_cdfs_gives():
    assert cauchy.between(np.float32(1e6), 1e6 + 1, scale=3) == np.float32(9.549287e-13)
    assert cauchy.between(1e9, 1e9 + 1, scale=3) == 9.549296575964423e-19
    assert cauchy.logbetween(-1e20, 1e20) == -6.366197723675813e-21
    assert cauchy.logbetween(1e200, 2e200, scale=1e-200) == -922.8719142640276


@given(reals, finite, scales)
def test_an_infinite_end_gives_a_tail(x, loc, scale):
    for family, given_ in ((cauchy, {"loc": loc, "scale": scale}), (halfcauchy, {"scale": scale})):
        for interval, cdf, sf in [
            (family.between, family.cdf, family.sf),
            (family.logbetween, family.logcdf, family.logsf),
        ]:
            assert interval(-np.inf, x, **given_) == cdf(x, **given_)
            assert interval(x, np.inf, **given_) == sf(x, **given_)


@given(reals, reals, finite, scales)
def test_it_is_odd_in_its_ends_and_its_own_mirror_image(a, b, loc, scale):
    value = cauchy.between(a, b, loc=loc, scale=scale)
    assert value == -cauchy.between(b, a, loc=loc, scale=scale)
    assert value == cauchy.between(-b, -a, loc=-loc, scale=scale)
    assert cauchy.between(a, b) == cauchit.change(a, b)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("name", NAMES)
def test_every_pair_of_odd_ends_alone_and_among_plain_ones(name, dtype):
    info = np.finfo(dtype)
    least, most = float(info.smallest_subnormal), float(info.max)
    sizes = [0, least, 1, 1 + float(info.eps), min(2.0**500, most), most, np.inf]
    ends = [*sizes, *np.negative(sizes), np.nan]
    for loc, scale in [(0, 1), (3, 0.5), (most, 1), (1, least), (0, most)]:
        rest = [float(each) for each in (loc, scale)[ROWS[name].folded :]]
        a, b = (pairs := np.array(list(product(ends, ends)), dtype)).T
        true = [mpfr_reference.rounded(name, *pair, *rest, dtype=dtype) for pair in pairs]
        spaced = [np.full((len(a), 64), end, dtype) for end in (0.25, 2)]
        spaced[0][:, 3], spaced[1][:, 3] = a, b
        with np.errstate(invalid="ignore"):
            alone = np.array([call(name, *pair, *rest) for pair in pairs])
            for got in (alone, call(name, a, b, *rest), call(name, *spaced, *rest)[:, 3]):
                assert_same_bits(got, np.array(true, dtype), (a, b))


def test_the_logarithm_of_ends_out_of_order_is_invalid():
    with pytest.warns(RuntimeWarning, match="invalid value"):
        assert np.isnan(halfcauchy.logbetween([2, -1], [1, -2])).all()


def difference(name, indices, point):
    """Return a derivative of any order by central differences, in steps far below the width."""
    if not indices:
        return mpfr_reference.FORMULAS[name](*point)
    room = min(point[1] - point[0], point[-1], point[0] if ROWS[name].folded else math.inf)
    index, step = indices[0], gmpy2.mul_2exp(room, -150)
    above, below = (
        difference(name, indices[1:], [*point[:index], point[index] + each, *point[index + 1 :]])
        for each in (step, -step)
    )
    return (above - below) / (2 * step)


def true_derivatives(name, indices, args):
    with gmpy2.context(precision=3000):
        points = ([*map(gmpy2.mpfr, each)] for each in np.transpose(args).tolist())
        return np.array([float(difference(name, indices, point)) for point in points])


@pytest.mark.parametrize("name", NAMES)
def test_no_first_derivative_cancels_for_narrow_far_or_wide_intervals(name):
    rng = np.random.default_rng(0)
    a, scale = 10 ** rng.uniform(-1, 1, (2, 40))
    a = a * 10.0 ** rng.choice([0, 0, 9, 150], 40)
    b = np.maximum(a * (1 + 10 ** rng.uniform(-17, 5, 40)), np.nextafter(a, np.inf))
    loc = [] if ROWS[name].folded else [-rng.random(40)]
    args = [a, b, *loc, scale * rng.choice([1e-3, 1e-100], 40)]
    for index in range(len(args)):
        true = true_derivatives(name, [index], args)
        got = first_derivative(name, index, *args)
        np.testing.assert_allclose(got, true, rtol=4 * np.finfo(float).eps, atol=1e-320)


@pytest.mark.parametrize("name", NAMES)
def test_no_first_derivative_overflows_on_the_way(name):
    ends = [-np.finfo(float).max, -1e308, -3, 0.5, 1, 1e308, 1.5e308]
    ends = [end for end in ends if end > 0 or not ROWS[name].folded]
    parameters = [[0.25, -1.2e308, 1.7e308], [1.7, 1e307]][ROWS[name].folded :]
    rows = [row for row in product(ends, ends, *parameters) if row[0] < row[1]]
    for index in range(len(args := np.transpose(rows))):
        true = true_derivatives(name, [index], args)
        np.testing.assert_allclose(first_derivative(name, index, *args), true, 2e-15, 1e-322)


@pytest.mark.parametrize("name", NAMES)
def test_a_huge_end_costs_a_tiny_one_no_digit(name):
    parameters = [[0, -5e-324], [1e-100, 1e-300]][ROWS[name].folded :]
    args = np.transpose(list(product([5e-324, 1e-315], [1e307, 1e308], *parameters)))
    true = true_derivatives(name, [len(args) - 1], args)
    np.testing.assert_allclose(first_derivative(name, len(args) - 1, *args), true, 1e-15)


@pytest.mark.parametrize("name", NAMES)
def test_second_and_third_derivatives(name):
    parameters = [np.array([-0.4, 0.1]), np.array([0.8, 1.3])][ROWS[name].folded :]
    for indices in [*product(range(2 + len(parameters)), repeat=2), (0, 1, 2), (2, 2, 2)]:
        width = 1e-12 if min(indices) > 1 else 0.5  # those in an end may cancel if it is narrow
        args = [np.array([0.3, 2]), np.array([1.9, 2 + width]), *parameters]
        got = DerivativeRule(name, tuple(sorted(indices))).evaluate(*args)
        np.testing.assert_allclose(got, true_derivatives(name, indices, args), 1e-12, 1e-80)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("x", "loc", "scale"), [(3.0, 0.5, 2.0), (1e308, 1e308, 1e306)])
def test_an_infinite_end_has_slope_0_and_leaves_those_of_the_tail(name, x, loc, scale):
    rest = (loc, scale)[ROWS[name].folded :]
    for ends, kept, tail in [((-math.inf, x), 1, "cdf"), ((x, math.inf), 0, "sf")]:
        slopes = [first_derivative(name, index, *ends, *rest) for index in range(2 + len(rest))]
        of_tail = name.replace("between", tail)
        true = [first_derivative(of_tail, index, x, *rest) for index in range(1 + len(rest))]
        assert slopes[1 - kept] == 0
        np.testing.assert_allclose([slopes[kept], *slopes[2:]], true, 1e-15, 1e-322)
    whole = -math.inf, math.inf, *rest
    assert not any(first_derivative(name, index, *whole) for index in range(len(whole)))
