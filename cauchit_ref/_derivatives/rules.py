"""For each function, how to evaluate it on NumPy arrays and which functions its derivatives are.

Every derivative of a rule is a rule, so derivatives of every order exist. Each is evaluated by
the correctly rounded kernel if there is one, and otherwise from its closed form.
"""

from __future__ import annotations

import functools
from collections import Counter
from typing import Any, NamedTuple, Protocol

import numpy as np

from .._kernels import FUNCTIONS
from .._kernels.functions import TABLE
from .interval import OF_INTERVAL
from .quantiles import OF_QUANTILE
from .triangle import OF_TRIANGLE
from .unflushed import call_unflushed


class DerivativeRule(NamedTuple):
    """The function `name`, differentiated in its arguments of these `indices`, which ascend."""

    name: str
    indices: tuple[int, ...] = ()

    @property
    @functools.cache  # noqa: B019  (there are few rules)
    def kernel(self) -> str | None:
        """The name of the kernel that computes it, if there is one."""
        return self.name if not self.indices and self.name in FUNCTIONS else _KERNEL_OF.get(self)

    @property
    @functools.cache  # noqa: B019
    def partials(self) -> tuple[Partial | None, ...]:
        """Its derivative in each of its arguments, or None where that is 0."""
        return tuple(_partial(self, argument) for argument in _ARGUMENTS[self.name])

    def evaluate(self, *arrays: Any) -> Any:
        """Return its values. A closed form gives float64, whatever the arrays' dtype."""
        if kernel := self.kernel:
            return FUNCTIONS[kernel](*arrays, None)
        return np.float32(1) if self == ONE else call_unflushed(_from_closed_form, self, arrays)


class Partial(NamedTuple):
    """A partial derivative: plus or minus a `rule`, taken `of` the arguments with these indices."""

    rule: DerivativeRule
    of: tuple[int, ...]
    negated: bool = False


class ClosedForm(Protocol):
    def derivative(self, orders: Counter[str], arguments: dict[str, Any]) -> Any:
        """Return the derivative of the given order in each argument. Both go by its name."""


ONE = DerivativeRule("one")  # the constant, which takes no arguments

_ARGUMENTS = {row.name: row.arguments for row in TABLE} | {ONE.name: ()}
_CLOSED_FORMS: dict[str, ClosedForm] = {**OF_TRIANGLE, **OF_QUANTILE, **OF_INTERVAL}


def _derivative(name: str, *variables: str) -> DerivativeRule:
    return DerivativeRule(name, tuple(map(_ARGUMENTS[name].index, variables)))


# Kernels that are derivatives of others.
_RULE_OF = {
    "cauchit.deriv": _derivative("cauchit.link", "x"),
    "cauchit.deriv2": _derivative("cauchit.link", "x", "x"),
    "cauchit.inverse_deriv": _derivative("cauchit.inverse", "x"),
    "cauchit.inverse_deriv2": _derivative("cauchit.inverse", "x", "x"),
    "cauchy.pdf": _derivative("cauchy.cdf", "x"),
    "halfcauchy.pdf": _derivative("halfcauchy.cdf", "x"),
} | {
    f"{family}.{member}_{suffix}": _derivative(f"{family}.{member}", variable)
    for family in ("cauchy", "halfcauchy")
    for member in ("logpdf", "cdf", "logcdf", "logsf", "ppf")
    for suffix, variable in [("dp" if member == "ppf" else "dx", "x"), ("dscale", "scale")]
}
_KERNEL_OF = {rule: kernel for kernel, rule in _RULE_OF.items()}

# Functions whose derivatives are minus another's, but for a quantile's in loc.
_MIRROR = {"cauchy.sf": "cauchy.cdf", "halfcauchy.sf": "halfcauchy.cdf", "cauchy.isf": "cauchy.ppf"}

# First derivatives, by function and argument, that are another function of some of its arguments.
_STATED = {
    (name, end): Partial(DerivativeRule(density), (index, *parameters), negated=index == 0)
    for name, density, parameters in [
        ("cauchit.change", "cauchit.inverse_deriv", ()),
        ("cauchy.between", "cauchy.pdf", (2, 3)),
        ("halfcauchy.between", "halfcauchy.pdf", (2,)),
    ]
    for index, end in enumerate(["x", "x1"])
}


def _partial(rule: DerivativeRule, argument: str) -> Partial | None:
    if not rule.indices and (rule.name, argument) in _STATED:
        return _STATED[rule.name, argument]
    name, indices = _RULE_OF.get(rule.name, rule)
    name, negated = _MIRROR.get(name, name), name in _MIRROR
    if name not in _CLOSED_FORMS:
        raise NotImplementedError(f"{name} has no rule for its derivative in {argument}")
    if argument == "loc" and name in OF_QUANTILE:
        return None if indices else Partial(ONE, ())
    if argument == "loc" and name in OF_TRIANGLE:  # a function of x − loc
        argument, negated = "x", not negated
    arguments = _ARGUMENTS[name]
    indices = tuple(sorted((*indices, arguments.index(argument))))
    return Partial(DerivativeRule(name, indices), tuple(range(len(arguments))), negated)


@np.errstate(all="ignore")
def _from_closed_form(rule: DerivativeRule, arrays: tuple[Any, ...]) -> Any:
    names, doubles = _ARGUMENTS[rule.name], [np.asarray(array, np.float64) for array in arrays]
    given = {"x": 0.0, "loc": 0.0, "scale": 1.0} | dict(zip(names, doubles, strict=True))
    result = _CLOSED_FORMS[rule.name].derivative(Counter(names[k] for k in rule.indices), given)
    outside_the_domain = np.isnan(FUNCTIONS[rule.name](*doubles, None))
    return np.where(outside_the_domain, np.nan, result)
