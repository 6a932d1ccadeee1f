"""The functions behave as NumPy ufuncs do."""

import pickle
import tracemalloc
import warnings

import numpy as np
import pytest
from kernel_inputs import (
    DTYPES,
    NAMES,
    OF_LOG_PROBABILITY,
    OF_PROBABILITY,
    ROWS,
    assert_same_bits,
    call,
    sample,
)

from cauchit_ref import _kernels, cauchit, cauchy, halfcauchy

X = np.linspace(-3, 3, 12)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", NAMES)
def test_layout_does_not_matter(name, dtype):
    args = sample(name, dtype, 1200)
    expected = call(name, *args)

    def unaligned(array):
        return np.frombuffer(b"\0" + array.tobytes(), dtype, offset=1)  # also read-only

    for change in (
        lambda array: array[::-1],
        lambda array: array[::3],
        lambda array: array.reshape(30, 40).T,
        lambda array: array.reshape(30, 40)[:, :7],
        lambda array: array[:0],
    ):
        assert_same_bits(call(name, *map(change, args)), change(expected))
    for change in (unaligned, lambda array: array.astype(array.dtype.newbyteorder())):
        assert_same_bits(call(name, *map(change, args)), expected)
    for i in range(30):
        scalar = call(name, *(array[i] for array in args))
        assert type(scalar) is np.dtype(dtype).type
        assert_same_bits(scalar, expected[i])
        if dtype == "float64":
            assert_same_bits(call(name, *(float(array[i]) for array in args)), expected[i])


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", NAMES)
def test_out_may_be_any_argument_or_strided(name, dtype):
    args = sample(name, dtype, 1200)
    expected = call(name, *args)
    for k in range(len(args)):
        copies = [array.copy() for array in args]
        assert call(name, *copies, out=copies[k]) is copies[k]
        assert_same_bits(copies[k], expected)
    room = np.zeros(2400, dtype)
    call(name, *args, out=room[::-2])
    assert_same_bits(room[::-2], expected)
    assert not room[::2].any()


@pytest.mark.parametrize("dtype", DTYPES)
def test_in_place_with_scalar_parameters(dtype):
    x = sample("cauchy.cdf", dtype, 1200)[0]
    expected = cauchy.cdf(x, loc=1, scale=2.0)
    assert cauchy.cdf(x, loc=1, scale=2.0, out=x) is x
    assert_same_bits(x, expected)
    x.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        cauchy.cdf(x, out=x)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("count", [1, 2, 3, 40])
def test_a_few_exact_or_invalid_elements_count_as_many_do(count, dtype):
    x = np.full(4000, 0.3, dtype)
    x[16 : 16 * count + 1 : 16] = np.inf
    assert (_kernels.stages("cauchit.inverse", x) == 1).all()
    assert (cauchit.inverse(x) == 1).sum() == count
    with pytest.warns(RuntimeWarning, match="invalid value"):
        assert np.isnan(cauchit.link(x)).sum() == count


@pytest.mark.parametrize("shift", [-600, -1, 1, 600])
def test_out_may_overlap_the_input(shift):
    (room,) = sample("cauchit.inverse_deriv", "float64", 5000)
    source, target = room[1000:4000], room[1000 + shift : 4000 + shift]
    expected = cauchit.inverse_deriv(source)
    assert_same_bits(cauchit.inverse_deriv(source, out=target), expected)


def test_parameters_broadcast():
    loc, scale = np.array([[0.0], [1.5]]), np.array([1.0, 2.0, 5.0]).reshape(3, 1, 1)
    expected = [[[cauchy.cdf(x, loc=m, scale=s) for x in X] for m in loc.flat] for s in scale.flat]
    assert_same_bits(cauchy.cdf(X, loc=loc, scale=scale), expected)
    assert_same_bits(
        cauchy.cdf(1.0, scale=scale).ravel(), [cauchy.cdf(1, scale=s) for s in (1, 2, 5)]
    )
    with pytest.raises(ValueError, match="broadcast"):
        cauchy.cdf(X, loc=[1, 2])


