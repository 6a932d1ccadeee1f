"""Each stage's result before rounding must lie within half of the bound that it claims."""

from fractions import Fraction

import numpy as np
import pytest
from kernel_inputs import DTYPES, NAMES, OF_PROBABILITY, as_arrays, sample
from stage_errors import estimates, fast_error_shares, reaches_the_bound

from cauchit_ref import _kernels, oracle


def error_shares(name, args, accurate, truths):
    for (hi, lo, bound, exponent), truth in zip(
        estimates(name, args, accurate=accurate).T, truths, strict=True
    ):
        if truth is not None and np.isfinite([hi, lo, bound]).all() and bound > 0:
            value = truth / Fraction(2) ** int(exponent)
            yield float(abs(Fraction(hi) + Fraction(lo) - value) / Fraction(bound))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", NAMES)
def test_both_stages_against_the_oracle(name, dtype):
    for standard in (False, True):
        args = sample(name, dtype, 500, standard=standard)
        if name == "cauchit.inverse":  # beyond this it does not aim at the true value
            args = [np.minimum(args[0], 1 / np.finfo(dtype).eps)]
        rows = zip(*(array.tolist() for array in as_arrays(args)), strict=True)
        truths = [
            oracle.approximate(name, *row, bits=160) if reaches else None
            for row, reaches in zip(rows, reaches_the_bound(name, args), strict=True)
        ]
        truths = [truth if isinstance(truth, Fraction) else None for truth in truths]
        for accurate in (False, True):
            shares = list(error_shares(name, args, accurate, truths))
            assert len(shares) > 100
            assert 0 < max(shares) <= 0.5, f"standard={standard}, accurate={accurate}"


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", NAMES)
def test_the_fast_stage_against_the_accurate_one(name, dtype):
    """The sample covers both edges of every table cell."""
    for standard in (False, True):
        assert (
            0 < fast_error_shares(name, sample(name, dtype, 40_000, standard=standard)).max() <= 0.5
        )


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", NAMES)
def test_everyday_input_rarely_leaves_the_fast_stage(name, dtype):
    x = np.random.default_rng(0).random(100_000).astype(dtype)
    if name.split(".")[1] not in (*OF_PROBABILITY, "entropy"):
        x = np.tan(np.pi * (x - 0.5))
    rest = [0.3, 1.7][3 - _kernels.FUNCTIONS[name].kernel.arity :]
    stages = _kernels.stages(name, *as_arrays([x, *rest]))
    assert (stages == 2).mean() < 1 / 500
    assert not (stages == 3).any()
