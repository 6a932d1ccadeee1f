import copy
import itertools
import math
import pickle
import subprocess
import sys

import mpmath
import numpy as np
import pytest
from scipy import stats

from cauchit_ref import halfcauchy

torch = pytest.importorskip("torch")

from cauchit_ref.interop.torch import HalfCauchy  # noqa: E402

KERNEL_OF = {"log_prob": halfcauchy.logpdf, "cdf": halfcauchy.cdf, "icdf": halfcauchy.ppf}
DTYPES = [torch.float32, torch.float64]
distributions, func = torch.distributions, torch.func

# torch's forward mode loads its own decompositions through a deprecated function.
pytestmark = pytest.mark.filterwarnings("ignore:`torch.jit.script` is deprecated")


@pytest.fixture(autouse=True)
def _default_validation():
    """torch.compile turns validation off for the whole process."""
    yield
    distributions.Distribution.set_default_validate_args(True)


def double(data, **options):
    return torch.tensor(data, dtype=torch.float64, **options)


def as_function(method, distribution=HalfCauchy, **options):
    return lambda value, scale: getattr(distribution(scale, **options), method)(value)


def derivatives(function, value, scale):
    """Return d/dx, d/dγ, d²/dx², d²/dxdγ, d²/dγdx and d²/dγ², element by element."""
    inputs = (value.clone().requires_grad_(), scale.clone().requires_grad_())
    first = torch.autograd.grad(function(*inputs).sum(), inputs, create_graph=True)
    second = [
        torch.autograd.grad(each.sum(), inputs, retain_graph=True, materialize_grads=True)
        for each in first
    ]
    return torch.stack([*first, *second[0], *second[1]], dim=-1).detach()


def exact_derivatives(method, value, scale):
    """The textbook derivatives, with enough bits to hold x² + γ² exactly."""
    mp = mpmath.mp.clone()
    mp.prec = 4400
    x, g, pi = mp.mpf(value), mp.mpf(scale), mp.pi
    r2, d = x * x + g * g, x * x - g * g
    if method == "log_prob":
        first = [-2 * x / r2, 1 / g - 2 * g / r2]
        xx, xg, gg = 2 * d / r2**2, 4 * x * g / r2**2, -1 / g**2 - 2 * d / r2**2
    elif method == "cdf":
        first = [2 * g / (pi * r2), -2 * x / (pi * r2)]
        xx, xg, gg = (term / (pi * r2**2) for term in (-4 * x * g, 2 * d, 4 * x * g))
    else:
        tan, sec2 = mp.tan(pi * x / 2), mp.sec(pi * x / 2) ** 2
        first = [g * pi / 2 * sec2, tan]
        xx, xg, gg = g * pi**2 / 2 * sec2 * tan, pi / 2 * sec2, 0
    return [float(each) for each in (*first, xx, xg, xg, gg)]


class TestValues:
    def test_what_torch_gets_wrong(self):
        prior = HalfCauchy(1.0)
        assert prior.icdf(torch.tensor(1.0)) == math.inf
        assert prior.cdf(torch.tensor(1e-8)).item() == pytest.approx(2e-8 / math.pi, 1e-7, abs=0)
        assert prior.log_prob(torch.tensor(1e20)).item() == pytest.approx(-92.554986, rel=1e-7)

    @pytest.mark.parametrize("dtype", DTYPES)
    @pytest.mark.parametrize("method", KERNEL_OF)
    def test_values_are_the_kernels(self, method, dtype):
        value = torch.tensor([[0, 1e-30, 0.3], [0.5, 0.999, 1]], dtype=dtype).T
        scale = torch.tensor([1e-20, 2.5], dtype=dtype)
        result = getattr(HalfCauchy(scale), method)(value).numpy()
        expected = KERNEL_OF[method](value.numpy(), scale=scale.numpy())
        np.testing.assert_array_equal(result, expected, strict=True)
        entropy = halfcauchy.entropy(scale=scale.numpy())
        np.testing.assert_array_equal(HalfCauchy(scale).entropy().numpy(), entropy, strict=True)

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

    def test_another_device(self):
        pytest.importorskip("torch._lazy.ts_backend").init()  # The one that needs no accelerator.
        scale = torch.tensor([1.0, 2.0]).to("lazy").requires_grad_()
        prior = HalfCauchy(scale)
        result = prior.log_prob(torch.tensor(2.0))
        result.sum().backward()
        for tensor in (result, scale.grad, prior.rsample(), HalfCauchy(1.0).cdf(scale)):
            assert tensor.device == scale.device
        assert torch.equal(result.cpu(), HalfCauchy(scale.cpu()).log_prob(torch.tensor(2.0)))
        assert scale.grad.cpu().tolist() == pytest.approx([0.6, 0])


