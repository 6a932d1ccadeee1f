"""The public functions inside Numba, which finds them through the installed entry point."""

import subprocess
import sys

import numpy as np
import pytest
from kernel_inputs import DTYPES, assert_same_bits, call, hard_arguments, sample

from cauchit_ref import _kernels, cauchit, cauchy, halfcauchy

numba = pytest.importorskip("numba")


@pytest.mark.parametrize("dtype", DTYPES)
def test_each_kind_of_signature_gives_the_bits_of_python(dtype):
    def calls(x, loc, scale):
        return (
            cauchy.cdf(x, scale=scale, loc=loc),
            cauchy.logpdf(x),
            cauchy.ppf(x=x, loc=loc, out=None),
            halfcauchy.logsf(x, scale=scale),
            cauchy.entropy(scale=scale),
            cauchit.inverse(x),
            cauchit.change(eta1=x, eta0=loc),
        )

    compiled, args = numba.njit(calls), sample("cauchy.cdf", dtype, 500)
    got = np.array([compiled(*row) for row in zip(*args, strict=True)], dtype).T
    assert str(compiled.nopython_signatures[0].return_type.dtype) == dtype
    with np.errstate(invalid="ignore"):
        assert_same_bits(got, calls(*args))


def test_any_other_type_among_the_arguments_makes_the_call_double():
    @numba.njit
    def calls(narrow, scale=3):
        return cauchy.cdf(narrow, scale=2.0), cauchy.sf(True, scale=scale), halfcauchy.entropy()

    expected = cauchy.cdf(3.0, scale=2.0), cauchy.sf(1, scale=3), halfcauchy.entropy()
    assert calls(np.float32(3)) == expected


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda x: halfcauchy.pdf(x[0], 2.0), "too many positional arguments"),
        (lambda x: halfcauchy.pdf(x[0], loc=2.0), "unexpected keyword argument 'loc'"),
        (lambda x: cauchy.pdf(x), "takes real scalars"),
        (lambda x: cauchy.pdf(x[0] * 1j), "takes real scalars"),
        (lambda x: cauchy.pdf(x[0], out=x), "no `out`"),
    ],
)
def test_a_wrong_call_does_not_compile(body, message):
    with pytest.raises((TypeError, numba.TypingError), match=message):
        numba.njit(body)(np.ones(2))


def test_vectorize_raises_no_flag():
    compiled = numba.vectorize(lambda x, scale: cauchy.logcdf(x, scale=scale))
    x, _, scale = sample("cauchy.logcdf", "float64", 3000)
    with np.errstate(all="raise"):
        assert_same_bits(compiled(x, scale), cauchy.logcdf(x, scale=scale))


SCRIPT = """
import numba, numpy as np
from cauchit_ref import cauchy

@numba.njit(cache=True, parallel=True)
def fill(x, loc, scale, out):
    for i in numba.prange(len(x)):
        out[i] = cauchy.cdf(x[i], loc=loc[i], scale=scale[i])

args = np.load("args.npy")
out = np.empty_like(args[0])
fill(*args, out)
print(len(fill.stats.cache_hits), out.tobytes().hex())
"""


def test_cached_threads_reach_the_oracle(tmp_path):
    args = hard_arguments("cauchy.cdf", "float64")
    args = [np.tile(array, 4) for array in args]
    assert 4 in _kernels.stages("cauchy.cdf", *args)
    np.save(tmp_path / "args.npy", args)
    (tmp_path / "script.py").write_text(SCRIPT)
    for hits in (0, 1):
        printed = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, timeout=200)
        assert printed.decode().split() == [str(hits), call("cauchy.cdf", *args).tobytes().hex()]
