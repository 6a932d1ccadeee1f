"""Nothing that the user has set changes an answer, and nothing that they have set is changed."""

import ctypes.util
import decimal
import os
import pickle
import platform
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import mpmath
import pytest

from cauchit_ref import oracle

CALLS = [
    ("cauchit.inverse", -1.5e308),
    ("cauchit.link", 0.3),
    ("cauchit.deriv2", 1e-100),
    ("cauchit.change", 0.7, 0.7000000000000001),
    ("cauchy.pdf", 1e155, 0.0, 1.0),
    ("cauchy.logcdf", 1e40, 0.1, 0.3),
    ("cauchy.ppf", 0.4, 1e-320, 3e-321),
    ("halfcauchy.cdf", 1e-40, 3.0),
    ("halfcauchy.logcdf", 5e-324, 1e-310),
]


def answers(calls):
    """Bytes, because flush-to-zero also changes how floats compare."""
    return [
        struct.pack(
            "4d",
            oracle.rounded(name, *args),
            oracle.rounded(name, *args, dtype="float32"),
            oracle.ulp_error(name, 1e-310, *args),
            oracle.condition(name, *args),
        )
        + repr(oracle.digits(name, *args, digits=1000).as_tuple()).encode()
        for name, *args in calls
    ]


@pytest.fixture(scope="module")
def expected():
    return answers(CALLS)


def test_mpmath_and_decimal_contexts(expected, monkeypatch):
    monkeypatch.setattr(decimal.DefaultContext, "rounding", decimal.ROUND_UP)
    strict = decimal.Context(prec=2, Emax=5, Emin=-5, traps=list(decimal.Context().traps))
    with mpmath.workprec(5), decimal.localcontext(strict) as context:
        assert answers(CALLS) == expected
        assert mpmath.mp.prec == 5
        assert not any(context.flags.values())


def test_threads(expected):
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(answers, [CALLS] * 4)) == [expected] * 4
    finally:
        sys.setswitchinterval(interval)


def fresh_answers(prelude="", **environment):
    """From a new process, so that mpmath fills its caches under the setting too."""
    script = (
        "import ctypes, ctypes.util, pickle, runpy, sys\n"
        f"module = runpy.run_path({__file__!r})\n{prelude}\n"
        "pickle.dump(module['answers'](module['CALLS']), sys.stdout.buffer)"
    )
    command = [sys.executable, "-c", script]
    return pickle.loads(subprocess.check_output(command, env=os.environ | environment))


def test_without_gmpy2(expected):
    check = "assert module['mpmath'].libmp.BACKEND == 'python'"
    assert fresh_answers(check, MPMATH_NOGMPY="1") == expected


@pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="sets x86-64 glibc's fenv_t"
)
@pytest.mark.parametrize("mode", [0x2000, 0x4000, 0x6000], ids=["down", "up", "towards zero"])
def test_rounding_mode_and_flush_to_zero(expected, mode):
    prelude = (
        f"libm = ctypes.CDLL({ctypes.util.find_library('m')!r})\n"
        "fenv = (ctypes.c_uint32 * 8)()\n"
        f"libm.fegetenv(fenv); fenv[7] |= 0x8040 | {mode}; libm.fesetenv(fenv)\n"
        "assert module['CALLS'][-1][1] == 0"
    )
    assert fresh_answers(prelude, MPMATH_NOGMPY="1") == expected
