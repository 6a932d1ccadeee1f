"""Every public function on tensors: its values, and its derivatives against finite differences."""

import itertools
import math
import subprocess
import sys

import gmpy2
import numpy as np
import pytest

import cauchit_ref
from cauchit_ref import cauchit, cauchy, halfcauchy

torch = pytest.importorskip("torch")

from cauchit_ref.interop.torch._compute import as_array  # noqa: E402

func = torch.func
NAMES = [
    f"{family}.{member}"
    for family in ("cauchit", "cauchy", "halfcauchy")
    for member in getattr(cauchit_ref, family).__all__
]
DTYPES = [torch.float32, torch.float64]

# torch's forward mode loads its own decompositions through a deprecated function.
pytestmark = pytest.mark.filterwarnings("ignore:`torch.jit.script` is deprecated")


def double(data, **options):
    return torch.tensor(data, dtype=torch.float64, **options)


def keywords(name):
    family, member = name.split(".")
    if family == "cauchit":
        return []
    return ["loc", "scale"] if family == "cauchy" and member != "entropy" else ["scale"]


def in_order(name):
    """The public function, taking all its arguments by position."""
    family, member = name.split(".")
    function, names = getattr(getattr(cauchit_ref, family), member), keywords(name)

    def call(*arguments):
        count = len(arguments) - len(names)
        return function(*arguments[:count], **dict(zip(names, arguments[count:], strict=True)))

    return call


def ordinary(name, dtype=torch.float64):
    """Arguments inside the domain, of shapes that broadcast."""
    x = [-1.7, -0.2] if ".ilog" in name else [0.15, 0.8]
    points = {"cauchit.change": [x, [[1.5], [-2]]]}.get(name, [] if "entropy" in name else [x])
    points += [[[1.5], [9]]] * name.endswith("between")
    parameters = [{"loc": 0.3, "scale": [[0.6], [2]]}[keyword] for keyword in keywords(name)]
    return [torch.tensor(each, dtype=dtype, requires_grad=True) for each in points + parameters]


class TestValues:
    @pytest.mark.parametrize("name", NAMES)
    def test_the_bits_are_those_on_numpy(self, name):
        for dtype in DTYPES:
            tensors = ordinary(name, dtype)
            expected = in_order(name)(*(tensor.numpy(force=True) for tensor in tensors))
            result = in_order(name)(*tensors).numpy(force=True)
            np.testing.assert_array_equal(result, expected, strict=True)

    @pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int64", "bool"])
    @pytest.mark.parametrize(
        "scale",
        [0.1, 3, 10**30, np.float32(0.1), np.float64(0.1), [0.1], np.array([0.1, 2], ">f4")[::-1]],
    )
    def test_the_dtype_is_that_on_numpy(self, dtype, scale):
        x = np.array([0, 1], dtype)
        result = cauchy.cdf(torch.from_numpy(x), loc=0.7, scale=scale).numpy()
        np.testing.assert_array_equal(result, cauchy.cdf(x, loc=0.7, scale=scale), strict=True)

    def test_any_argument_may_be_the_tensor(self):
        parameter = torch.nn.Parameter(torch.tensor(2, dtype=torch.bfloat16))
        assert cauchy.cdf(2, loc=parameter).item() == 0.5
        assert halfcauchy.cdf(np.array([2.0]), scale=parameter).requires_grad
        assert cauchit.change(2.0, parameter).dtype == torch.float32

    def test_outside_the_domain_is_nan_without_a_warning(self):
        p = double([1.5, math.nan], requires_grad=True)
        result = cauchit.deriv2(p)
        assert result.isnan().all()
        assert torch.autograd.grad(result.sum(), p)[0].isnan().all()

    def test_no_elements(self):
        x, scale = torch.ones(0, 2, requires_grad=True), torch.ones(2, requires_grad=True)
        cauchy.pdf(x, scale=scale).sum().backward()
        assert (x.grad.shape, scale.grad.tolist()) == ((0, 2), [0, 0])

    @pytest.mark.parametrize(
        ("options", "message"),
        [({"out": torch.ones(1)}, "no `out`"), ({"loc": torch.tensor(1j)}, "real numbers"),
         ({"loc": [[torch.ones(())]]}, "torch.stack"), ({"loc": np.ma.masked}, "masked")],
    )  # fmt: skip
    def test_what_would_lose_something_is_refused(self, options, message):
        with pytest.raises(TypeError, match=f"cauchy.cdf .*{message}"):
            cauchy.cdf(torch.ones(1), **options)

    def test_pandas_arguments_are_not_paired_against_their_labels(self):
        loc = pytest.importorskip("pandas").Series([1.0, 2.0])
        assert cauchy.cdf(double([2, 4]), loc=loc, scale=loc).tolist() == [0.75, 0.75]
        with pytest.raises(ValueError, match="different indexes"):
            cauchy.cdf(double([2, 4]), loc=loc, scale=loc[::-1])

    def test_a_cpu_tensor_is_not_copied(self):
        value = torch.ones(6, requires_grad=True)[::2]
        assert as_array(value).ctypes.data == value.data_ptr()

    def test_we_import_neither_torch_nor_its_compiler_and_need_no_torchscript(self):
        code = """if True:
            import sys, cauchit_ref
            cauchit_ref.cauchy.cdf([1], scale=range(1, 2))
            assert "torch" not in sys.modules
            import torch
            for name in ("trace", "script", "is_tracing") if hasattr(torch, "jit") else ():
                vars(torch.jit).pop(name, None)
            cauchit_ref.cauchy.cdf(torch.ones((), requires_grad=True)).backward()
            cauchit_ref.interop.torch.HalfCauchy(torch.ones(2)).icdf(0.5)
            assert not {"torch._dynamo", "scipy", "sympy"} & set(sys.modules)
        """
        subprocess.run([sys.executable, "-c", code], check=True)