class TestDerivatives:
    @pytest.mark.parametrize("method", [*KERNEL_OF, "entropy", "rsample"])
    def test_gradcheck(self, method):
        def function(value, scale):
            torch.manual_seed(0)
            if method in KERNEL_OF:
                return as_function(method)(value, scale)
            return value * getattr(HalfCauchy(scale), method)()

        value = double([0.1, 0.5, 0.9], requires_grad=True)
        inputs = value, double([[0.5], [2.0]], requires_grad=True)
        batched = {"check_batched_grad": True}
        assert torch.autograd.gradcheck(function, inputs, check_forward_ad=True, **batched)
        assert torch.autograd.gradgradcheck(function, inputs, check_fwd_over_rev=True, **batched)

    @pytest.mark.parametrize("dtype", DTYPES)
    @pytest.mark.parametrize("method", KERNEL_OF)
    def test_accurate_in_the_tails_where_torch_is_not(self, method, dtype):
        limits = torch.finfo(dtype)
        sizes = [limits.max**power for power in (-0.95, -0.6, -0.3, -0.01, 0, 0.02, 0.3, 0.6, 0.95)]
        values = [0, 1 + limits.eps, 1 - limits.eps, *sizes]
        if method == "icdf":
            values = [p for p in values if p < 1]
        value, scale = torch.tensor(list(itertools.product(values, sizes)), dtype=dtype).T
        pairs = zip(value.tolist(), scale.tolist(), strict=True)
        exact = double([exact_derivatives(method, *pair) for pair in pairs]).to(dtype)
        magnitude = exact.abs().clamp_min(limits.tiny)
        if method == "log_prob":
            # d²/dγ² changes sign at x = 0.486γ. Around there, its error is relative to its terms.
            crossing = (0.4 * scale < value) & (value < 0.6 * scale)
            magnitude[crossing, -1] = scale[crossing] ** -2

        def accurate(distribution):
            got = derivatives(as_function(method, distribution), value, scale)
            error = (got - exact).abs() / magnitude
            return (got == exact) | (error <= 4 * limits.eps)

        assert accurate(HalfCauchy).all()
        assert not accurate(distributions.HalfCauchy).all()

    def test_far_tail(self):
        assert func.grad(HalfCauchy(1.0).log_prob)(double(1e200)) == -2e-200

    @pytest.mark.parametrize(
        ("method", "at_infinity"), [("log_prob", [0, 0.5, 0, 0, 0, -0.25]), ("cdf", [0] * 6)]
    )
    def test_below_the_support_at_infinity_and_at_nan(self, method, at_infinity):
        value = double([-math.inf, -3, math.inf, math.nan])
        function = as_function(method, validate_args=False)
        result = derivatives(function, value, torch.full_like(value, 2))
        assert not result[:2].any()
        assert result[2].tolist() == pytest.approx(at_infinity)
        assert result[3].isnan().all()

    @pytest.mark.parametrize("method", KERNEL_OF)
    def test_every_nesting_of_modes_agrees_with_torch(self, method):
        point = double([0.3, 2.0])
        ours, theirs = as_function(method), as_function(method, distributions.HalfCauchy)
        expected = func.hessian(lambda both: theirs(*both))(point)
        for outer, inner in itertools.product([func.jacrev, func.jacfwd], repeat=2):
            torch.testing.assert_close(outer(inner(lambda both: ours(*both)))(point), expected)
        third = [
            func.jacrev(func.hessian(lambda both, f=f: f(*both)))(point) for f in (ours, theirs)
        ]
        torch.testing.assert_close(*third)

    @pytest.mark.parametrize("axes", [(0, 0), (1, None), (None, 0), (1, 0)])
    def test_vmap(self, axes):
        value, scale = torch.arange(18.0).reshape(3, 3, 2), torch.tensor([0.5, 1, 2])
        scale = scale if axes[1] == 0 else scale[:2]
        log_prob = as_function("log_prob")
        for function in (log_prob, func.grad(lambda *both: log_prob(*both).sum(), argnums=1)):
            rows = [
                [tensor] * 3 if axis is None else tensor.unbind(axis)
                for tensor, axis in zip((value, scale), axes, strict=True)
            ]
            expected = torch.stack(list(map(function, *rows)))
            torch.testing.assert_close(func.vmap(function, axes)(value, scale), expected)

    def test_compile_keeps_the_bits(self):
        function, inputs = as_function("log_prob"), (torch.tensor([1e20, 3]), torch.tensor(2.0))
        assert torch.equal(torch.compile(function, backend="eager")(*inputs), function(*inputs))


