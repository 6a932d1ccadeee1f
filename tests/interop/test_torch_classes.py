"""The drop-in classes, beside torch's own."""

import copy
import math
import pickle
import subprocess
import sys

import mpmath
import numpy as np
import pytest
from scipy import stats

import cauchit_ref

torch = pytest.importorskip("torch")

from cauchit_ref.interop import torch as drop_ins  # noqa: E402
from cauchit_ref.interop.torch import Cauchy, HalfCauchy  # noqa: E402

MEMBER_OF = {"log_prob": "logpdf", "icdf": "ppf"} | {
    name: name for name in ("cdf", "sf", "logcdf", "logsf", "isf")
}
DTYPES = [torch.float32, torch.float64]
NARROW_DTYPES = [torch.float16, torch.bfloat16]
distributions, func = torch.distributions, torch.func

pytestmark = pytest.mark.filterwarnings("ignore:`torch.jit.script` is deprecated")


def double(data, **options):
    return torch.tensor(data, dtype=torch.float64, **options)


def validates_under_vmap():
    """torch's own classes do not in 2.6, and ours use their checks."""
    try:
        func.vmap(lambda scale: distributions.HalfCauchy(scale, True).scale)(torch.ones(1))
    except RuntimeError:
        return False
    return True


VMAP_VALIDATES = validates_under_vmap()


class Family:
    """Makes our class or torch's from a scale, with a loc where the class has one."""

    def __init__(self, name, **loc):
        self.name, self.loc, self.functions = name, loc, getattr(cauchit_ref, name.lower())

    def __call__(self, scale, library=drop_ins, **options):
        return getattr(library, self.name)(**self.loc, scale=scale, **options)


@pytest.fixture(params=[Family("HalfCauchy"), Family("Cauchy", loc=0.25)], ids=lambda f: f.name)
def family(request):
    return request.param


class TestValues:
    def test_what_torch_gets_wrong(self):
        prior = HalfCauchy(1.0)
        assert prior.icdf(torch.tensor(1.0)) == math.inf
        assert prior.cdf(torch.tensor(1e-8)).item() == pytest.approx(2e-8 / math.pi, 1e-7, abs=0)
        assert prior.log_prob(torch.tensor(1e20)).item() == pytest.approx(-92.554986, rel=1e-7)

    @pytest.mark.parametrize("dtype", DTYPES)
    def test_values_are_the_kernels(self, family, dtype):
        value = torch.tensor([[0, 1e-30, 0.3], [0.5, 0.999, 1]], dtype=dtype).T
        scale = torch.tensor([1e-20, 2.5], dtype=dtype)
        for method, member in MEMBER_OF.items():
            kernel = getattr(family.functions, member)
            expected = kernel(value.numpy(), **family.loc, scale=scale.numpy())
            result = getattr(family(scale), method)(value).numpy()
            np.testing.assert_array_equal(result, expected, strict=True)
        entropy = family.functions.entropy(scale=scale.numpy())
        np.testing.assert_array_equal(family(scale).entropy().numpy(), entropy, strict=True)

    @pytest.mark.parametrize(
        ("scale", "value", "expected"),
        [(torch.float32, torch.float64, torch.float64),
         (torch.float64, torch.float32, torch.float64),
         (torch.int64, torch.int8, torch.float32), (torch.float16, torch.float16, torch.float16),
         (torch.bfloat16, torch.bfloat16, torch.bfloat16)],
    )  # fmt: skip
    def test_the_wider_dtype_wins(self, scale, value, expected):
        result = HalfCauchy(torch.tensor(2, dtype=scale)).cdf(torch.tensor([2], dtype=value))
        assert (result.dtype, result.item()) == (expected, 0.5)

    @pytest.mark.parametrize(
        ("prob", "dtype"),
        [(0.999999, torch.float32), ([0.999999], torch.float32),
         (np.float64(0.999999), torch.float64), (np.array([0.999999]), torch.float64)],
    )  # fmt: skip
    def test_a_value_that_is_no_tensor_keeps_its_digits(self, prob, dtype):
        result = HalfCauchy(1.0).icdf(prob)
        assert (result.dtype, result.item()) == (dtype, pytest.approx(636619.772, rel=1e-7))

    def test_a_number_beyond_float32_and_an_integer_beyond_its_digits(self):
        assert HalfCauchy(1.0).log_prob(1e200).item() == pytest.approx(-921.48562)
        assert Cauchy(2.0**24, 1.0).cdf(torch.tensor(2**24 + 1)) == 0.75

    def test_an_integer_tensor_does_not_truncate_the_other_parameter(self):
        assert Cauchy(torch.tensor(1), 0.5).cdf(1.5) == 0.75

    def test_another_device(self):
        pytest.importorskip("torch._lazy.ts_backend").init()  # The one that needs no accelerator.
        scale = torch.tensor([1.0, 2.0]).to("lazy").requires_grad_()
        prior, value = HalfCauchy(scale), torch.tensor([2.0], requires_grad=True)
        result = prior.log_prob(value)
        result.sum().backward()
        others = HalfCauchy(1.0).cdf(scale), cauchit_ref.cauchy.cdf(scale), prior.cdf(0.1)
        for tensor in (result, scale.grad, prior.rsample(), *others):
            assert tensor.device == scale.device
        assert torch.equal(result.cpu(), HalfCauchy(scale.cpu()).log_prob(value))
        assert scale.grad.cpu().tolist() == pytest.approx([0.6, 0])
        assert value.grad.item() == pytest.approx(-1.3)


