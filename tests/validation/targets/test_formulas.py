"""The `stable` and `textbook` formulas, on each of the three array libraries."""

import functools
import shutil
import subprocess

import numpy as np
import printed_formulas
import pytest
from programs import IS_WINDOWS
from screening import covered_and_failing

from cauchit_ref import cauchy
from cauchit_ref.validation import formula
from cauchit_ref.validation.catalog import CATALOG, GRADIENTS
from cauchit_ref.validation.catalog.points import concatenate, select
from cauchit_ref.validation.targets import arrays, loading
from cauchit_ref.validation.targets.builtin import stable, textbook


def library(name):
    pytest.importorskip(name)
    return arrays.library(name)


def require(tool):
    if IS_WINDOWS or not shutil.which(tool):
        pytest.skip(f"it needs {tool} and a POSIX shell")


def as_printed(name, language, dtype):
    exec(formula(name, language, dtype), defined := {})
    return defined[CATALOG[name].identifier]


@pytest.mark.parametrize(("language", "dtype"), printed_formulas.CASES)
def test_every_formula_passes_as_printed(language, dtype):
    """.ci/run gives them all the fixed points."""
    if language in ("torch", "jax"):
        pytest.importorskip(language)
    elif language != "python":
        require(printed_formulas.tool(language))
    assert printed_formulas.failures(language, dtype, most=40) == {}


def test_a_misprinted_formula_is_caught():
    require(printed_formulas.tool("c"))
    source = formula("*", "c").replace("log1p(-tail)", "log(1 - tail)")
    failed = printed_formulas.failures("c", "float64", most=40, source=source)
    assert list(failed) == ["cauchy.logcdf", "cauchy.logsf"]


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@np.errstate(all="ignore")
def test_printing_keeps_every_bit(dtype):
    for name, function in CATALOG.items():
        args = printed_formulas.fixed_points(name, dtype, 40)
        expected = getattr(stable, function.identifier)(*args)
        np.testing.assert_array_equal(
            as_printed(name, "python", dtype)(*args), expected, strict=True
        )


@pytest.mark.parametrize("dtype", ["float64", None])
def test_numpys_formulas_take_plain_numbers(dtype):
    assert as_printed("cauchit.change", "python", dtype)(-1.0, 1.0) == 0.5
    assert as_printed("cauchit.link", "python", dtype)(0.0) == -np.inf


@pytest.mark.parametrize(("language", "dtype"), printed_formulas.CASES)
def test_the_code_fits_a_report_and_has_nothing_needless(language, dtype):
    source = formula("*", language, dtype)
    assert [line for line in source.splitlines() if len(line) > 78] == []
    assert ("if_used" in source) == ("magnitude" in source) == (language in ("torch", "jax"))
    assert ("where(" in source) == (language in ("python", "torch", "jax"))


def test_c_files_that_share_a_formula_link_together(tmp_path):
    require("cc")
    for name in ("cauchy.ppf", "cauchy.isf", "cauchit.link"):
        (tmp_path / f"{name}.c").write_text(formula(name, "c"))
    command = f"cc {printed_formulas.WARNINGS} -shared -fPIC *.c -lm"
    subprocess.run(command, shell=True, cwd=tmp_path, check=True)


def test_jax_widens_without_x64_and_under_its_transformations():
    jax = pytest.importorskip("jax")
    cdf, x = as_printed("cauchy.logcdf", "jax", "float32"), np.float32([-1e30, 0.4, 1e30])
    with jax.enable_x64(False):
        values = jax.jit(cdf)(x, 0.0, 1.0)
        slopes = jax.vmap(jax.grad(cdf), (0, None, None))(x, 0.0, 1.0)
    np.testing.assert_array_equal(values, cauchy.logcdf(x), strict=True)
    np.testing.assert_array_equal(slopes, cauchy.logcdf_dx(x), strict=True)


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
    plain = as_printed(function, "torch", "float64")
    args = tuple(np.array([point], np.float32).T)
    assert library("torch").gradient(plain, args, [0])[0] == pytest.approx(slope, rel=1e-6, abs=0)


@pytest.mark.parametrize("name", arrays.LIBRARIES)
def test_the_textbook_runs_on_every_library_and_keeps_its_own(name):
    chosen = library(name)
    ported = chosen.port(textbook)
    for function in CATALOG.values():
        if call := getattr(ported, function.identifier, None):
            args = function.region("everyday").points("float64", 50)
            np.testing.assert_allclose(chosen.values(call, args), function.kernel(*args), rtol=1e-9)
    assert textbook.tan is np.tan is not ported.tan