@pytest.mark.parametrize(
    ("x", "scale", "dtype"),
    [
        (np.ones(2, "float32"), 2.0, "float32"),
        (np.ones(2, "float32"), 2, "float32"),
        (np.ones(2, "float16"), 2, "float32"),
        (1.0, np.float32(2), "float32"),
        (np.array(1, "float32"), np.float16(2), "float32"),
        (np.ones(2, "float32"), np.float64(2), "float64"),
        (np.ones(2, "float32"), np.int8(2), "float64"),
        (np.ones(2, "float32"), [2], "float64"),
        *((np.ones(2, kind), 2, "float64") for kind in "?bBhHiIlLqQ"),
        ([np.float32(1)], 2.0, "float64"),
        ((1, 1), 2, "float64"),
        (True, 2, "float64"),
        (1, 2, "float64"),
        (np.array(1.0), 2, "float64"),
    ],
)
def test_result_dtype(x, scale, dtype):
    result = halfcauchy.cdf(x, scale=scale)
    assert result.dtype == dtype
    assert np.all(result == halfcauchy.cdf(np.array(1, dtype), scale=np.array(2, dtype)))
    assert isinstance(result, np.generic) == (np.ndim(x) == np.ndim(scale) == 0)


def test_arguments_are_converted_to_the_results_dtype_first():
    x = X.astype("float32")
    assert_same_bits(cauchy.pdf(x, loc=0.1), cauchy.pdf(x, loc=np.float32(0.1)))
    assert cauchy.sf(10**30) == cauchy.sf([10**30])[0] == cauchy.sf(1e30)
    assert cauchit.inverse(-(10**30), out=np.empty(())) == cauchy.sf(1e30)


@pytest.mark.parametrize(
    "bad",
    [
        1j,
        [1j],
        "1",
        ["1"],
        b"1",
        None,
        X.astype(object),
        X.astype(np.longdouble),
        np.datetime64(1, "s"),
    ],
)
def test_other_types_are_refused(bad):
    with pytest.raises(TypeError, match=r"cauchy\.cdf takes real numbers"):
        cauchy.cdf(bad)
    with pytest.raises(TypeError, match=r"cauchy\.cdf takes real numbers"):
        cauchy.cdf(X, scale=bad)


def test_parameters_are_keyword_only():
    with pytest.raises(TypeError, match="positional"):
        halfcauchy.pdf(1.0, 2.0)


def test_masked_arrays_keep_their_mask():
    result = cauchy.cdf(np.ma.masked_less(X, 0), scale=2)
    assert (result.mask == (X < 0)).all()
    assert_same_bits(result.compressed(), cauchy.cdf(X[X >= 0], scale=2))


def test_pandas_objects_come_back():
    pd = pytest.importorskip("pandas")
    series = pd.Series(np.arange(3, dtype="int8"), index=list("abc"), name="eta")
    expected = pd.Series(cauchit.inverse([0, 1, 2]), index=list("abc"), name="eta")
    pd.testing.assert_series_equal(cauchit.inverse(series), expected, check_exact=True)
    pd.testing.assert_frame_equal(
        cauchy.cdf(series.to_frame()), expected.to_frame(), check_exact=True
    )
    assert cauchy.cdf(pd.Series([1, None], dtype="Int8")).tolist() == [0.75, pd.NA]


def test_xarray_objects_come_back():
    xr = pytest.importorskip("xarray")
    result = cauchy.cdf(xr.DataArray(X, dims="x"), scale=xr.DataArray([1, 2], dims="s"))
    assert result.dims == ("x", "s")
    assert_same_bits(result.values, cauchy.cdf(X[:, None], scale=[1, 2]))


@pytest.mark.parametrize(("given", "dtype"), [("float32", "float32"), ("int16", "float64")])
def test_dask_arrays_stay_lazy(given, dtype):
    da = pytest.importorskip("dask.array")
    result = cauchy.logpdf(da.from_array(X.astype(given), chunks=5), scale=2.0)
    assert isinstance(result, da.Array)
    assert result.dtype == dtype
    assert_same_bits(result.compute(), cauchy.logpdf(X.astype(given), scale=2.0))