class TestDerivatives:
    @pytest.mark.parametrize("method", ["log_prob", "cdf", "icdf"])
    def test_they_are_torchs_where_those_are_right(self, family, method):
        def derivatives(library):
            def function(point):
                return getattr(family(point[1], library), method)(point[0])

            point = double([0.25, 2.0])  # The value is the Cauchy's loc.
            return func.grad(function)(point), func.hessian(function)(point)

        torch.testing.assert_close(derivatives(drop_ins), derivatives(distributions))

    @pytest.mark.parametrize("dtype", DTYPES + NARROW_DTYPES)
    def test_in_the_far_tail(self, dtype):
        scale = torch.ones((), dtype=dtype, requires_grad=True)
        x = torch.tensor(2.0 ** (math.frexp(torch.finfo(dtype).max)[1] - 2), dtype=dtype)
        HalfCauchy(scale).log_prob(x.requires_grad_()).backward()
        assert (x.grad.item(), scale.grad.item()) == (-2 / x.item(), 1)

    def test_an_unused_infinite_quantile_spoils_no_gradient(self):
        scale = torch.tensor(1.0, requires_grad=True)
        HalfCauchy(scale).icdf(torch.linspace(0, 1, 5))[1:-1].sum().backward()
        assert scale.grad.item() == pytest.approx(1 + 2 * math.sqrt(2))

    @pytest.mark.parametrize("axes", [(0, 0), (1, None), (None, 0), (1, 0)])
    def test_vmap(self, axes):
        def log_prob(value, scale):
            return HalfCauchy(scale, VMAP_VALIDATES).log_prob(value)

        value, scale = torch.arange(18.0).reshape(3, 3, 2), torch.tensor([0.5, 1, 2])
        scale = scale if axes[1] == 0 else scale[:2]
        for function in (log_prob, func.grad(lambda *both: log_prob(*both).sum(), argnums=1)):
            rows = [
                [tensor] * 3 if axis is None else tensor.unbind(axis)
                for tensor, axis in zip((value, scale), axes, strict=True)
            ]
            expected = torch.stack(list(map(function, *rows)))
            torch.testing.assert_close(func.vmap(function, axes)(value, scale), expected)


