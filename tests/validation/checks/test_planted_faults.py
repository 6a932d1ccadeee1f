"""Each fault is planted in a correctly rounded function, and must be found and named."""

import numpy as np
import pytest
from scipy import stats

from cauchit_ref import cauchit, cauchy, halfcauchy
from cauchit_ref.validation import certify
from cauchit_ref.validation.catalog import CATALOG, FORMATS

TINY = np.finfo(float).tiny


def judge(name, func, dtype="float64"):
    return certify({name: func}, functions=name, dtype=dtype).results[0]


@pytest.mark.parametrize(
    ("name", "dtype", "start"),
    [
        ("cauchy.cdf", "float64", -8e29),
        ("cauchy.cdf", "float32", 1.3e-30),
        ("cauchit.link", "float64", 3e-23),
        ("cauchit.link", "float32", 0.3),
        ("halfcauchy.logpdf", "float64", 1e-11),
        ("halfcauchy.pdf", "float64", 7e17),
    ],
)
def test_16_ulp_in_a_tenth_of_a_binade(name, dtype, start):
    low, high = sorted([start, start * 2**0.1])

    def faulty(x, *parameters):
        value = CATALOG[name].kernel(x, *parameters)
        moved = FORMATS[dtype].at_rank(FORMATS[dtype].rank(value) + 16)
        return np.where((x > low) & (x < high), moved, value)

    result = judge(name, faulty, dtype)
    finding = result.findings[0]
    assert result.status == "inaccurate"
    assert low < finding.worst.args[0] < high
    assert finding.cause is None
    (_, below), (above, _) = result.trusted
    assert (below, above) == pytest.approx((low, high), rel=0.01, abs=0)


def test_the_search_homes_in_on_a_peak():
    peak = 1234.56789

    def faulty(eta):
        return cauchit.inverse(eta) * (1 - 1e-13 / np.fmax(np.abs(eta - peak), 1e-12))

    assert judge("cauchit.inverse", faulty).worst.args[0] == pytest.approx(peak, abs=1e-11)


def flushed(values):
    return np.where(np.abs(values) < TINY, 0, values)


def two_branch_cotangent(p):
    eta = np.where(p < 0.5, -1 / np.tan(np.pi * p), 1 / np.tan(np.pi * (1 - p)))
    return np.where((p > 1e-300) & (p < 1), eta, cauchit.link(p))


@pytest.mark.parametrize(
    ("cause", "name", "func"),
    [
        ("ignored parameter", "halfcauchy.cdf", lambda x, scale: halfcauchy.cdf(x)),
        ("ignored parameter", "cauchy.ppf", lambda p, loc, scale: cauchy.ppf(p, scale=scale)),
        (None, "halfcauchy.pdf", lambda x, scale: halfcauchy.pdf(x / scale)),
        (None, "halfcauchy.cdf", lambda x, scale: halfcauchy.cdf(x * scale)),
        (None, "cauchy.cdf", lambda x: cauchy.cdf(x) * 1.001),
        (None, "cauchy.sf", lambda x: np.where((x > 1e200) & (x < 2e200), np.nan, cauchy.sf(x))),
        ("wrong endpoint", "cauchit.link", lambda p: np.where(p == 0, np.inf, cauchit.link(p))),
        ("wrong endpoint", "halfcauchy.pdf", lambda x: np.where(x == 0, 0, halfcauchy.pdf(x))),
        ("no domain check", "cauchit.link", lambda p: cauchit.link(np.where(p > 1, 1, p))),
        ("flush-to-zero", "halfcauchy.cdf", lambda x: halfcauchy.cdf(flushed(x))),
        ("flush-to-zero", "cauchy.pdf", lambda x: flushed(cauchy.pdf(x))),
        ("lower precision", "cauchy.cdf", lambda x: cauchy.cdf(x.astype(np.float32))),
        (
            "lower precision",
            "cauchy.sf",
            lambda x: np.where((x > 5) & (x < 99), cauchy.sf(x).astype(np.float32), cauchy.sf(x)),
        ),
        ("clamping", "cauchit.inverse", lambda eta: np.clip(cauchit.inverse(eta), 1e-10, 1)),
        (
            "clamping",
            "cauchit.link",
            lambda p: cauchit.link(np.where((p > 0) & (p < 1e-15), 1e-15, p)),
        ),
        ("cancellation", "cauchy.sf", lambda x: 1 - cauchy.cdf(x)),
        ("cancellation", "cauchit.link", two_branch_cotangent),
        ("cancellation", "cauchit.change", lambda a, b: cauchy.cdf(b) - cauchy.cdf(a)),
        ("intermediate overflow", "cauchy.logpdf", lambda x: -np.log(np.pi) - np.log1p(x * x)),
        (
            "intermediate underflow",
            "halfcauchy.logcdf",
            lambda x: np.where(x < 1e-9, np.log(halfcauchy.cdf(x)), halfcauchy.logcdf(x)),
        ),
    ],
)
def test_the_cause_is_named_or_left_open(cause, name, func):
    result = judge(name, func)
    finding = result.findings[0]
    assert result.status == "inaccurate"
    if finding.cause == "wrong endpoint" != cause:
        finding = next(each for each in result.findings if each.cause != "wrong endpoint")
    assert finding.cause == cause
    assert f"def {CATALOG[name].identifier}(" in finding.fix


@pytest.mark.parametrize("member", ["cdf", "logpdf", "ppf"])
def test_scipys_second_argument_is_named_as_the_cause(member):
    method = getattr(stats.halfcauchy, member)
    result = judge(f"halfcauchy.{member}", lambda x, scale: method(x, scale))
    assert result.findings[0].cause == "scale taken as loc"


@pytest.mark.parametrize(
    "func",
    [
        lambda x, loc, scale: cauchy.cdf(x / scale - loc),
        lambda x, loc, scale: cauchy.cdf(x, loc=scale, scale=loc),
    ],
)
def test_a_wrong_formula_is_not_blamed_on_arithmetic(func):
    causes = {finding.cause for finding in judge("cauchy.cdf", func).findings}
    assert None in causes
    assert not causes & {"cancellation", "intermediate overflow"}


def test_the_advice_runs_as_printed_and_mends_the_fault():
    fix = judge("cauchit.link", two_branch_cotangent).findings[0].fix
    namespace = {}
    exec(f"from numpy import *\n{fix}", namespace)
    assert judge("cauchit.link", namespace["cauchit_link"]).status == "passed"
