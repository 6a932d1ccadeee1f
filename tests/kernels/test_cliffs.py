"""Round arguments come very near ties. They are decided in compiled code, and rightly."""

from fractions import Fraction

import mpfr_reference
import numpy as np
import pytest
from kernel_inputs import DTYPES, NAMES, ROWS, as_arrays, assert_same_bits, call

from asv_bench.benchmarks.cliffs import FAMILIES, round_arguments
from cauchit_ref import _kernels


def assert_right(name, args):
    dtype = args[0].dtype.name
    rows = np.transpose(args).tolist()
    expected = np.array([mpfr_reference.rounded(name, *row, dtype=dtype) for row in rows], dtype)
    assert_same_bits(call(name, *args), expected, args)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_natural_family_needs_no_oracle(family):
    member, *args = FAMILIES[family]
    args = as_arrays(args)
    assert 1 < _kernels.stages(f"cauchy.{member}", *args).max() < 4
    assert_right(f"cauchy.{member}", [array[::3] for array in args])


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", [name for name in NAMES if any(ROWS[name].numerator)])
def test_nor_does_any_round_argument_of_a_quotient(name, dtype):
    """asv's `Search` takes all of them, for every function."""
    args = [array[::7] for array in round_arguments(name, dtype)]
    stages = _kernels.stages(name, *args)
    assert stages.max() < 4
    hardest = np.flatnonzero(stages == stages.max())
    assert_right(name, [array[hardest[:: 1 + len(hardest) // 500]] for array in args])


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("scale", [5e-324, 2.0**-53, 1.0, 3.0, 3 + 2.0**-51, 6.0])
def test_a_slope_of_a_log_tail_whose_second_order_terms_cancel(scale, side):
    # 1/(1 − e + e²) = 1 + e − e³, and 1 + e is a tie. A scale of 3 cancels the e² of the second.
    name = "cauchy.logsf_dx" if side > 0 else "cauchy.logcdf_dx"
    x, loc = side * np.array([[2.0**53, 2.0**54 - 2], [1 - 2.0**-53, 2.0**-53]])
    args = as_arrays([x, loc, scale])
    assert _kernels.stages(name, *args).tolist() == [3, 3]
    assert_right(name, args)


@pytest.mark.parametrize("dtype", DTYPES)
def test_a_tiny_loc_and_the_curvature_pull_a_tie_either_way(dtype):
    """−2x/scale² is a tie between subnormals, in all of them."""
    rng, least = np.random.default_rng(0), np.finfo(dtype).smallest_subnormal
    root, power = rng.integers(1, 12, 1000), rng.integers(1, np.finfo(dtype).maxexp // 2, 1000)
    x = np.ldexp((2 * rng.integers(-99, 99, 1000) + 1) * root**2 * float(least), 2 * power - 2)
    loc = rng.integers(-1, 2, 1000) * np.ldexp(x, -rng.integers(150, 1200, 1000))
    loc = np.where(rng.random(1000) < 0.5, loc, rng.integers(-1, 2, 1000) * float(least))
    args = list(np.array([x, loc, np.ldexp(root, power)], dtype))
    assert (_kernels.stages("cauchy.logpdf_dx", *args) == 3).mean() > 0.5
    exact = [
        -2 * (x - loc) / (scale**2 + (x - loc) ** 2)
        for x, loc, scale in (map(Fraction, row) for row in np.transpose(args).tolist())
    ]
    units = [round(value / Fraction(float(least))) for value in exact]
    assert (call("cauchy.logpdf_dx", *args) == np.array(units, dtype) * least).all()


@pytest.mark.parametrize(("size", "scale"), [(1e-30, 1), (1e30, 1), (1e-20, 1e-20), (1e35, 1e35)])
@pytest.mark.parametrize("name", ["halfcauchy.cdf", "halfcauchy.logsf"])
def test_float32_beyond_the_range_of_pairs_of_floats_stays_in_stage_1(name, size, scale):
    x = np.random.default_rng(0).uniform(size, 2 * size, 20_000).astype("float32")
    assert (_kernels.stages(name, *as_arrays([x, scale])) > 1).mean() < 1 / 500
