"""Numba's threads call cython_api as docs/compiled.md says, which test_docs.py runs for doubles."""

import ctypes

import numpy as np
import pytest

from cauchit_ref import halfcauchy

numba = pytest.importorskip("numba")


def test_floats_in_parallel():
    address = numba.extending.get_cython_function_address(
        "cauchit_ref.cython_api", "__pyx_fuse_1halfcauchy_logsf"
    )
    logsf = ctypes.CFUNCTYPE(*[ctypes.c_float] * 3)(address)

    @numba.njit(nogil=True, parallel=True)
    def fill(x, out):
        for i in numba.prange(len(x)):
            out[i] = logsf(x[i], 2.5)

    x = np.random.default_rng(0).standard_cauchy(1000).astype("float32")
    out = np.empty_like(x)
    fill(x, out)
    assert out.tobytes() == halfcauchy.logsf(x, scale=2.5).tobytes()
