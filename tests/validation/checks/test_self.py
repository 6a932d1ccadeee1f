"""`certify self` passes, and each of its checks rejects a library that is slightly wrong."""

import numpy as np
import pytest

import cauchit_ref
from cauchit_ref.validation import certify, golden
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.checks import laws
from cauchit_ref.validation.checks.accuracy import exhaustive, reference_sweep
from cauchit_ref.validation.checks.request import Request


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
    assert {law.name for law in report.data["laws"]} == {
        "symmetry",
        "monotone",
        "round trip",
        "strictly inside",
        "tails",
        "folding",
    }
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


@pytest.mark.parametrize(
    ("law", "name", "change"),
    [
        ("symmetry", "cauchit.inverse", up_where(lambda x: x > 0)),
        ("symmetry", "cauchit.link", up_where(lambda p: p > 0.6)),
        ("monotone", "cauchy.sf", up_where(lambda x: x > 0)),
        ("round trip", "halfcauchy.ppf", lambda p, x: x * (1 + 1e-15)),
        ("strictly inside", "cauchit.inverse", up_where(lambda x: x > 1e300)),
        ("tails", "cauchit.inverse", lambda x, p: p * np.where(x < -9, 1 + 1e-14, 1)),
        ("folding", "halfcauchy.pdf", up_where(lambda x: x == 1)),
        ("folding", "halfcauchy.cdf", up_where(lambda x: x == 1)),
    ],
)
def test_each_law_can_fail(sabotage, law, name, change):
    sabotage(name, change)
    request = Request(None, "float64", None, False, None, None, 1, "all")
    assert law in {each.name for each in laws.check(request).laws if each.broken_at}


@pytest.mark.parametrize("needle", [0.3, 1.0, 1.7], ids=["inside", "endpoint", "outside"])
def test_one_misrounding_in_a_binade_is_found(sabotage, needle):
    function, needle = CATALOG["halfcauchy.isf"], np.float32(needle)
    start = int(needle.view(np.uint32)) // exhaustive.PIECE * exhaustive.PIECE
    clean = reference_sweep.sweep(function, start)
    assert clean.points == clean.right == exhaustive.PIECE

    sabotage(function.name, lambda p, x: np.where(p == needle, np.float32(0.123), x))
    found = reference_sweep.sweep(function, start)
    assert (found.points, found.failures) == (exhaustive.PIECE, 1)
    assert found.kept.args[0][~found.kept.right] == [needle]


@pytest.mark.parametrize("name", ["cauchy.ilogcdf", "cauchy.ilogsf"])
def test_a_formula_that_overflows_leaves_nothing_to_the_oracle(name, monkeypatch):
    monkeypatch.setattr(exhaustive, "PIECE", 64)
    monkeypatch.setattr(exhaustive, "_BATCH", 64)
    found = reference_sweep.sweep(CATALOG[name], int(np.float32(-1e25).view(np.uint32)))
    assert (found.points, found.right, len(found.kept.right)) == (64, 64, 1)


def test_the_exhaustive_verdict_includes_the_sweep(sabotage, monkeypatch):
    monkeypatch.setattr(exhaustive, "PIECES", range(129 << 23, 130 << 23, exhaustive.PIECE))
    sabotage("cauchy.pdf", up_where(lambda x: x == np.float32(5.4321)))
    assert certify(functions="cauchy.pdf", dtype="float32")
    assert not certify(functions="cauchy.pdf", exhaustive=True)
