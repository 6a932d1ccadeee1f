"""Every public function on JAX arrays: its bits, its derivatives, and JAX's transformations."""

import itertools
import os
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from kernel_inputs import assert_same_bits, call, hard_arguments, sample

from cauchit_ref import _kernels, cauchit, cauchy, halfcauchy
from cauchit_ref._derivatives import first_derivative

jax = pytest.importorskip("jax")

import jax.numpy as jnp  # noqa: E402
from jax.interpreters import mlir  # noqa: E402
from jax.scipy import stats  # noqa: E402

from cauchit_ref.interop import jax as binding  # noqa: E402

NAMES = list(_kernels.FUNCTIONS)
DTYPES = ["float32", "float64"]


@pytest.fixture(autouse=True)
def _with_64_bits():
    """In this thread alone, so XLA's threads have them switched off."""
    with jax.enable_x64(True):
        yield


def ours(x, loc, scale):
    return cauchy.logcdf(x, loc=loc, scale=scale)


def flushed(array):
    """As XLA's arithmetic leaves it, but with one zero."""
    array = np.asarray(array)
    return np.where(abs(array) < np.finfo(array.dtype).tiny, 0, array)


def values_and_slopes(name, *arrays):
    values, pullback = jax.vjp(partial(call, name), *arrays)
    return values, pullback(jnp.ones_like(values))


def assert_as_on_numpy(names, dtype):
    """Across the whole range, and at the hard cases. One program, since compiling takes longest."""
    arguments = {
        name: np.hstack([sample(name, dtype, 200), hard_arguments(name, dtype)]) for name in names
    }
    results = jax.jit(lambda given: {n: values_and_slopes(n, *given[n]) for n in given})(
        {name: list(rows) for name, rows in arguments.items()}
    )
    for name, arrays in arguments.items():
        values, slopes = results[name]
        assert_same_bits(values, call(name, *arrays), arrays)
        for index, slope in enumerate(slopes):
            expected = first_derivative(name, index, *arrays)
            assert_same_bits(flushed(slope), flushed(expected), arrays)


class TestValues:
    @pytest.mark.parametrize("dtype", DTYPES)
    def test_values_and_first_derivatives_have_the_bits_that_numpy_gets(self, dtype):
        assert_as_on_numpy(NAMES, dtype)

    def test_so_they_do_through_the_callback_of_other_devices(self):
        def use(through):
            mlir.register_lowering(binding._PRIMITIVE, binding._lowering(through), platform="cpu")
            jax.clear_caches()

        use(binding._through_callback)
        try:
            assert "callback" in jax.jit(cauchy.cdf).lower(1.0).as_text()
            for dtype in DTYPES:
                assert_as_on_numpy(["cauchy.logcdf", "halfcauchy.isf"], dtype)
        finally:
            use(binding._through_handler)

    @pytest.mark.parametrize("dtype", DTYPES)
    def test_an_array_that_threads_share(self, dtype):
        x, loc, _ = sample("cauchy.logcdf", dtype, 100_003)
        assert_same_bits(ours(jnp.asarray(x), loc, 0.1), ours(x, loc, 0.1))

    def test_a_closed_form_that_is_taken_in_pieces(self):
        x = np.linspace(-9, 9, 40_003)
        slopes = jax.jit(jax.vmap(jax.grad(partial(cauchy.pdf, scale=2.0))))(x)
        np.testing.assert_array_equal(slopes, first_derivative("cauchy.pdf", 0, x, 0.0, 2.0))

    def test_broadcasting_and_constants_keep_subnormal_numbers(self):
        x, loc = np.float32([[1e-40], [1]]), np.float32([0, -3e-41, 2])
        assert_same_bits(jax.jit(lambda x: ours(x, loc, 1e-40))(x), ours(x, loc, 1e-40))

    @pytest.mark.parametrize("dtype", ["bfloat16", "float16", "float32", "float64", "int32"])
    @pytest.mark.parametrize("scale", [0.1, np.float32(0.1), np.float64(0.1)])
    def test_the_dtype_is_that_of_jax(self, dtype, scale):
        x = jax.ShapeDtypeStruct((), dtype)
        got, expected = (
            jax.eval_shape(partial(module.cdf, loc=0.0, scale=scale), x)
            for module in (cauchy, stats.cauchy)
        )
        assert got.dtype == expected.dtype

    def test_a_narrow_dtype_is_computed_in_float32(self):
        x = np.float16([1, 6e4])
        assert_same_bits(ours(jnp.asarray(x), 1e5, 0.1), ours(x, 1e5, 0.1).astype(np.float16))

    def test_a_function_of_python_numbers_widens_nothing(self):
        assert (jax.jit(cauchy.cdf)(1.0) * jnp.float32(1)).dtype == "float32"
        assert not cauchy.cdf(jnp.asarray(1.0), scale=np.float64(1)).weak_type

    def test_without_64_bits_everything_is_float32(self):
        with jax.enable_x64(False):
            got = cauchit.change(np.array([2**40]), jnp.float32(0.1))
        assert_same_bits(got, cauchit.change(np.float32([2**40]), 0.1))

    def test_outside_the_domain_is_nan_without_a_warning(self):
        assert np.isnan(jax.value_and_grad(cauchit.deriv2)(1.5)).all()

    @pytest.mark.parametrize(
        ("options", "message"),
        [({"out": np.ones(1)}, "no `out`"), ({"loc": 1j}, "real numbers"),
         ({"loc": np.ma.masked}, "masked")],
    )  # fmt: skip
    def test_what_would_lose_something_is_refused(self, options, message):
        with pytest.raises(TypeError, match=f"cauchy.cdf .*{message}"):
            cauchy.cdf(jnp.ones(1), **options)


