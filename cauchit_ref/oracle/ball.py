"""Exact arithmetic on numbers that are known to within a radius."""

from __future__ import annotations


class Undecided(ArithmeticError):
    """A ball is too wide for what was asked of it: try again at a higher precision."""


class Ball:
    """The interval (centre ± radius) / denominator, in integers.

    Nothing here rounds, so a sum that cancels loses nothing and rational input gives a rational
    result (radius 0). Denominator 0 is an infinity with the sign of the centre. Expressions are
    a few operations deep, so reducing to lowest terms would cost more than it saves.
    """

    __slots__ = ("centre", "denominator", "radius")

    def __init__(self, centre: int, denominator: int = 1, radius: int = 0) -> None:
        self.centre = centre
        self.denominator = denominator
        self.radius = radius

    @property
    def is_zero(self) -> bool:
        return not self.centre and not self.radius

    @property
    def is_infinite(self) -> bool:
        return not self.denominator

    @property
    def is_negative(self) -> bool:
        if self.radius and abs(self.centre) <= self.radius:
            raise Undecided
        return self.centre < 0

    def equals(self, other: Ball | None) -> bool:
        """Whether two exact numbers, which may be infinite, are the same."""
        return (
            other is not None and (self - other).is_zero and self.is_negative == other.is_negative
        )

    def known_to_be(self, exact: Ball) -> Ball:
        """Give up the interval for the number that it has been shown to hold."""
        return exact

    def __neg__(self) -> Ball:
        return Ball(-self.centre, self.denominator, self.radius)

    def __abs__(self) -> Ball:
        return Ball(abs(self.centre), self.denominator, self.radius)

    def __add__(self, other: Ball | int) -> Ball:
        if isinstance(other, int):
            return Ball(self.centre + other * self.denominator, self.denominator, self.radius)
        return Ball(
            self.centre * other.denominator + other.centre * self.denominator,
            self.denominator * other.denominator,
            self.radius * other.denominator + other.radius * self.denominator,
        )

    def __mul__(self, other: Ball | int) -> Ball:
        if isinstance(other, int):
            return Ball(self.centre * other, self.denominator, self.radius * abs(other))
        return Ball(
            self.centre * other.centre,
            self.denominator * other.denominator,
            abs(self.centre) * other.radius + self.radius * (abs(other.centre) + other.radius),
        )

    __radd__ = __add__
    __rmul__ = __mul__

    def __sub__(self, other: Ball | int) -> Ball:
        return self + -other

    def __rsub__(self, other: int) -> Ball:
        return -self + other

    def __pow__(self, exponent: int) -> Ball:
        return self if exponent == 1 else self * self ** (exponent - 1)

    def __truediv__(self, other: Ball) -> Ball:
        return self * other.reciprocal()

    def __rtruediv__(self, other: int) -> Ball:
        return self.reciprocal() * other

    def reciprocal(self) -> Ball:
        c, d, r = self.centre, self.denominator, self.radius
        if not r:
            return Ball(-d, -c) if c < 0 else Ball(d, c)
        if abs(c) <= r:
            raise Undecided
        return Ball(d * c, c * c - r * r, d * r)  # d / (c ± r) = d (c ∓ r) / (c² − r²)


ZERO = Ball(0)
HALF = Ball(1, 2)
ONE = Ball(1)
INFINITY = Ball(1, 0)
