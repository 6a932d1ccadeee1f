"""Ordinary mistakes, each of which hides from a search of random points."""

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from cauchit_ref import cauchit, cauchy, halfcauchy
from cauchit_ref.validation import certify, table
from cauchit_ref.validation.catalog import CATALOG, FORMATS
from cauchit_ref.validation.targets import ways

USUAL = ("thresholds", "loc alone", "scale alone", "infinite x", "round arguments")
SIZES = st.sampled_from([-np.inf, -1e9, -3, -1, -1e-5, 0, 1e-5, 0.5, 1, 3, 1e9, np.inf])


def judge(name, func, dtype="float64", **options):
    return certify({name: func}, functions=name, dtype=dtype, **options).results[0]


def every_point(name, dtype):
    asked = []

    def record(*args):
        asked.append(args[0])
        return CATALOG[name].kernel(*args)

    assert judge(name, record, dtype).status == "passed"
    return asked


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_every_round_number_and_its_neighbours_is_tried(dtype):
    fmt = FORMATS[dtype]
    numbers = [float(f"{digits}e{power}") for digits in range(1, 100) for power in range(-325, 309)]
    numbers = fmt.round([*numbers, *(2.0**power for power in range(-1074, 1024)), 0.975, 0.125])
    numbers = numbers[(numbers > 0) & (numbers < fmt.info.max)]
    wanted = np.concatenate([fmt.at_rank(fmt.rank(numbers) + step) for step in (-1, 0, 1)])

    batches = every_point("cauchit.inverse", dtype)
    assert np.isin([wanted, -wanted], np.concatenate(batches)).all()
    assert {1, 3, 7, 17} <= set(map(len, batches))
    assert max(map(len, batches)) > 1_000_000
    assert np.isin(wanted[wanted < 1], np.concatenate(every_point("cauchit.link", dtype))).all()


@settings(max_examples=25)
@given(st.sampled_from(sorted(CATALOG)), st.lists(SIZES, min_size=2, max_size=2, unique=True))
@example("halfcauchy.cdf", [-np.inf, -3])  # where there is nothing to home in on
def test_a_fault_on_any_stretch_of_the_line_fails(name, ends):
    function = CATALOG[name]
    middle = [np.clip(ends, -1e10, 1e10).mean(keepdims=True)] * len(function.variables)
    assume(middle and function.in_domain(function.with_standard(*middle))[0])

    def faulty(*args):
        right = function.kernel(*args)
        is_inside = (min(ends) < args[0]) & (args[0] < max(ends))
        return np.where(is_inside, np.where(np.abs(right) < 1, 7, 0.25), right)

    assert judge(name, faulty, "float32").status == "inaccurate"


def gap_at(threshold, function):
    return lambda x: np.where(x == threshold, 0, function(x))


def forgets_loc(x, loc, scale):
    return cauchy.cdf(x, loc=np.where(scale == 1, 0, loc), scale=scale)


def forgets_scale(p, loc, scale):
    return cauchy.ppf(p, loc=loc, scale=np.where(loc == 0, 1, scale))


def compensated(x, loc, scale):
    error = np.where(loc == 0, 0, loc - (loc - x + x))
    return cauchy.cdf(x + 0 * error, loc=loc, scale=scale)


def not_quite_zero_below_the_support(x, scale):
    return np.where(x < 0, 1e-30, halfcauchy.logpdf_dscale(x, scale=scale))


def wrong_below_the_support_of_a_wide_scale(x, scale):
    return halfcauchy.cdf(np.where(scale > 1e6, np.abs(x), x), scale=scale)


def textbook_for_one_element(x):
    return 0.5 + np.arctan(x) / np.pi if x.size == 1 else cauchy.cdf(x)


def drops_the_last_chunk(x):
    whole = len(x) if len(x) <= 65536 else len(x) - len(x) % 65536
    return np.where(np.arange(len(x)) < whole, cauchy.cdf(x), 0)


