"""Targets that give the probability of an interval."""

import numpy as np
import pytest
from scipy import stats

from cauchit_ref import cauchy, halfcauchy
from cauchit_ref.validation import certify, to_html

pytestmark = pytest.mark.usefixtures("quick_search")


@pytest.mark.parametrize("name", ["cauchy.between", "halfcauchy.logbetween"])
def test_a_difference_of_two_cdfs_gets_a_range_a_cause_and_a_plot(name):
    report = certify("textbook", functions=name, dtype="float64")
    finding = report.results[0].findings[0]
    assert (finding.cause, finding.stretch.low < finding.stretch.high) == ("cancellation", True)
    assert "probability from" in str(report)
    assert "<svg" in to_html(report)


def test_ends_that_are_divided_by_the_scale_first_fail():
    def between(a, b, loc, scale):
        return cauchy.between((a - loc) / scale, (b - loc) / scale)

    assert not certify({"cauchy.between": between}, dtype="float32")


def test_a_loc_must_move_both_ends_of_a_half_cauchy():
    def moved(by):
        return lambda a, b, loc=0, scale=1: halfcauchy.between(a - loc, b - by * loc, scale=scale)

    assert certify({"halfcauchy.between": moved(1)}, dtype="float64")
    assert not certify({"halfcauchy.between": moved(0)}, dtype="float64")


@pytest.mark.skipif(not hasattr(stats, "make_distribution"), reason="needs SciPy 1.15")
def test_scipys_two_argument_methods_are_bound():
    variable = stats.make_distribution(stats.cauchy)
    report = certify(variable, functions="cauchy.logbetween", dtype="float64")
    result = report.results[0]
    assert "cdf (between), logcdf (logbetween)" in report.notes[0]
    assert (result.status, result.correctly_rounded > 100) == ("inaccurate", True)


def test_the_verdict_says_that_a_truncated_class_kept_its_bounds():
    class TruncatedCauchy:
        def __init__(self, loc, scale, *, low=-np.inf, high=np.inf, allow_nan_stats=True):
            self.cdf = lambda x: cauchy.between(low, np.minimum(x, high), loc=loc, scale=scale)

    verdict = certify(TruncatedCauchy, functions="cauchy.cdf", dtype="float32").verdict
    assert verdict.endswith("Not judged: low and high other than the default.")


def difference(a, b):
    return cauchy.cdf(b) - cauchy.cdf(a)


@pytest.mark.parametrize(
    "is_fast",
    [
        lambda a, b: (b - a == 1) & (a == np.floor(a)) & (abs(a) > 51.7) & (abs(a) < 987_654.3),
        lambda a, b: len(a) > 1 and np.array_equal(a[1:], b[:-1]),
    ],
    ids=["whole bins", "histogram"],
)
def test_a_path_for_bins_is_tried(is_fast):
    def between(a, b):
        return np.where(is_fast(a, b), difference(a, b), cauchy.between(a, b))

    assert not certify({"cauchy.between": between}, dtype="float64")


@pytest.mark.parametrize(
    "is_broken",
    [
        lambda a, b: (a > 0) & (b == np.inf),
        lambda a, b: (b < 0) & (a == -np.inf),
        lambda a, b: (a > 1) & (b > 3 * a) & (b < np.inf),
    ],
    ids=["right-censored", "left-censored", "wide"],
)
def test_the_errors_of_narrow_intervals_hide_no_other_from_the_gate(is_broken, tmp_path):
    def old(a, b):
        return np.where(a > 0, cauchy.sf(a) - cauchy.sf(b), difference(a, b))

    def new(a, b):
        return np.where(is_broken(a, b), (old(a, b) + 1) - 1, old(a, b))

    path = tmp_path / "accuracy.json"
    assert not certify({"cauchy.between": old}, dtype="float64", save_baseline=path)
    assert certify({"cauchy.between": old}, dtype="float64", baseline=path)
    assert not certify({"cauchy.between": new}, dtype="float64", baseline=path)


def test_the_gate_passes_a_fix_that_sends_the_search_elsewhere(tmp_path):
    def mended(a, b):
        return np.where(abs(a) + abs(b) < 1, cauchy.between(a, b), difference(a, b))

    certify({"cauchy.between": difference}, dtype="float64", save_baseline=tmp_path / "old.json")
    assert certify({"cauchy.between": mended}, dtype="float64", baseline=tmp_path / "old.json")


def test_a_path_for_arrays_that_are_all_censored_is_tried():
    def between(a, b, loc, scale):
        is_censored = len(a) > 1 and np.isposinf(b).all()
        return cauchy.between(a, b, loc=0 * loc if is_censored else loc, scale=scale)

    result = certify({"cauchy.between": between}, dtype="float64").result("cauchy.between")
    assert result.regions["pairs"] > result.limit


def test_a_scale_that_is_ignored_is_not_said_to_be_a_loc():
    def logbetween(a, b, scale):
        return halfcauchy.logbetween(a, b, scale=np.where(np.isposinf(b), 1, scale))

    report = certify({"halfcauchy.logbetween": logbetween}, dtype="float64")
    result = report.result("halfcauchy.logbetween")
    assert {each.cause for each in result.findings} - {None} == {"ignored parameter"}
