"""Each planted fault must be found, given its cause, and shown by a mild example."""

import numpy as np
import pytest
from labelled_faults import FIRST_SET

from cauchit_ref import cauchit, oracle
from cauchit_ref.validation import certify
from cauchit_ref.validation.catalog import CATALOG, FORMATS
from cauchit_ref.validation.checks.accuracy import lengths, search


@pytest.fixture
def short_sweep(monkeypatch):
    monkeypatch.setattr(search, "POINTS", 2**11)
    monkeypatch.setattr(lengths, "LONG_LENGTH", 2**11 + 3)


def judge(name, func, dtype="float64", **options):
    return certify({name: func}, functions=name, dtype=dtype, **options).results[0]


def first_of_each_cause(result):
    return {each.cause: each for each in reversed(result.findings) if each.in_range}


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
    assert (below, above) == pytest.approx((low, high), rel=0.2, abs=0)


def test_the_search_homes_in_on_a_peak():
    peak = 1234.56789

    def faulty(eta):
        return cauchit.inverse(eta) * (1 - 1e-13 / np.fmax(np.abs(eta - peak), 1e-12))

    assert judge("cauchit.inverse", faulty).worst.args[0] == pytest.approx(peak, abs=1e-11)


@pytest.mark.parametrize("fault", FIRST_SET, ids=lambda f: f"{f.function} {f.title} {f.dtype}")
def test_the_causes_are_those_of_the_label(fault, short_sweep):
    findings = first_of_each_cause(judge(fault.function, fault.call, fault.dtype))
    assert fault.causes <= findings.keys() <= fault.causes | fault.also_true
    for finding in findings.values():
        example = finding.example
        assert example.judged_ulp > CATALOG[fault.function].max_ulp
        true = oracle.rounded(fault.function, *example.args, dtype=fault.dtype)
        assert np.array_equal(example.expected, true, equal_nan=True)


def test_the_advice_runs_as_printed_and_mends_the_fault():
    fix = judge("cauchit.link", lambda p: np.tan(np.pi * (p - 0.5))).findings[0].fix
    namespace = {}
    exec(f"from numpy import *\n{fix}", namespace)
    assert judge("cauchit.link", namespace["cauchit_link"]).status == "passed"
