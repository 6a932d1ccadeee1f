"""First derivatives from the definitions alone, by running each on numbers that carry a slope."""

from __future__ import annotations

from fractions import Fraction
from typing import SupportsFloat

from .ball import ONE, ZERO, Ball
from .certain import bind, settle, tight
from .elementary import Elementary
from .formats import FLOAT64

# Terms that cancel exactly leave an interval around 0 at every precision. This is far below
# the product of any two floats.
_NEGLIGIBLE_BITS = 2400


class Dual(Ball):
    """A value, with its derivative in one argument."""

    __slots__ = ("slope", "value")

    def __init__(self, value: Ball, slope: Ball) -> None:
        super().__init__(value.centre, value.denominator, value.radius)
        self.value, self.slope = value, slope

    def __neg__(self) -> Dual:
        return Dual(-self.value, -self.slope)

    def __add__(self, other: Ball | int) -> Dual:
        if isinstance(other, Dual):
            return Dual(self.value + other.value, self.slope + other.slope)
        return Dual(self.value + other, self.slope)

    def __mul__(self, other: Ball | int) -> Dual:
        if isinstance(other, Dual):
            slope = self.slope * other.value + self.value * other.slope
            return Dual(self.value * other.value, slope)
        return Dual(self.value * other, self.slope * other)

    __radd__ = __add__
    __rmul__ = __mul__

    def reciprocal(self) -> Dual:
        value = self.value.reciprocal()
        return Dual(value, -self.slope * value * value)

    def known_to_be(self, exact: Ball) -> Dual:
        return Dual(exact, self.slope)


class _Differentiating(Elementary):
    """The elementary functions, with the chain rule."""

    def __init__(self, plain: Elementary) -> None:
        self._plain, self.pi = plain, plain.pi

    def atan_over_pi(self, z: Ball) -> Ball:
        if z.is_infinite or not isinstance(z, Dual):
            return self._plain.atan_over_pi(z)
        return Dual(self._plain.atan_over_pi(z.value), z.slope / (self.pi * (1 + z.value**2)))

    def tan_pi(self, q: Ball) -> Ball:
        if not isinstance(q, Dual):
            return self._plain.tan_pi(q)
        tangent = self._plain.tan_pi(q.value)
        return Dual(tangent, q.slope * self.pi * (1 + tangent**2))

    def exp(self, x: Ball) -> Ball:
        if not isinstance(x, Dual):
            return self._plain.exp(x)
        value = self._plain.exp(x.value)
        return Dual(value, x.slope * value)

    def log(self, x: Ball) -> Ball:
        if not isinstance(x, Dual):
            return self._plain.log(x)
        return Dual(self._plain.log(x.value), x.slope / x.value)


def slope(name: str, index: int, *args: SupportsFloat, bits: int) -> Fraction:
    """The derivative in one argument to a relative 2^-bits, at doubles that are no pole.

    Only an end of an interval may be infinite.

    >>> slope("cauchy.logpdf_dx", 0, 0.0, 0.0, 2.0, bits=60)
    Fraction(-1, 2)
    """
    if (call := bind(name, args, FLOAT64)) is None:
        raise ValueError(f"{args} is outside the domain of {name}")
    definition, exact = call
    exact[index] = Dual(exact[index], ONE)

    def attempt(m: Elementary) -> Ball:
        result = definition.formula(_Differentiating(m), *exact)
        found = result.slope if isinstance(result, Dual) else ZERO
        if (abs(found.centre) + found.radius) << _NEGLIGIBLE_BITS < found.denominator:
            return ZERO
        return tight(found, bits)

    found = settle(attempt, bits + 32)
    return Fraction(found.centre, found.denominator)
