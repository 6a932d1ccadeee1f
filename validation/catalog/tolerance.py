"""The default verdict: how large an error careful, short code can stay within, point by point."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from .formats import FloatFormat, format_of
from .function import Function
from .points import Arguments, Floats, Mask
from .region import Interval, is_moderate

EVERYDAY, ALL = "everyday", "all"
SCOPES: dict[str, Callable[[FloatFormat], Interval | None]] = {
    EVERYDAY: lambda fmt: (1e-3, 1e3),
    "tails": lambda fmt: fmt.tails,
    ALL: lambda fmt: None,
}
"""What a verdict can be limited to, the narrowest first: the sizes that arguments may have."""


MOST_ALLOWANCE = 2.0**900
"""Where a sum cancels to 0 the ratio of the two ULPs may be no float, and this stands for it."""


def in_range(function: Function, args: Arguments) -> Mask:
    """Say which points the default verdict covers.

    These are every x at loc 0 and scale 1, and otherwise valid arguments that are moderate, but
    for variables that are infinite.
    """
    on_axis = function.is_standard(args) & (len(function.variables) <= 1)
    if on_axis.all():
        return on_axis
    split = len(function.variables)
    variables = (np.where(np.isinf(arg), np.zeros_like(arg), arg) for arg in args[:split])
    return on_axis | is_moderate((*variables, *args[split:])) & function.in_domain(args)


def in_scope(function: Function, args: Arguments, scope: str) -> Mask:
    """Say which points lie in one of the `SCOPES`."""
    inside = np.ones(len(args[0]), bool)
    if sizes := SCOPES[scope](format_of(args[0])):
        for argument, values in zip(function.signature, args, strict=True):
            inside &= argument.is_sized(values, *sizes) & argument.holds(values)
        inside &= args[0] <= args[1] if function.is_ordered else True
    return inside


def largest_term(function: Function, args: Arguments) -> Floats:
    """Return the size of the largest term of a sum that cancels; else 0."""
    terms = function.terms(*(arg.astype(np.float64) for arg in args)) if function.terms else []
    return reduce(np.maximum, map(np.abs, terms), np.zeros(len(args[0])))


def allowance(function: Function, args: Arguments, expected: Floats) -> Floats:
    """Return the ULP of the largest term of a sum that cancels, in ULP of the sum; else 1."""
    if function.terms is None:
        return np.ones(len(expected))
    fmt = format_of(args[0])
    with np.errstate(all="ignore"):
        largest = largest_term(function, args)
        ratio = fmt.ulp(largest) / fmt.ulp(expected)
    usable = np.isfinite(largest) & np.isfinite(expected) & (args[0] >= function.support_start)
    return np.where(usable, np.clip(ratio, 1, MOST_ALLOWANCE), 1.0)


def allowed_ulp(function: Function, args: Arguments, expected: Floats) -> Floats:
    """Return the largest passing error at each point, in plain ULP of `expected`.

    It is infinite at points beyond the range of the default verdict, and where a sum cancels to 0.

    >>> from cauchit_ref.validation.catalog import CATALOG
    >>> function, args = CATALOG["cauchy.entropy"], (np.array([1, 0.08, 1e200]),)
    >>> allowed_ulp(function, args, function.kernel(*args)).tolist()
    [4.0, 2048.0, inf]
    """
    factor = allowance(function, args, expected)
    stated = in_range(function, args) & (factor < MOST_ALLOWANCE)
    return np.where(stated, function.max_ulp * factor, np.inf)
