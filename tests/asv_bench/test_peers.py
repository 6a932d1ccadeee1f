import os
import shutil

import numpy as np
import pytest

for package in ("asv", "jax", "matplotlib", "statsmodels", "torch"):
    pytest.importorskip(package)
if not hasattr(os, "sched_setaffinity"):
    pytest.skip("the comparison pins CPUs, which needs Linux", allow_module_level=True)

from asv_bench.benchmarks.workloads import FUNCTIONS, everyday  # noqa: E402
from asv_bench.peers import contenders, cores, measure, page, tables, targets, textbook  # noqa: E402
from asv_bench.peers.timing import OURS, Timing  # noqa: E402


@pytest.fixture(autouse=True)
def _restore_jax():
    import jax

    before = jax.config.jax_enable_x64
    yield
    jax.config.update("jax_enable_x64", before)
    contenders._jax_namespace.cache_clear()


@pytest.mark.parametrize(
    ("name", "dtype"), [*((name, "float64") for name in FUNCTIONS), ("cauchy.logpdf", "float32")]
)
def test_every_peer_computes_the_same_function_and_spares_its_input(name, dtype):
    arrays = everyday(name, dtype, 20)
    calls = contenders.everyone(name, arrays)
    expected = calls[OURS]()
    for peer, call in calls.items():
        result = np.asarray(call())
        np.testing.assert_allclose(result, expected, rtol=1e-5, err_msg=peer)
        assert result.dtype == dtype or peer == "SciPy"
    for form in textbook.forms(name):
        np.testing.assert_allclose(form(np, *arrays), expected, rtol=1e-5)
    np.testing.assert_array_equal(arrays, everyday(name, dtype, 20))


def test_a_confined_process_has_one_cpu_and_one_thread():
    with cores.confined_process(1) as process:
        assert len(process.submit(os.sched_getaffinity, 0).result()) == 1
        assert process.submit(os.getenv, "CAUCHIT_REF_NUM_THREADS").result() == "1"


def test_a_loss_is_measured_against_the_fastest_peer_and_shown():
    results = {
        "arrays": [
            Timing("cauchy.cdf", "float64", 2**14, {OURS: 1, "NumPy": 50, "JAX": 32}),
            Timing("cauchy.ppf", "float64", 2**14, {OURS: 2, "NumPy": 1, "JAX": 9}),
            Timing("cauchy.pdf", "float64", 2**14, {OURS: 2, "NumPy": 2, "JAX": 1}),
        ],
        "layouts": [Timing("cauchy.cdf", "float32", 1000, {OURS: 1, "loc": 1.6, "strided": 1})],
        "imports": [Timing("import", "", 1, {OURS: 0.031, "NumPy": 1})],
    }
    assert [(verdict.measured, verdict.met) for verdict in targets.judge(results)] == [
        ("4.00x", True),
        ("worst 0.50x (`cauchy.ppf`, float64, 2¹⁴); 1 of 2 miss", False),
        ("worst 1.00x (`cauchy.pdf`, float64, 2¹⁴)", True),
        ("worst 1.60x (`cauchy.cdf`, float32, 1,000, loc); 1 of 2 miss", False),
        ("31.0 ms", False),
    ]
    assert tables.details(results).count("**0.50x**") == 2


def test_the_page_keeps_its_prose(tmp_path, monkeypatch):
    monkeypatch.setattr(measure, "_TORCH_SIZES", [2])
    plan = measure.Plan(["cauchy.cdf"], ["float32"], [16], rounds=1)
    in_this_process = measure.SECTIONS.keys() - {"avx2", "threads"}
    results = {name: list(measure.SECTIONS[name](plan)) for name in in_this_process}
    results["avx2"] = results["arrays"] + results["sampler"]
    results["threads"] = [Timing("cauchy.cdf", "float32", 2**23, {OURS: 1, "one core": 2})]
    path = tmp_path / "performance.md"
    shutil.copy(page.PATH, path)

    def prose():
        return page.fill(page.fill(path.read_text("utf-8"), "summary", ""), "details", "")

    before = prose()
    page.write(results, 1, path)
    assert prose() == before
    assert f"numpy {np.__version__}" in path.read_text("utf-8")
    assert path.read_text("utf-8").count("\n## ") == before.count("\n## ") + 8
    assert "cauchy.cdf" in path.with_suffix(".svg").read_text("utf-8")


def test_a_page_without_markers_is_refused():
    with pytest.raises(ValueError, match="begin summary"):
        page.fill("# Performance", "summary", "")
