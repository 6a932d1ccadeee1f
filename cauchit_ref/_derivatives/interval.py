"""Derivatives of any order of the probability P of an interval and of its logarithm.

Each end has a `Triangle` with the legs s, the scale, and A or B, the end less loc. With p and q the
densities there, the slopes in loc and scale are differences that can be factored:

    ∂P/∂loc = p − q = (B − A)·(A + B)·π·p·q/s        ∂P/∂s = (B − A)·(A·B − s²)·π·p·q/s²

Their own slopes in loc and scale are multiples of these two, so no order cancels as the ends meet.
"""

from __future__ import annotations

import functools
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from math import pi
from typing import Any

import numpy as np

from .. import cauchy
from .polynomial import Polynomial, Scaled
from .triangle import IN_A, IN_B, Triangle, two_sum


def _unit(*terms: Any) -> Any:
    """Return the power of two in which a sum of some terms cannot overflow."""
    sizes = np.nan_to_num(np.abs(np.broadcast_arrays(*terms)), posinf=0)
    return 3 * (sizes.max(axis=0) > 2.0**1020)


def _less(end: Any, loc: Any, unit: Any) -> tuple[Any, Any]:
    return two_sum(end / 2.0**unit, -loc / 2.0**unit)


def _triangle(end: Any, loc: Any, scale: Any) -> Triangle:
    unit = _unit(end, loc) * np.isfinite(end)
    return Triangle(scale, *_less(end, loc, unit), unit)


class TwoTriangles:
    """The quantities of an interval. Each is computed when first used.

    An infinite one has no unit, so that two of them cancel exactly.
    """

    def __init__(self, a: Any, b: Any, loc: Any, scale: Any) -> None:
        self._arguments = a, b, loc, scale
        self.start, self.stop = _triangle(a, loc, scale), _triangle(b, loc, scale)
        unit = _unit(a, b) * (np.isfinite(a) & np.isfinite(b))
        self._width = Scaled.of(np.where(a == b, 0, b / 2.0**unit - a / 2.0**unit), unit)

    @cached_property
    def _common(self) -> Scaled:
        """(B − A)·π·p·q/s."""
        product = self._width.times(self.start.density).times(self.stop.density)
        return product.times(Scaled(pi / self.start.a.mantissa, -self.start.a.exponent))

    @cached_property
    def in_loc(self) -> Scaled:
        *ends, loc, _ = self._arguments
        unit = _unit(*ends, loc)
        (a, a_low), (b, b_low) = (_less(end, loc, unit) for end in ends)
        total = np.where(a == -b, 0, a + b) + (a_low + b_low)
        return self._common.times(Scaled.of(total, unit * np.isfinite(total)))

    @cached_property
    def in_scale(self) -> Scaled:
        scale, product = self.start.a, self.start.b.times(self.stop.b).times(self.start.per_a)
        unit = np.maximum(product.exponent, scale.exponent)
        difference = product.in_units_of(unit) - scale.in_units_of(unit)
        return self._common.times(Scaled.of(difference, unit))

    @cached_property
    def per_probability(self) -> Scaled:
        """1/P. Where P underflows, it is (B − A)·√(p·q)."""
        a, b, loc, scale = self._arguments
        probability = cauchy.between(a, b, loc=loc, scale=scale)
        mantissa, exponent = self.start.density.times(self.stop.density)
        root = Scaled(np.sqrt(np.ldexp(mantissa, exponent % 2)), exponent // 2)
        small, usual = self._width.times(root), Scaled.of(probability)
        is_small = probability < np.finfo(np.float64).tiny
        mantissa, exponent = (np.where(is_small, *pair) for pair in zip(small, usual, strict=True))
        return Scaled(1 / mantissa, -exponent)


def _of_end(end: str, rules: dict[str, Polynomial]) -> dict[str, Polynomial]:
    names = ("sine", "cosine", "balance", "density")
    return {f"{end}.{name}": rules[name].prefixed(f"{end}.") for name in names}


def _both(name: str) -> tuple[Polynomial, Polynomial]:
    return Polynomial.named(f"start.{name}"), Polynomial.named(f"stop.{name}")


IN_LOC, IN_SCALE, PER_PROBABILITY = map(Polynomial.named, ["in_loc", "in_scale", "per_probability"])
_DENSITY, _SINE, _COSINE, _BALANCE = map(_both, ["density", "sine", "cosine", "balance"])
_SINES, _COSINES = _SINE[0] + _SINE[1], _COSINE[0] + _COSINE[1]
_FIRST = {"x": -_DENSITY[0], "x1": _DENSITY[1], "loc": IN_LOC, "scale": IN_SCALE}
_MIXED, _TWICE_IN_LOC = IN_SCALE * _COSINES - IN_LOC * _SINES, IN_SCALE * _SINES + IN_LOC * _COSINES
_RULES = {
    "x": _of_end("start", IN_B)
    | {"in_loc": -2 * _COSINE[0] * _DENSITY[0], "in_scale": (-1 / pi) * _BALANCE[0]},
    "x1": _of_end("stop", IN_B)
    | {"in_loc": 2 * _COSINE[1] * _DENSITY[1], "in_scale": (1 / pi) * _BALANCE[1]},
    "loc": {name: -rule for name, rule in (_of_end("start", IN_B) | _of_end("stop", IN_B)).items()}
    | {"in_loc": _TWICE_IN_LOC, "in_scale": _MIXED},
    "scale": _of_end("start", IN_A)
    | _of_end("stop", IN_A)
    | {"in_loc": _MIXED, "in_scale": -_TWICE_IN_LOC},
}


@functools.cache
def _polynomial(variables: tuple[str, ...], is_logarithm: bool) -> Polynomial:
    *earlier, last = variables
    if not earlier:
        return _FIRST[last] * PER_PROBABILITY if is_logarithm else _FIRST[last]
    rules = _RULES[last] | {"per_probability": -_FIRST[last] * PER_PROBABILITY * PER_PROBABILITY}
    return _polynomial(tuple(earlier), is_logarithm).derivative(rules)


@dataclass(frozen=True)
class OfInterval:
    """P or log P. If `folded`, P is doubled, and an end below 0 counts as 0."""

    is_logarithm: bool
    folded: bool

    def derivative(self, orders: Counter[str], arguments: dict[str, Any]) -> Any:
        start = 0 if self.folded else -np.inf
        a, b = (np.maximum(arguments[name], start) for name in ("x", "x1"))
        interval = TwoTriangles(a, b, arguments["loc"], arguments["scale"])
        result = _polynomial(tuple(orders.elements()), self.is_logarithm).evaluate(interval)
        is_flat = self.is_logarithm & (arguments["x1"] < start)
        for end in (arguments[name] for name in ("x", "x1") if orders[name]):
            is_flat = is_flat | (end < start) | np.isinf(end)
        return np.where(is_flat, 0, result * (2 if self.folded and not self.is_logarithm else 1))


OF_INTERVAL = {
    f"{family}.{member}": OfInterval(member == "logbetween", family == "halfcauchy")
    for family in ("cauchy", "halfcauchy")
    for member in ("between", "logbetween")
}
