"""Every type of number is taken exactly or refused, and nothing is rounded twice."""

import math
from decimal import Decimal
from fractions import Fraction

import gmpy2
import ml_dtypes
import mpmath
import numpy as np
import pytest

from cauchit_ref import oracle

# A double cannot hold it, and it rounds to a tie of float32 that then goes the wrong way.
LONG = 1 + Fraction(1, 2**24) + Fraction(1, 2**60)
LONG_DOUBLE = np.longdouble(1 + 2.0**-24) + np.longdouble(2.0**-60)
needs_long_double = pytest.mark.skipif(np.finfo(np.longdouble).nmant < 60, reason="it is a double")

SPELLINGS = [
    LONG,
    Decimal(f"{LONG * 10**60}e-60"),
    mpmath.ldexp(mpmath.fadd(2**60 + 2**36, 1, exact=True), -60),
    gmpy2.mpfr(LONG, 100),
    gmpy2.mpq(LONG),
    np.array(LONG),
    pytest.param(LONG_DOUBLE, marks=needs_long_double),
    pytest.param(np.array(LONG_DOUBLE), marks=needs_long_double),
]


@pytest.mark.parametrize("x", SPELLINGS, ids=lambda x: type(x).__name__)
def test_every_entry_point_sees_every_bit(x):
    median = ("cauchy.ppf", 0.5, x, 1.0)
    assert oracle.approximate(*median) == LONG
    assert Fraction(oracle.digits(*median, digits=70)) == LONG
    assert oracle.rounded(*median, dtype="float32") == 1 + 2.0**-23
    assert oracle.nearest(x, "float32") == 1 + 2.0**-23
    assert oracle.ulp_error("cauchy.ppf", x, 0.5, 1 + 2.0**-24, 1.0) == 2.0**-8
    assert oracle.condition("cauchy.pdf", x, 1 + 2.0**-24, 1.0) == pytest.approx(
        2.0**-59, abs=1e-24
    )


def test_a_decimal_probability():
    got = oracle.digits("halfcauchy.ppf", Decimal("0.95"), 1, digits=17)
    assert got == Decimal("12.706204736174705")


@pytest.mark.parametrize("kind", [np.int64, np.uint64, gmpy2.mpz, Decimal, np.array])
def test_long_integers(kind):
    assert oracle.approximate("cauchy.ppf", 0.5, kind(2**62 + 1), 1) == 2**62 + 1


@pytest.mark.parametrize(
    "kind", [Decimal, mpmath.mpf, gmpy2.mpfr, np.longdouble, np.float16, ml_dtypes.bfloat16]
)
@pytest.mark.parametrize("x", [math.inf, -math.inf, math.nan, 0.0, -1.5])
def test_special_values(kind, x):
    assert oracle.nearest(kind(x)).hex() == x.hex()
    assert oracle.ulp_error("cauchit.link", kind(x), 1.0) == (0 if x == math.inf else math.inf)


def test_numbers_beyond_the_doubles():
    assert oracle.digits("cauchit.inverse", Decimal("-1e400"), digits=3) == Decimal("3.18e-401")
    assert oracle.ulp_error("cauchit.link", Decimal("1e400"), 1.0) == math.inf


def test_condition_nearer_to_one_than_any_double():
    assert oracle.condition("cauchit.link", 1 - Fraction(1, 10**80)) == pytest.approx(1e80)


@pytest.mark.parametrize(
    "x", [mpmath.pi, mpmath.mpc(1), 1j, np.clongdouble(1), "0.5", np.str_("1"), None, np.ma.masked]
)
def test_what_has_no_exact_real_value_is_refused(x):
    with pytest.raises(TypeError, match="exact value"):
        oracle.digits("cauchit.inverse", x)


@pytest.mark.parametrize("kind", [Decimal, mpmath.mpf, gmpy2.mpfr])
@pytest.mark.parametrize("text", ["1e99999999", "-1e-99999999"])
def test_vast_exponents_are_refused(kind, text):
    with pytest.raises(ValueError, match="range"):
        oracle.digits("cauchit.inverse", kind(text))


@pytest.mark.parametrize(("dtype", "precision"), [("float16", 11), ("bfloat16", 8)])
def test_half_precision_is_rounded_once(dtype, precision):
    half_ulp = 2.0**-precision
    assert oracle.rounded("cauchy.ppf", 0.75, 1.0, half_ulp, dtype=dtype) == 1
    assert oracle.nearest(1 + Fraction(half_ulp) + Fraction(1, 2**80), dtype) == 1 + 2 * half_ulp
    assert oracle.rounded("cauchit.inverse", 6e4, dtype=dtype) == 1 - half_ulp
    assert oracle.ulp_error("cauchit.inverse", 0.75 + 3 * half_ulp, 1.0, dtype=dtype) == 3
