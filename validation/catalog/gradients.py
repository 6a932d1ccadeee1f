"""What autodiff should return: one more function for each derivative that an entry states.

>>> gradient = GRADIENTS["cauchit.change d/deta0"]
>>> gradient.parent.name, gradient.rounded((1.0, 5.0), "float32")
('cauchit.change', -0.15915493667125702)
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, product
from operator import itemgetter
from typing import Any

import numpy as np

from .entries import CATALOG
from .function import Derivative, Function, Subject
from .points import Arguments, Floats, Mask
from .region import is_moderate

_MAX_ULP = 16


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
            known = self.derivative.holds(*args) if self.derivative.holds else True
        return is_moderate(args) & self.in_domain(args) & ~pole & known

    def _compiled(self, *args: Any, out: Floats | None = None) -> Any:
        values = self._reference.kernel(*self.derivative.at(*args), out=out)
        values *= self.derivative.factor
        return values

    def rounded(self, point: tuple[float, ...], dtype: str) -> float:
        # Adding 0 gives a zero no sign, as a derivative that is 0 has none.
        return self.derivative.factor * self._reference.rounded(self._at(point), dtype) + 0

    def ulp_error(self, got: float, point: tuple[float, ...], dtype: str) -> float:
        return self._reference.ulp_error(got / self.derivative.factor, self._at(point), dtype)

    def approximate(self, point: tuple[float, ...], bits: int) -> Fraction | float:
        return self.derivative.factor * self._reference.approximate(self._at(point), bits)

    def condition(self, point: tuple[float, ...]) -> float:
        known = self.derivative.condition
        return self._reference.condition(self._at(point)) if known is None else known

    @property
    def _reference(self) -> Function:
        return CATALOG[self.derivative.function]

    def _at(self, point: tuple[float, ...]) -> tuple[float, ...]:
        return tuple(map(float, self.derivative.at(*point)))


def gradient_name(parent: Function, argument: str) -> str:
    """Return the name under which a gradient is reported."""
    return f"{parent.name} d/d{argument}"


def _gradient(parent: Function, index: int, derivative: Derivative) -> Gradient:
    return Gradient(
        gradient_name(parent, parent.arguments[index]),
        parent.signature,
        f"the derivative of {parent.name} in {parent.arguments[index]}, by autodiff",
        parent.regions,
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
    if derivative
    for gradient in [_gradient(parent, index, derivative)]
}


def with_gradients(subjects: Iterable[Subject]) -> list[Subject]:
    """Put each function's gradients after it, in the same dtypes."""
    listed: list[Subject] = []
    for function, group in groupby(subjects, key=itemgetter(0)):
        gradients = [each for each in GRADIENTS.values() if each.parent is function]
        listed += product([function, *gradients], [dtype for _, dtype in group])
    return listed
