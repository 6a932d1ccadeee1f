"""Gradients by the real torch and JAX: planted faults are found, named and gated."""

import functools
import json
from math import pi
from pathlib import Path
from types import SimpleNamespace

import pytest

from cauchit_ref import cauchit, cauchy, halfcauchy
from cauchit_ref.validation import NoVerdictError, assert_accurate, certify, to_html, to_json
from cauchit_ref.validation.checks.accuracy import search
from cauchit_ref.validation.targets import ways
from cauchit_ref.validation.targets.builtin import stable

torch = pytest.importorskip("torch")
jax = pytest.importorskip("jax")
jnp = jax.numpy


@pytest.fixture(autouse=True)
def _few_points(monkeypatch):
    """Each of these faults shows at the fixed points, so the sweep is cut short."""
    monkeypatch.setattr(search, "POINTS", 2**12)
    monkeypatch.setattr(ways, "LONG_LENGTH", 16411)


@functools.cache
def judge_once(name, function):
    return judge(name, function)


def judge(name, function, arrays="torch", dtype="float64", **options):
    return certify({name: function}, functions=name, arrays=arrays, dtype=dtype, **options)


def logcdf_with_abs(x, loc, scale):
    tail = torch.atan2(scale, abs(x - loc)) / pi
    return torch.where(x < loc, tail.log(), torch.log1p(-tail))


def logcdf_with_two_open_branches(x, scale):
    low = torch.atan2(x, scale).log() - 0.4515827052894549
    high = torch.log1p(-torch.atan2(scale, x) / (pi / 2))
    return torch.where(x < 0, -torch.inf, torch.where(x < scale, low, high))


def inverse(eta):
    return torch.atan2(torch.ones_like(eta), -eta) / pi


def inverse_that_splits_at_ten(eta):
    return inverse(torch.where(eta < 10, eta, torch.maximum(eta, torch.full_like(eta, 10))))


def inverse_with_a_square_root(eta):
    return inverse(torch.where(eta > 0, eta.sqrt() * 0 + eta, eta))


def inverse_deriv_with_a_square(eta):
    return 1 / (pi * (1 + eta * eta))


def change_by_one_angle(eta0, eta1):
    return torch.atan2(eta1 - eta0, 1 + eta0 * eta1) / pi


def detached_inverse(eta):
    return inverse(eta.detach())


def textbook_link(p):
    return torch.tan(pi * (p - 0.5))


class ForgetsTheIncomingGradient(torch.autograd.Function):
    @staticmethod
    def forward(context, eta):
        context.save_for_backward(eta)
        return inverse(eta)

    @staticmethod
    def backward(context, gradient):
        (eta,) = context.saved_tensors
        h = torch.hypot(torch.ones_like(eta), eta)
        return 1 / h / h / pi


def pdf_without_a_gradient_in_the_scale(x, loc, scale):
    h = torch.hypot(x - loc, scale.detach())
    return scale.detach() / h / h / pi


@pytest.mark.parametrize(
    ("gradient", "function", "cause"),
    [
        ("cauchy.logcdf d/dx", logcdf_with_abs, "kink"),
        ("cauchy.logcdf d/dloc", logcdf_with_abs, "kink"),
        ("cauchit.inverse d/deta", inverse_that_splits_at_ten, "kink"),
        ("halfcauchy.logcdf d/dx", logcdf_with_two_open_branches, None),
        ("cauchit.inverse d/deta", inverse_with_a_square_root, None),
        ("cauchit.inverse_deriv d/deta", inverse_deriv_with_a_square, "backward overflow"),
        ("cauchit.change d/deta1", change_by_one_angle, None),
        ("cauchit.inverse d/deta", detached_inverse, "no gradient"),
        ("cauchy.pdf d/dscale", pdf_without_a_gradient_in_the_scale, "no gradient"),
        ("cauchit.link d/dp", textbook_link, "wrong value"),
        (
            "cauchit.inverse d/deta",
            lambda x: ForgetsTheIncomingGradient.apply(x),
            "incoming gradient",
        ),
    ],
)
def test_a_planted_fault_is_found_and_gets_no_false_cause(gradient, function, cause):
    result = judge_once(gradient.split()[0], function).result(gradient)
    assert (result.status, result.findings[0].cause) == ("inaccurate", cause)


def test_a_jax_rule_that_forgets_the_incoming_gradient_fails():
    @jax.custom_vjp
    def cdf(eta):
        return jnp.arctan2(1, -eta) / pi

    cdf.defvjp(lambda eta: (cdf(eta), eta), lambda eta, _: (1 / pi / (1 + eta * eta),))
    report = judge("cauchit.inverse", lambda eta: cdf(eta), "jax")
    assert report.result("cauchit.inverse d/deta").findings[0].cause == "incoming gradient"


def test_a_right_value_does_not_hide_a_wrong_gradient():
    report = judge_once("cauchy.logcdf", logcdf_with_abs)
    statuses = {result.function.removeprefix("cauchy."): result.status for result in report.results}
    assert statuses == {
        "logcdf": "passed",
        "logcdf d/dx": "inaccurate",
        "logcdf d/dloc": "inaccurate",
        "logcdf d/dscale": "passed",
    }
    finding = report.result("cauchy.logcdf d/dx").findings[0]
    assert (finding.worst.got, finding.worst.expected) == (0, 2 / pi)
    assert "def cauchy_logcdf" in finding.fix
    for view in (str(report), to_html(report), json.dumps(json.loads(to_json(report)))):
        assert "kink" in view
    with pytest.raises(AssertionError, match="kink"):
        assert_accurate(
            "cauchit.inverse", inverse_that_splits_at_ten, dtype="float64", arrays="torch"
        )


