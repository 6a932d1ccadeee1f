"""The built-in targets, with the real libraries."""

import shutil
from math import inf

import pytest

from cauchit_ref.validation import certify
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.targets.builtin import stable

pytestmark = pytest.mark.usefixtures("quick_search")


@pytest.mark.parametrize("name", CATALOG)
def test_the_recommended_formula_passes(name):
    """.ci/run gives them the whole search."""
    report = certify(stable, functions=name)
    assert [result.status for result in report.results] == ["passed"] * 2


def test_the_textbook_formulas_fail():
    report = certify("textbook", functions=["cauchy.cdf", "cauchit.link"], dtype="float64")
    assert [result.status for result in report.results] == ["inaccurate"] * 2
    assert report.result("cauchy.cdf").worst.ulp > 9e15
    assert report.result("cauchit.link").worst.ulp == inf


OFFERED = {
    "scipy": ["halfcauchy.ppf", "halfcauchy.logpdf"],
    "statsmodels": ["cauchit.inverse", "cauchit.deriv2"],
    "torch": ["halfcauchy.cdf", "halfcauchy.entropy"],
    "jax": ["cauchy.cdf"],
    "r": ["cauchy.cdf", "cauchit.inverse"],
}


@pytest.mark.parametrize("name", OFFERED)
def test_each_library_is_bound_to_the_right_functions(name):
    """A library may mend its tails at any time, but a wrong binding is wrong everywhere."""
    if name == "r" and not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    if name != "r":
        pytest.importorskip(name)
    report = certify(name, functions=OFFERED[name], dtype="float64")
    for result in report.results:
        assert result.status in ("passed", "inaccurate")
        assert result.everyday_ulp < 2**36
    assert name in map(str.lower, report.versions)
