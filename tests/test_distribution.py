import copy
import math
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from cauchit_ref import halfcauchy, oracle
from cauchit_ref.distribution import HalfCauchy

KERNEL_OF = {"log_prob": "logpdf", "icdf": "ppf"} | {
    name: name for name in ("pdf", "cdf", "sf", "logcdf", "logsf", "isf")
}


def generator_starting_with(bits):
    """A real generator whose first 64 bits are given: SFC64 returns a sum of its state's words."""
    source = np.random.SFC64()
    source.state = source.state | {"state": {"state": np.array([bits, 0, 0, 0], np.uint64)}}
    return np.random.Generator(source)


def same_bits(left, right):
    return (left.dtype, left.shape, left.tobytes()) == (right.dtype, right.shape, right.tobytes())


class TestValues:
    @pytest.mark.parametrize("dtype", ["float32", "float64"])
    @pytest.mark.parametrize(("method", "kernel"), KERNEL_OF.items())
    def test_methods_are_the_kernels(self, method, kernel, dtype):
        value = np.array([[0], [1e-30], [0.3], [1]], dtype)
        scale = np.array([1e-20, 2.5, 1e20], dtype)
        expected = getattr(halfcauchy, kernel)(value, scale=scale)
        assert same_bits(getattr(HalfCauchy(scale), method)(value), expected)

    @pytest.mark.parametrize(
        ("scale", "dtype"),
        [(2, "float64"), ([[1, 2]], "float64"), (np.int8(2), "float64"),
         (np.float32(2), "float32"), (np.float16([1, 2]), "float32")],
    )  # fmt: skip
    def test_summaries_have_the_shape_and_dtype_of_the_scale(self, scale, dtype):
        prior, scale = HalfCauchy(scale), np.asarray(scale, dtype)
        for name, value in {
            "mean": np.inf,
            "variance": np.inf,
            "stddev": np.inf,
            "mode": 0,
        }.items():
            assert same_bits(getattr(prior, name), np.full_like(scale, value))
        assert same_bits(prior.median, scale)
        assert same_bits(prior.entropy(), halfcauchy.entropy(scale=scale))
        assert (prior.batch_shape, prior.event_shape) == (scale.shape, ())
        assert prior.sample(3).dtype == dtype

    def test_python_numbers_do_not_widen_float32(self):
        assert HalfCauchy(2.5).cdf(np.float32([1])).dtype == np.float32
        assert HalfCauchy.from_tail(10, 0.05).cdf(np.float32([1])).dtype == np.float32
        assert HalfCauchy(np.float32(2)).interval(0.9)[1].dtype == np.float32
        assert HalfCauchy(np.float64(2.5)).cdf(np.float32([1])).dtype == np.float64

    def test_a_series_stays_a_series(self):
        pandas = pytest.importorskip("pandas")
        assert HalfCauchy(2).cdf(pandas.Series({"a": 0, "b": 2})).to_dict() == {"a": 0, "b": 0.5}
        with pytest.raises(ValueError, match=r"-2 at index \[1\]"):
            HalfCauchy(2).cdf(pandas.Series({"a": 0, "b": -2}))

    def test_interval_keeps_the_far_tail(self):
        low, high = HalfCauchy(3).interval([0, 1 - 2**-53, 1])
        assert low.tolist() == [3, oracle.rounded("halfcauchy.ppf", 2**-54, 3.0), 0]
        assert high.tolist() == [3, oracle.rounded("halfcauchy.isf", 2**-54, 3.0), math.inf]

    def test_from_tail(self):
        assert HalfCauchy.from_tail(10, 0.05).scale == pytest.approx(0.787017, abs=5e-7)
        probability = np.array([1e-200, 0.05, 0.5, 0.999])
        tail = HalfCauchy.from_tail(10, probability).sf(10)
        np.testing.assert_allclose(tail, probability, rtol=2**-52)


