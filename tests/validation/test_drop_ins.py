"""Our torch classes pass our own verdict: values, gradients and draws. CI judges the rest."""

import pytest

from cauchit_ref.validation import certify

torch = pytest.importorskip("torch")

from cauchit_ref.interop.torch import Cauchy, HalfCauchy  # noqa: E402


@pytest.mark.usefixtures("quick_search")
@pytest.mark.parametrize(("drop_in", "dtype"), [(Cauchy, "float32"), (HalfCauchy, "float64")])
def test_the_drop_ins_are_certified(drop_in, dtype):
    family = drop_in.__name__.lower()
    report = certify(drop_in, dtype=dtype, functions=[f"{family}.logcdf", f"{family}.sample"])
    assert report.passed, report
    judged = {result.function for result in report.results if result.status == "passed"}
    assert {f"{family}.logcdf", f"{family}.logcdf d/dscale", f"{family}.sample"} <= judged
