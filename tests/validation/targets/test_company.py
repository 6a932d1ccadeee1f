"""An answer may depend neither on the other elements nor on the name by which it is asked for."""

import math
import weakref

import numpy as np
import pytest

from cauchit_ref import cauchy, halfcauchy
from cauchit_ref.validation import certify

pytestmark = pytest.mark.usefixtures("quick_search")


def judge(name, call, **options):
    return certify({name: call}, functions=name, dtype="float64", **options)


@np.vectorize  # which takes its dtype from the first answer
def without_otypes(x):
    return 0 if x < 0 else math.atan(x) / (math.pi / 2)


def one_scale_if_all_are_close(x, scale):
    return halfcauchy.cdf(x, scale=scale[0] if np.allclose(scale, scale[0]) else scale)


def unsorted(x):
    return halfcauchy.cdf(np.sort(x))[np.argsort(x)]


@pytest.mark.parametrize("call", [without_otypes, one_scale_if_all_are_close, unsorted])
def test_an_answer_that_depends_on_other_elements_fails(call):
    assert judge("halfcauchy.cdf", call).results[0].findings[0].cause == "other elements"


def test_locs_that_cancel_each_other_are_tried():
    def cdf(x, loc, scale):
        return cauchy.cdf(x, loc=loc if np.sum(loc) else 0, scale=scale)

    assert not judge("cauchy.cdf", cdf)


def test_every_name_of_a_method_is_judged():
    class Cauchy:
        def __init__(self, loc, scale):
            self.given = {"loc": loc, "scale": scale}

        def logpdf(self, x):
            return cauchy.logpdf(x, **self.given)

        def log_prob(self, x):
            return self.logpdf(x) + math.log(math.pi)

    (result,) = certify(Cauchy, functions="cauchy.logpdf", dtype="float32").results
    assert result.findings[0].cause == "other name"


@pytest.mark.parametrize(
    "call",
    [
        lambda x, lower=True, log=False: cauchy.logcdf(x) if log else cauchy.cdf(x),
        lambda x, scale=1, lower_tail=1, log_p=0: cauchy.cdf(x + log_p, scale=scale),
        lambda x, centre=0.0, fwhm=2.0: cauchy.cdf(x, loc=centre, scale=fwhm / 2),
    ],
)
def test_a_flag_or_another_measure_of_width_is_taken_for_no_parameter(call):
    assert judge("cauchy.cdf", call)


def test_the_report_says_which_argument_it_took_for_a_parameter():
    report = judge("halfcauchy.cdf", lambda x, w: halfcauchy.cdf(x, scale=w))
    assert report.notes == ('The argument "w" is taken for the scale.',)


def test_an_object_that_cannot_be_looked_at_does_not_stop_the_search_for_constants():
    gone = weakref.proxy(lambda: 0)
    assert judge("cauchy.cdf", lambda x: (gone, cauchy.cdf(x))[1])


def torch_cdf(backward):
    torch = pytest.importorskip("torch")

    class Cdf(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x, scale):
            ctx.save_for_backward(x, scale)
            return torch.atan2(scale, -x) / math.pi

        @staticmethod
        def backward(ctx, incoming):
            x, scale = ctx.saved_tensors
            common = incoming / torch.hypot(x, scale) / math.pi
            slopes = (each / torch.hypot(x, scale) * common for each in (scale, -x))
            return backward(ctx, *slopes)

    return lambda x, scale: Cdf.apply(x, scale)


@pytest.mark.parametrize(
    ("backward", "cause"),
    [
        (lambda ctx, a, b: (a, b if ctx.saved_tensors[1].ndim else b.mean()), "shared parameter"),
        (lambda ctx, a, b: (a, None if ctx.needs_input_grad[0] else b), None),
        (lambda ctx, a, b: (a, b.clamp(-1e6, 1e6)), None),
    ],
)
def test_a_backward_pass_that_is_wrong_only_in_some_calls_gets_no_false_cause(backward, cause):
    result = judge("cauchy.cdf", torch_cdf(backward), arrays="torch").result("cauchy.cdf d/dscale")
    assert {each.cause for each in result.findings} == {cause}


def sampler(make):
    rng = np.random.default_rng(0)
    return lambda loc, scale: make(loc, scale, rng.standard_cauchy(len(scale)))


def mirrored(z):
    return np.r_[z[: len(z) // 2], -z[: len(z) - len(z) // 2][::-1]]


@pytest.mark.parametrize(
    ("make", "test"),
    [
        (lambda loc, scale, z: loc + scale * mirrored(z), "lags"),
        (lambda loc, scale, z: loc + np.maximum(scale, 1e-6) * z, "calls"),
    ],
)
def test_draws_that_mirror_each_other_or_floor_the_scale_fail(make, test):
    (result,) = judge("cauchy.sample", sampler(make)).results
    assert [each.test for each in result.tests if each.fault] == [test]


def test_a_sampler_with_one_fault_cannot_gain_another(tmp_path):
    path, squared = tmp_path / "accuracy.json", sampler(lambda loc, s, z: loc + s * s * z)
    assert not judge("cauchy.sample", squared, save_baseline=path)
    assert judge("cauchy.sample", squared, baseline=path)
    assert not judge("cauchy.sample", sampler(lambda loc, s, z: s * s * z), baseline=path)
