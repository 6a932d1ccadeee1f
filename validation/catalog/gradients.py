"""What autodiff should return: one more function for each argument of each entry.

The library's derivative rules screen the answers, and the oracle differentiates the definitions.

>>> gradient = GRADIENTS["cauchit.change d/deta0"]
>>> gradient.parent.name, gradient.rounded((1.0, 5.0), "float32")
('cauchit.change', -0.15915493667125702)
"""

import functools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, product
from operator import itemgetter
from typing import Any

import numpy as np

from cauchit_ref import oracle
from cauchit_ref._derivatives import first_derivative, is_correctly_rounded
from cauchit_ref._derivatives.rules import DerivativeRule
from cauchit_ref.oracle.dual import slope

from .entries import CATALOG
from .formats import FORMATS
from .function import STANDARD, Function, Subject
from .points import Arguments, Floats, Mask
from .region import is_moderate
from .tolerance import in_range

_MAX_ULP = 16
_CLOSED_FORM_ULP = 8  # twice the 4 epsilon that the rules state, for a value near a power of two
_BITS = 100


@dataclass(frozen=True, kw_only=True)
class Gradient(Function):
    """The derivative of a function in one of its arguments."""

    parent: Function
    index: int
    """Which argument."""

    @property
    def identifier(self) -> str:
        return self.parent.identifier

    def is_judged(self, args: Arguments) -> Mask:
        """Say which points are valid and moderate, but for ends of intervals, and at no pole."""
        with np.errstate(all="ignore"):
            is_reached = args[len(self.variables) - 1] >= self.support_start
            pole: Mask = is_reached & np.isinf(self.parent.kernel(*args))
        is_covered = in_range(self, args) if len(self.variables) > 1 else is_moderate(args)
        return is_covered & self.in_domain(args) & ~pole

    def _compiled(self, *args: Any, out: Floats | None = None) -> Any:
        return first_derivative(self.parent.name, self.index, *args)

    def approximate(self, point: tuple[float, ...], bits: int) -> Fraction:
        return slope(self.parent.name, self.index, *point, bits=bits)

    def rounded(self, point: tuple[float, ...], dtype: str) -> float:
        return oracle.nearest(self.approximate(point, _BITS), dtype)

    def ulp_error(self, got: float, point: tuple[float, ...], dtype: str) -> float:
        true = self.approximate(point, _BITS)
        if not (math.isfinite(got) and math.isfinite(oracle.nearest(true, dtype))):
            return 0.0 if got == oracle.nearest(true, dtype) else math.inf
        unit = Fraction(float(FORMATS[dtype].ulp(oracle.nearest(true))))
        return oracle.nearest(abs(Fraction(got) - true) / unit)

    @np.errstate(all="ignore")
    def condition(self, point: tuple[float, ...]) -> float:
        first = DerivativeRule(self.parent.name).partials[self.index]
        second = first and first.of and first.rule.partials[0]
        if not (first and second):
            return 0.0
        args = [np.float64(point[k]) for k in first.of]
        rise = second.rule.evaluate(*(args[k] for k in second.of))
        return float(abs(args[0] * rise / first.rule.evaluate(*args)))


def gradient_name(parent: Function, argument: str) -> str:
    """Return the name under which a gradient is reported."""
    return f"{parent.name} d/d{argument}"


def _terms(parent: Function, index: int) -> Callable[..., Iterable[Floats | float]] | None:
    """Where a derivative is a difference, its terms are about the value over a length."""
    argument, partial = parent.arguments[index], DerivativeRule(parent.name).partials[index]
    if argument not in parent.cancelling_slopes:
        kernel = partial and partial.rule.kernel
        return CATALOG[kernel].terms if kernel and len(parent.variables) == 1 else None

    if parent.joint_coordinate:
        return functools.partial(_terms_of_an_interval, parent, argument)

    def terms(*args: Floats) -> list[Floats]:
        given: dict[str, Any] = STANDARD | dict(zip(parent.arguments, args, strict=True))
        # The length is the distance to a singular point, which that log cdf has at 0.
        height = 0 if parent.name.startswith("halfcauchy.logcdf") else given["scale"]
        across = np.hypot(args[0] - given["loc"], height)
        return [parent.kernel(*args) / (given["scale"] if argument == "scale" else across)]

    return terms


def _terms_of_an_interval(parent: Function, argument: str, *args: Floats) -> list[Floats]:
    """Its slopes are multiples of A + B and of A·B − scale², with A and B the ends less loc."""
    a, b, *loc, scale = args
    start, stop = (np.maximum(end, parent.support_start) - sum(loc) for end in (a, b))
    across, further = np.hypot(start, scale), np.hypot(stop, scale)
    terms = [start, stop] if argument == "loc" else [start * stop / scale, scale]
    # This is the sine of the angle under which the interval is seen, over the scale.
    width = np.abs(np.maximum(b, parent.support_start) - np.maximum(a, parent.support_start))
    factor = width / across / further
    if parent.is_ordered:  # over the angle itself
        angle = np.arctan2(factor * scale, (scale * scale + start * stop) / across / further)
        factor = np.where(angle < 1e-9, 1, factor * scale / angle)
    else:
        factor *= scale * (1 if loc else 2) / np.pi
    return [term / across / further * factor for term in terms]


def _gradient(parent: Function, index: int) -> Gradient:
    return Gradient(
        gradient_name(parent, parent.arguments[index]),
        parent.signature,
        f"the derivative of {parent.name} in {parent.arguments[index]}, by autodiff",
        parent.regions,
        max_ulp=_MAX_ULP,
        terms=_terms(parent, index),
        support_start=parent.support_start,
        is_ordered=parent.is_ordered,
        kernel_ulp=0.5 if is_correctly_rounded(parent.name, index) else _CLOSED_FORM_ULP,
        joint_coordinate=parent.joint_coordinate,
        part_of=parent.name,
        parent=parent,
        index=index,
    )


GRADIENTS = {
    gradient.name: gradient
    for parent in CATALOG.values()
    for gradient in (_gradient(parent, index) for index in range(len(parent.arguments)))
}


def with_gradients(subjects: Iterable[Subject]) -> list[Subject]:
    """Put each function's gradients after it, in the same dtypes."""
    listed: list[Subject] = []
    for function, group in groupby(subjects, key=itemgetter(0)):
        gradients = [each for each in GRADIENTS.values() if each.parent is function]
        listed += product([function, *gradients], [dtype for _, dtype in group])
    return listed