def test_functions_and_ufuncs_pickle():
    for item in (cauchy.cdf, _kernels.FUNCTIONS["cauchy.cdf"].ufunc):
        assert pickle.loads(pickle.dumps(item)) is item


@pytest.mark.parametrize("dtype", [*DTYPES, "int64"])
@pytest.mark.parametrize("name", ["cauchit.change", "halfcauchy.cdf"])
def test_a_reduction_is_refused(name, dtype):
    ufunc, x = _kernels.FUNCTIONS[name].ufunc, np.arange(1, 41, dtype=dtype)
    for reduction in (
        lambda: ufunc.reduce(x),
        lambda: ufunc.reduce(x[:2]),
        lambda: ufunc.reduce(x.reshape(5, 8)),
        lambda: ufunc.reduce(x, dtype="float32"),
        lambda: ufunc.reduce(x, out=np.empty(())),
        lambda: ufunc.reduceat(x, [0, 20]),
        lambda: ufunc.accumulate(x),
        lambda: ufunc.accumulate(x, out=np.empty(40)),
    ):
        with pytest.raises(TypeError, match="has no reduce"):
            reduction()
    assert_same_bits(ufunc.outer(x, x), call(name, x[:, None], x))


@pytest.mark.parametrize("step", [1, -1, 2])
@pytest.mark.parametrize("shift", [-2, -1, 1, 2])
def test_an_overlap_is_not_taken_for_a_reduction(shift, step):
    room = np.linspace(1, 2, 100)[::step]
    source, target = room[5:40], room[5 + shift : 40 + shift]
    expected = halfcauchy.cdf(source, scale=3)
    assert_same_bits(halfcauchy.cdf(source, scale=3, out=target), expected)


def test_no_temporary_is_the_size_of_the_input():
    x = np.arange(1 << 20)
    out = np.empty(len(x))
    tracemalloc.start()
    try:
        cauchy.logcdf(x, loc=1.0, scale=2.0, out=out)
        cauchy.logcdf(out, loc=1.0, scale=2.0, out=out)
        assert tracemalloc.get_traced_memory()[1] < out.nbytes / 10
    finally:
        tracemalloc.stop()


def bad_arguments(name):
    good = {"x": 0.3, "x1": 0.7, "loc": 0.0, "scale": 1.0}
    bad = {"loc": [np.inf, -np.inf], "scale": [0.0, -0.0, -1.0, np.inf]}
    if ROWS[name].is_ordered:
        bad["x"] = [0.8, np.inf]
    elif name in OF_PROBABILITY:
        bad["x"] = [-1e-30, 1.001, np.inf]
    elif name in OF_LOG_PROBABILITY:
        good["x"], bad["x"] = -0.3, [1e-30, 1.0, np.inf]
    keys = ROWS[name].arguments
    for key in keys:
        for value in bad.get(key, []):
            yield [(good | {key: value})[each] for each in keys]


@pytest.mark.parametrize(("name", "args"), [(n, a) for n in NAMES for a in bad_arguments(n)])
def test_outside_the_domain_is_nan_under_errstate(name, args):
    for first in (args[0], np.full(40, args[0]), np.full(40, args[0], "float32")[::2]):
        with pytest.warns(RuntimeWarning, match="invalid value encountered in " + name):
            assert np.isnan(call(name, first, *args[1:])).all()
        with np.errstate(invalid="raise"), pytest.raises(FloatingPointError):
            call(name, first, *args[1:])
        with np.errstate(invalid="ignore"), warnings.catch_warnings(action="error"):
            call(name, first, *args[1:])


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", NAMES)
def test_valid_input_and_nan_never_warn(name, dtype):
    args = sample(name, dtype, 2000)
    for k, array in enumerate(args):
        array[k::7] = np.nan
    with np.errstate(all="raise"):
        result = call(name, *args)
    assert (np.isnan(result) == np.isnan(args).any(axis=0)).all()
