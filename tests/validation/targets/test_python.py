import math
import re
import threading
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from cauchit_ref import cauchy, halfcauchy
from cauchit_ref.validation import NoVerdictError, certify
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.targets.binding import bind
from cauchit_ref.validation.targets.loading import of_name, of_object
from cauchit_ref.validation.targets.protocol import Reply

pytestmark = pytest.mark.usefixtures("quick_search")

NAME = "halfcauchy.cdf"


def judge(func, dtype="float32"):
    return certify({NAME: func}, functions=NAME, dtype=dtype).results[0]


def refusing(is_bad):
    def cdf(x, scale):
        if np.any(is_bad(x, scale)):
            raise ValueError("bad value")
        return halfcauchy.cdf(x, scale=scale)

    return cdf


def test_a_function_of_x_alone_is_judged_at_scale_1():
    result = judge(lambda x: halfcauchy.cdf(x))
    assert (result.status, result.standard_only) == ("passed", True)
    assert result.points > 2**16  # the sweep is not shared with other scales


def test_keyword_only_parameters_are_passed_by_name():
    assert not judge(halfcauchy.cdf).standard_only


def test_a_ufunc_is_not_given_the_scale_as_its_output():
    assert judge(np.arctan).standard_only


@pytest.mark.parametrize(
    ("name", "call", "text"),
    [
        ("halfcauchy.cdf", lambda x, loc=0.0, scale=1.0: 0, "x, scale=scale"),
        ("halfcauchy.cdf", lambda x, loc, scale: 0, "x, loc, scale"),
        ("halfcauchy.cdf", lambda x, centre=0, width=1: 0, "x, width=scale"),
        ("halfcauchy.cdf", lambda x, width: 0, "x, scale"),
        ("halfcauchy.cdf", lambda x, log=False, *, scale: 0, "x, scale=scale"),
        ("halfcauchy.cdf", stats.halfcauchy.cdf, "x, scale=scale"),
        ("halfcauchy.entropy", stats.halfcauchy.entropy, "scale=scale"),
        ("cauchy.cdf", lambda x, scale, loc, /: 0, "x, scale, loc"),
        ("cauchy.cdf", lambda loc, scale, t: 0, "loc, scale, x"),
        ("cauchy.cdf", lambda x, sigma, mu: 0, "x, scale, loc"),
        ("cauchy.cdf", lambda x, a, b: 0, "x, loc, scale"),
        ("cauchy.cdf", lambda x, a, b, lower_tail=1, log=0: 0, "x, loc, scale"),
        ("cauchy.cdf", lambda x, a, b=1, log=0: 0, "x, loc, scale"),
        ("cauchy.cdf", lambda x, scale, out=None: 0, "x, scale"),
        ("cauchy.cdf", lambda x, *, loc: 0, "x, loc=loc"),
        ("cauchy.cdf", lambda *args, **options: 0, "x, loc, scale"),
        ("cauchy.cdf", np.vectorize(lambda x: 0), "x"),
        ("cauchy.cdf", np.vectorize(math.atan), "x"),
        ("cauchy.cdf", np.vectorize(lambda x, scale, loc: 0), "x, scale, loc"),
        ("cauchit.change", lambda mu, sigma: 0, "eta0, eta1"),
    ],
)
def test_where_each_argument_goes(name, call, text):
    assert bind(CATALOG[name], call, "f").text == f"f({text})"


@pytest.mark.parametrize("call", [lambda x, width: 0, lambda x, a, b, c: 0, lambda: 0, 3])
def test_a_signature_that_would_need_a_guess_is_refused(call):
    with pytest.raises(NoVerdictError, match=r"must be a function of \(x, loc, scale\)"):
        certify({"cauchy.cdf": call})


def test_scipys_order_of_parameters_is_not_blamed():
    result = judge(lambda x, loc, scale=1.0: halfcauchy.cdf(x - loc, scale=scale))
    assert (result.status, result.standard_only) == ("passed", False)


def test_a_vectorized_function_of_x_alone_is_not_blamed():
    target = of_object({"cauchy.cdf": np.vectorize(lambda x: math.atan2(1, -x) / math.pi)}, None)
    (answers,) = target.evaluate(CATALOG["cauchy.cdf"], [tuple(np.array([[1.0], [0], [1]]))])
    assert answers.values == [0.75]


def test_one_parameter_that_is_taken_and_ignored_fails():
    def cdf(x, *, middle=0.0, scale=1.0):
        return cauchy.cdf(x)

    report = certify({"cauchy.cdf": cdf}, functions="cauchy.cdf", dtype="float32")
    assert not report.passed
    assert "cauchy_cdf(x, scale=scale) is given no loc" in report.notes[0]


