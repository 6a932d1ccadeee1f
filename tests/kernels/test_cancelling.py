"""Sums that cancel on natural input are decided in compiled code, and rightly."""

import mpfr_reference
import numpy as np
import pytest
from kernel_inputs import assert_same_bits, call

from asv_bench.benchmarks.cancelling import FAMILIES
from cauchit_ref import _kernels


@pytest.mark.parametrize("family", FAMILIES)
def test_stage_3_decides_what_stage_2_cannot(family):
    name, arguments = FAMILIES[family](np.random.default_rng(1), 20_000)
    stages = _kernels.stages(name, *arguments.values())
    assert stages.max() == 3
    assert (stages == 3).mean() > 0.9

    args = [array[:300] for array in arguments.values()]
    expected = [mpfr_reference.rounded(name, *row) for row in np.transpose(args).tolist()]
    assert_same_bits(call(name, *args), expected, args)
