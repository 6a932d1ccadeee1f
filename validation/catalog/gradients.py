"""What autodiff should return: one more function for each derivative that an entry states.

>>> gradient = GRADIENTS["cauchit.change d/deta0"]
>>> gradient.parent.name, gradient.rounded((1.0, 5.0), "float32")
('cauchit.change', -0.15915493667125702)
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from .entries import CATALOG
from .formats import Info
from .function import STANDARD, Derivative, Function, Subject
from .points import Arguments, Floats, Mask
from .region import Region, is_moderate, listed

_MAX_ULP = 16
_LOC, _SCALE = -3.0, 2.0  # a power of two, so that (x - loc)/scale is a round number again


@dataclass(frozen=True, kw_only=True)
class Gradient(Function):
    """The derivative of a function in one of its arguments."""

    parent: Function
    index: int
    """Which argument."""
    derivative: Derivative

    @property
    def identifier(self) -> str:
        return self.parent.identifier

    def is_judged(self, args: Arguments) -> Mask:
        """Say which points are moderate and valid, and not at a pole, which has no slope."""
        with np.errstate(all="ignore"):
            pole: Mask = self.in_support(args) & np.isinf(self.parent.kernel(*args))
        return is_moderate(args) & self.in_domain(args) & ~pole

    def _compiled(self, *args: Any, out: Floats | None = None) -> Any:
        values = self._reference.kernel(*self.derivative.at(*args), out=out)
        values *= self.derivative.sign
        return values

    def rounded(self, point: tuple[float, ...], dtype: str) -> float:
        # Adding 0 gives a zero no sign, as a derivative that is 0 has none.
        return self.derivative.sign * self._reference.rounded(self._at(point), dtype) + 0

    def ulp_error(self, got: float, point: tuple[float, ...], dtype: str) -> float:
        return self._reference.ulp_error(self.derivative.sign * got, self._at(point), dtype)

    def approximate(self, point: tuple[float, ...], bits: int) -> Fraction | float:
        return self.derivative.sign * self._reference.approximate(self._at(point), bits)

    def condition(self, point: tuple[float, ...]) -> float:
        known = self.derivative.condition
        return self._reference.condition(self._at(point)) if known is None else known

    @property
    def _reference(self) -> Function:
        return CATALOG[self.derivative.function]

    def _at(self, point: tuple[float, ...]) -> tuple[float, ...]:
        return tuple(map(float, self.derivative.at(*point)))


def _round_numbers(info: Info) -> list[float]:
    """Return the positive numbers at which people make a formula change branch."""
    tens = (float(f"1e{power}") for power in range(-30, 31))
    twos = (2.0**power for power in range(-64, 65))
    numbers = {*tens, *twos, *(n / 8 for n in range(1, 33)), *(n / 10 for n in range(1, 10))}
    return sorted(x for x in {*numbers, *range(1, 51)} if float(info.tiny) < x < float(info.max))


def _thresholds(function: Function) -> list[Region]:
    """Return the regions in which a kink would be, since a random point never lands on one."""
    name, reason = "round numbers", "a formula may change branch here, and have a kink"

    def axis(info: Info) -> list[float]:
        sizes = _round_numbers(info)
        if function.first.is_probability:
            return sorted({p for size in sizes if size < 1 for p in (size, 1 - size)})
        return [0, *sizes, *(-size for size in sizes)]

    def moved(x: float) -> tuple[float, ...]:
        loc = (_LOC,) if "loc" in function.parameters else ()
        return x if function.first.is_probability else sum(loc) + _SCALE * x, *loc, _SCALE

    if len(function.variables) > 1:
        few = (0, 0.25, 0.5, 1, 2, 4, -0.25, -0.5, -1, -2, -4)
        return [listed(name, reason, lambda info: list(product(few, few)))]
    if not function.variables:
        return [listed(name, reason, lambda f: [[x] for x in _round_numbers(f)], standard=False)]
    standard = [STANDARD[each] for each in function.parameters]
    regions = [listed(name, reason, lambda f: [(x, *standard) for x in axis(f)])]
    if function.parameters:
        shifted = f"{name} with parameters"
        regions.append(listed(shifted, reason, lambda f: list(map(moved, axis(f))), standard=False))
    return regions


def _gradient(parent: Function, index: int, derivative: Derivative) -> Gradient:
    argument = parent.arguments[index]
    return Gradient(
        f"{parent.name} d/d{argument}",
        parent.signature,
        f"the derivative of {parent.name} in {argument}, by autodiff",
        (*parent.regions, *_thresholds(parent)),
        max_ulp=_MAX_ULP,
        terms=derivative.terms,
        support_start=parent.support_start,
        part_of=parent.name,
        parent=parent,
        index=index,
        derivative=derivative,
    )


GRADIENTS = {
    gradient.name: gradient
    for parent in CATALOG.values()
    for index, derivative in enumerate(parent.derivatives)
    if derivative.function in CATALOG
    for gradient in [_gradient(parent, index, derivative)]
}


def with_gradients(subjects: Iterable[Subject]) -> list[Subject]:
    """Put each function's gradients after it, in the same dtypes."""
    dtypes: dict[str, list[str]] = {}
    for function, dtype in subjects:
        dtypes.setdefault(function.name, []).append(dtype)
    return [
        (function, dtype)
        for name in dtypes
        for function in (CATALOG[name], *(g for g in GRADIENTS.values() if g.parent.name == name))
        for dtype in dtypes[name]
    ]
