"""Each planted fault must be found, given its range and a mild example, and no false cause."""

import numpy as np
import pytest
from labelled_faults import FAULTS, textbook_cdf

from cauchit_ref import cauchit, cauchy, oracle
from cauchit_ref.validation import certify
from cauchit_ref.validation.catalog import CATALOG, FORMATS
from cauchit_ref.validation.checks.accuracy import search
from cauchit_ref.validation.targets import ways
from cauchit_ref.validation.targets.builtin import textbook


@pytest.fixture
def short_sweep(monkeypatch):
    monkeypatch.setattr(search, "POINTS", 2**14)
    monkeypatch.setattr(search, "forget_points", lambda: None)
    monkeypatch.setattr(ways, "LONG_LENGTH", 2**14 + 3)


def judge(name, func, dtype="float64", **options):
    return certify({name: func}, functions=name, dtype=dtype, **options).results[0]


def judge_file(tmp_path, x):
    """Judge the textbook cdf by its values at these points alone."""
    rows = zip(x.tolist(), textbook_cdf(x, 0, 1).tolist(), strict=True)
    lines = ["function,x,value", *(f"cauchy.cdf,{each!r},{value!r}" for each, value in rows)]
    (path := tmp_path / "results.csv").write_text("\n".join(lines))
    return certify(results=path, functions="cauchy.cdf", dtype="float64").results[0]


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
def test_20_ulp_in_a_tenth_of_a_binade(name, dtype, start):
    low, high = sorted([start, start * 2**0.1])

    def faulty(x, *parameters):
        value = CATALOG[name].kernel(x, *parameters)
        moved = FORMATS[dtype].at_rank(FORMATS[dtype].rank(value) + 20)
        return np.where((x > low) & (x < high), moved, value)

    result = judge(name, faulty, dtype)
    finding = result.findings[0]
    assert result.status == "inaccurate"
    assert low < finding.worst.args[0] < high
    assert (finding.stretch.low, finding.stretch.high) == pytest.approx((low, high), 0.03, 0)
    assert finding.cause is None
    (_, below), (above, _) = result.trusted
    assert below < low < high < above
    assert max(below / above, above / below) < 8


def test_the_search_homes_in_on_a_peak():
    peak = 1234.56789

    def faulty(eta):
        return cauchit.inverse(eta) * (1 - 1e-13 / np.fmax(np.abs(eta - peak), 1e-12))

    assert judge("cauchit.inverse", faulty).worst.args[0] == pytest.approx(peak, abs=1e-11)


@pytest.mark.parametrize("fault", FAULTS, ids=lambda f: f"{f.function} {f.title} {f.dtype}")
def test_no_cause_is_false_and_the_oracle_confirms_each_example(fault, short_sweep):
    findings = [
        each for each in judge(fault.function, fault.call, fault.dtype).findings if each.in_range
    ]
    assert findings
    assert {each.cause for each in findings} <= fault.causes | {None}
    for example in (each.example for each in findings):
        assert example.judged_ulp > CATALOG[fault.function].max_ulp
        true = oracle.rounded(fault.function, *example.args, dtype=fault.dtype)
        assert np.array_equal(example.expected, true, equal_nan=True)


@pytest.mark.parametrize(
    ("title", "cause"),
    [
        ("textbook_in_double", "cancellation"),
        ("difference", "cancellation"),
        ("square", "intermediate overflow"),
        ("fourth_power", "intermediate overflow"),
        ("log_of_subnormal", "intermediate underflow"),
        ("exp_of_logpdf", "exp of a logarithm"),
        ("single_in_a_range", "lower precision"),
        ("clipped_input", "clamping"),
        ("flushed_input", "flush-to-zero"),
        ("flushed_result", "flush-to-zero"),
        ("no_loc", "ignored parameter"),
        ("fast_path", "ignored parameter"),
        ("shifted", "scale taken as loc"),
        ("twelve_digits", "too few digits"),
        ("open_support", "wrong endpoint"),
        ("gap", "single point"),
        ("remainder", "array length"),
        ("scalar_path", "array length"),
    ],
)
def test_each_demonstration_names_its_fault(title, cause, short_sweep):
    fault = next(each for each in FAULTS if each.title == title)
    assert judge(fault.function, fault.call, fault.dtype).findings[0].cause == cause


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_the_textbook_formulas_keep_their_causes(dtype, short_sweep):
    failed = [each for each in certify(textbook, dtype=dtype).results if each.failed]
    for result in failed:
        squares = "pdf" in result.function or "inverse_deriv" in result.function
        assert result.findings[0].cause == ("intermediate overflow" if squares else "cancellation")
    assert len(failed) == 26


def test_a_fault_without_a_signature_gets_no_cause(short_sweep):
    result = judge("cauchy.sf", lambda x: np.where((x > 1e200) & (x < 1e203), np.nan, cauchy.sf(x)))
    assert {finding.cause for finding in result.findings} == {None}
    assert result.findings[0].example.args == (1e201, 0, 1)


def test_a_last_bit_is_not_blamed_on_underflow(short_sweep):
    result = judge("cauchy.sf", lambda x: np.nextafter(cauchy.sf(x), 0), max_ulp=0.5)
    assert (result.failed, {finding.cause for finding in result.findings}) == (True, {None})


@pytest.mark.parametrize(("scope", "x"), [("all", -1e16), ("tails", -1e16), ("everyday", -100)])
def test_the_example_is_the_mildest_round_input_in_the_scope(scope, x, short_sweep):
    assert judge("cauchy.cdf", textbook_cdf, scope=scope).findings[0].example.args == (x, 0, 1)


def test_a_run_is_cut_where_its_cause_changes(short_sweep):
    result = judge("cauchy.pdf", lambda x: np.exp(-np.log1p(x * x) - np.log(np.pi)))
    upper = {each.cause: each.stretch for each in result.findings if each.stretch.low > 0}
    assert upper["exp of a logarithm"].high < upper["intermediate overflow"].low
    assert upper["intermediate overflow"].low == pytest.approx(2.0**512, rel=0.02)


def test_a_fault_of_the_axis_is_not_reported_again_with_parameters(short_sweep):
    (finding,) = [each for each in judge("cauchy.cdf", textbook_cdf).findings if each.in_range]
    assert (finding.stretch.low < -1e307, finding.stretch.has_parameters) == (True, False)
    assert -4 < finding.stretch.high < -2


@pytest.mark.parametrize("count", [1000, 3000])
def test_a_trusted_range_holds_between_the_points_of_a_file(count, tmp_path):
    trusted = judge_file(tmp_path, np.sinh(np.linspace(-9, 9, count))).trusted
    assert any(low < 2 < 1000 < high for low, high in trusted)
    for ends in trusted:
        x = np.sinh(np.linspace(*np.arcsinh(ends), 10**6))
        true = cauchy.cdf(x)
        assert np.max(np.abs(textbook_cdf(x, 0, 1) - true) / np.spacing(true)) < 4


def test_no_trusted_range_crosses_a_gap_in_a_file(tmp_path):
    x = np.r_[np.linspace(1, 2, 100), np.linspace(1e6, 2e6, 100)]
    assert judge_file(tmp_path, x).trusted == ((1, 2), (1e6, 2e6))


def test_the_advice_runs_as_printed_and_mends_the_fault(short_sweep):
    fix = judge("cauchit.link", lambda p: np.tan(np.pi * (p - 0.5))).findings[0].fix
    namespace = {}
    exec(f"from numpy import *\n{fix}", namespace)
    assert judge("cauchit.link", namespace["cauchit_link"]).status == "passed"
