import numpy as np
import pytest

from cauchit_ref import halfcauchy
from cauchit_ref.validation import NoVerdictError, certify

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
    assert result.points > 1_000_000


def test_keyword_only_parameters_are_passed_by_name():
    assert not judge(halfcauchy.cdf).standard_only


def test_a_ufunc_is_not_given_the_scale_as_its_output():
    assert judge(np.arctan).standard_only


def test_other_signatures_are_refused():
    with pytest.raises(NoVerdictError, match=r"halfcauchy_cdf must be a function of \(x, scale\)"):
        judge(lambda x, loc, scale: x)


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
    assert result.points == judge(halfcauchy.cdf).points


def test_raising_at_extreme_parameters_fails_nothing():
    assert judge(refusing(lambda x, scale: scale > 1e20)).status == "passed"


@pytest.mark.parametrize(
    ("func", "message"),
    [
        (lambda x: 1 / 0, "ZeroDivisionError"),
        (lambda x: None, "NoneType"),
        (lambda x: x + 1j, "complex"),
        (lambda x: x[1:], "shape"),
        (lambda x: halfcauchy.cdf(x) if x > 0 else 0, "ambiguous"),
        (lambda x: halfcauchy.cdf(x) if x > 0 else 0, "numpy.vectorize"),
        (lambda x: float(halfcauchy.cdf(x)), "numpy.vectorize"),
    ],
)
def test_a_function_that_cannot_answer_an_array_is_said_to_raise(func, message):
    result = judge(func)
    assert result.status == "raised"
    assert message in result.findings[0].explanation


def test_a_target_may_overwrite_its_input_and_reuse_its_output():
    buffer = np.empty(2**16, np.float32)

    def cdf(x, scale):
        values = halfcauchy.cdf(x, scale=scale, out=buffer[: len(x)])
        x[:] = scale[:] = 7
        return values

    assert judge(cdf).status == "passed"
