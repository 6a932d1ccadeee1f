"""A pass claims only what was judged."""

import numpy as np
import pytest

from cauchit_ref import cauchy, halfcauchy
from cauchit_ref.validation import NoVerdictError, certify

pytestmark = pytest.mark.usefixtures("quick_search")


def declining(unless):
    def cdf(x, loc, scale):
        if not np.all(unless(x, loc, scale)):
            raise NotImplementedError
        return cauchy.cdf(x, loc=loc, scale=scale)

    return certify({"cauchy.cdf": cdf}, functions="cauchy.cdf", dtype="float64")


@pytest.mark.parametrize(
    ("unless", "place"),
    [
        (lambda x, loc, scale: ~(x < -1), "x from -inf to"),
        (lambda x, loc, scale: ~np.isinf(x), "x = -inf"),
        (lambda x, loc, scale: ~(scale > 1e50), "(x - loc)/scale from"),
        (lambda x, loc, scale: len(x) > 1, "one element"),
    ],
)
def test_declining_part_of_the_range_fails_and_names_it(unless, place):
    report = declining(unless)
    (result,) = report.results
    assert (report.passed, result.status) == (False, "declined")
    assert not np.all(unless(*np.array(result.findings[0].example.args)[:, None]))
    assert place in " ".join(str(report).split())


@pytest.mark.parametrize(
    ("unless", "left_out"),
    [
        (lambda x, loc, scale: (loc == 0) & (scale == 1), "loc and scale other than the default."),
        (lambda x, loc, scale: loc == 0, "loc other than the default."),
    ],
)
def test_a_parameter_may_keep_its_default_and_the_verdict_says_so(unless, left_out):
    report = declining(unless)
    assert report.passed
    assert str(report).splitlines()[-1].endswith(f"Not judged: {left_out}")


def test_the_verdict_names_missing_functions_and_dtypes():
    def cdf(x, scale):
        if x.dtype == np.float32:
            raise NotImplementedError
        return halfcauchy.cdf(x, scale=scale)

    report = certify({"halfcauchy.cdf": cdf}, functions=["halfcauchy.[cp]df"])
    assert report.verdict.endswith(
        "Not judged: halfcauchy.cdf in float32; 1 function that it does not offer."
    )


def test_a_missing_function_that_was_named_gives_no_verdict(tmp_path):
    (path := tmp_path / "misspelt.py").write_text(
        "from cauchit_ref.halfcauchy import cdf as halfcauchy_cdf, sf as half_cauchy_sf"
    )
    with pytest.raises(NoVerdictError, match=r"not offer halfcauchy\.sf.*half_cauchy_sf"):
        certify(path, functions=["halfcauchy.cdf", "halfcauchy.sf"], dtype="float32")


def test_a_pattern_that_matches_nothing_is_refused():
    with pytest.raises(NoVerdictError, match="no function 'normal"):
        certify("stable", functions="normal.*")


def test_the_verdict_on_a_file_names_the_regions_without_a_row(tmp_path):
    (path := tmp_path / "few.csv").write_text("function,dtype,x,value\ncauchy.cdf,float64,1,0.75\n")
    report = certify(results=path)
    assert report.passed
    assert "at 1 point of" in report.verdict
    assert "regions without a row in cauchy.cdf in float64: lower tail, far" in report.verdict


@pytest.mark.parametrize(("row", "scope"), [("1,1e300,7", "all"), ("-1e20,1,7", "everyday")])
def test_rows_that_the_verdict_does_not_cover_pass_nothing(tmp_path, row, scope):
    (path := tmp_path / "far.csv").write_text(f"function,x,scale,value\ncauchy.cdf,{row}\n")
    with pytest.raises(NoVerdictError, match="that the verdict covers"):
        certify(results=path, dtype="float64", functions="cauchy.cdf", scope=scope)


@pytest.mark.parametrize(
    ("start", "narrowest"), [(1000, "everyday"), (1001, "tails"), (1e30, "tails"), (2e30, "all")]
)
def test_a_scope_limits_the_verdict(start, narrowest):
    target = {"cauchy.sf": lambda x: np.where(x >= start, 0, cauchy.sf(x))}
    scopes = ["everyday", "tails", "all"]
    reports = [certify(target, dtype="float64", scope=scope) for scope in scopes]
    assert scopes[[each.passed for each in reports].index(False)] == narrowest
    assert reports[-1].result("cauchy.sf").failing_scope == narrowest
    assert (reports[-1].result("cauchy.sf").everyday_ulp > 4) == (narrowest == "everyday")
    assert "(scope: everyday)" in reports[0].verdict
