"""Each stage's result before rounding must lie within half of the bound that it claims."""

from fractions import Fraction

import numpy as np
import pytest
from kernel_inputs import (
    DTYPES,
    NAMES,
    OF_INTERVAL,
    OF_LOG_PROBABILITY,
    OF_X,
    ROWS,
    as_arrays,
    at_seams,
    sample,
)
from stage_errors import error_shares, estimates, reaches_the_bound, stages_before_the_last

from cauchit_ref import _kernels, oracle

pytestmark = [pytest.mark.parametrize("dtype", DTYPES), pytest.mark.parametrize("name", NAMES)]


def true_error_shares(name, args, stage, truths):
    for (*parts, bound, exponent), truth in zip(
        estimates(name, args, stage).T, truths, strict=True
    ):
        if truth is not None and np.isfinite([*parts, bound]).all() and bound > 0:
            value = truth / Fraction(2) ** int(exponent)
            yield float(abs(sum(map(Fraction, parts)) - value) / Fraction(bound))


def test_the_last_compiled_stage_against_the_oracle(name, dtype):
    for draw, standard in [(sample, False), (sample, True), (at_seams, False)]:
        args = draw(name, dtype, 200, standard=standard)
        if name == "cauchit.inverse":  # beyond this it does not aim at the true value
            args = [np.minimum(args[0], 1 / np.finfo(dtype).eps)]
        rows = zip(*(array.tolist() for array in as_arrays(args)), strict=True)
        truths = [
            oracle.approximate(name, *row, bits=200) if reaches else None
            for row, reaches in zip(rows, reaches_the_bound(name, args), strict=True)
        ]
        truths = [truth if isinstance(truth, Fraction) else None for truth in truths]
        shares = list(true_error_shares(name, args, 3, truths))
        assert len(shares) > 50
        assert 0 < max(shares) <= 0.5, f"{draw.__name__}, standard={standard}"


def test_each_other_stage_against_the_next(name, dtype):
    for draw in (sample, at_seams):
        for standard in (False, True):
            for stage in stages_before_the_last(name, dtype):
                count = 2000 if stage == 2 else 20_000
                shares = error_shares(name, draw(name, dtype, count, standard=standard), stage)
                assert len(shares) > count / 10
                assert 0 < shares.max() <= 0.5, f"{draw.__name__}, {standard=}, {stage=}"


def test_everyday_input_rarely_leaves_the_first_stage(name, dtype):
    x = np.random.default_rng(0).random(100_000).astype(dtype)
    if name in OF_LOG_PROBABILITY:
        x = np.log(x)
    elif name in OF_X and not name.endswith("entropy"):
        x = np.tan(np.pi * (x - 0.5))
    rest = [{"x1": np.inf, "loc": 0.3, "scale": 1.7}[each] for each in ROWS[name].arguments[1:]]
    if name in OF_INTERVAL:  # half of them to infinity, which stage 1 must serve too
        x = abs(x)
        rest[0] = np.where(np.arange(len(x)) % 2, np.inf, x + x[::-1]).astype(dtype)
    stages = _kernels.stages(name, *as_arrays([x, *rest]))
    assert (stages == 2).mean() < 1 / 500
    assert stages.max() <= 2
