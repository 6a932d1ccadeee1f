"""Derivatives of any order of the quantiles, on NumPy arrays.

A quantile is loc + scale·t, where t is the tangent of a linear function of p. So dt/dp is a
multiple of 1 + t², and every derivative is a polynomial in t, p and the scale, with t from the
kernel.
"""

from __future__ import annotations

import functools
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from math import pi
from typing import Any

import numpy as np

from .._kernels import FUNCTIONS
from .polynomial import ONE, Polynomial, Scaled

_DOUBLE = np.finfo(np.float64)
_LOWEST_NORMAL_LOG = -700.0

TANGENT, PROBABILITY, SCALE = map(Polynomial.named, ["tangent", "probability", "scale"])


class Quantile:
    """The quantities of the function `name` at `argument`, which is p or log p."""

    def __init__(self, name: str, argument: Any, scale: Any) -> None:
        self._function, self._argument = FUNCTIONS[name], argument
        self.scale = Scaled.of(scale)

    @cached_property
    def tangent(self) -> Scaled:
        """t. Where it is out of range, the kernel is asked for it at an extreme scale."""
        size = abs(self._at_scale(1.0))
        shift = np.where(size < _DOUBLE.tiny, _DOUBLE.maxexp - 1, 0)
        shift = np.where(size == np.inf, _DOUBLE.minexp - _DOUBLE.nmant, shift)
        return Scaled.of(self._at_scale(np.ldexp(1.0, shift)), -shift)

    @cached_property
    def probability(self) -> Scaled:
        """exp(log p), as three factors so that it outlasts the range of scale·t."""
        first = np.maximum(self._argument, _LOWEST_NORMAL_LOG)
        second = np.maximum(self._argument - first, _LOWEST_NORMAL_LOG)
        a, b, c = (
            Scaled.of(np.exp(log)) for log in (first, second, self._argument - first - second)
        )
        return Scaled(a.mantissa * b.mantissa * c.mantissa, a.exponent + b.exponent + c.exponent)

    def _at_scale(self, scale: Any) -> Any:
        parameters = (0.0, scale)[3 - self._function.kernel.arity :]
        return self._function(self._argument, *parameters, None)


@dataclass(frozen=True)
class OfQuantile:
    """The kernel `name`, for which dt/dp = `rate`·(1 + t²). It takes log p if `of_log`."""

    name: str
    rate: float
    of_log: bool = False

    def derivative(self, orders: Counter[str], arguments: dict[str, Any]) -> Any:
        quantile = Quantile(self.name, arguments["x"], arguments["scale"])
        return _derivative_of(self, orders["x"], orders["scale"]).evaluate(quantile)


@functools.cache
def _derivative_of(function: OfQuantile, in_x: int, in_scale: int) -> Polynomial:
    if in_scale:
        return _derivative_of(function, in_x, in_scale - 1).derivative({"scale": ONE})
    if not in_x:
        return SCALE * TANGENT
    slope = function.rate * (ONE + TANGENT * TANGENT)
    rules = {
        "tangent": slope * PROBABILITY if function.of_log else slope,
        "probability": PROBABILITY,
    }
    return _derivative_of(function, in_x - 1, 0).derivative(rules)


OF_QUANTILE = {
    "cauchit.link": OfQuantile("cauchy.ppf", pi),
    "cauchy.ppf": OfQuantile("cauchy.ppf", pi),
    "cauchy.ilogcdf": OfQuantile("cauchy.ilogcdf", pi, of_log=True),
    "cauchy.ilogsf": OfQuantile("cauchy.ilogsf", -pi, of_log=True),
    "halfcauchy.ppf": OfQuantile("halfcauchy.ppf", pi / 2),
    "halfcauchy.isf": OfQuantile("halfcauchy.isf", -pi / 2),
    "halfcauchy.ilogcdf": OfQuantile("halfcauchy.ilogcdf", pi / 2, of_log=True),
    "halfcauchy.ilogsf": OfQuantile("halfcauchy.ilogsf", -pi / 2, of_log=True),
}
