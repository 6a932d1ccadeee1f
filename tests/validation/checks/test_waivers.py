"""A waiver leaves out what is so by design, and nothing else."""

import json

import numpy as np
import pytest

from cauchit_ref import cauchy, halfcauchy
from cauchit_ref.validation import NoVerdictError, certify, to_json
from cauchit_ref.validation.targets import arrays
from cauchit_ref.validation.targets.builtin import stable

pytestmark = pytest.mark.usefixtures("quick_search")


def judge(name, call, **options):
    return certify({name: call}, functions=name, **options)


def flush(values):
    return np.where(np.abs(values) < np.finfo(values.dtype).tiny, values * 0, values)


def flushing(right):
    return lambda x, scale: flush(right(flush(x), scale=flush(scale)))


@pytest.mark.parametrize("member", ["cdf", "pdf", "logcdf", "isf", "ilogsf"])
def test_a_library_that_flushes_passes_only_with_the_waiver(member):
    name, call = f"halfcauchy.{member}", flushing(getattr(halfcauchy, member))
    assert not judge(name, call)
    assert judge(name, call, waive="subnormals").verdict.startswith("PASSED (waived: subnormals)")


@pytest.mark.parametrize(
    "is_wrong", [lambda x: (x > 0) & (x < 1e-310), lambda x: (x > -1e307) & (x < -1e306)]
)
def test_what_a_flushing_platform_can_get_right_still_counts(is_wrong):
    def cdf(x):
        return np.where(is_wrong(x), 0, cauchy.cdf(x))

    assert not judge("cauchy.cdf", cdf, waive="subnormals", dtype="float64")


def refusing(p, loc, scale):
    if not np.all((p > 0) & (p < 1)):
        raise ValueError("p must lie between 0 and 1")
    return cauchy.ppf(p, loc=loc, scale=scale)


def at_the_ends(value):
    return lambda p: np.where((p == 0) | (p == 1), value, cauchy.ppf(p))


@pytest.mark.parametrize("call", [refusing, at_the_ends(np.nan)])
def test_an_error_or_nan_at_the_ends_can_be_waived(call):
    assert not judge("cauchy.ppf", call, waive="subnormals")
    assert judge("cauchy.ppf", call, waive="ends")


def test_a_wrong_number_at_the_ends_and_nan_beside_them_cannot():
    assert not judge("cauchy.ppf", at_the_ends(1e300), waive="ends")
    assert not judge("cauchy.ppf", lambda p: cauchy.ppf(p) + 0 / (p > 1e-300), waive="ends")


def test_the_report_names_its_waivers():
    report = certify("stable", functions="cauchy.cdf", scope="tails", waive=["ends", "subnormals"])
    assert report.verdict.startswith("PASSED (scope: tails; waived: subnormals, ends): ")
    assert report.command.endswith("--waive subnormals --waive ends")
    assert json.loads(to_json(report))["waivers"] == ["subnormals", "ends"]
    with pytest.raises(NoVerdictError, match="use subnormals or ends"):
        certify("stable", waive="tails")


def test_a_run_with_a_waiver_saves_no_setback_that_it_waived(tmp_path):
    gate = dict.fromkeys(("baseline", "save_baseline"), tmp_path / "accuracy.json")
    assert judge("cauchy.ppf", cauchy.ppf, save_baseline=gate["baseline"])
    assert judge("cauchy.ppf", refusing, waive="ends", **gate)
    assert not judge("cauchy.ppf", refusing, **gate)


def test_in_jax_it_covers_the_recommended_gradient_but_not_one_that_overflows():
    pytest.importorskip("jax")
    options = {"arrays": "jax", "dtype": "float64", "waive": "subnormals"}
    ported = arrays.library("jax").port(stable)
    assert judge("cauchit.inverse_deriv", ported.cauchit_inverse_deriv, **options)
    report = judge("cauchit.inverse_deriv", lambda x: 1 / np.pi / (1 + x * x), **options)
    assert report.result("cauchit.inverse_deriv d/deta").failed
