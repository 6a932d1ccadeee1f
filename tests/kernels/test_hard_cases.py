"""Constructed hard cases reach the later stages, and kernels, oracle and MPFR agree on them."""

import mpfr_reference
import numpy as np
import pytest

from cauchit_ref import _kernels, oracle
from cauchit_ref.validation.catalog import CATALOG, hard_cases
from cauchit_ref.validation.catalog.hard_cases import Kind

pytestmark = pytest.mark.parametrize("dtype", ["float64", "float32"])

# A stage must leave a tie matched to this many bits. Stage 3 has more, but rounds only two doubles.
BEYOND_STAGE = {2: 100, 3: 104}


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
        assert stage == 4 or case.bits < BEYOND_STAGE[max(stage, 2)], case


def test_the_last_resort_is_reached_wherever_the_arguments_allow(dtype):
    reached = {name for name in CATALOG if 4 in _kernels.stages(name, *cases_of(name, dtype)[1])}
    if dtype == "float64":
        one_choice = {"cauchit.deriv", "cauchit.deriv2", "cauchy.entropy", "halfcauchy.entropy"}
        one_choice.add("halfcauchy.ppf_dscale")
        assert reached >= set(CATALOG) - one_choice
    else:  # it takes three float32 arguments, at a place where the function is flat
        assert reached >= {"cauchy.pdf", "cauchy.logpdf", "cauchy.cdf", "cauchy.sf"}
