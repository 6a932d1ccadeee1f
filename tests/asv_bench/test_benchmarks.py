import inspect
import itertools
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from asv_bench.benchmarks import accuracy, cancelling, cliffs, functions, tools, workloads
from cauchit_ref.validation.catalog import CATALOG

SUITES = {
    f"{module.__name__.rpartition('.')[2]}.{name}": suite
    for module in (accuracy, cancelling, cliffs, functions, tools)
    for name, suite in inspect.getmembers(module, inspect.isclass)
    if suite.__module__ == module.__name__
}


def test_the_suite_covers_the_catalog():
    assert sorted(workloads.FUNCTIONS) == sorted(CATALOG)


@pytest.mark.parametrize("name", SUITES)
def test_every_benchmark_body_runs(name):
    """`asv check` runs none. Nor may one be skipped at this commit."""
    suite, params = SUITES[name](), [values[0] for values in getattr(SUITES[name], "params", [])]
    bodies = [body for body in dir(suite) if re.match("time|peakmem|track", body)]
    assert bodies
    suite.setup(*params)
    for body in bodies:
        getattr(suite, body)(*params)


@pytest.mark.parametrize("dtype", workloads.DTYPES)
@pytest.mark.parametrize("name", workloads.FUNCTIONS)
def test_workloads_lie_in_the_domain(name, dtype):
    for draw in (workloads.everyday, workloads.every_binade):
        arrays = draw(name, dtype, 2000)
        for call in (workloads.bind(name, arrays), *workloads.laid_out(name, arrays).values()):
            assert call().dtype == dtype
            assert not np.isnan(call()).any()
    assert np.unique(np.frexp(arrays[0])[1]).size > 100


def test_the_error_benchmark_sees_a_wrong_bit():
    suite, params = accuracy.Error(), ("cauchy.cdf", "float64", "everyday")
    suite.setup(*params)
    assert 0.4 < suite.track_largest(*params) <= 0.5
    suite.rows[0][0] = np.nextafter(suite.rows[0][0], 2).item()
    assert suite.track_largest(*params) > 0.5


@pytest.mark.parametrize("missing", [("cauchit", "absent"), ("absent", "f"), ("absent.deep", "f")])
def test_an_older_commit_is_skipped(missing):
    with pytest.raises(NotImplementedError):
        workloads.load(*missing)


def test_a_broken_module_is_not_skipped(monkeypatch):
    monkeypatch.delitem(sys.modules, "cauchit_ref.distribution", raising=False)
    monkeypatch.setitem(sys.modules, "reprlib", None)
    with pytest.raises(ModuleNotFoundError):
        workloads.load("distribution", "HalfCauchy")


def test_the_gate_times_every_function_in_both_dtypes():
    config = json.loads((Path(tools.__file__).parents[1] / "asv.conf.json").read_text())
    cases = [
        f"{name}.time_call({', '.join(map(repr, row))})"
        for name, suite in SUITES.items()
        for row in itertools.product(*getattr(suite, "params", []))
    ]
    gated = [case for case in cases if re.search("|".join(config["gate_benchmarks"]), case)]
    assert len(gated) == 2 * (len(CATALOG) + 1)