class TestLabels:
    @pytest.fixture(params=["Series", "DataFrame", "DataArray"])
    def scale_and_value(self, request):
        """The same labels in another order."""
        pandas = pytest.importorskip("pandas")
        scale = pandas.DataFrame([[1, 2], [30, 40]], index=["a", "b"], columns=["u", "v"])
        value = scale.iloc[::-1, ::-1] / 50
        if request.param == "Series":
            return scale["u"], value["u"]
        if request.param == "DataFrame":
            return scale, value
        xarray = pytest.importorskip("xarray")
        return xarray.DataArray(scale).copy(), xarray.DataArray(scale / 50).T

    def test_a_polars_series_is_validated(self):
        polars = pytest.importorskip("polars")
        assert HalfCauchy(2).cdf(polars.Series([0.0, 2.0])).to_list() == [0, 0.5]
        with pytest.raises(ValueError, match=r"-1.0 at index \[1\]"):
            HalfCauchy(2).cdf(polars.Series([0.0, -1.0]))

    @pytest.mark.parametrize(("method", "kernel"), KERNEL_OF.items())
    def test_methods_pair_by_label_as_the_functions_do(self, method, kernel, scale_and_value):
        scale, value = scale_and_value
        expected = getattr(halfcauchy, kernel)(value, scale=scale)
        prior = HalfCauchy(scale)
        scale *= 2
        for same in (prior, pickle.loads(pickle.dumps(prior)), prior.expand(prior.batch_shape)):
            assert getattr(same, method)(value).equals(expected)
        assert not np.array_equal(getattr(prior, method)(np.asarray(value)), expected)

    def test_from_tail_and_interval_keep_the_labels(self):
        pandas = pytest.importorskip("pandas")
        threshold = pandas.Series({"a": 1.0, "b": 10.0})
        prior = HalfCauchy.from_tail(threshold, 0.5)
        assert prior.sf(threshold[::-1]).to_dict() == {"a": 0.5, "b": 0.5}
        assert prior.interval(pandas.Series({"b": 0, "a": 1}))[0].to_dict() == {"a": 0, "b": 10}

    def test_a_value_without_labels_broadcasts(self, scale_and_value):
        prior = HalfCauchy(scale_and_value[0])
        assert prior.cdf(prior.sample(3)).shape == (3, *prior.batch_shape)

    def test_labels_cannot_be_expanded(self, scale_and_value):
        scale, value = scale_and_value
        with pytest.raises(ValueError, match="labels do not cover"):
            HalfCauchy(scale).expand((2, *scale.shape)).cdf(value)


class TestValidation:
    @pytest.mark.parametrize("arguments", [(1, 2.5), (0, 1), (1, 0), (1, [2.5]), (1, None)])
    def test_scipys_loc_and_scale_are_refused(self, arguments):
        with pytest.raises(TypeError, match=r"validate_args must be True or False.*no loc"):
            HalfCauchy(*arguments)

    @pytest.mark.parametrize(
        ("scale", "named"),
        [(0, "0.0"), (-1.5, "-1.5"), (math.inf, "inf"), (math.nan, "nan"),
         ([1, -3], r"-3.0 at index \[1\]"), ("2", "'2'"), (None, "None"), (1j, "1j"),
         (np.ma.array([1.0], mask=True), "masked")],
    )  # fmt: skip
    def test_a_bad_scale_is_named(self, scale, named):
        with pytest.raises(ValueError, match=f"^scale .*{named}"):
            HalfCauchy(scale)

    @pytest.mark.parametrize("method", [*KERNEL_OF, "interval"])
    @pytest.mark.parametrize("value", [-0.5, math.nan])
    def test_a_bad_argument_is_named(self, method, value):
        with pytest.raises(ValueError, match=f"but is {value}"):
            getattr(HalfCauchy(1), method)([0.5, value])

    @pytest.mark.parametrize(
        ("threshold", "probability", "named"),
        [(0, 0.5, "threshold"), (1, 0, "probability"), (1, 1, "probability"), (1, 5, "is 5")],
    )
    def test_from_tail_refuses(self, threshold, probability, named):
        with pytest.raises(ValueError, match=named):
            HalfCauchy.from_tail(threshold, probability)

    def test_without_validation_the_kernels_answer(self):
        prior = HalfCauchy(1, validate_args=False).expand(1)
        assert (prior.log_prob(-1), prior.cdf(-1), prior.sf(-1)) == (-math.inf, 0, 1)
        with pytest.warns(RuntimeWarning, match="invalid value"):
            assert np.isnan(HalfCauchy(-1, validate_args=False).cdf(1))

    def test_constraints(self):
        assert HalfCauchy.support.check([-1, 0, 1]).tolist() == [False, True, True]
        assert HalfCauchy.arg_constraints["scale"].check([0, 1]).tolist() == [False, True]
        assert HalfCauchy.has_rsample


