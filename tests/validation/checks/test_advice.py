"""A fix is in the target's language and passes, or else the report says why it has none."""

import subprocess

import numpy as np
import pytest

from cauchit_ref.validation import assert_accurate, certify, formula, to_markdown
from cauchit_ref.validation.targets.builtin import stable, textbook

pytestmark = pytest.mark.usefixtures("quick_search")
ONE = {"functions": "cauchy.cdf", "dtype": "float64"}


def lead(report):
    return next(result for result in report.results if result.failed).findings[0]


def test_a_fix_for_one_dtype_of_arrays_passes_in_all():
    report = certify(textbook, functions="cauchy.cdf")
    exec(lead(report).fix, defined := {})
    assert_accurate("cauchy.cdf", defined["cauchy_cdf"])
    assert "float64" not in lead(certify(textbook, **ONE)).fix


def test_the_language_can_be_chosen():
    report = certify("textbook", language="rust", **ONE)
    assert lead(report).fix + "\n" == formula("cauchy.cdf", "rust")
    assert "--language rust" in report.command
    assert "```rust\n" in to_markdown(report)


def test_a_report_on_an_unknown_language_says_how_to_get_it():
    assert "c|java|jax|js" in str(certify(command="sed s/.*/1/", **ONE))
    assert "--language" not in str(certify(textbook, **ONE))


@pytest.mark.parametrize("flushes", [False, True])
def test_a_library_gets_c_unless_its_platform_is_to_blame(flushes, tmp_path):
    """The example is a subnormal density, which the formula gives unless the CPU flushes it."""
    (tmp_path / "pdf.c").write_text("""
        float pdf(float x) { return x > 1e19 ? 1e-30 : 0.3183098861837907 / (1 + (double)x * x); }
    """)
    linked = "$(cc -print-file-name=crtfastmath.o)" if flushes else ""
    subprocess.run(
        f"cc -shared -fPIC pdf.c {linked} -o pdf.so", shell=True, cwd=tmp_path, check=True
    )
    report = certify(library=tmp_path / "pdf.so", bind="cauchy.pdf=float pdf(x)")
    subnormal = [
        f for f in report.result("cauchy.pdf", "float32").findings if 0 < f.example.expected < 1e-38
    ]
    assert subnormal
    for finding in subnormal:
        assert ("--waive subnormals" in finding.advice) == flushes
        assert finding.fix == (None if flushes else formula("cauchy.pdf", "c", "float32").rstrip())


def test_the_fix_is_not_offered_again_where_jax_flushes():
    pytest.importorskip("jax")
    exec(formula("halfcauchy.ppf", "jax"), defined := {})
    target, options = {"halfcauchy.ppf": defined["halfcauchy_ppf"]}, {"dtype": "float64"}
    report = certify(target, arrays="jax", **options)
    assert not any(finding.fix for result in report.results for finding in result.findings)
    assert "--waive subnormals" in " ".join(str(report).split())
    assert certify(target, arrays="jax", waive="subnormals", **options)


def test_a_refusal_at_an_end_names_its_waiver():
    def link(p):
        return np.where(p == 0, np.nan, stable.cauchit_link(p))

    finding = lead(certify({"cauchit.link": link}, dtype="float64"))
    assert ("--waive ends" in finding.advice, bool(finding.fix)) == (True, True)


@pytest.mark.parametrize("language", ["python", "c"])
def test_no_fix_is_offered_that_a_strict_limit_would_fail(language):
    finding = lead(certify(stable, max_ulp=0.5, language=language, **ONE))
    assert (finding.fix, "--max-ulp" in finding.advice) == (None, True)
