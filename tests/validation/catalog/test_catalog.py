import json
from pathlib import Path

import numpy as np
import pytest

from cauchit_ref import oracle
from cauchit_ref.validation import NoVerdictError
from cauchit_ref.validation.catalog import CATALOG, DEFAULT_DTYPES, FORMATS, lookup
from cauchit_ref.validation.catalog.points import concatenate
from cauchit_ref.validation.checks.gate.entry import digest

each_function = pytest.mark.parametrize("function", CATALOG.values(), ids=CATALOG)


def test_the_catalog_and_the_oracle_have_the_same_functions():
    assert set(CATALOG) == set(oracle.NAMES)


@each_function
def test_exact_points_are_exact(function):
    for args, value in function.exact:
        assert oracle.approximate(function.name, *map(float, args)) == value
        assert function.kernel(*args) == value


@each_function
def test_the_domain_is_where_the_value_is_not_nan(function):
    for dtype in FORMATS:
        args = concatenate(region.points(dtype, 50) for region in function.regions)
        with np.errstate(invalid="ignore"):
            assert np.array_equal(function.in_domain(args), ~np.isnan(function.kernel(*args)))


@each_function
def test_regions_give_the_points_that_they_promise(function):
    assert len({region.name for region in function.regions}) == len(function.regions)
    for region in function.regions:
        args = region.points("float32", 7)
        assert {arg.dtype.name for arg in args} == {"float32"}
        assert len(args) == len(function.arguments)
        assert region.listed or len(args[0]) == 7
        assert region.listed or function.in_support(args).all()
        assert function.is_standard(args).all() == region.standard


@pytest.mark.parametrize("dtype", DEFAULT_DTYPES)
def test_fixed_points_leave_no_tenth_of_a_binade_untried(dtype):
    regions = CATALOG["cauchit.inverse"].regions
    x = np.concatenate([region.points(dtype)[0] for region in regions]).astype(float)
    for side in (x, -x):
        sizes = np.sort(side[(side > 1e-30) & (side < 1e30)])
        assert np.diff(np.log2([1e-30, *sizes, 1e30])).max() < 0.1


@each_function
def test_fixed_points_never_change(function):
    """Users' baselines were made on these. Give a changed region a new name instead."""
    pinned = json.loads(Path(__file__).with_name("fixed_points.json").read_text())
    now = {
        region.name: " ".join(digest(region.points(dtype)) for dtype in ("float64", "float32"))
        for region in function.regions
    }
    assert len(pinned) >= 49
    assert pinned.get(function.name, {}).items() <= now.items()


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(NoVerdictError, match=r"did you mean halfcauchy\.cdf"):
        lookup("half_cauchy.cdf")