def replies(call, *points):
    args = tuple(np.array(points, float).T)
    (answers,) = of_object({"cauchy.cdf": call}, None).evaluate(CATALOG["cauchy.cdf"], [args])
    return [Reply(reply).name for reply in answers.replies]


def test_a_point_is_not_declined_for_the_company_that_it_keeps():
    def unshifted(x, loc, scale):
        if np.any(loc != 0) or np.any(scale > 1e100) or np.isnan(x).any():
            raise NotImplementedError
        return x

    points = [(1, 0, 1), (1, 2, 1), (1, 0, 3), (1, 2, 3)]
    assert replies(lambda x, scale: x, *points) == ["VALUE", "UNSUPPORTED"] * 2
    assert replies(unshifted, *points) == ["VALUE", "UNSUPPORTED"] * 2
    assert (
        replies(unshifted, (1, 0, 3), (1, 0, 1e200), (1, 0, 1), (math.nan, 0, 1))
        == [
            "VALUE",
            "UNSUPPORTED",
        ]
        * 2
    )


def test_bisecting_does_not_hide_a_limit_on_the_length():
    assert replies(lambda x: np.zeros(4)[: len(x)], *[(1, 0, 1)] * 5) == ["RAISED"] * 5


def test_near_misses_are_pointed_out():
    source = SimpleNamespace(halfcauchy_cdf=halfcauchy.cdf, half_cauchy_sf=abs, halfcauchy_cdf2=abs)
    target = of_object(source, None)
    (note,) = target.notes
    assert re.fullmatch("half_cauchy_sf is not judged.* halfcauchy_sf[?]", note)
    assert target.how_to_offer(CATALOG["halfcauchy.sf"]).endswith("defines is half_cauchy_sf")


def test_it_runs_on_the_callers_thread():
    threads = set()
    judge(lambda x: threads.add(threading.current_thread()) or x)
    assert threads == {threading.current_thread()}


def test_a_target_may_decline_a_dtype():
    def cdf(x):
        if x.dtype == np.float64:
            raise NotImplementedError
        return halfcauchy.cdf(x)

    report = certify({NAME: cdf}, functions=NAME)
    assert [result.status for result in report.results] == ["unsupported", "passed"]
    assert report.passed


def test_raising_outside_the_domain_or_support_is_as_good_as_nan():
    result = judge(refusing(lambda x, scale: ~((x >= 0) & (scale > 0))))
    assert (result.status, result.correctly_rounded) == ("passed", result.points)


def test_one_bad_value_is_found_and_the_rest_are_judged():
    result = judge(refusing(lambda x, scale: x == np.inf))
    finding = result.findings[0]
    assert (result.status, finding.worst.args[0]) == ("raised", np.inf)
    assert finding.explanation == "ValueError: bad value"
    assert result.regions.keys() >= {each.name for each in CATALOG[result.function].regions}


def test_raising_at_extreme_parameters_fails_nothing():
    assert judge(refusing(lambda x, scale: scale > 1e20)).status == "passed"


@pytest.mark.parametrize(
    ("func", "message"),
    [
        (lambda x: 1 / 0, "ZeroDivisionError"),
        (lambda x: None, "NoneType"),
        (lambda x: x[1:], "shape"),
        (lambda x: halfcauchy.cdf(x) if x > 0 else 0, "ambiguous.*numpy.vectorize"),
        (lambda x: math.atan(x), "numpy.vectorize"),
        (lambda x, scale: x.cdf, r"AttributeError.*called as halfcauchy_cdf\(x, scale\)"),
    ],
)
def test_a_function_that_answers_no_array_gets_no_verdict(func, message):
    with pytest.raises(NoVerdictError, match=message):
        judge(func)


def test_a_complex_answer_counts_only_if_it_is_real():
    assert judge(lambda x: halfcauchy.cdf(x) + 0j).status == "passed"
    assert judge(lambda x: halfcauchy.cdf(x) + 1e-30j).status == "inaccurate"


def test_a_target_may_overwrite_its_input_and_reuse_its_output():
    buffer = np.empty(2**21, np.float32)

    def cdf(x, scale):
        values = halfcauchy.cdf(x, scale=scale, out=buffer[: len(x)])
        x[:] = scale[:] = 7
        return values

    assert judge(cdf).status == "passed"


def test_a_masked_value_is_not_an_answer():
    def cdf(x, scale):
        return np.ma.masked_where(x > 1e6, halfcauchy.cdf(x, scale=scale))

    assert math.isnan(judge(cdf).worst.got)


def test_a_member_named_with_a_dot_gets_the_colon():
    with pytest.raises(NoVerdictError, match=r"did you mean scipy\.stats:cauchy"):
        of_name("scipy.stats.cauchy", None)
