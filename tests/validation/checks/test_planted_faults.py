"""Each planted fault must be found, given its cause, and shown by a mild example."""

from functools import cache

import numpy as np
import pytest
from labelled_faults import HELD_OUT, TUNED, squaring_logpdf, textbook_cdf

from cauchit_ref import cauchit, cauchy, oracle
from cauchit_ref.validation import certify
from cauchit_ref.validation.catalog import CATALOG, FORMATS, Region
from cauchit_ref.validation.checks.accuracy import axis, diagnosis, lengths, search
from cauchit_ref.validation.checks.accuracy.confirm import Confirmer
from cauchit_ref.validation.checks.accuracy.evidence import Rule
from cauchit_ref.validation.targets.loading import of_object

remembered_points = cache(Region.points)


@pytest.fixture
def short_sweep(monkeypatch):
    monkeypatch.setattr(search, "POINTS", 2**11)
    monkeypatch.setattr(search, "_LEADS", 0)  # no homing
    monkeypatch.setattr(lengths, "LONG_LENGTH", 2**11 + 3)
    monkeypatch.setattr(Region, "points", remembered_points)


def judge(name, func, dtype="float64", **options):
    return certify({name: func}, functions=name, dtype=dtype, **options).results[0]


def judge_file(tmp_path, x):
    """Judge the textbook cdf by its values at these points alone."""
    rows = zip(x.tolist(), textbook_cdf(x, 0, 1).tolist(), strict=True)
    lines = ["function,x,value", *(f"cauchy.cdf,{each!r},{value!r}" for each, value in rows)]
    (path := tmp_path / "results.csv").write_text("\n".join(lines))
    return certify(results=path, functions="cauchy.cdf", dtype="float64").results[0]


@np.errstate(all="ignore")
def diagnose(fault):
    """Return the first finding of each cause, and skip the rest of the verdict for speed."""
    rule = Rule(CATALOG[fault.function])
    target = of_object({fault.function: fault.call}, None)
    target.takes_arrays = "array length" in fault.causes  # for others, lengths change nothing
    survey = search.search(target, rule, fault.dtype)
    everything, regions = survey.consolidate()
    oracles = {name: Confirmer(rule.function, evidence) for name, evidence in regions.items()}
    found = diagnosis.findings(survey, rule, oracles, axis.along_axis(rule.function, everything))
    return {each.cause: each for each in reversed(found) if each.in_range}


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
    assert below < low < high < above
    assert (below, above) == pytest.approx((low, high), rel=0.5, abs=0)


def test_the_search_homes_in_on_a_peak():
    peak = 1234.56789

    def faulty(eta):
        return cauchit.inverse(eta) * (1 - 1e-13 / np.fmax(np.abs(eta - peak), 1e-12))

    assert judge("cauchit.inverse", faulty).worst.args[0] == pytest.approx(peak, abs=1e-11)


@pytest.mark.parametrize("fault", TUNED, ids=lambda f: f"{f.function} {f.title} {f.dtype}")
def test_the_causes_are_those_of_the_label(fault, short_sweep):
    findings = diagnose(fault)
    assert fault.causes <= findings.keys() <= fault.causes | fault.also_true
    for finding in findings.values():
        example = finding.example
        assert example.judged_ulp > CATALOG[fault.function].max_ulp
        true = oracle.rounded(fault.function, *example.args, dtype=fault.dtype)
        assert np.array_equal(example.expected, true, equal_nan=True)


def test_held_out_faults_get_no_wrong_cause_and_mostly_the_right_ones(short_sweep):
    named = []
    for fault in HELD_OUT:
        causes = diagnose(fault).keys() - {None}
        assert causes <= fault.causes | fault.also_true, fault.title
        named += [cause in causes for cause in fault.causes]
    assert np.mean(named) >= 0.9


def test_a_fault_without_a_signature_gets_no_cause(short_sweep):
    result = judge("cauchy.sf", lambda x: np.where((x > 1e200) & (x < 1e203), np.nan, cauchy.sf(x)))
    assert {finding.cause for finding in result.findings} == {None}
    assert result.findings[0].example.args == (1e201, 0, 1)


def test_a_last_bit_is_not_blamed_on_underflow(short_sweep):
    result = judge("cauchy.sf", lambda x: np.nextafter(cauchy.sf(x), 0), max_ulp=0.5)
    assert {finding.cause for finding in result.findings} == {"accumulated rounding"}


@pytest.mark.parametrize(("scope", "x"), [("all", -1e16), ("tails", -1e16), ("everyday", -100)])
def test_the_example_is_the_mildest_round_input_in_the_scope(scope, x, short_sweep):
    assert judge("cauchy.cdf", textbook_cdf, scope=scope).findings[0].example.args == (x, 0, 1)


def test_each_example_shows_its_own_cause(short_sweep):
    def logpdf(x, loc, scale):
        return squaring_logpdf(x, loc, scale, np.float32(np.log(np.pi)))

    findings = reversed(judge("cauchy.logpdf", logpdf).findings)
    examples = {each.cause: each.example.args for each in findings if each.in_range}
    assert examples == {"lower precision": (0, 0, 1), "intermediate overflow": (1e155, 0, 1)}


def test_a_region_with_two_causes_has_a_finding_for_each(short_sweep):
    result = judge("cauchy.sf", lambda x: np.where(x == 20, 0.5, 1 - cauchy.cdf(x)))
    found = {each.cause: each for each in result.findings if each.region == "thresholds"}
    assert found["single point"].worst.args == (20, 0, 1)
    assert found["cancellation"].worst.got == 0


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
