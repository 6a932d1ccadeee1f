"""The `stable` and `textbook` formulas, on each of the three array libraries."""

import functools

import numpy as np
import pytest
from screening import covered_and_failing

from cauchit_ref.validation.catalog import CATALOG, GRADIENTS
from cauchit_ref.validation.catalog.points import concatenate, select
from cauchit_ref.validation.checks.accuracy import advice
from cauchit_ref.validation.targets import arrays, loading
from cauchit_ref.validation.targets.builtin import stable, textbook


def library(name):
    pytest.importorskip(name)
    return arrays.library(name)


def as_printed(function, module):
    names = {}
    exec(f"from {module} import *\n{advice.formula(function)}", names)
    return names[function.identifier]


@pytest.mark.parametrize("module", ["numpy", "torch", "jax.numpy"])
def test_all_advice_runs_as_printed(module):
    for function in CATALOG.values():
        formula, args = (
            as_printed(function, module),
            function.region("everyday").points("float64", 50),
        )
        with np.errstate(all="ignore"):
            got = (
                formula(*args)
                if module == "numpy"
                else library(module.split(".")[0]).values(formula, args)
            )
        np.testing.assert_allclose(got, function.kernel(*args), rtol=1e-12, err_msg=function.name)


@functools.cache
def few_points(function):
    """A short listed region whole, and an even sample of each other region's fixed points."""
    batches = [
        region.points("float64", None if region.listed else 64) for region in function.regions
    ]
    return concatenate(select(each, slice(None, None, 1 + len(each[0]) // 200)) for each in batches)


@pytest.mark.parametrize(("name", "scope"), [("torch", "all"), ("jax", "tails")])
def test_the_recommended_values_and_gradients_are_within_the_limits(name, scope):
    pytest.importorskip(name)
    target = loading.of_object(stable, name)
    for function in (*CATALOG.values(), *GRADIENTS.values()):
        args = few_points(CATALOG[function.part_of or function.name])
        covered, failing = covered_and_failing(target, function, args, scope=scope)
        assert (covered > 100, failing) == (True, []), function.name


def test_all_advice_fits_a_report():
    lines = {line for function in CATALOG.values() for line in advice.formula(function).split("\n")}
    assert [line for line in lines if len(line) > 78] == []


@pytest.mark.parametrize(
    ("function", "point", "slope"),
    [
        ("cauchy.logcdf", (3, 3, 1), 2 / np.pi),
        ("cauchy.logsf", (3, 3, 1), -2 / np.pi),
        ("halfcauchy.logsf", (0, 1), -2 / np.pi),
        ("halfcauchy.logsf", (1, 1), -2 / np.pi),
        ("halfcauchy.logcdf", (1e-8, 1), 1e8),
        ("cauchit.inverse", (1e10,), 1e-20 / np.pi),
        ("cauchit.link", (0.5,), np.pi),
    ],
)
def test_the_advice_has_the_right_gradient_in_plain_float32(function, point, slope):
    pytest.importorskip("torch")
    formula = as_printed(CATALOG[function], "torch")
    args = tuple(np.array([point], np.float32).T)
    assert library("torch").gradient(formula, args, 0)[0] == pytest.approx(slope, rel=1e-6, abs=0)


@pytest.mark.parametrize("name", arrays.LIBRARIES)
def test_the_textbook_runs_on_every_library_and_keeps_its_own(name):
    chosen = library(name)
    ported = chosen.port(textbook)
    for function in CATALOG.values():
        if formula := getattr(ported, function.identifier, None):
            args = function.region("everyday").points("float64", 50)
            np.testing.assert_allclose(
                chosen.values(formula, args), function.kernel(*args), rtol=1e-9
            )
    assert textbook.tan is np.tan is not ported.tan