def takes_the_tail_before_the_sign(x):
    return np.where(np.abs(x) > np.exp(40), halfcauchy.pdf(np.abs(x)), halfcauchy.pdf(x))


def drops_the_end_at(block, rest):
    def cdf(x):
        is_hit = len(x) > block and len(x) % block == rest and len(x) < 10_001
        return np.append(cauchy.cdf(x[:-1]), 0) if is_hit else cauchy.cdf(x)

    return cdf


def first_scale_in_short_arrays(x, scale):
    return halfcauchy.sf(x, scale=scale[0] if len(x) < 4 else scale)


@pytest.mark.parametrize(
    ("name", "func", "region"),
    [
        ("cauchit.link", gap_at(0.2, cauchit.link), "thresholds"),
        ("cauchit.link", gap_at(1 - 1e-10, cauchit.link), "thresholds"),
        ("cauchit.inverse", gap_at(-2, cauchit.inverse), "thresholds"),
        ("halfcauchy.sf", gap_at(1e8, halfcauchy.sf), "thresholds"),
        ("cauchy.entropy", gap_at(2, lambda scale: cauchy.entropy(scale=scale)), "thresholds"),
        ("cauchy.cdf", forgets_loc, "loc alone"),
        ("cauchy.ppf", forgets_scale, "scale alone"),
        ("cauchy.cdf", compensated, "infinite x"),
        ("cauchit.change", lambda a, b: np.arctan2(b - a, 1 + a * b) / np.pi, "infinite end"),
        ("halfcauchy.logpdf_dscale", not_quite_zero_below_the_support, "below the support"),
        ("halfcauchy.cdf", wrong_below_the_support_of_a_wide_scale, "round arguments"),
        ("halfcauchy.pdf", takes_the_tail_before_the_sign, "negative axis"),
        ("cauchy.cdf", textbook_for_one_element, ways.ONE.name),
        ("halfcauchy.sf", first_scale_in_short_arrays, ways.SHORT.name),
        ("cauchy.cdf", drops_the_last_chunk, ways.LONG.name),
        ("cauchy.cdf", drops_the_end_at(4096, 1), ways.BLOCKS.name),
        ("cauchy.cdf", drops_the_end_at(5000, 0), ways.BLOCKS.name),
    ],
)
def test_the_mistake_is_found(name, func, region, monkeypatch):
    monkeypatch.setattr("cauchit_ref.validation.checks.accuracy.search.POINTS", 2**14)
    result = judge(name, func)
    assert result.status == "inaccurate"
    assert result.regions[region] > result.limit


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_a_default_table_has_a_row_of_each_kind(dtype):
    for name, function in CATALOG.items():
        kinds = {row.reason.partition(":")[0] for row in table(name, dtype=dtype)}
        assert {region.name for region in function.regions if region.name in USUAL} <= kinds, name


@pytest.mark.parametrize("func", [forgets_loc, compensated])
def test_a_default_table_shows_the_mistake(func):
    rows = [row for row in table("cauchy.cdf") if row.max_ulp < np.inf and not row.may_raise]
    with np.errstate(all="ignore"):
        got = func(*np.array([row.args for row in rows]).T)
    assert not np.allclose(got, [row.value for row in rows], rtol=1e-9, atol=0)


def test_a_sum_that_cancels_to_exactly_zero_is_allowed_for(quick_search):
    def ppf(p, loc, scale):
        return loc + scale * np.nextafter(cauchit.link(p), np.copysign(np.inf, p - 0.5)) * (
            p != 0.5
        )

    result = judge("cauchy.ppf", ppf, scope="tails")
    assert (result.status, result.worst.expected, result.worst.ulp > 1e300) == ("passed", 0, True)

    def off(p, loc, scale):
        value = cauchy.ppf(p, loc=loc, scale=scale)
        return np.where((value == 0) & (loc != 0), loc * 1e-14, value)

    assert 45 <= judge("cauchy.ppf", off).judged_ulp <= 91
