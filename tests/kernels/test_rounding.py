import csv
import itertools
from pathlib import Path

import mpfr_reference
import numpy as np
import pytest
from kernel_inputs import (
    DTYPES,
    NAMES,
    ROWS,
    as_arrays,
    assert_same_bits,
    at_seams,
    call,
    near_float_limits,
    parameters,
    sample,
)

from cauchit_ref import _kernels, cauchit, cauchy

CASES = [(name, False) for name in NAMES] + [
    (name, True) for name in NAMES if parameters(name) and "entropy" not in name
]
REPORTED = list(csv.DictReader(Path(__file__).with_name("reported.csv").read_text().splitlines()))


def reference(name, args):
    dtype = args[0].dtype.name
    rows = zip(*(array.tolist() for array in as_arrays(args)), strict=True)
    return np.array([mpfr_reference.rounded(name, *row, dtype=dtype) for row in rows], dtype)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(("name", "standard"), CASES)
def test_every_bit_agrees_with_mpfr(name, standard, dtype):
    args = sample(name, dtype, 3000, standard=standard)
    assert_same_bits(call(name, *args), reference(name, args), args)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", NAMES)
def test_where_the_cells_of_a_table_meet(name, dtype):
    args = at_seams(name, dtype, 300)
    assert_same_bits(call(name, *args), reference(name, args), args)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", NAMES)
def test_every_combination_of_special_values(name, dtype):
    info = np.finfo(dtype)
    sizes = [0, info.smallest_subnormal, info.tiny, 1, info.max, np.inf]
    special = [*sizes, *np.negative(sizes), np.nan]
    first = [*special, 0.25, 0.5, 0.75, 2, 1 - info.epsneg, 1 + info.eps]
    others = [special] * (_kernels.FUNCTIONS[name].kernel.arity - 1)
    args = list(np.array(list(itertools.product(first, *others)), dtype).T)
    expected = reference(name, args)
    with np.errstate(invalid="ignore"):
        assert_same_bits(call(name, *args), expected, args)
        # Alone, no neighbour's doubt brings the exact results into play.
        assert_same_bits([call(name, *row) for row in zip(*args, strict=True)], expected, args)
        # With scalar parameters, 0 and 1 among them, other loops run.
        for start, rest in enumerate(itertools.product(*others)):
            chosen = slice(start, None, len(expected) // len(first))
            got = call(name, args[0][chosen].copy(), *map(float, rest))
            assert_same_bits(got, expected[chosen], [array[chosen] for array in args])


@pytest.mark.parametrize("row", REPORTED, ids=lambda row: f"{row['function']}({row['x']})")
def test_faults_reported_in_other_libraries(row):
    number = np.dtype(row["dtype"]).type
    args = [number(row[column]) for column in ("x", "x1", "loc", "scale") if row[column]]
    with np.errstate(invalid="ignore" if row["value"] == "NaN" else "raise"):
        assert_same_bits(call(row["function"], *args), number(row["value"]))


def test_a_slope_two_thousand_bits_from_a_tie():
    # −2x/(4 + x²) at three times the least float falls just short of 1½ times that.
    args = 1.5e-323, 2.0
    assert call("halfcauchy.logpdf_dx", *args) == -5e-324
    assert mpfr_reference.rounded("halfcauchy.logpdf_dx", *args) == -5e-324


@pytest.mark.parametrize(("dtype", "eta"), [("float64", 5.8e15), ("float32", 1.1e7)])
def test_only_the_inverse_link_stays_below_one(dtype, eta):
    eta = np.array([eta, np.finfo(dtype).max], dtype)
    assert (cauchit.inverse(eta) == 1 - np.finfo(dtype).epsneg).all()
    assert (cauchit.inverse(-eta) > 0).all()
    assert (cauchy.cdf(eta) == 1).all()


def test_the_comparison_sees_a_last_bit_and_the_sign_of_zero():
    for wrong, right in [(np.nextafter(1.0, 2), 1.0), (-0.0, 0.0), (np.nan, 1.0)]:
        with pytest.raises(AssertionError):
            assert_same_bits(np.array([wrong]), np.array([right]))


@pytest.mark.parametrize("name", [name for name in NAMES if ROWS[name].in_float_pairs])
def test_a_rare_float32_among_everyday_ones(name):
    """A block that is full of them would leave the pairs of floats at once."""
    rare = np.hstack([sample(name, "float32", 1000, seed=1), near_float_limits(name, 500)])
    args = [np.full(64 * 1500, value, "float32") for value in (0.3, 0.7, 1.7, 2.1)[: len(rare)]]
    for array, values in zip(args, rare, strict=True):
        array[5::64] = values
    assert_same_bits(call(name, *args)[5::64], reference(name, rare), rare)
