"""For each function, how to evaluate it on NumPy arrays and which functions its derivatives are.

A derivative is named as the kernels are: `cauchy.logcdf_dx_dscale` is the derivative of
`cauchy.logcdf_dx` in the scale. Every such name has a rule, so derivatives of every order exist. It
is evaluated by the correctly rounded kernel if there is one, and otherwise from its closed form.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..._kernels import FUNCTIONS
from ._quantiles import OF_QUANTILE
from ._triangle import OF_TRIANGLE

_CLOSED_FORMS = OF_TRIANGLE | OF_QUANTILE
_ARGUMENTS = {"cauchit": ("x",), "cauchy": ("x", "loc", "scale"), "halfcauchy": ("x", "scale")}

# Kernels that are derivatives, under other names.
_SYSTEMATIC_NAME = {
    "cauchit.deriv": "cauchit.link_dp",
    "cauchit.deriv2": "cauchit.link_dp_dp",
    "cauchit.inverse_deriv": "cauchit.inverse_dx",
    "cauchit.inverse_deriv2": "cauchit.inverse_dx_dx",
    "cauchy.pdf": "cauchy.cdf_dx",
    "halfcauchy.pdf": "halfcauchy.cdf_dx",
}
_KERNEL_NAME = {systematic: name for name, systematic in _SYSTEMATIC_NAME.items()}
# Functions whose derivatives are minus another's, but for a quantile's in loc.
_MIRROR = {"cauchy.sf": "cauchy.cdf", "halfcauchy.sf": "halfcauchy.cdf", "cauchy.isf": "cauchy.ppf"}


class Partial(NamedTuple):
    """A partial derivative: plus or minus the function `name` of some of the same arguments."""

    name: str
    arguments: slice
    negated: bool = False


ONE = Partial("one", slice(0))  # of a quantile in loc


class Rule(NamedTuple):
    """`partials` has one entry for each argument, which is None where the derivative is 0."""

    evaluate: Callable[..., Any]
    partials: tuple[Partial | None, ...]


@functools.cache
def rule(name: str) -> Rule:
    if name == ONE.name:
        return Rule(lambda: np.float32(1), ())
    if name.endswith(".sample"):  # Only its cast differs from the quantile's.
        return rule(name.replace("sample", "ppf"))
    if name == "cauchit.change":
        density = "cauchit.inverse_deriv"
        ends = Partial(density, slice(0, 1), negated=True), Partial(density, slice(1, 2))
        return Rule(_kernel(name), ends)
    derivative = _Derivative.named(_SYSTEMATIC_NAME.get(name, _MIRROR.get(name, name)))
    partials = tuple(derivative.partial(each, name in _MIRROR) for each in derivative.arguments)
    kernel_name = _KERNEL_NAME.get(name, name)
    return Rule(_kernel(kernel_name) if kernel_name in FUNCTIONS else derivative.evaluate, partials)


def _kernel(name: str) -> Callable[..., Any]:
    function = FUNCTIONS[name]
    return lambda *arguments: function(*arguments, None)


@dataclass(frozen=True)
class _Derivative:
    """The derivative of the kernel `base`, of the given orders in its first argument and scale."""

    base: str
    in_x: int
    in_scale: int

    @classmethod
    def named(cls, name: str) -> _Derivative:
        base = re.sub("(_dx|_dp|_dscale)*$", "", name)
        if base not in _CLOSED_FORMS:
            raise NotImplementedError(f"{name} has no derivative rule")
        return cls(base, name.count("_dx") + name.count("_dp"), name.count("_dscale"))

    @property
    def name(self) -> str:
        suffix = "_dp" if self.base in OF_QUANTILE else "_dx"
        return self.base + suffix * self.in_x + "_dscale" * self.in_scale

    @property
    def arguments(self) -> tuple[str, ...]:
        family, member = self.base.split(".")
        return ("scale",) if member == "entropy" else _ARGUMENTS[family]

    def partial(self, argument: str, negated: bool) -> Partial | None:
        if argument == "scale":
            return Partial(replace(self, in_scale=self.in_scale + 1).name, slice(None), negated)
        if argument == "loc" and self.base in OF_QUANTILE:
            return None if self.in_x or self.in_scale else ONE
        in_x = replace(self, in_x=self.in_x + 1).name
        return Partial(in_x, slice(None), not negated if argument == "loc" else negated)

    def evaluate(self, *arrays: Any) -> Any:
        doubles = [np.asarray(array, np.float64) for array in arrays]
        given = {"x": 0.0, "loc": 0.0, "scale": 1.0} | dict(
            zip(self.arguments, doubles, strict=True)
        )
        result = _CLOSED_FORMS[self.base].derivative(self.in_x, self.in_scale, **given)
        if self.base.startswith("halfcauchy.") and self.base in OF_TRIANGLE:
            result = np.where(given["x"] < 0, 0.0, result)
        outside_the_domain = np.isnan(FUNCTIONS[self.base](*doubles, None))
        return np.where(outside_the_domain, np.nan, result)
