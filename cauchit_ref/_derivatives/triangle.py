"""Derivatives of any order of the densities and the tails, on NumPy arrays.

Each of these functions belongs to a right triangle whose legs are the scale and ±(x − loc). With
a ≥ 0 the leg opposite the angle φ, b the adjacent one and r² = a² + b², a tail is φ/π and a density
is a/(πr²), or twice that for the half-Cauchy. Every derivative is a polynomial in the quantities of
`Triangle`, which are chosen so that the second derivatives cancel only where they change sign.
"""

from __future__ import annotations

import functools
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from math import factorial, pi
from typing import Any

import numpy as np

from .. import cauchy
from .polynomial import ZERO, Polynomial, Scaled

# The Taylor series of (sin φ − φ·cos φ)/φ³ in φ². Up to π/2 the rest is below 2⁻⁶⁰ of the sum.
_EXCESS_SERIES = [(-1) ** k * (2 * k + 2) / factorial(2 * k + 3) for k in range(12)]
# Once a leg is below 2 to this power of the other, each quantity is a power of it, to 100 bits.
_SHORTEST = -100


class Triangle:
    """The triangle with the legs a and (b + b_low)·2^shift. A quantity is computed when used.

    The kernels work on a model of it, whose longer leg is about 1 and whose other is not too short.
    """

    def __init__(self, a: Any, b: Any, b_low: Any, shift: Any = 0) -> None:
        self.a, self.b = Scaled.of(a), Scaled.of(b, shift)
        self._unit = np.maximum(self.a.exponent, self.b.exponent)
        self._a_unit = np.minimum(self._unit, self.a.exponent - _SHORTEST)
        self._b_unit = np.minimum(self._unit, self.b.exponent - _SHORTEST)
        self._a, self._b = self.a.in_units_of(self._a_unit), self.b.in_units_of(self._b_unit)
        self._loc = -np.ldexp(b_low, shift - self._b_unit)

    @cached_property
    def _model_sine(self) -> Any:
        return cauchy.logpdf_dx(self._a, scale=abs(self._b)) / -2

    @cached_property
    def _model_cosine(self) -> Any:
        return cauchy.logpdf_dx(self._b, loc=self._loc, scale=self._a) / -2

    @cached_property
    def sine(self) -> Scaled:
        """sin(φ)/r = a/r²."""
        return Scaled.of(self._model_sine, self._a_unit - 2 * self._unit)

    @cached_property
    def cosine(self) -> Scaled:
        """cos(φ)/r = b/r²."""
        return Scaled.of(self._model_cosine, self._b_unit - 2 * self._unit)

    @cached_property
    def density(self) -> Scaled:
        """a/(πr²), rounded once."""
        model = cauchy.pdf(self._b, loc=self._loc, scale=self._a)
        return Scaled.of(model, self._a_unit - 2 * self._unit)

    @cached_property
    def balance(self) -> Scaled:
        """cos(2φ)/r² = (b² − a²)/r⁴."""
        score = cauchy.logpdf_dscale(self._b, loc=self._loc, scale=self._a)  # cos(2φ)/a
        return Scaled.of(score * self._model_sine, -2 * self._unit)

    @cached_property
    def angle(self) -> Scaled:
        """φ, in [0, π]."""
        shift = np.where(self._b > 0, self._a_unit - self._unit, 0)
        return Scaled.of(np.arctan2(self._a, self._b), shift)

    @cached_property
    def excess(self) -> Scaled:
        """(sin φ − φ·cos φ)/r, by its series where the two terms have the same sign."""
        angle, acute = self.angle.in_units_of(0), self._b > 0
        series = np.polynomial.polynomial.polyval(angle * angle, _EXCESS_SERIES)
        of_acute = self.angle.mantissa**3 * series / np.hypot(self._a, self._b)
        mantissa = np.where(acute, of_acute, self._model_sine - angle * self._model_cosine)
        return Scaled(mantissa, np.where(acute, 3 * self.angle.exponent, 0) - self._unit)

    @cached_property
    def per_angle(self) -> Scaled:
        """1/φ."""
        return Scaled(1 / self.angle.mantissa, -self.angle.exponent)

    @cached_property
    def per_a(self) -> Scaled:
        """1/a."""
        return Scaled(1 / self.a.mantissa, -self.a.exponent)


