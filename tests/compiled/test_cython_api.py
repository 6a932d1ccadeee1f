"""cython_api, from a module that is compiled as a user's would be. CI runs it on the wheel too."""

import importlib.util
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from Cython import Tempita

import cauchit_ref
from cauchit_ref import _kernels, cauchy, oracle
from cauchit_ref._kernels.functions import TABLE

HERE = Path(__file__).parent
# The value is within 2⁻²⁶⁰ of a tie.
FOR_THE_ORACLE = ("cauchy.cdf", -5.507625169982144e-16, -4.6151904838227506e-32, 0.902331720546177)


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    folder = tmp_path_factory.mktemp("user")
    page = (HERE.parents[1] / "docs/compiled.md").read_text("utf-8")
    example = re.search(r"```cython\n(.*?)```", page, re.S)[1]
    template = (HERE / "user.pyx.in").read_text("utf-8")
    (folder / "user.pyx").write_text(Tempita.sub(template, example=example, TABLE=TABLE), "utf-8")
    installed_in = str(Path(cauchit_ref.__file__).parents[1])
    subprocess.run(
        [sys.executable, "-m", "Cython.Build.Cythonize", "-i", "user.pyx"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": installed_in, "CFLAGS": "-O0 -g0"},
        check=True,
    )
    spec = importlib.util.spec_from_file_location("user", next(folder.glob("user.*.so")))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def points(dtype):
    rng = np.random.default_rng(1)
    special = [0, -0.0, 0.25, 0.5, 1, -1, 1e-40, 1e38, np.inf, -np.inf, np.nan]
    return np.concatenate([special, rng.random(600), rng.standard_cauchy(600)]).astype(dtype)


def from_python(name, *arguments):
    with np.errstate(invalid="ignore"):
        return _kernels.FUNCTIONS[name](*arguments, None)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("row", TABLE, ids=lambda row: row.name)
def test_every_function_gives_the_bits_of_python(user, row, dtype):
    x = points(dtype)
    columns = np.array([np.roll(x, k) for k in range(len(row.arguments))])
    out = np.empty_like(x)
    user.one_by_one(row.name, columns, out)
    assert out.tobytes() == from_python(row.name, *columns).tobytes()

    given = {"loc": -0.5, "scale": 2.5} | dict(zip(row.points, [x, x[::-1]], strict=False))
    user.as_arrays(row.name, x, x[::-1], -0.5, 2.5, out)
    assert out.tobytes() == from_python(row.name, *map(given.get, row.arguments)).tobytes()


def test_the_documented_example(user):
    x = np.array([-1e17, 0.5, 3.0])
    assert user.log_likelihood(x, 1.0, 2.0) == cauchy.logpdf(x, loc=1.0, scale=2.0).cumsum()[-1]
    narrow, out = x.astype("float32"), np.empty(3, "float32")
    user.fill_probabilities(narrow, 1.0, 2.0, out)
    assert out.tolist() == cauchy.cdf(narrow, loc=1.0, scale=2.0).tolist()


def test_a_double_among_the_arguments_makes_the_call_double(user):
    assert user.with_mixed_scalars(3, 0.1) == (
        cauchy.cdf(0.1),
        cauchy.cdf(0.1, loc=3, scale=3),
        cauchy.pdf(3, loc=3, scale=0.1),
        float(cauchy.cdf(np.float32(3))),
    )


def test_no_number_of_floats_outvotes_a_double(user):
    given = {"f": 2.0**24, "d": 2.0**24 + 0.5, "i": 2**24 + 1}  # only the first is a float
    for kinds, got in user.with_each_mixture(*given.values()).items():
        real = np.float32 if "f" in kinds and "d" not in kinds else float
        a, b, loc, scale = (real(given[kind]) for kind in kinds)
        assert got == float(cauchy.between(-a, b, loc=loc, scale=scale)), kinds


def test_objects_and_integers_count_as_doubles(user):
    assert user.with_objects_and_integers(0.1, 3, 2**64 - 1, 3) == (
        cauchy.cdf(3),
        cauchy.cdf(3),
        cauchy.sf(2.0**64, loc=-1),
        cauchy.cdf(0.1),
        cauchy.cdf(3, scale=0.1),
        float(cauchy.cdf(np.float32(0.1))),
        0.5,
    )
    with pytest.raises(TypeError, match="real number"):
        user.with_objects_and_integers("0.1", 3, 3, 3)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("row", TABLE, ids=lambda row: row.name)
def test_a_scalar_call_ignores_the_rounding_mode_and_raises_no_flag(user, row, dtype):
    info = np.finfo(dtype)
    x = np.append(points(dtype), [info.max, -info.max, info.tiny, info.smallest_subnormal])
    columns = np.random.default_rng(3).permuted([x] * len(row.arguments), axis=1)
    expected, out = from_python(row.name, *columns), np.empty_like(x)
    for mode in user.ROUNDING_MODES:
        assert user.in_rounding_mode(mode, row.name, columns, out) == (mode, 0)
        assert out.tobytes() == expected.tobytes()


def test_layouts_mix_but_types_do_not(user):
    x, out = np.array([-3.0, 0.1, 7.0]), np.empty(3)
    user.with_mixed_layouts(x, np.empty(6)[::2], out)
    assert out.tolist() == cauchy.sf(cauchy.ppf(cauchy.cdf(x))).tolist()
    with pytest.raises(TypeError, match="all hold doubles, or all floats"):
        user.with_mixed_arrays(x.astype("float32"), out)


@pytest.mark.parametrize(
    ("read", "write"),
    [
        (np.s_[:2000], np.s_[:2000]),
        (np.s_[:2000], np.s_[1:2001]),
        (np.s_[1:2001], np.s_[:2000]),
        (np.s_[:], np.s_[::-1]),
        (np.s_[:2000], np.s_[::2]),
        (np.s_[::2], np.s_[1::2]),
    ],
)
def test_out_may_overlap(user, read, write):
    x = np.random.default_rng(2).standard_cauchy(4000)
    expected = cauchy.cdf(x[read])
    user.as_arrays("cauchy.cdf", x[read], x, 0.0, 1.0, x[write])
    assert x[write].tolist() == expected.tolist()


def test_the_status_of_an_array_call(user):
    p, out = np.array([0.5, np.nan]), np.empty(2)
    assert user.as_arrays("cauchy.ppf", p, p, 0.0, 1.0, out) == 0
    assert user.as_arrays("cauchy.ppf", p + 1, p, 0.0, 1.0, out) == 1
    assert user.as_arrays("cauchy.ppf", p[:0], p, 0.0, 1.0, out[:0]) == 0
    with pytest.raises(ValueError, match=r"cauchit\.change: an argument has length 1, but out 2"):
        user.as_arrays("cauchit.change", p, p[:1], 0.0, 1.0, out)
    with pytest.raises(ValueError, match="has length 0"):
        user.as_arrays("cauchy.ppf", None, p, 0.0, 1.0, out)


def ask_hard_question(user):
    name, *arguments = FOR_THE_ORACLE
    columns, out = np.array(arguments)[:, None], np.empty(1)
    assert _kernels.stages(name, *columns) == 4
    user.one_by_one(name, columns, out)
    return out[0]


def test_threads_reach_the_oracle(user):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(ask_hard_question, [user] * 8)) == {oracle.rounded(*FOR_THE_ORACLE)}


def test_ctrl_c_in_the_oracle_is_kept_and_spoils_no_scalar(user, monkeypatch):
    name, *arguments = FOR_THE_ORACLE
    rounded, signals, out = oracle.rounded, [signal.SIGINT], np.empty(1)

    def interrupted_once(*args, **options):
        if signals:
            signal.raise_signal(signals.pop())
        return rounded(*args, **options)

    def call_and_wait():
        user.one_by_one(name, np.array(arguments)[:, None], out)
        time.sleep(0)

    monkeypatch.setattr(oracle, "rounded", interrupted_once)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            call_and_wait()
    finally:
        signal.signal(signal.SIGINT, previous)
    assert out[0] == rounded(*FOR_THE_ORACLE)