class TestObject:
    def test_nothing_changes_it(self):
        given = np.array([1.0, 2.0])
        prior = HalfCauchy(given)
        given[0] = 5
        for same in (prior, pickle.loads(pickle.dumps(prior)), copy.deepcopy(prior)):
            assert same.scale.tolist() == [1, 2]
            with pytest.raises(ValueError, match="read-only"):
                same.scale[0] = 5
        with pytest.raises(AttributeError):
            prior.scale = 5
        with pytest.raises(AttributeError):
            del prior.validate_args

    @pytest.mark.parametrize(
        "text",
        ["HalfCauchy(scale=0.1)", "HalfCauchy(scale=array([1., 2.], dtype=float32))",
         "HalfCauchy(scale=np.float32(2.0))", "HalfCauchy(scale=-1.0, validate_args=False)"],
    )  # fmt: skip
    def test_repr_is_the_call_and_survives_pickling(self, text):
        prior = eval(text, vars(np) | {"np": np, "HalfCauchy": HalfCauchy})
        assert repr(prior) == repr(pickle.loads(pickle.dumps(prior))) == text

    def test_expand_shares_the_scale(self):
        prior = HalfCauchy([[1.0], [2.0]])
        expanded = prior.expand((4, -1, 3))
        assert np.shares_memory(expanded.scale, prior.scale)
        assert (prior.batch_shape, expanded.batch_shape) == ((2, 1), (4, 2, 3))
        assert expanded.sample(5).shape == (5, 4, 2, 3)
        assert expanded.log_prob(1).shape == expanded.entropy().shape == (4, 2, 3)

    @pytest.mark.parametrize("shape", [(), (2,), (3, 1), (-1, 2, 1), (2, -2)])
    def test_expand_refuses(self, shape):
        with pytest.raises(ValueError, match=r"cannot expand batch shape \(2, 1\)"):
            HalfCauchy([[1.0], [2.0]]).expand(shape)

    def test_import_loads_only_numpy(self):
        code = "import sys, cauchit_ref.distribution; print(*sys.modules)"
        loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
        assert not {"scipy", "mpmath", "torch", "numpy.random"} & set(loaded)


class TestSampling:
    def test_draws_are_correctly_rounded_quantiles(self):
        uniforms = np.random.default_rng(1).random(50).tolist()
        expected = [oracle.rounded("halfcauchy.ppf", u, 2.5) for u in uniforms]
        assert HalfCauchy(2.5).sample(50, rng=1).tolist() == expected
        assert HalfCauchy(2.5).rsample([50], rng=1).tolist() == expected

    def test_a_generator_advances(self):
        rng, prior = np.random.default_rng(2), HalfCauchy(1)
        halves = np.concatenate([prior.sample(4, rng), prior.sample(4, rng)])
        assert same_bits(halves, prior.sample(8, rng=2))
        assert prior.sample() != prior.sample()

    @pytest.mark.parametrize("dtype", [np.float32, np.float64])
    @pytest.mark.parametrize(("bits", "uniform"), [(0, 0), (2**64 - 1, 1 - 2**-53)])
    def test_extreme_uniforms_give_positive_finite_draws(self, bits, uniform, dtype):
        assert generator_starting_with(bits).random() == uniform
        draw = HalfCauchy(dtype(1)).sample(rng=generator_starting_with(bits))
        assert type(draw) is dtype
        assert draw == dtype(oracle.rounded("halfcauchy.ppf", uniform or 2**-54, 1.0))
        assert 0 < draw < 1e-16 or 5e15 < draw < math.inf

    def test_float32_draws_are_the_float64_draws_cast(self):
        scale = np.float32([0.1, 3e38])
        wide = HalfCauchy(scale.astype(float)).sample(1000, rng=3)
        narrow = HalfCauchy(scale).sample(1000, rng=3)
        with np.errstate(over="ignore"):
            assert same_bits(narrow, wide.astype(np.float32))

    @pytest.mark.parametrize(("shape", "expected"), [((), (2,)), (0, (0, 2)), ([3, 1], (3, 1, 2))])
    def test_shapes(self, shape, expected):
        assert HalfCauchy([1, 2]).sample(shape).shape == expected

    def test_a_seed_gives_the_same_draws_on_every_instruction_set_and_thread_count(self):
        code = (
            "import sys; from cauchit_ref.distribution import HalfCauchy;"
            "sys.stdout.buffer.write(HalfCauchy(2.5).sample(2**19, rng=4))"
        )
        expected = HalfCauchy(2.5).sample(2**19, rng=4).tobytes()
        for settings in ({"CAUCHIT_REF_ISA": "baseline", "CAUCHIT_REF_NUM_THREADS": "1"},
                         {"CAUCHIT_REF_NUM_THREADS": "3"}):  # fmt: skip
            draws = subprocess.check_output([sys.executable, "-c", code], env=os.environ | settings)
            assert draws == expected

    @pytest.mark.parametrize(("drawn_scale", "accepted"), [(2.5, True), (2.6, False)])
    def test_the_law(self, drawn_scale, accepted):
        size, law = 400_000, stats.halfcauchy(scale=2.5)
        draws = HalfCauchy(drawn_scale).sample(size, rng=5)
        assert (stats.kstest(draws, law.cdf, method="asymp").pvalue > 1e-3) == accepted

        tails = np.array([1e-4, 1e-3, 1e-2, 0.1])
        counts = [
            (draws[:, None] > law.isf(tails)).sum(0),
            (draws[:, None] < law.ppf(tails)).sum(0),
        ]
        assert np.all(np.abs(counts - size * tails) < 4 * np.sqrt(size * tails)) == accepted

        levels = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
        error = law.cdf(np.quantile(draws, levels)) - levels
        assert np.all(np.abs(error) < 4 * np.sqrt(levels * (1 - levels) / size)) == accepted