class TestSampling:
    def test_draws_follow_the_seed_and_are_float64_quantiles(self, family):
        scale = torch.tensor([0.1, 7.0], requires_grad=True)
        torch.manual_seed(1)
        uniform = torch.rand(100, 2, dtype=torch.float64).numpy()
        wide = family.functions.ppf(uniform, **family.loc, scale=scale.numpy(force=True))
        for method in ("sample", "rsample"):
            torch.manual_seed(1)
            draws = getattr(family(scale), method)((100,))
            assert draws.requires_grad == (method == "rsample")
            np.testing.assert_array_equal(draws.numpy(force=True), np.float32(wide), strict=True)

    def test_draws_are_differentiable_in_each_parameter(self):
        def draws(loc, scale):
            torch.manual_seed(0)
            return Cauchy(loc, scale).rsample((2,)), HalfCauchy(scale).rsample()

        inputs = double([0.1, 3], requires_grad=True), double([[0.5], [2]], requires_grad=True)
        assert torch.autograd.gradcheck(draws, inputs, check_forward_ad=True)

    @pytest.mark.parametrize("dtype", DTYPES + NARROW_DTYPES)
    def test_extreme_uniforms_reach_far_and_stay_in_the_support(self, dtype, monkeypatch):
        monkeypatch.setattr(torch, "rand", lambda *_, **__: double([[0] * 3, [1 - 2**-53] * 3]))
        limits = torch.finfo(dtype)
        scale = torch.tensor([1, limits.tiny * limits.eps, limits.max], dtype=dtype)
        half, whole = HalfCauchy(scale).sample((2,)), Cauchy(0, scale).sample((2,))
        assert half.isfinite().all()
        assert whole.isfinite().all()
        assert half.min() > 0
        assert half[0, 0].item() < max(1e-16, 2 * scale[1].item())
        assert min(half[1, 0], whole[1, 0], -whole[0, 0]).item() >= min(2e15, limits.max)

    def test_the_law(self, family):
        torch.manual_seed(2)
        draws, law = family(2.5).sample((50_000,)).numpy(), getattr(stats, family.name.lower())
        assert stats.kstest(draws, law(**family.loc, scale=2.5).cdf).pvalue > 1e-3
        assert stats.kstest(draws, law(**family.loc, scale=2.8).cdf).pvalue < 1e-3

    @pytest.mark.parametrize(("randomness", "distinct"), [("same", 1), ("different", 3)])
    def test_vmap(self, randomness, distinct):
        def draw(scale):
            return HalfCauchy(scale, VMAP_VALIDATES).rsample((2,))

        draws = func.vmap(draw, randomness=randomness)(double([1, 1, 1]))
        assert draws.unique(dim=0).shape == (distinct, 2)


class TestDivergence:
    @staticmethod
    def exact(loc1, scale1, loc2, scale2):
        """The divergence and its derivatives in the first loc and scale."""
        mp = mpmath.mp.clone()
        mp.prec = 4400
        gap, a, b = mp.mpf(loc1) - loc2, mp.mpf(scale1), mp.mpf(scale2)
        square = (a + b) ** 2 + gap**2
        values = mp.log(square / (4 * a * b)), 2 * gap / square, 2 * (a + b) / square - 1 / a
        return [float(value) for value in values]

    @pytest.mark.parametrize("dtype", DTYPES)
    def test_close_large_and_distant_parameters(self, dtype):
        limits = torch.finfo(dtype)
        huge, tiny = limits.max, limits.tiny
        rows = [(0, 1, 0, 1), (0, 1, 0, 1.0001), (0, 3, 1e-6, 3), (2, 1, -1, 5), (0, 1, 1e7, 1),
                (0, huge / 4, 0, huge), (0, tiny * 4, 0, huge), (huge, 1, -huge, 1),
                (0, 1e-30, 0, 3e-30), (1, 1e-30, 0, 1e-30), (0, 1e20, 0, 1)]  # fmt: skip
        table = torch.tensor(rows, dtype=dtype, requires_grad=True)
        got = distributions.kl_divergence(Cauchy(*table.T[:2]), Cauchy(*table.T[2:]))
        got = torch.column_stack([got, torch.autograd.grad(got.sum(), table)[0][:, :2]])
        expected = torch.tensor([self.exact(*row) for row in table.tolist()], dtype=dtype)
        torch.testing.assert_close(got, expected, rtol=8 * limits.eps, atol=tiny * limits.eps * 8)

    def test_it_is_ours_if_either_class_is(self, family):
        close = torch.tensor(1 + 2**-12)
        expected = pytest.approx(self.exact(0, 1, 0, close.item())[0], rel=1e-6)
        for p in (drop_ins, distributions):
            for q in (drop_ins, distributions):
                divergence = distributions.kl_divergence(family(1.0, p), family(close, q))
                assert (divergence.item() == expected) == (drop_ins in (p, q))