SINE, COSINE, DENSITY, BALANCE, ANGLE, EXCESS, PER_ANGLE, PER_A = map(
    Polynomial.named,
    ["sine", "cosine", "density", "balance", "angle", "excess", "per_angle", "per_a"],
)
IN_A = {
    "sine": BALANCE,
    "cosine": -2 * SINE * COSINE,
    "density": (1 / pi) * BALANCE,
    "balance": -2 * SINE * (BALANCE + 2 * COSINE * COSINE),
    "angle": COSINE,
    "excess": SINE * (SINE - 2 * EXCESS),
    "per_angle": -COSINE * PER_ANGLE * PER_ANGLE,
    "per_a": -PER_A * PER_A,
}
IN_B = {
    "sine": -2 * SINE * COSINE,
    "cosine": -BALANCE,
    "density": -2 * DENSITY * COSINE,
    "balance": -2 * COSINE * (BALANCE - 2 * SINE * SINE),
    "angle": -SINE,
    "excess": -ANGLE * SINE * SINE - COSINE * EXCESS,
    "per_angle": SINE * PER_ANGLE * PER_ANGLE,
}

# A function is given by its first derivatives, under their orders in a and b, and by any other that
# would cancel as the product rule writes it.
Derivatives = dict[tuple[int, int], Polynomial]
_LOG_A: Derivatives = {(1, 0): PER_A, (0, 1): ZERO}
_LOG_DENSITY: Derivatives = {(1, 0): PER_A - 2 * SINE, (0, 1): -2 * COSINE}
_ANGLE: Derivatives = {(1, 0): COSINE, (0, 1): -SINE}
_LOG_ANGLE: Derivatives = {
    (1, 0): COSINE * PER_ANGLE,
    (0, 1): -SINE * PER_ANGLE,
    (1, 1): PER_ANGLE * (SINE * SINE + COSINE * EXCESS * PER_ANGLE),
}


def _polynomial(given: Derivatives, in_a: int, in_b: int) -> Polynomial:
    if (in_a, in_b) in given:
        return given[in_a, in_b]
    if in_a > 1:
        return _polynomial(given, in_a - 1, in_b).derivative(IN_A)
    return _polynomial(given, in_a, in_b - 1).derivative(IN_B)


@dataclass(frozen=True, eq=False)
class OfTriangle:
    """A constant plus `factor` times a function of the triangle.

    The legs (a, b) are (scale, `direction`·(x − loc)), or (x, scale) if `exchanged`. A `folded`
    function is constant below x = 0.
    """

    given: Derivatives
    factor: float = 1
    direction: int = 1
    exchanged: bool = False
    folded: bool = False

    def derivative(self, orders: Counter[str], arguments: dict[str, Any]) -> Any:
        x, loc, scale = arguments["x"], arguments["loc"], arguments["scale"]
        if self.exchanged:
            triangle = Triangle(x, scale, 0.0)
        else:
            triangle = Triangle(scale, *two_sum(self.direction * x, -self.direction * loc))
        result = _derivative_of(self, orders["x"], orders["scale"]).evaluate(triangle)
        return np.where(x < 0, 0.0, result) if self.folded else result


@functools.cache
def _derivative_of(function: OfTriangle, in_x: int, in_scale: int) -> Polynomial:
    in_a, in_b = (in_x, in_scale) if function.exchanged else (in_scale, in_x)
    factor: float = function.factor * function.direction**in_x
    return factor * _polynomial(function.given, in_a, in_b)


def two_sum(first: Any, second: Any) -> tuple[Any, Any]:
    """Return the rounded sum, and what that lacks if it is finite."""
    total = first + second
    second_part = total - first
    low = (first - (total - second_part)) + (second - second_part)
    return total, np.where(np.isfinite(low), low, 0)


OF_TRIANGLE = {
    "cauchit.inverse": OfTriangle(_ANGLE, -1 / pi),
    "cauchy.entropy": OfTriangle(_LOG_A),
    "cauchy.logpdf": OfTriangle(_LOG_DENSITY),
    "cauchy.cdf": OfTriangle(_ANGLE, -1 / pi),
    "cauchy.logcdf": OfTriangle(_LOG_ANGLE, direction=-1),
    "cauchy.logsf": OfTriangle(_LOG_ANGLE),
    "halfcauchy.entropy": OfTriangle(_LOG_A),
    "halfcauchy.logpdf": OfTriangle(_LOG_DENSITY, folded=True),
    "halfcauchy.cdf": OfTriangle(_ANGLE, -2 / pi, folded=True),
    "halfcauchy.logcdf": OfTriangle(_LOG_ANGLE, exchanged=True, folded=True),
    "halfcauchy.logsf": OfTriangle(_LOG_ANGLE, folded=True),
}
