"""Laws that correct rounding keeps exactly."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from cauchit_ref import cauchit, cauchy, halfcauchy

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
reals = st.floats(allow_nan=False)
finite = st.floats(allow_nan=False, allow_infinity=False)
scales = st.floats(min_value=0, exclude_min=True, allow_infinity=False)
probabilities = st.floats(0, 1)


@seeded
@given(reals, finite, scales)
def test_mirror_images(x, loc, scale):
    for lower, upper in [(cauchy.cdf, cauchy.sf), (cauchy.logcdf, cauchy.logsf)]:
        assert lower(x, loc=loc, scale=scale) == upper(-x, loc=-loc, scale=scale)
    assert cauchy.pdf(x, loc=loc, scale=scale) == cauchy.pdf(-x, loc=-loc, scale=scale)


@seeded
@given(probabilities, finite, scales)
def test_quantiles_are_mirror_images_and_monotone(p, loc, scale):
    quantile = cauchy.ppf(p, loc=loc, scale=scale)
    assert quantile == -cauchy.isf(p, loc=-loc, scale=scale)
    assert quantile <= cauchy.ppf(np.nextafter(p, 1), loc=loc, scale=scale)


@seeded
@given(finite)
def test_the_inverse_link_is_monotone_and_strictly_inside(eta):
    assert (
        0
        < cauchit.inverse(np.nextafter(eta, -1.7e308) if eta > -1e308 else eta)
        <= cauchit.inverse(eta)
        < 1
    )


@seeded
@given(reals, reals)
def test_change_is_odd_and_starts_from_the_cdf(start, end):
    assert cauchit.change(start, end) == -cauchit.change(end, start)
    assert cauchit.change(-np.inf, end) == cauchy.cdf(end)


@seeded
@given(scales, scales)
def test_the_half_cauchy_tails_swap_with_x_and_scale(x, scale):
    assert halfcauchy.cdf(x, scale=scale) == halfcauchy.sf(scale, scale=x)


@seeded
@given(st.floats(0, 1e100), st.floats(1e-100, 1e100))
def test_the_half_cauchy_is_the_folded_cauchy(x, scale):
    assert halfcauchy.sf(x, scale=scale) == 2 * cauchy.sf(x, scale=scale)
    assert halfcauchy.entropy(scale=2 * scale) == cauchy.entropy(scale=scale)


@seeded
@given(st.floats(1e-300, 1))
def test_round_trip(p):
    """Each step adds half an ULP, and the inverse link magnifies no relative error."""
    assert abs(cauchit.inverse(cauchit.link(p)) - p) <= np.spacing(p)


@seeded
@given(st.floats(0.5, 1))
def test_the_link_is_odd_about_one_half(p):
    assert cauchit.link(1 - p) == -cauchit.link(p)


@seeded
@given(st.floats(0, allow_infinity=False))
def test_the_half_cauchy_cdf_is_a_change_and_its_quantile_brings_it_back(x):
    p = halfcauchy.cdf(x)
    assert p == cauchit.change(-x, x)
    assert halfcauchy.ppf(np.nextafter(p, 0)) <= x <= halfcauchy.ppf(np.nextafter(p, 1))
