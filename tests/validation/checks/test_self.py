"""`certify self` passes, and each of its checks rejects a library that is slightly wrong."""

import numpy as np
import pytest

import cauchit_ref
from cauchit_ref.validation import certify, golden
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.checks.accuracy import reference, search


@pytest.fixture
def sabotage(monkeypatch):
    def apply(name, change):
        family, member = name.split(".")
        module = getattr(cauchit_ref, family)
        kernel = getattr(module, member)
        monkeypatch.setattr(module, member, lambda x, **more: change(x, kernel(x, **more)))

    return apply


def up_where(condition):
    return lambda x, value: np.where(condition(x), np.nextafter(value, np.inf), value)


def test_the_library_passes():
    report = certify()
    assert report.passed
    assert {each.function for each in report.results} >= CATALOG.keys()
    valued = [each for each in report.results if each.function in CATALOG]
    assert all(each.correctly_rounded == each.points > 500 for each in valued)
    assert report.result("halfcauchy.sample").status == "passed"
    assert len(report.data["examples"]) == len(golden.load())
    text = str(report)
    assert text.index("erratum") < text.index("Accuracy\n") < text.index("PASSED")
    assert max(map(len, text.splitlines()[:-1])) <= 80


@pytest.mark.parametrize(
    "change",
    [up_where(lambda x: (x > 1e20) & (x < 1e30)), lambda x, value: value + 0],
    ids=["one float", "sign of an underflow"],
)
def test_the_oracle_and_not_the_kernel_is_the_judge(sabotage, change):
    sabotage("cauchit.inverse_deriv2", change)
    assert not certify(functions="cauchit.inverse_deriv2", dtype="float64")


def test_an_explicit_limit_holds_for_the_library_too(sabotage):
    sabotage("cauchit.inverse_deriv2", up_where(lambda x: (x > 1e20) & (x < 1e30)))
    assert certify(functions="cauchit.inverse_deriv2", dtype="float64", max_ulp=4)


def test_a_wrong_worked_example_fails(sabotage):
    sabotage("cauchit.inverse", up_where(lambda x: x == 1.5))
    report = certify(functions="cauchit.inverse", dtype="float64")
    assert [each.printed for each in report.data["examples"] if not each.agrees] == ["0.812832"]
    assert not report.passed


@pytest.mark.parametrize("needle", [0.3, 1.0, 1.7], ids=["inside", "endpoint", "outside"])
def test_one_misrounding_in_a_binade_is_found(sabotage, needle, monkeypatch):
    needle, binade = np.float32(needle), search.BINADES.step
    start = int(needle.view(np.uint32)) // binade * binade
    monkeypatch.setattr(search, "BINADES", range(start, start + 1, binade))

    def judge():
        return certify(functions="halfcauchy.isf", exhaustive=True).results[0]

    clean = judge()
    assert binade < clean.points == clean.correctly_rounded < binade + 2000
    sabotage("halfcauchy.isf", lambda p, x: np.where(p == needle, np.float32(0.123), x))
    found = judge()
    assert (found.points, found.regions["every float32"] > 1e6) == (clean.points, True)
    assert found.findings[0].example.args[0] == needle


@pytest.mark.parametrize("name", ["cauchy.ilogcdf", "cauchy.ilogsf"])
def test_a_formula_that_overflows_leaves_nothing_to_the_oracle(name):
    batch = next(search.every_float32(CATALOG[name], int(np.float32(-1e25).view(np.uint32))))
    with np.errstate(all="ignore"):
        assert not reference._doubtful(
            CATALOG[name], batch, CATALOG[name].kernel(*batch.args)
        ).any()
