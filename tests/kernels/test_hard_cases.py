"""Constructed hard cases reach the later stages, and kernels, oracle and MPFR agree on them."""

import mpfr_reference
import numpy as np
import pytest
from kernel_inputs import ROWS

from cauchit_ref import _kernels, oracle
from cauchit_ref.validation.catalog import CATALOG, hard_cases
from cauchit_ref.validation.catalog.hard_cases import Kind

pytestmark = pytest.mark.parametrize("dtype", ["float64", "float32"])

# A stage must leave a tie matched to this many bits, and stage 3 must take one matched to fewer.
BEYOND_STAGE = {2: 100, 3: 150}
WITHIN_STAGE_3 = 135


def cases_of(name, dtype, kinds=tuple(Kind)):
    cases = [c for c in hard_cases.load(dtype) if c.function == name and c.kind in kinds]
    return cases, np.array([case.args for case in cases], dtype).T.copy()


@pytest.mark.parametrize("name", CATALOG)
def test_kernel_oracle_and_mpfr_agree(name, dtype):
    cases, columns = cases_of(name, dtype)
    for case, got in zip(cases, CATALOG[name].kernel(*columns).tolist(), strict=True):
        expected = mpfr_reference.rounded(name, *case.args, dtype=dtype).hex()
        assert oracle.rounded(name, *case.args, dtype=dtype).hex() == expected, case
        assert got.hex() == expected, case
        scalars = np.array(case.args, dtype)
        assert float(CATALOG[name].kernel(*scalars)).hex() == expected, case


@pytest.mark.parametrize("name", CATALOG)
def test_near_ties_reach_the_later_stages(name, dtype):
    cases, columns = cases_of(name, dtype, [Kind.NEAR_TIE])
    stages = _kernels.stages(name, *columns)
    assert stages.max() >= 2
    for case, stage in zip(cases, stages, strict=True):
        if stage == 4:
            assert case.bits > WITHIN_STAGE_3, case
        elif stage < 3 or not any(ROWS[name].numerator):
            assert case.bits < BEYOND_STAGE[max(stage, 2)], case


def test_the_last_stages_are_reached_wherever_the_arguments_allow(dtype):
    last = {name: _kernels.stages(name, *cases_of(name, dtype)[1]).max() for name in CATALOG}
    flat = {"cauchy.pdf", "cauchy.logpdf", "cauchy.cdf", "cauchy.sf"}
    if dtype == "float64":
        one_choice = {"cauchit.deriv", "cauchit.deriv2", "cauchy.entropy", "halfcauchy.entropy"}
        one_choice.add("halfcauchy.ppf_dscale")
        assert all(last[name] >= 3 for name in set(CATALOG) - one_choice)
        assert all(last[name] == 4 for name in [*flat, "cauchy.ppf", "cauchy.logcdf"])
    else:  # it takes three float32 arguments, at a place where the function is flat
        assert all(last[name] == 3 for name in flat)