class TestEveryMode:
    @pytest.mark.parametrize("name", NAMES)
    def test_every_public_function_has_the_right_rule(self, name):
        function, inputs = in_order(name), ordinary(name)
        modes = {"check_forward_ad": True, "check_batched_grad": True}
        assert torch.autograd.gradcheck(function, inputs, fast_mode=True, **modes)
        assert torch.autograd.gradgradcheck(function, inputs, fast_mode=True)

    @pytest.mark.parametrize("name", ["cauchy.logcdf", "cauchy.isf", "halfcauchy.logcdf"])
    def test_every_nesting_of_modes_agrees(self, name):
        def function(point):
            return in_order(name)(*point).square()

        point = torch.stack([each.detach().flatten()[0] for each in ordinary(name)])
        expected = torch.autograd.functional.hessian(function, point)
        for outer, inner in itertools.product([func.jacrev, func.jacfwd], repeat=2):
            torch.testing.assert_close(outer(inner(function))(point), expected)
        # This one differentiates in a gradient that is 0.
        product = torch.autograd.functional.hvp(function, point, point)[1]
        torch.testing.assert_close(product, expected @ point)

    @pytest.mark.parametrize("name", ["cauchy.logcdf", "halfcauchy.logcdf", "halfcauchy.logpdf"])
    def test_third_and_fourth_derivatives(self, name):
        def second(*inputs):
            value = in_order(name)(*inputs)
            for _ in range(2):
                slopes = torch.autograd.grad(
                    value.sum(), (inputs[0], inputs[-1]), create_graph=True
                )
                value = slopes[0].sum() + 3 * slopes[1].sum()
            return value

        assert torch.autograd.gradcheck(second, ordinary(name), fast_mode=True)
        assert torch.autograd.gradgradcheck(second, ordinary(name), fast_mode=True)

    def test_a_pullback_outlives_its_transform(self):
        x = double([1.0, 2.0])
        with torch.no_grad():
            assert torch.equal(func.vjp(cauchy.cdf, x)[1](torch.ones_like(x))[0], cauchy.pdf(x))

    def test_a_tangent_is_kept(self):
        _, tangent = func.jvp(lambda x: cauchy.logcdf(x) + x, (double(1),), (double(1),))
        assert tangent.item() == pytest.approx(1 + 2 / (3 * math.pi), rel=1e-15)

    def test_a_tangent_has_the_shape_of_the_result(self):
        p, one = double([0.2, 0.4]), (double(1),)
        assert func.jvp(lambda loc: cauchy.isf(p, loc=loc), one, one)[1].tolist() == [1, 1]

    @pytest.mark.parametrize(
        ("name", "points"),
        [("cauchy.ppf", [0, 0.25, 1]), ("halfcauchy.isf", [0, 0.25, 2]),
         ("halfcauchy.logcdf", [0, 0.25, math.nan]), ("cauchy.isf", [1e-120, 0.25, 1e-320])],
    )  # fmt: skip
    def test_an_unused_result_spoils_no_derivative(self, name, points):
        def used(x, scale):
            return in_order(name)(x, *[0.0] * (len(keywords(name)) - 1), scale)[1]

        def vectorized(function):
            return lambda *at: torch.autograd.functional.jacobian(function, at, vectorize=True)

        def reverse(function):
            return lambda *at: torch.autograd.functional.hessian(function, at)

        both = {"argnums": (0, 1)}
        modes = [vectorized, reverse, *(lambda f, mode=mode: mode(f, **both) for mode in (
            func.jacrev, func.jacfwd, func.hessian
        ))]  # fmt: skip
        for mode in modes:
            got, expected = (mode(used)(double(x), double(2)) for x in (points, [0.25] * 3))
            torch.testing.assert_close(got, expected, rtol=0, atol=0)

    @pytest.mark.parametrize(("factor", "expected"), [(1, math.inf), (-2, -math.inf), (0, 0)])
    def test_a_multiple_of_a_sum(self, factor, expected):
        p = double([0, 0.5], requires_grad=True)
        (factor * cauchy.ppf(p).sum()).backward()
        assert p.grad.tolist() == [expected, factor * math.pi]

    def test_an_infinite_gradient_times_a_vanished_derivative_is_not_called_0(self):
        assert func.grad(lambda x: cauchy.isf(cauchy.sf(x)))(torch.tensor(1e25)).isnan()