class TestOtherFrameworks:
    @staticmethod
    def entrances():
        prior = HalfCauchy(1, validate_args=False)
        names = ["pdf", "log_prob", "cdf", "sf", "logcdf", "logsf", "icdf", "isf", "interval"]
        return [HalfCauchy, lambda x: prior.from_tail(1, x), *(getattr(prior, n) for n in names)]

    def test_a_jax_key_or_tracer_is_sent_to_the_numpyro_class(self):
        jax = pytest.importorskip("jax")
        sample = HalfCauchy(1.0).sample
        keys = jax.random.key(0), jax.random.PRNGKey(0)
        calls = [(jax.jit(entrance), 0.5) for entrance in self.entrances()]
        calls += [(call, key) for key in keys for call in (sample, lambda key: sample(3, key))]
        for call, argument in calls:
            with pytest.raises(TypeError, match=r"use cauchit_ref\.interop\.numpyro\.HalfCauchy"):
                call(argument)

    def test_a_plain_jax_array_counts_as_numpys(self):
        value = np.float32([0.3])
        on_device = pytest.importorskip("jax").device_put(value)
        for entrance in [*self.entrances(), HalfCauchy(np.float64(0.1)).cdf]:
            assert repr(entrance(on_device)) == repr(entrance(value))

    def test_a_pytensor_variable_is_sent_to_pymcs_class(self):
        variable = pytest.importorskip("pytensor.tensor").dscalar()
        for entrance in self.entrances():
            with pytest.raises(TypeError, match=r"use pymc\.HalfCauchy"):
                entrance(variable)


class TestEverydayUse:
    def test_standard_draws(self):
        draws = HalfCauchy(1).sample([1000], rng=0)
        assert draws.shape == (1000,)
        assert draws.min() > 0
        assert 0.5 < np.median(draws) < 5
        assert draws.max() > 20

    def test_hierarchical_prior(self):
        rng, groups = np.random.default_rng(0), 8
        group_scale = HalfCauchy(1).sample([groups], rng)
        group = np.repeat(np.arange(groups), 1000)
        y = rng.normal(0, group_scale[group])
        np.testing.assert_allclose(y.reshape(groups, -1).std(axis=1), group_scale, rtol=0.1)

    def test_robust_prior(self):
        assert np.median(HalfCauchy(2.5).sample([10000], rng=0)) == pytest.approx(2.5, rel=0.05)

    def test_batch_of_scales(self):
        scales = np.array([0.5, 1.0, 2.0, 5.0])
        assert HalfCauchy(scales).sample().shape == (4,)
        draws = HalfCauchy(scales).sample(10000, rng=0)
        np.testing.assert_allclose(np.median(draws, axis=0), scales, rtol=0.06)

    def test_cdf_and_quantiles(self):
        prior = HalfCauchy(1)
        assert prior.cdf([0.5, 1.0, 2.0]) == pytest.approx([0.295167235301, 0.5, 0.704832764699])
        assert prior.icdf([0.95, 0.99]) == pytest.approx([12.7062047362, 63.6567411629])

    def test_tail_beside_the_half_normal(self):
        assert HalfCauchy(1).log_prob(10) == -5.0667032221307143156
        assert HalfCauchy(1).pdf(10) == 0.0063031660630453598324
        assert HalfCauchy(1).sf(10) == 0.063451034861107139030
        assert stats.halfnorm.logpdf(10) == pytest.approx(-50.225791352644727432, rel=1e-15)