class TestDropIn:
    def test_it_has_everything_that_torch_has(self, family):
        ours, theirs = family(double([1, 2])), family(double([1, 2]), distributions)
        assert isinstance(ours, type(theirs))
        assert vars(ours).keys() == vars(theirs).keys()
        for name in ("scale", "mean", "variance", "stddev", "mode"):
            torch.testing.assert_close(getattr(ours, name), getattr(theirs, name), equal_nan=True)
        for name in ("batch_shape", "event_shape", "support", "arg_constraints", "has_rsample"):
            assert getattr(ours, name) == getattr(theirs, name)
        torch.testing.assert_close(ours.perplexity(), theirs.perplexity())

    def test_arguments_have_torchs_names(self):
        assert HalfCauchy(scale=2).icdf(prob=0.5) == Cauchy(loc=2, scale=1).icdf(value=0.5)

    def test_expand(self, family):
        expanded = family(torch.tensor([1.0, 2.0]), validate_args=False).expand((3, 2))
        assert type(expanded) is type(family(1.0))
        assert expanded.sample((4,)).shape == (4, 3, 2)
        assert expanded.entropy().shape == expanded.icdf(2.0).shape == (3, 2)

    def test_independent_and_transformed(self):
        prior, value = HalfCauchy(torch.ones(2)), torch.tensor([1e20, 1e30])
        assert distributions.Independent(prior, 1).log_prob(value) == prior.log_prob(value).sum()
        logarithm = distributions.TransformedDistribution(prior, distributions.ExpTransform().inv)
        assert logarithm.log_prob(torch.tensor(60.0)).tolist() == pytest.approx([-60.451583] * 2)
        assert logarithm.expand((3, 2)).rsample().shape == (3, 2)

    def test_it_follows_a_parameter_that_an_optimizer_changes(self, family):
        scale = torch.nn.Parameter(torch.tensor(1.0))
        prior = family(scale)
        scale.data.mul_(2)
        assert prior.entropy() == family(2.0).entropy()

    @pytest.mark.parametrize("library", [drop_ins, distributions])
    def test_a_subclass_may_be_a_module_too(self, library):
        class Prior(library.HalfCauchy, torch.nn.Module):
            pass

        prior = Prior(2.0)
        prior.shift = torch.nn.Parameter(torch.tensor(2.0))
        assert prior.cdf(*prior.parameters()).item() == pytest.approx(0.5)

    def test_copies_and_repr(self, family):
        prior = family(2.5)
        for same in (pickle.loads(pickle.dumps(prior)), copy.deepcopy(prior)):
            assert repr(same).endswith("scale: 2.5)")
            assert (type(same), same.sf(1.0)) == (type(prior), prior.sf(1.0))

    def test_the_numpy_class_points_here(self):
        tensor, prior = torch.tensor(0.5, requires_grad=True), cauchit_ref.HalfCauchy(1, False)
        methods = [getattr(prior, name) for name in (*MEMBER_OF, "pdf", "interval")]
        for call in (cauchit_ref.HalfCauchy, lambda x: prior.from_tail(1, x), *methods):
            with pytest.raises(TypeError, match=r"use cauchit_ref\.interop\.torch\.HalfCauchy"):
                call(tensor)

    @pytest.mark.parametrize(
        ("module", "package"), [("torch", "torch"), ("pyro", "pyro-ppl"), ("numpyro", "numpyro")]
    )
    def test_without_the_library_the_error_says_what_to_do(self, module, package):
        code = f"import sys; sys.modules['{module}'] = None; import cauchit_ref.interop.{module}"
        result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
        assert result.stderr.endswith(f": pip install {package}\n")