def gradient(function):
    return jax.grad(lambda *arguments: function(*arguments).sum(), (0, 1, 2))


def scanned(function):
    def last(x, loc, scale):
        return jax.lax.scan(lambda y, each: (function(y + each, loc, scale), None), loc, x)[0]

    return last


def transposed_map_of_jvp(function):
    """The tangent is not mapped, but its cotangent is."""

    def transposed(x, loc, scale):
        def slope(tangent, each):
            return jax.jvp(partial(function, each, loc), (scale,), (tangent,))[1]

        mapped = jax.vmap(jax.jit(slope), (None, 0))
        return jax.linear_transpose(lambda tangent: mapped(tangent, x), scale)(x)

    return transposed


def nested(outer, inner):
    return lambda function: outer(inner(function, (0, 1, 2)), (0, 1, 2))


TRANSFORMATIONS = {
    "vmap": lambda f: (
        lambda x, loc, s: jax.vmap(gradient(f), (1, None, 0))(jnp.outer(x, x), loc, s + x * x)
    ),
    "scan": lambda f: jax.hessian(scanned(f), 2),
    "checkpoint": lambda f: gradient(jax.checkpoint(f)),
    "no elements": lambda f: lambda x, *parameters: gradient(f)(x[:0], *parameters),
    "transpose": transposed_map_of_jvp,
    "third derivative": lambda f: jax.jacrev(jax.hessian(f, 2), 1),
} | {
    f"{outer.__name__} of {inner.__name__}": nested(outer, inner)
    for outer, inner in itertools.product([jax.jacfwd, jax.jacrev], repeat=2)
}


class TestTransformations:
    @pytest.mark.parametrize("name", TRANSFORMATIONS)
    def test_they_agree_with_jaxs_function_where_that_is_right(self, name):
        transform, point = TRANSFORMATIONS[name], (np.array([-2, 0.1, 3]), *np.array([0.3, 1.5]))
        both = jax.jit(lambda *at: [transform(f)(*at) for f in (ours, stats.cauchy.logcdf)])
        jax.tree.map(partial(np.testing.assert_allclose, rtol=1e-12, strict=True), *both(*point))

    def test_without_jit(self):
        with jax.disable_jit():
            assert jax.grad(cauchy.logcdf)(-1e200) == 1e-200

    @pytest.mark.parametrize(
        ("function", "points"),
        [(cauchy.ppf, [0, 0.25, 1]), (halfcauchy.isf, [1e-320, 0.25, 2]),
         (halfcauchy.logcdf, [0, 0.25, np.nan])],
    )  # fmt: skip
    def test_an_unused_result_spoils_no_derivative(self, function, points):
        def used(x, scale):
            return function(x, scale=scale)[1]

        @jax.jit
        def derivatives(*at):
            first = jax.grad(used, (0, 1))
            modes = jax.jacfwd(used, (0, 1)), jax.jacfwd(first, (0, 1)), jax.jacrev(first, (0, 1))
            return [mode(*at) for mode in (first, *modes)]

        got, expected = (derivatives(np.array(x), 2.0) for x in (points, [0.25] * 3))
        jax.tree.map(np.testing.assert_array_equal, got, expected)

    def test_an_infinite_slope_that_is_used_stays_infinite(self):
        assert jax.grad(cauchy.ppf)(0.0) == np.inf


def test_a_fresh_process_with_two_devices():
    """We import JAX only after the caller, and may exit while XLA still runs a closed form."""
    code = """if True:
        import sys
        from cauchit_ref import cauchy
        cauchy.cdf([1], scale=range(1, 2))
        assert "jax" not in sys.modules
        import jax, numpy as np
        x, spec = np.float32([1, 2, 3, 4]), jax.sharding.PartitionSpec("i")
        with jax.set_mesh(jax.make_mesh((2,), ("i",))):
            cdf = jax.shard_map(
                lambda x, loc: cauchy.cdf(x, loc=loc), in_specs=(spec, jax.P()), out_specs=spec
            )
            in_loc = jax.jit(jax.grad(lambda loc, x: cdf(x, loc).sum()))
            total = in_loc(0.0, jax.device_put(x, spec))
        assert np.isclose(total, -cauchy.pdf(x).sum())
        slope = jax.jit(jax.grad(lambda x: cauchy.pdf(jax.numpy.sin(x)).sum()))
        for _ in range(5):
            slope(np.ones(200_000, np.float32))
    """
    environment = os.environ | {"JAX_NUM_CPU_DEVICES": "2", "JAX_PLATFORMS": "cpu"}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True, timeout=120)
