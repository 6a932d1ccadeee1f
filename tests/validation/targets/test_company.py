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


def one_scale_if_their_range_is_tiny(x, scale):
    return halfcauchy.cdf(x, scale=scale[0] if np.ptp(scale) < np.exp(-200) else scale)


def unsorted(x):
    return halfcauchy.cdf(np.sort(x))[np.argsort(x)]


@pytest.mark.parametrize(
    "call", [without_otypes, one_scale_if_all_are_close, one_scale_if_their_range_is_tiny, unsorted]
)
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


class Cauchy:
    def __init__(self, loc, scale):
        self.loc, self.scale = loc, scale

    def pdf(self, x):
        return cauchy.pdf(x, loc=self.loc, scale=self.scale)

    def sample(self):
        return self.loc + self.scale * self.rng.standard_cauchy(np.shape(self.scale))

    rng = np.random.default_rng(0)


def judge_class(name, **members):
    made = type("Cauchy", (Cauchy,), members)
    return certify(made, functions=f"cauchy.{name}", dtype="float64").results[0]


def in_the_class(self, loc, scale):
    type(self).loc, type(self).scale = loc, scale


def moves_its_loc(self, x):
    self.loc = self.loc - x
    return cauchy.pdf(self.loc, scale=self.scale)


def remembers_its_answer(self, x):
    return vars(self).setdefault("answer", Cauchy.pdf(self, x))


@pytest.mark.parametrize(
    "members",
    [
        {"__init__": in_the_class},
        {"pdf": moves_its_loc},
        {"pdf": remembers_its_answer},
        {
            "pdf": lambda self, x: vars(self).setdefault("factor", 1) * Cauchy.pdf(self, x),
            "cdf": lambda self, x: vars(self).setdefault("factor", 2) * x,
        },
    ],
)
def test_an_object_is_used_again_and_beside_another(members):
    assert {each.cause for each in judge_class("pdf", **members).findings} == {"kept state"}


def test_a_method_that_needs_more_arguments_is_no_other_name():
    assert not judge_class("pdf", prob=lambda self, a, b: b - a).failed
    assert judge_class("pdf", prob=lambda self, x: self.missing).failed


@pytest.mark.parametrize("slip", [0, 1e-9])
def test_an_entropy_may_be_a_property(slip):
    entropy = property(lambda self: cauchy.entropy(scale=self.scale) + slip)
    assert judge_class("entropy", entropy=entropy).status == ("inaccurate" if slip else "passed")


def forgets_loc_for_one(self):
    return Cauchy.sample(self) - self.loc * (np.size(self.scale) == 1)


def folds_a_number(self):
    return Cauchy.sample(self) if np.ndim(self.scale) else abs(Cauchy.sample(self))


@pytest.mark.parametrize(
    "members",
    [
        {"rvs": Cauchy.sample, "rsample": lambda self: Cauchy.sample(self) - self.loc},
        {"sample": forgets_loc_for_one},
        {"sample": folds_a_number},
        {"__init__": in_the_class},
    ],
)
def test_every_way_to_ask_a_class_for_draws_is_judged(members):
    assert [each.test for each in judge_class("sample", **members).tests if each.fault] == ["calls"]


def test_one_draw_for_a_whole_array_is_named():
    def sample(self, size=None):
        return self.loc + self.scale * self.rng.standard_cauchy(size)

    faults = (each.fault for each in judge_class("sample", sample=sample).tests)
    assert next(filter(None, faults)).startswith("All draws of a call are equal")


@pytest.mark.parametrize(
    "spoil", [lambda g: g, lambda g: g.float().double(), lambda g: g.clamp(-10, 10)]
)
def test_an_incoming_gradient_must_reach_the_result_whole(spoil):
    torch = pytest.importorskip("torch")
    right = torch_cdf(lambda ctx, *slopes: slopes)

    def cdf(x, scale):
        if (p := right(x, scale)).requires_grad:
            p.register_hook(spoil)
        return p

    is_right = spoil(weight := torch.tensor(1e3 / 3, dtype=torch.float64)) == weight
    result = judge("cauchy.cdf", cdf, arrays="torch").result("cauchy.cdf d/dx")
    assert {each.cause for each in result.findings} == (
        set() if is_right else {"incoming gradient"}
    )