def test_jax_is_judged_in_float64_without_changing_its_settings():
    def kinked(eta):
        return jnp.arctan2(1, -jnp.where(eta < 1, eta, jnp.maximum(eta, 1))) / pi

    before = jax.config.jax_enable_x64
    result = judge("cauchit.inverse", kinked, "jax").result("cauchit.inverse d/deta")
    assert {(f.cause, f.worst.args) for f in result.findings} == {("kink", (1.0,))}
    assert jax.config.jax_enable_x64 == before


def test_a_function_of_x_alone_is_judged_in_x_alone():
    report = judge("cauchy.cdf", lambda x: torch.atan2(torch.ones_like(x), x.neg_()) / pi)
    assert [r.status for r in report.results] == ["passed", "passed", "unsupported", "unsupported"]


def test_a_result_that_leaves_torch_cannot_pass():
    report = judge("cauchit.inverse", lambda eta: stable.cauchit_inverse(eta.detach().numpy()))
    assert [result.status for result in report.results] == ["passed", "raised"]
    assert "not a tensor" in report.results[1].findings[0].explanation


def test_the_gate_sees_a_gradient_get_worse_or_go_unjudged(tmp_path):
    name, path = "cauchit.inverse", tmp_path / "baseline.json"
    judge(name, inverse, save_baseline=path)
    assert judge(name, inverse, baseline=path).passed
    assert not judge(name, inverse_that_splits_at_ten, baseline=path).passed
    with pytest.raises(NoVerdictError, match="--arrays"):
        judge(name, stable.cauchit_inverse, arrays=None, baseline=path)


def test_a_baseline_of_values_alone_still_gates(tmp_path):
    name, path = "cauchit.inverse", tmp_path / "baseline.json"
    judge(name, stable.cauchit_inverse, arrays=None, save_baseline=path)
    assert judge(name, inverse_that_splits_at_ten, baseline=path).passed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": stable, "arrays": "cupy"}, "'torch' or 'jax'"),
        ({"target": "self", "arrays": "torch"}, "needs a Python target"),
        ({"command": "true", "arrays": "torch"}, "needs a Python target"),
        (
            {"target": SimpleNamespace(ARRAYS="jax", cauchit_inverse=abs), "arrays": "torch"},
            "arrays of jax",
        ),
    ],
)
def test_arrays_that_cannot_apply_are_refused(options, message):
    with pytest.raises(NoVerdictError, match=message):
        certify(**options)


def test_a_gradient_is_judged_where_an_end_is_infinite():
    def forgets_the_scale(a, b, scale):
        return halfcauchy.logbetween(a, b, scale=torch.where(b.isinf(), scale.detach(), scale))

    (failed,) = [r for r in judge("halfcauchy.logbetween", forgets_the_scale).results if r.findings]
    assert failed.function == "halfcauchy.logbetween d/dscale"
    assert {finding.worst.args[1] for finding in failed.findings} == {torch.inf}


def test_an_older_baseline_knew_no_gradient_at_an_infinite_end(tmp_path):
    def spoilt(eta0, eta1):  # the branch that is not chosen has the slope 0 times infinity
        return torch.where(eta0.isnan(), eta0 * eta1, cauchit.change(eta0, eta1))

    name, path = "cauchit.change", tmp_path / "baseline.json"
    judge(name, cauchit.change, save_baseline=path)
    assert not judge(name, spoilt, baseline=path).passed
    path.write_text(path.read_text().replace('"status"', '"untried": ["homing"], "status"'))
    assert judge(name, spoilt, baseline=path).passed


def test_the_second_format_mapped_the_gradient_of_a_change_by_its_own_size():
    def by_one_angle(eta0, eta1):
        return torch.atan2(eta1 - eta0, 1 + eta0 * eta1) / pi

    def with_a_steeper_slope(eta0, eta1):
        value = by_one_angle(eta0, eta1)
        return torch.where(value.isfinite(), value + (value - value.detach()) / 2**40, value)

    stored = Path(__file__).with_name("baseline_v2_change.json")
    assert judge("cauchit.change", by_one_angle, baseline=stored).passed
    assert not judge("cauchit.change", with_a_steeper_slope, baseline=stored).passed


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda slope, incoming, needs: slope * incoming.all(), "incoming gradient"),
        (lambda slope, incoming, needs: slope * incoming / incoming, "incoming gradient"),
        (lambda slope, incoming, needs: slope * (needs != (True, False, True)), "other gradients"),
    ],
)
def test_a_masked_loss_and_a_frozen_parameter_are_tried(spoil, cause):
    class Cdf(torch.autograd.Function):
        @staticmethod
        def forward(context, x, loc, scale):
            context.save_for_backward(x, loc, scale)
            return cauchy.cdf(x, loc=loc, scale=scale)

        @staticmethod
        def backward(context, incoming):
            x, loc, scale = context.saved_tensors
            h = torch.hypot(x - loc, scale)
            in_x, in_scale = (incoming * (top / h / h / pi) for top in (scale, loc - x))
            return in_x, -in_x, spoil(in_scale, incoming, context.needs_input_grad)

    report = judge("cauchy.cdf", lambda x, loc, scale: Cdf.apply(x, loc, scale))
    found = {(each.function, finding.cause) for each in report.results for finding in each.findings}
    assert found == {("cauchy.cdf d/dscale", cause)}
