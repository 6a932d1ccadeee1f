import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

for package in ("asv", "jax", "matplotlib", "statsmodels", "torch"):
    pytest.importorskip(package)

import jax  # noqa: E402

from asv_bench.benchmarks.workloads import FUNCTIONS, everyday, scalar_parameters  # noqa: E402
from asv_bench.peers import page, results, tuning  # noqa: E402
from asv_bench.peers.contenders import OURS, STABLE, everyone, is_rational  # noqa: E402
from cauchit_ref.validation.targets.builtin import textbook  # noqa: E402


@pytest.mark.parametrize(
    ("name", "dtype"), [*((name, "float64") for name in FUNCTIONS), ("cauchy.logpdf", "float32")]
)
def test_every_peer_computes_the_same_function_and_spares_its_input(name, dtype):
    arrays = everyday(name, dtype, 20)
    for parameters in ({}, scalar_parameters(name)):
        with jax.enable_x64(True), jax.disable_jit(dtype == "float64"), np.errstate(all="ignore"):
            values = {peer: call() for peer, call in everyone(name, arrays, **parameters).items()}
        for peer, value in values.items():
            np.testing.assert_allclose(np.asarray(value), values[OURS], rtol=1e-5, err_msg=peer)
            assert np.asarray(value).dtype == dtype or peer == "SciPy"
    np.testing.assert_array_equal(arrays, everyday(name, dtype, 20))


def test_a_peer_gets_the_fewest_passes_and_one_new_array():
    assert tuning.source(textbook.halfcauchy_pdf, 1, 1.0, in_place=True).split("\n    ")[1:] == [
        "t0 = square(x0)",
        "t1 = add(t0, 1.0, out=t0)",
        f"t2 = divide({2 / np.pi}, t1, out=t1)",
        "return t2",
    ]


def test_the_rational_functions_are_told_apart():
    assert {name.partition(".")[2] for name in FUNCTIONS if is_rational(name)} == {
        "pdf",
        "inverse_deriv",
        "inverse_deriv2",
    }


TIMINGS = [
    results.Timing(name, "float64", 1000, "case", {key: t / 1e6 for key, t in seconds.items()})
    for name, seconds in {
        "cauchy.cdf": {OURS: 1, "NumPy": 50, "JAX": 32, STABLE: 3},
        "cauchy.ppf": {OURS: 2, "NumPy": 1, "JAX": 9, STABLE: 6},
        "cauchy.pdf": {OURS: 4, "NumPy": 4, "JAX": 1, STABLE: 12},
        "cauchy.isf": {OURS: 2, STABLE: 6},
    }.items()
]


def test_a_speedup_is_over_the_fastest_inexact_peer_and_a_loss_is_shown():
    cells = [cell.strip() for cell in results.summary(TIMINGS).splitlines()[-1].split("|")]
    assert cells[1:-1] == ["case", "2.00", "4.0x (0.5x)", "0.2x (0.2x)", "3.0x (3.0x)"]


def test_the_page_has_no_speedup_that_a_run_would_leave_stale():
    prose = re.sub(f"{page.BEGIN}.*{page.END}", "", page.PATH.read_text("utf-8"), flags=re.S)
    assert not re.findall(r"\d\.\d+x|\d%", prose)


def test_the_page_keeps_its_prose(tmp_path):
    path = tmp_path / "performance.md"
    shutil.copy(page.PATH, path)
    page.write(TIMINGS, path, held_to_avx2=TIMINGS[:1])
    before, after = page.PATH.read_text("utf-8"), path.read_text("utf-8")
    assert after.split(page.BEGIN)[0] == before.split(page.BEGIN)[0]
    assert after.split(page.END)[1] == before.split(page.END)[1]
    assert "4.0x (0.5x)" in after
    assert re.search(r"4.00x \(0.50x\).*\n.*held to AVX2 *\| 32.00x", after)
    assert f"numpy {np.__version__}" in after
    assert "cauchy.cdf" in path.with_suffix(".svg").read_text("utf-8")


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="pinning a CPU needs Linux")
def test_the_command_prints_every_case():
    options = ["--function", "halfcauchy.entropy", "--dtype", "float64"]
    command = [sys.executable, "-m", "asv_bench.peers", *options]
    printed = subprocess.check_output(command, cwd=page.PATH.parents[1], text=True)
    for word in ("16,384, standard", "1,048,576, standard", "one float", "SciPy", "torch", "JAX"):
        assert word in printed
