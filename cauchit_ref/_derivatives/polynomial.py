"""Polynomials in named quantities: differentiated exactly, and evaluated without overflow."""

from __future__ import annotations

import functools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

# 0 and ∞ count as 2 to this power, down and up. A product then comes out as its limit, never NaN.
_FAR = 1 << 20

Monomial = tuple[str, ...]


class Scaled(NamedTuple):
    """The numbers mantissa·2^exponent, whose products neither overflow nor underflow."""

    mantissa: Any
    exponent: Any

    @classmethod
    def of(cls, values: Any, exponent: Any = 0) -> Scaled:
        """Return `values`·2^`exponent`."""
        mantissa, own = np.frexp(values)
        infinite, zero = np.isinf(values), values == 0
        mantissa = np.where(zero, 0.5, np.where(infinite, np.copysign(0.5, values), mantissa))
        return cls(mantissa, np.where(zero, -_FAR, np.where(infinite, _FAR, own)) + exponent)

    def times(self, other: Scaled) -> Scaled:
        return Scaled(self.mantissa * other.mantissa, self.exponent + other.exponent)

    def in_units_of(self, exponent: Any) -> Any:
        return np.ldexp(self.mantissa, self.exponent - exponent)


class Polynomial:
    """A sum of monomials with real coefficients. A monomial lists a name once for each power."""

    def __init__(self, terms: Iterable[tuple[Monomial, float]] = ()) -> None:
        collected: dict[Monomial, float] = defaultdict(float)
        for names, coefficient in terms:
            collected[tuple(sorted(names))] += coefficient
        self.terms = [term for term in collected.items() if term[1]]

    @classmethod
    def named(cls, name: str) -> Polynomial:
        return cls([((name,), 1)])

    def prefixed(self, prefix: str) -> Polynomial:
        """Return the same polynomial, with a prefix to every name."""
        return Polynomial((tuple(prefix + n for n in names), c) for names, c in self.terms)

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial(self.terms + other.terms)

    def __mul__(self, other: Polynomial) -> Polynomial:
        return Polynomial((m + n, c * d) for m, c in self.terms for n, d in other.terms)

    def __rmul__(self, factor: float) -> Polynomial:
        return Polynomial((names, factor * coefficient) for names, coefficient in self.terms)

    def __neg__(self) -> Polynomial:
        return -1 * self

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def derivative(self, of_each: Mapping[str, Polynomial]) -> Polynomial:
        """Apply the product rule, given the derivative of each quantity that is not constant."""
        return Polynomial(
            (names[:place] + names[place + 1 :] + inner_names, coefficient * inner_coefficient)
            for names, coefficient in self.terms
            for place, name in enumerate(names)
            for inner_names, inner_coefficient in of_each.get(name, ZERO).terms
        )

    def evaluate(self, quantities: object) -> Any:
        """Return the value in float64, taking each name as a `Scaled` attribute of `quantities`."""
        terms = []
        for names, coefficient in self.terms:
            factors: list[Scaled] = [attrgetter(name)(quantities) for name in names]
            mantissa = coefficient * math.prod(factor.mantissa for factor in factors)
            terms.append(Scaled(mantissa, sum(factor.exponent for factor in factors)))
        if not terms:
            return 0.0
        unit = functools.reduce(np.maximum, [term.exponent for term in terms])
        return np.ldexp(sum(term.in_units_of(unit) for term in terms), unit)


ZERO, ONE = Polynomial(), Polynomial([((), 1)])