def is_quantile(name):
    return name.endswith((".ppf", ".isf", ".ilogcdf", ".ilogsf"))


def textbook(name, x, loc, scale):
    family, member = name.split(".")
    turn = gmpy2.const_pi() / (2 if family == "halfcauchy" else 1)
    below = 0 if family == "halfcauchy" else 0.5
    if is_quantile(name):
        p = gmpy2.exp(x) if member.startswith("ilog") else x
        return loc + scale * gmpy2.tan(turn * ((1 - p if member.endswith("sf") else p) - below))
    z = (x - loc) / scale
    if member.endswith("pdf"):
        value = 1 / (turn * scale * (1 + z * z))
    else:
        value = below + gmpy2.atan(z) / turn
        value = 1 - value if member.endswith("sf") else value
    return gmpy2.log(value) if member.startswith("log") else value


def finite_differences(name, x, loc, scale, bits):
    """Return d/dx, d/dγ, d²/dx², d²/dxdγ twice and d²/dγ², each to some 100 bits."""
    with gmpy2.context(precision=bits):
        x, loc, scale = map(gmpy2.mpfr, (x, loc, scale))
        to_an_end = min(abs(x), 1 - x) if x > 0 else -x
        room = to_an_end if is_quantile(name) else abs(x - loc)
        h, k = gmpy2.mul_2exp(room or scale, -100), gmpy2.mul_2exp(scale, -100)
        steps = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)]
        f, east, west, north, south, *corners = (
            textbook(name, x + i * h, loc, scale + j * k) for i, j in steps
        )
        xx, gg = east - 2 * f + west, north - 2 * f + south
        xg = ((corners[0] - corners[1]) - (corners[2] - corners[3])) / (4 * h * k)
        first = (east - west) / (2 * h), (north - south) / (2 * k)
        return [float(each) for each in (*first, xx / h / h, xg, xg, gg / k / k)]


def derivatives(name, x, loc, scale):
    """Return what `finite_differences` does, from autograd, element by element."""
    inputs = x.clone().requires_grad_(), scale.clone().requires_grad_()
    value = in_order(name)(inputs[0], *[loc] * (len(keywords(name)) - 1), inputs[1])
    first = torch.autograd.grad(value.sum(), inputs, create_graph=True)
    second = [torch.autograd.grad(each.sum(), inputs, retain_graph=True) for each in first]
    return torch.stack([*first, *second[0], *second[1]], dim=-1).detach()


class TestLimits:
    @pytest.mark.parametrize(
        ("name", "x", "expected"),
        [("halfcauchy.logpdf", math.inf, [0, 0.5, 0, 0, 0, -0.25]),
         ("cauchy.logpdf", 2, [-0.5, 0, 0, 0.25, 0.25, -0.25]),
         ("cauchy.logpdf", 0, [0, -0.5, -0.5, 0, 0, 0.25]),
         ("halfcauchy.cdf", math.inf, [0] * 6),
         ("halfcauchy.logcdf", 0, [math.inf, -0.5, -math.inf, 0, 0, 0.25]),
         ("halfcauchy.logsf", math.inf, [0, 0.5, 0, 0, 0, -0.25]),
         ("cauchy.logcdf", -math.inf, [0, 0.5, 0, 0, 0, -0.25]),
         ("cauchy.logcdf", math.inf, [0] * 6),
         ("cauchy.ppf", 0, [math.inf, -math.inf, -math.inf, math.inf, math.inf, 0]),
         *((f"halfcauchy.{member}", x, [0] * 6) for x in (-3, -math.inf)
           for member in ("pdf", "logpdf", "cdf", "sf", "logcdf", "logsf"))],
    )  # fmt: skip
    def test_at_the_exact_points_the_ends_and_below_the_support(self, name, x, expected):
        result = derivatives(name, double([x, math.nan]), 0.0, double([2, 2]))
        assert result[0].tolist() == pytest.approx(expected, rel=1e-15, abs=0)
        assert result[1].isnan().all()