def test_a_backward_pass_may_not_read_what_a_later_call_left():
    last = []
    wrong = torch_cdf(lambda ctx, a, b: (a * (last[-1] / ctx.saved_tensors[1]), b))
    report = judge(
        "cauchy.cdf", lambda x, scale: (last.append(scale), wrong(x, scale))[1], arrays="torch"
    )
    assert report.result("cauchy.cdf d/dx").failed


def test_the_value_is_judged_while_torch_takes_gradients():
    pytest.importorskip("torch")
    report = judge("cauchy.cdf", lambda x: cauchy.cdf(x) - x.requires_grad / 2, arrays="torch")
    assert {each.cause for each in report.result("cauchy.cdf").findings} == {"forward pass"}


def test_the_value_is_judged_while_jax_takes_gradients():
    cdf = pytest.importorskip("jax").custom_jvp(lambda x: cauchy.cdf(x))
    cdf.defjvp(lambda x, step: (cauchy.sf(*x), cauchy.pdf(*x) * step[0]))
    report = judge("cauchy.cdf", lambda x: cdf(x), arrays="jax")
    assert {each.cause for each in report.result("cauchy.cdf").findings} == {"forward pass"}


def test_the_gradients_of_both_parameters_are_taken_without_that_of_x():
    pytest.importorskip("torch")

    def cdf(x, loc, scale):
        is_fitting = loc.requires_grad and not x.requires_grad
        return cauchy.cdf(x, loc=loc, scale=scale.detach() if is_fitting else scale)

    result = judge("cauchy.cdf", cdf, arrays="torch").result("cauchy.cdf d/dscale")
    assert {each.cause for each in result.findings} == {"other gradients"}


@pytest.mark.parametrize("places", [6, 10, 15, 16, 17, 20])
def test_too_few_decimal_places_are_not_taken_for_cancellation(places):
    cut = np.vectorize(lambda value: round(float(value), places), otypes=[float])
    findings = judge("cauchy.cdf", lambda x: cut(cauchy.cdf(x))).results[0].findings
    assert {each.cause for each in findings} - {None} == {"too few digits"}


def test_a_stale_cache_is_not_blamed_on_the_length_of_the_array():
    kept = [0.0]

    def logpdf(x, scale):
        if np.float32(scale) != np.float32(kept[0]):
            kept[0] = scale
        return cauchy.logpdf(x, scale=kept[0] if 0 < scale < np.inf else scale)

    findings = judge("cauchy.logpdf", np.vectorize(logpdf, otypes=[float])).results[0].findings
    causes = {each.cause for each in findings}
    assert causes
    assert "array length" not in causes


def test_two_arguments_are_put_at_the_numbers_in_the_code_at_once():
    def cdf(x, scale):
        return np.where((x == 3.7123) & (scale == 2.5123), 0.9, halfcauchy.cdf(x, scale=scale))

    assert not judge("halfcauchy.cdf", cdf)


def test_a_median_may_be_either_parameter():
    assert judge("halfcauchy.cdf", lambda x, median: halfcauchy.cdf(x, scale=median))
    assert judge("cauchy.cdf", lambda x, scale, median: cauchy.cdf(x, loc=median, scale=scale))


@pytest.mark.parametrize("power", range(4, 21, 4))
@pytest.mark.parametrize("side", [-1, 1])
def test_a_short_cut_that_a_whole_array_chooses_is_found_at_any_threshold(power, side, tmp_path):
    hidden = str(1.37 * 2.0 ** (side * power))  # as text, which the search does not read

    def sf(x):
        if side > 0 and x.min() > float(hidden):
            return 1 / np.pi / x
        if side < 0 and abs(x).max() < 30 * float(hidden):
            return 0.5 - x / np.pi
        return cauchy.sf(x)

    assert judge("cauchy.sf", lambda x: cauchy.sf(x), save_baseline=tmp_path / "accuracy.json")
    assert not judge("cauchy.sf", sf)
    assert not judge("cauchy.sf", sf, baseline=tmp_path / "accuracy.json")


def test_a_short_cut_that_all_scales_choose_is_found_beside_its_threshold():
    def cdf(x, scale):
        return halfcauchy.cdf(x, scale=scale) * (1 + 1e-9 * np.all((scale > 77) & (scale < 78)))

    assert not judge("halfcauchy.cdf", cdf)
