"""Each function's committed digest holds for every build and in every environment."""

import ctypes
import ctypes.util
import multiprocessing
import os
import platform
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import digest as digest_script
import mpmath
import numpy as np
import pytest
from digest import digest, workload
from kernel_inputs import NAMES, call

from cauchit_ref._kernels.cpu import supported_builds

EXPECTED = Path(__file__).with_name("output.sha256").read_text()
# FE_UPWARD, FE_DOWNWARD and FE_TOWARDZERO of <fenv.h>
X86 = platform.machine() == "x86_64"
ROUNDING_MODES = [0x800, 0x400, 0xC00] if X86 else [0x400000, 0x800000, 0xC00000]


@pytest.fixture(autouse=True, scope="module")
def build_the_workload_in_the_default_environment():
    for name in NAMES:
        workload(name)


@pytest.mark.parametrize("build", supported_builds())
def test_in_every_build(build):
    environment = os.environ | {"CAUCHIT_REF_ISA": build}
    printed = subprocess.check_output([sys.executable, digest_script.__file__], env=environment)
    assert printed.decode() == EXPECTED


def test_one_wrong_bit_changes_the_digest_of_its_function():
    def spoiled(name, *args):
        result = call(name, *args)
        result.view("u1")[0] ^= name == "cauchy.sf"
        return result

    changed = set(digest(spoiled).splitlines()) - set(EXPECTED.splitlines())
    assert [line.split()[1] for line in changed] == ["cauchy.sf"]


@pytest.mark.parametrize("offset", [1, 7, 500])
def test_at_any_position_and_beside_nan(offset):
    def among_nans(name, *args):
        def spread(array):
            room = np.full(offset + 3 * len(array), np.nan, array.dtype)
            room[offset::3] = array
            return room

        return call(name, *(spread(arg) if np.ndim(arg) else arg for arg in args))[offset::3]

    assert digest(among_nans) == EXPECTED


@pytest.mark.parametrize("mode", ROUNDING_MODES)
def test_under_another_rounding_mode(mode):
    libm = ctypes.CDLL(ctypes.util.find_library("m"))
    assert libm.fesetround(mode) == 0
    try:
        got, mode_afterwards = digest(), libm.fegetround()
    finally:
        libm.fesetround(0)
    assert (got, mode_afterwards) == (EXPECTED, mode)


def test_when_torch_flushes_subnormals():
    torch = pytest.importorskip("torch")
    assert torch.set_flush_denormal(True)
    try:
        got, still_flushing = digest(), np.float64(1e-300) * 1e-10
    finally:
        torch.set_flush_denormal(False)
    assert (got, still_flushing) == (EXPECTED, 0)


def test_casts_ignore_the_environment_too():
    torch = pytest.importorskip("torch")
    x = np.array([1e-44, 1e-40], "float32")

    def evaluate():
        return [call("halfcauchy.cdf", x, scale).tobytes() for scale in (np.float64(1), 1e-41)]

    expected = evaluate()
    torch.set_flush_denormal(True)
    try:
        assert evaluate() == expected
    finally:
        torch.set_flush_denormal(False)


def test_whatever_the_precision_of_mpmath():
    with mpmath.workprec(10):
        assert (digest(), mpmath.mp.prec) == (EXPECTED, 10)


def test_from_several_threads_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: digest(), range(4))) == {EXPECTED}


# Other tests leave threads of JAX and torch in this process, which both warn about a fork.
@pytest.mark.filterwarnings("ignore:.*fork")
def test_after_a_fork():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(digest).get(timeout=60) == EXPECTED