class TestSampling:
    def test_draws_follow_the_seed_and_are_float64_quantiles(self):
        scale = torch.tensor([0.1, 7.0], requires_grad=True)
        torch.manual_seed(1)
        uniform = torch.rand(100, 2, dtype=torch.float64).numpy()
        expected = halfcauchy.ppf(uniform, scale=scale.detach().double().numpy()).astype("float32")
        for method in ("sample", "rsample"):
            torch.manual_seed(1)
            draws = getattr(HalfCauchy(scale), method)((100,))
            assert draws.requires_grad == (method == "rsample")
            np.testing.assert_array_equal(draws.detach().numpy(), expected, strict=True)

    @pytest.mark.parametrize("dtype", [*DTYPES, torch.float16, torch.bfloat16])
    def test_extreme_uniforms_give_positive_finite_draws(self, dtype, monkeypatch):
        monkeypatch.setattr(torch, "rand", lambda *_, **__: double([0, 1 - 2**-53]))
        low, high = HalfCauchy(torch.ones((), dtype=dtype)).sample((2,)).tolist()
        assert 0 < low < 1e-7
        assert min(5e15, torch.finfo(dtype).max) <= high < math.inf

    def test_the_law(self):
        torch.manual_seed(2)
        draws = HalfCauchy(2.5).sample((50_000,)).numpy()
        assert stats.kstest(draws, stats.halfcauchy(scale=2.5).cdf).pvalue > 1e-3
        assert stats.kstest(draws, stats.halfcauchy(scale=2.7).cdf).pvalue < 1e-3

    @pytest.mark.parametrize(("randomness", "distinct"), [("same", 1), ("different", 3)])
    def test_vmap(self, randomness, distinct):
        draw = func.vmap(lambda scale: HalfCauchy(scale).rsample((2,)), randomness=randomness)
        assert draw(double([1, 1, 1])).unique(dim=0).shape == (distinct, 2)


class TestDropIn:
    def test_it_has_everything_that_torch_has(self):
        scale = double([1, 2])
        ours, theirs = HalfCauchy(scale), distributions.HalfCauchy(scale)
        for name in ("scale", "mean", "variance", "stddev", "mode"):
            assert torch.equal(getattr(ours, name), getattr(theirs, name))
        for name in ("batch_shape", "event_shape", "support", "arg_constraints", "has_rsample"):
            assert getattr(ours, name) == getattr(theirs, name)
        torch.testing.assert_close(ours.perplexity(), theirs.perplexity())
        divergence = distributions.kl_divergence(ours, HalfCauchy(double(2)))
        assert divergence.tolist() == pytest.approx([math.log(9 / 8), 0])

    def test_expand(self):
        expanded = HalfCauchy(torch.tensor([1.0, 2.0]), validate_args=False).expand((3, 2))
        assert type(expanded) is HalfCauchy
        assert expanded.sample((4,)).shape == (4, 3, 2)
        assert expanded.entropy().shape == (3, 2)
        assert expanded.log_prob(torch.tensor(-1.0)).tolist() == [[-math.inf] * 2] * 3

    def test_independent_and_transformed(self):
        prior, value = HalfCauchy(torch.ones(2)), torch.tensor([1e20, 1e30])
        assert distributions.Independent(prior, 1).log_prob(value) == prior.log_prob(value).sum()
        logarithm = distributions.TransformedDistribution(prior, distributions.ExpTransform().inv)
        assert logarithm.log_prob(torch.tensor(60.0)).tolist() == pytest.approx([-60.451583] * 2)
        assert logarithm.expand((3, 2)).rsample().shape == (3, 2)

    def test_copies_and_repr(self):
        prior = HalfCauchy(2.5)
        for same in (pickle.loads(pickle.dumps(prior)), copy.deepcopy(prior)):
            assert repr(same) == "HalfCauchy(scale: 2.5)"
            assert same.cdf(2.5) == 0.5

    @pytest.mark.parametrize("scale", [0.0, -1.5, math.inf, math.nan])
    def test_a_bad_scale(self, scale):
        with pytest.raises(ValueError, match=str(scale)):
            HalfCauchy(scale)
        assert HalfCauchy(scale, validate_args=False).cdf(1.0).isnan()

    @pytest.mark.parametrize("arguments", [(1, 2.5), (0, 1), (1.0, torch.tensor(2.5))])
    def test_scipys_loc_and_scale_are_refused(self, arguments):
        with pytest.raises(TypeError, match="no loc"):
            HalfCauchy(*arguments)

    def test_a_complex_scale(self):
        with pytest.raises(ValueError, match="must be real"):
            HalfCauchy(torch.tensor(1j))

    @pytest.mark.parametrize(
        ("method", "value"), [("log_prob", -1.5), ("cdf", -1.5), ("icdf", 1.5)]
    )
    def test_a_bad_value(self, method, value):
        with pytest.raises(ValueError, match=str(value)):
            getattr(HalfCauchy(1.0), method)(torch.tensor(value))

    def test_without_torch_the_error_says_what_to_do(self):
        code = "import sys; sys.modules['torch'] = None; import cauchit_ref.interop.torch"
        result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
        assert result.stderr.endswith("needs PyTorch: pip install torch\n")
