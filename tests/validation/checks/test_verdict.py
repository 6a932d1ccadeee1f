"""What passes and what fails, through `certify` and `assert_accurate`."""

import numpy as np
import pytest

from cauchit_ref import cauchit, cauchy, halfcauchy
from cauchit_ref.validation import NoVerdictError, assert_accurate, certify, to_json
from cauchit_ref.validation.catalog import FORMATS
from cauchit_ref.validation.checks.accuracy import search
from cauchit_ref.validation.targets import ways
from cauchit_ref.validation.targets.builtin import stable

pytestmark = pytest.mark.usefixtures("quick_search")


def judge(name, func, dtype="float64", **options):
    return certify({name: func}, functions=name, dtype=dtype, **options).results[0]


def stepped(steps):
    """The link, moved by some floats where it is between 5 and 6."""

    def link(p):
        eta = cauchit.link(p)
        moved = FORMATS[eta.dtype.name].at_rank(FORMATS[eta.dtype.name].rank(eta) + steps)
        return np.where((eta > 5) & (eta < 6), moved, eta)

    return link


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_the_limit_is_on_the_distance_from_the_true_value(dtype):
    assert judge("cauchit.link", stepped(3), dtype).status == "passed"
    result = judge("cauchit.link", stepped(4), dtype)  # 3.5 to 4.5 ULP
    assert result.status == "inaccurate"
    assert 4 < result.findings[0].worst.ulp <= 4.5


def test_an_explicit_limit_replaces_the_default():
    assert judge("cauchit.link", stepped(7), max_ulp=7.5).status == "passed"
    assert judge("cauchit.link", stepped(1), max_ulp=0.5).status == "inaccurate"
    assert judge("cauchit.link", stepped(0), max_ulp=0.5).status == "passed"


@pytest.mark.parametrize("inverse", [cauchit.inverse, lambda eta: cauchy.cdf(eta)])
def test_the_inverse_link_may_return_1_or_the_float_below(inverse):
    result = judge("cauchit.inverse", inverse, max_ulp=0.5)
    assert (result.status, result.correctly_rounded) == ("passed", result.points)


def test_a_sum_that_cancels_is_allowed_for_by_default_only():
    report = certify(stable, functions="cauchy.entropy", dtype="float64")
    assert report.passed
    assert report.results[0].worst.ulp > 1e12
    assert report.results[0].judged_ulp < 4
    assert not certify(stable, functions="cauchy.entropy", dtype="float64", max_ulp=1e6)


def test_extreme_parameters_are_reported_but_fail_only_an_explicit_limit():
    def cdf(x, scale):
        return np.where(scale > 1e200, 0.25, halfcauchy.cdf(x, scale=scale))

    result = judge("halfcauchy.cdf", cdf)
    assert result.status == "passed"
    assert result.worst_beyond.ulp > 1e15
    assert not any(finding.in_range for finding in result.findings)
    assert judge("halfcauchy.cdf", cdf, max_ulp=4).status == "inaccurate"


@pytest.mark.parametrize(("floats_early", "status"), [(0, "passed"), (100, "inaccurate")])
def test_overflowing_just_before_the_largest_float_is_a_small_error(tmp_path, floats_early, status):
    p = FORMATS["float32"].at_rank(FORMATS["float32"].rank(3.0584788e-20) + np.arange(-500, 500))
    last_finite = p[np.isfinite(cauchit.deriv(p))][floats_early]
    row = f"function,dtype,x,value\ncauchit.deriv,float32,{float(last_finite)!r},Infinity\n"
    (path := tmp_path / "results.csv").write_text(f"{row}cauchit.deriv,float32,0.5,3.14159274\n")
    assert certify(results=path).result("cauchit.deriv", "float32").status == status


def test_a_large_condition_number_is_shown_and_excuses_nothing():
    result = judge(
        "halfcauchy.ppf",
        lambda p: np.where(abs(p - 0.5) < 0.5, np.tan(np.pi / 2 * p), halfcauchy.ppf(p)),
    )
    assert result.status == "inaccurate"
    assert result.findings[0].worst.condition > 1e15


def test_broken_laws_are_reported_at_their_first_input_and_fail_nothing():
    result = judge("cauchit.inverse", lambda eta: cauchy.cdf(eta))
    (broken,) = [law for law in result.laws if law.broken_at]
    eta = float(broken.broken_at.split()[-1])
    assert result.status == "passed"
    assert cauchy.cdf(0.97 * eta) < cauchy.cdf(eta) == 1

    assert not judge("cauchit.link", stepped(0)).laws[0].broken_at
    assert judge("cauchit.link", stepped(10**14)).laws[0].broken_at


def test_assert_accurate():
    assert_accurate("halfcauchy.sf", stable.halfcauchy_sf, dtype="float32")
    with pytest.raises(AssertionError, match=r"(?s)cancellation.*arctan2\(scale, x\)"):
        assert_accurate("halfcauchy.sf", lambda x: 1 - halfcauchy.cdf(x), dtype="float32")


def test_a_run_that_judged_nothing_never_passes():
    with pytest.raises(NoVerdictError, match="offers none"):
        certify(object())
    with pytest.raises(NoVerdictError, match="no function was asked for"):
        certify("stable", functions=[])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_ulp": 0.4}, "0.5"),
        ({"max_ulp": np.nan}, "0.5"),
        ({"scope": "some"}, "everyday, tails, all"),
        ({"timeout": 0}, "positive"),
        ({"dtype": "float8"}, "float8"),
        ({"command": "true"}, "only one"),
        ({"exhaustive": True, "dtype": "float64"}, "float32"),
        ({"exhaustive": True, "functions": "cauchit.change"}, "one variable"),
    ],
)
def test_bad_requests_are_refused(options, message):
    with pytest.raises(NoVerdictError, match=message):
        certify("stable", **options)


def test_a_dask_cluster_gives_the_same_report():
    distributed = pytest.importorskip("distributed")

    def shorten_search(points, length):
        from cauchit_ref.validation.checks.accuracy import search
        from cauchit_ref.validation.targets import ways

        search.POINTS, ways.LONG_LENGTH = points, length

    options = {"functions": ["cauchy.sf", "cauchit.link"], "dtype": "float32"}
    with (
        distributed.LocalCluster(1, threads_per_worker=2, dashboard_address=None) as cluster,
        distributed.Client(cluster) as client,
    ):
        client.run(shorten_search, search.POINTS, ways.LONG_LENGTH)
        remote = certify("textbook", executor=client.get_executor(), **options)
    local = certify("textbook", **options)
    assert remote == local
    assert to_json(remote) == to_json(local)
    assert local.results[0].findings