class TestFlushingSubnormals:
    @pytest.fixture(autouse=True)
    def _flushing(self):
        assert torch.set_flush_denormal(True)
        yield
        torch.set_flush_denormal(False)

    @pytest.mark.parametrize("library", [drop_ins, distributions])
    @pytest.mark.parametrize("shape", [(), (2,)])
    @pytest.mark.parametrize("bits", [0, 1])
    def test_a_scale_that_counts_as_0_is_refused(self, family, library, shape, bits):
        for integers, floats in [(torch.int32, torch.float32), (torch.int64, torch.float64)]:
            with pytest.raises(ValueError, match="scale"):
                family(torch.full(shape, bits, dtype=integers).view(floats), library)

    @pytest.mark.parametrize("dtype", DTYPES + NARROW_DTYPES)
    def test_no_half_cauchy_draw_counts_as_0(self, dtype):
        scale = torch.tensor(torch.finfo(dtype).tiny, dtype=dtype)
        assert (HalfCauchy(scale).sample((100,)) > 0).all()

    def test_the_closed_forms_keep_their_range(self):
        assert func.grad(HalfCauchy(1.0).isf)(double(0)) == -math.inf


class TestValidation:
    @pytest.mark.parametrize("scale", [0.0, -1.5, math.inf, math.nan])
    @pytest.mark.parametrize("others", [[], [1.0, 2.0]])
    def test_a_bad_scale(self, family, scale, others):
        scales = torch.tensor([*others, scale, *others])
        with pytest.raises(ValueError, match=f"(?s)scale.*{scale:g}"):
            family(scales)
        assert family(scales, validate_args=False).cdf(1.0)[len(others)].isnan()

    @pytest.mark.parametrize("loc", [-math.inf, math.inf, math.nan])
    def test_a_bad_loc(self, loc):
        with pytest.raises(ValueError, match=f"(?s)loc.*{loc}"):
            Cauchy(torch.tensor([0, loc]), 1.0)

    @pytest.mark.parametrize("arguments", [(1, 2.5), (0, 1), (1.0, torch.tensor(2.5))])
    def test_scipys_loc_and_scale_are_refused(self, arguments):
        with pytest.raises(TypeError, match="no loc"):
            HalfCauchy(*arguments)

    def test_complex_numbers(self, family):
        with pytest.raises(ValueError, match="must be real"):
            family(torch.tensor(1j))
        with pytest.raises(TypeError, match="real numbers"):
            family(1.0).cdf(torch.tensor(1j))

    @pytest.mark.parametrize("method", MEMBER_OF)
    @pytest.mark.parametrize("value", [-1.5, math.nan])
    def test_a_bad_value(self, method, value):
        function = getattr(HalfCauchy(1.0), method)
        for call in (function, func.vmap(function)) if VMAP_VALIDATES else (function,):
            with pytest.raises(ValueError, match=str(value)):
                call(torch.tensor([[0.5, value]]))

    def test_a_value_of_the_wrong_shape(self, family):
        with pytest.raises(ValueError, match="not broadcastable"):
            family(torch.ones(2)).log_prob(torch.ones(3))

    def test_the_default_is_torchs(self, monkeypatch):
        prior = HalfCauchy(1.0)
        monkeypatch.setattr(distributions.Distribution, "_validate_args", False)
        assert prior.log_prob(-1.0) == -math.inf