DISTRIBUTION_FUNCTIONS = [
    name
    for name in NAMES
    if keywords(name) and len(ordinary(name)) == len(keywords(name)) + 1 and "_d" not in name
]


class TestAccuracy:
    @staticmethod
    def points(name, dtype):
        """Rows of x, loc and scale, from one end of the dtype's range to the other."""
        limits, member = torch.finfo(dtype), name.split(".")[1]
        sizes = [limits.max**power for power in (-0.95, -0.3, 0, 0.02, 0.6)]
        # Beside a scale and not at it, where finite differences would miss an exact zero.
        beside = [size * (1 + 2 * limits.eps) for size in sizes]
        if member in ("ppf", "isf"):
            xs = [*sizes[:2], 0.3, 0.5, 1 - limits.eps]
        elif member.startswith("ilog"):  # The last is beyond the range of exp.
            xs = [-sizes[0], -sizes[1], -0.7, -9, 1.1 * math.log(limits.tiny)]
        elif name.startswith("cauchy"):
            xs = [0, *beside[::2], *(-size for size in beside[1:4])]
        else:
            xs = beside + [0] * (member != "logcdf")
        rows = [(x, 0, scale) for x in xs for scale in sizes]
        if name.startswith("cauchy") and not is_quantile(name):
            rows += [(1, limits.eps**2, 1), (1.1, 0.1, 1), (0.3, 0.3, 2)]  # x − loc is not a float
        return torch.tensor(rows, dtype=dtype)

    @pytest.mark.parametrize("dtype", DTYPES)
    @pytest.mark.parametrize("name", DISTRIBUTION_FUNCTIONS)
    def test_first_and_second_derivatives_are_within_4_epsilon(self, name, dtype):
        limits, rows = torch.finfo(dtype), self.points(name, dtype)
        bits = 500 + 4 * math.frexp(limits.max)[1]
        exact = double([finite_differences(name, *row, bits) for row in rows.tolist()]).to(dtype)
        got = derivatives(name, *rows.T)
        accurate = torch.isclose(got, exact, rtol=4 * limits.eps, atol=4 * limits.eps * limits.tiny)
        if name in ("cauchy.logcdf", "cauchy.logsf"):
            # The mixed derivative changes sign at 0.8 scales, which is for the next test.
            accurate[((rows[:, 0] / rows[:, 2]).abs() - 1).abs() < 0.2, 3:5] = True
        assert accurate.all(), rows[~accurate.all(1)]

    @pytest.mark.parametrize("name", DISTRIBUTION_FUNCTIONS)
    def test_near_a_change_of_sign_the_error_is_relative_to_the_size_nearby(self, name):
        x = 2 ** torch.arange(-4.05, 4, 1 / 8, dtype=torch.float64)
        if is_quantile(name):
            x = -x if ".ilog" in name else (-x).exp()
        elif name == "cauchy.logcdf":  # Its changes of sign are on both sides.
            x = torch.cat([-x.flip(0), x])
        exact = double([finite_differences(name, each, 0, 1.1, 400) for each in x.tolist()])
        within_a_factor_of_2 = torch.nn.functional.max_pool1d(exact.abs().T, 17, 1, 8).T
        error = derivatives(name, x, 0.0, torch.full_like(x, 1.1)) - exact
        assert (error.abs() <= 4 * 2**-52 * within_a_factor_of_2 + 1e-50).all()

    @pytest.mark.parametrize("family", ["cauchy", "halfcauchy"])
    @pytest.mark.parametrize("member", ["logpdf", "cdf", "logcdf", "logsf", "ppf"])
    def test_first_derivatives_are_the_kernels(self, family, member):
        name, generator = f"{family}.{member}", torch.Generator().manual_seed(0)
        inputs = torch.rand(len(ordinary(name)), 200, dtype=torch.float64, generator=generator)
        inputs.requires_grad_()
        (got,) = torch.autograd.grad(in_order(name)(*inputs).sum(), inputs)
        assert torch.equal(got[0], in_order(name + ("_dp" if member == "ppf" else "_dx"))(*inputs))
        assert torch.equal(got[-1], in_order(name + "_dscale")(*inputs))
