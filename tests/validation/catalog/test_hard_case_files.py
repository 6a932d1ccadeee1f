"""The committed hard cases are the generator's output, and are as hard as they say."""

import math

import gmpy2
import mpfr_reference
import numpy as np
import pytest

from cauchit_ref.validation.catalog import CATALOG, hard_cases
from cauchit_ref.validation.catalog.hard_cases import Kind
from tools.hard_cases.__main__ import lines

# Nothing but a search is known for these, and a search reaches about 27 bits beyond the dtype.
SEARCHED = {"cauchit.deriv", "cauchit.deriv2", "cauchy.entropy", "halfcauchy.entropy"}
both_dtypes = pytest.mark.parametrize("dtype", ["float64", "float32"])


@pytest.mark.parametrize(
    ("name", "dtype"),
    [
        ("cauchit.link", "float64"),
        ("cauchit.inverse", "float32"),
        ("cauchit.change", "float64"),
        ("cauchy.logpdf", "float64"),
        ("cauchy.isf", "float32"),
        ("halfcauchy.logsf", "float64"),
    ],
)
def test_a_sample_of_functions_regenerates_its_lines(name, dtype):
    committed = (hard_cases.DIRECTORY / f"{dtype}.csv").read_text().splitlines(keepends=True)
    assert lines(CATALOG[name], dtype) == [x for x in committed if x.startswith(f"{name},")]


@both_dtypes
def test_every_function_comes_close_to_a_tie(dtype):
    for name in CATALOG:
        bits = max(
            case.bits
            for case in hard_cases.load(dtype)
            if case.function == name and case.kind is Kind.NEAR_TIE
        )
        assert bits >= (46 if dtype == "float32" else 78 if name in SEARCHED else 100), name


@both_dtypes
def test_ties_are_as_close_as_stated_by_mpfr(dtype):
    with_ties = gmpy2.context(precision=np.finfo(dtype).nmant + 2)
    for case in hard_cases.load(dtype):
        if case.kind in (Kind.NEAR_TIE, Kind.EXACT_TIE):
            value = mpfr_reference.value(case.function, *case.args)
            tie = with_ties.plus(value)
            assert tie != gmpy2.ieee(np.finfo(dtype).bits).plus(value), case
            distance = abs(mpfr_reference.EXACT.sub(value, tie) / value)
            assert (math.floor(-math.log2(distance)) if distance else math.inf) == case.bits, case


@both_dtypes
def test_edges_are_met_from_both_sides(dtype):
    info = np.finfo(dtype)
    least, tiny = float(info.smallest_subnormal), float(info.tiny)
    sides = {
        Kind.UNDERFLOW: {0, least},
        Kind.SUBNORMAL: {tiny - least, tiny},
        Kind.OVERFLOW: {float(info.max), math.inf},
    }
    for kind, expected in sides.items():
        cases = [case for case in hard_cases.load(dtype) if case.kind is kind]
        sizes = {abs(mpfr_reference.rounded(c.function, *c.args, dtype=dtype)) for c in cases}
        assert sizes >= expected
