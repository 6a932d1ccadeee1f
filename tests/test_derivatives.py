"""The derivative rules on NumPy arrays, against finite differences in MPFR."""

import subprocess
import sys

import gmpy2
import mpfr_reference
import numpy as np
import pytest

from cauchit_ref._derivatives import first_derivative, is_correctly_rounded, rules
from cauchit_ref._kernels.functions import TABLE

each_function = pytest.mark.parametrize("row", TABLE, ids=lambda row: row.name)


def inside_the_domain(row, dtype):
    """Points away from every change of sign, where a closed form has no relative bound."""
    x = {0: [-30, -1.7, -0.2], 1: [1e-9, 0.15, 0.8]}.get(row.domain[1], [0.1, 50, 1e9])
    values = {"x": x, "x1": [1.5, 52, 3e9], "loc": [0.3, -4, 7], "scale": [0.6, 2, 1e3]}
    return [np.array(values[argument], dtype) for argument in row.arguments]


def finite_difference(name, index, *point):
    """Return the derivative to some 200 bits."""
    with gmpy2.context(precision=700):
        point = [gmpy2.mpfr(float(each)) for each in point]
        step = gmpy2.mul_2exp(point[index], -120)
        above, below = (
            mpfr_reference.FORMULAS[name](*point[:index], moved, *point[index + 1 :])
            for moved in (point[index] + step, point[index] - step)
        )
        return (above - below) / (2 * step)


@each_function
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_each_first_derivative_is_as_accurate_as_it_says(row, dtype):
    arrays = inside_the_domain(row, dtype)
    for index in range(len(arrays)):
        exact = [finite_difference(row.name, index, *point) for point in zip(*arrays, strict=True)]
        expected = np.array([mpfr_reference.nearest(each, dtype) for each in exact], dtype)
        tolerance = 0 if is_correctly_rounded(row.name, index) else 4 * np.finfo(dtype).eps
        got = first_derivative(row.name, index, *arrays)
        np.testing.assert_allclose(got, expected, rtol=tolerance, atol=0, strict=True)


@each_function
def test_nan_in_any_argument_gives_nan_in_the_shape_of_the_result(row):
    for spoiled, index in np.ndindex(len(row.arguments), len(row.arguments)):
        arrays = inside_the_domain(row, "float64")
        arrays[spoiled] = arrays[spoiled] + [[0], [np.nan]]
        is_nan = np.isnan(first_derivative(row.name, index, *arrays))
        assert is_nan.tolist() == [[False] * 3, [True] * 3]


def test_a_python_number_takes_the_dtype_of_the_arrays():
    x = np.float32([0.1])
    assert first_derivative("cauchy.pdf", 0, x, 0.1, 1.0).tolist() == [0]


def test_every_derivative_that_has_a_kernel_comes_from_it():
    for row in TABLE:
        function, _, variable = row.name.rpartition("_d")
        if variable in ("x", "p", "scale"):
            assert is_correctly_rounded(function, -1 if variable == "scale" else 0)


def test_a_function_without_a_rule_is_refused(monkeypatch):
    monkeypatch.setitem(rules._ARGUMENTS, "cauchy.hazard", ("x", "loc", "scale"))
    with pytest.raises(NotImplementedError, match=r"cauchy\.hazard has no rule .* in x"):
        is_correctly_rounded("cauchy.hazard", 0)


def test_the_rules_import_no_framework():
    code = "import sys, cauchit_ref._derivatives; assert not {'torch', 'jax'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)
