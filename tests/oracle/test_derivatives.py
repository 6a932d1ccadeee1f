"""The derivatives are slopes of their functions, and the log quantiles are inverses of theirs."""

import math
from fractions import Fraction

import pytest

from cauchit_ref import oracle

DERIVATIVES = [name for name in oracle.NAMES if name.endswith(("_dx", "_dp", "_dscale"))]
LOG_QUANTILES = [name for name in oracle.NAMES if ".ilog" in name]


def parameters(name):
    return [Fraction(5, 2)] if name.startswith("half") else [Fraction(-1, 3), Fraction(5, 2)]


@pytest.mark.parametrize("name", DERIVATIVES)
def test_difference_quotients(name):
    function, variable = name.split("_")
    points = ["1e-9", "0.3", "0.75", "0.999"] + ["40", "1e12"] * ("ppf" not in name)
    points += ["-3", "-1e12"] * (name.startswith("cauchy") and "ppf" not in name)
    step = Fraction(1, 2**200)
    for x in map(Fraction, points):
        args = [x, *parameters(name)]
        moved = args.copy()
        moved[-1 if variable == "dscale" else 0] += step
        before, after = (oracle.approximate(function, *a, bits=500) for a in (args, moved))
        assert abs((after - before) / step / oracle.approximate(name, *args) - 1) < 2**-150


@pytest.mark.parametrize("name", DERIVATIVES)
def test_the_ends_are_limits(name):
    far = Fraction(2**3000)
    lower = (0, 1 / far) if name.startswith("half") or "ppf" in name else (-math.inf, -far)
    upper = (1, 1 - 1 / far) if "ppf" in name else (math.inf, far)
    for end, near in (lower, upper):
        limit = oracle.nearest(oracle.approximate(name, near, *parameters(name)))
        assert oracle.nearest(oracle.approximate(name, end, *parameters(name))) == limit


@pytest.mark.parametrize("name", [name for name in DERIVATIVES if "half" in name])
def test_below_the_support(name):
    for x in (-5e-324, -math.inf):
        assert oracle.rounded(name, x, 2.0).hex() == ("nan" if "ppf" in name else "0x0.0p+0")


def test_rational_derivatives_are_exact():
    assert oracle.approximate("cauchy.logpdf_dx", 4, 1, 4) == Fraction(-6, 25)
    assert oracle.approximate("halfcauchy.logpdf_dscale", 3, 4) == Fraction(-7, 100)
    assert str(oracle.digits("cauchy.logpdf_dx", 8, 0, 8, digits=2)) == "-0.12"  # a tie
    assert oracle.rounded("cauchy.logpdf_dscale", -1.5, 1.0, 2.5).hex() == "0x0.0p+0"


@pytest.mark.parametrize("name", LOG_QUANTILES)
@pytest.mark.parametrize("logp", [-1e-300, -1e-9, -math.log(2), -1.0, -50.0, -1400.0, -9000.0])
def test_log_quantiles_invert(name, logp):
    x = oracle.approximate(name, logp, *parameters(name), bits=200)
    back = oracle.approximate(name.replace(".i", "."), x, *parameters(name))
    assert abs(back / Fraction(logp) - 1) < 2**-180


@pytest.mark.parametrize("name", LOG_QUANTILES)
def test_a_vast_log_probability(name):
    args = (-1e300, *parameters(name))
    limit = oracle.rounded(name, -math.inf, *parameters(name))
    assert oracle.rounded(name, *args) == limit
    assert oracle.ulp_error(name, limit, *args) <= 5e-324
    assert oracle.condition(name, *args) == 1e300
    assert oracle.condition(name, -3000, *parameters(name)) == pytest.approx(3000)
    with pytest.raises(OverflowError, match="logp < -100000"):
        oracle.digits(name, *args)
