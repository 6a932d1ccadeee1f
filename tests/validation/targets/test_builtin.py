"""The built-in targets, with the real libraries, against errors that are known in them."""

import shutil
from math import inf

import pytest

from cauchit_ref.validation import certify


def test_the_recommended_formulas_pass():
    report = certify("stable")
    assert [result.status for result in report.results] == ["passed"] * 50
    assert all(result.points > 1_000_000 for result in report.results)


KNOWN = {
    "textbook": {"cauchy.cdf": 9e15, "cauchit.link": inf},
    "scipy": {
        "cauchy.cdf": 1.7,
        "cauchy.ppf": 4e15,
        "halfcauchy.ppf": 2e15,
        "halfcauchy.logpdf": inf,
    },
    "statsmodels": {"cauchit.inverse": 1.5, "cauchit.deriv2": inf},
    "torch": {"halfcauchy.cdf": 9e15, "halfcauchy.ppf": 1e16, "halfcauchy.entropy": 1},
    "jax": {"cauchy.cdf": 9e15, "cauchy.ppf": inf},
    "r": {"cauchy.cdf": 1.4, "cauchit.inverse": 4e307, "cauchy.ppf": 4e15},
}


@pytest.mark.parametrize("name", KNOWN)
def test_known_errors_are_found(name):
    if name == "r" and not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    if name not in ("r", "textbook"):
        pytest.importorskip(name)
    report = certify(name, functions=KNOWN[name], dtype="float64")
    for result in report.results:
        least = KNOWN[name][result.function]
        assert result.worst.ulp >= least
        assert result.status == ("passed" if least < 4 else "inaccurate")
    assert name == "textbook" or name in map(str.lower, report.versions)
