"""The oracle against MPFR, over special values, every binade and everyday input."""

import itertools
import math
from fractions import Fraction

import gmpy2
import ml_dtypes
import mpfr_reference
import numpy as np
import pytest

from cauchit_ref import oracle
from cauchit_ref.oracle.definitions import DEFINITIONS

pytestmark = pytest.mark.parametrize("name", oracle.NAMES)


def special_points(name, dtype):
    info = ml_dtypes.finfo(dtype)
    tiny, huge, eps = float(info.smallest_subnormal), float(info.max), float(info.epsneg)
    sizes = [0.0, tiny, 0.5, 1.0, 2.0, 3.0, huge, math.inf]
    choices = {
        "p": [-tiny, -0.0, 0.0, tiny, 0.25, 0.5, 0.5 - eps, 0.75, 1 - eps, 1.0, 2.0, math.nan],
        "logp": [tiny, *(-x for x in sizes), -math.log(2), -750.0, -1450.0, -2501.0, math.nan],
        "loc": [-huge, -0.0, tiny, 1.0, math.inf],
        "scale": [-1.0, 0.0, tiny, eps, 1.0, huge, math.inf, math.nan],
    }
    real = [*sizes, *(-x for x in sizes), math.nan]
    return itertools.product(*(choices.get(a, real) for a in DEFINITIONS[name].arguments))


def random_points(name, dtype, count):
    rng = np.random.default_rng(oracle.NAMES.index(name))
    info = ml_dtypes.finfo(dtype)

    def draw(argument):
        reach = rng.choice([3, min(60, info.maxexp // 2), info.maxexp - 1], count)
        size = np.exp2(rng.uniform(-1.04, 1, count) * reach)
        signed = size * rng.choice([-1, 1], count)
        if argument == "p":
            return (rng.choice([0, 0.25, 0.5, 1], count) + np.where(size < 1, signed, 1 / size)) % 1
        if argument == "logp":
            return np.where(size < 3000, -size, -3000 * rng.random(count))
        return size if argument == "scale" else signed

    with np.errstate(over="ignore"):
        columns = [draw(argument).astype(dtype) for argument in DEFINITIONS[name].arguments]
    if name.endswith(("change", "between")):
        columns[1][::2] = np.nextafter(columns[0][::2], np.zeros(1, dtype))
    if DEFINITIONS[name].is_ordered:
        columns[:2] = np.minimum(*columns[:2]), np.maximum(*columns[:2])
    return np.transpose(columns).astype(float).tolist()


@pytest.mark.parametrize("dtype", mpfr_reference.CONTEXTS)
def test_rounded_has_the_same_bits(name, dtype):
    for args in [*special_points(name, dtype), *random_points(name, dtype, 200)]:
        expected = mpfr_reference.rounded(name, *args, dtype=dtype)
        assert oracle.rounded(name, *args, dtype=dtype).hex() == expected.hex(), args


@pytest.mark.parametrize(("bits", "count"), [(1, 30), (200, 30), (3500, 3)])
def test_approximate_keeps_its_bound(name, bits, count):
    for args in random_points(name, "float64", count):
        got = oracle.approximate(name, *args, bits=bits)
        truth = mpfr_reference.value(name, *args, precision=bits + 200)
        if isinstance(got, float):
            assert got == truth, args
        else:
            truth = Fraction(*map(int, truth.as_integer_ratio()))
            assert abs(got - truth) <= abs(truth) / 2**bits, args


@pytest.mark.parametrize("digits", [2, 40, 300])
def test_every_digit_is_right(name, digits):
    for args in random_points(name, "float64", 10):
        got = oracle.digits(name, *args, digits=digits)
        truth = mpfr_reference.value(name, *args, precision=1300)
        assert got == type(got)(f"{truth:.{digits - 1}e}" if gmpy2.is_finite(truth) else str(truth))
