"""The default verdict: how large an error careful, short code can stay within, point by point."""

from functools import reduce

import numpy as np

from .formats import format_of
from .function import Function
from .points import Arguments, Floats, Mask
from .region import is_moderate


def in_range(function: Function, args: Arguments) -> Mask:
    """Say which points the default verdict covers.

    These are every x at loc 0 and scale 1, and otherwise valid, moderate arguments.
    """
    if len(function.variables) > 1:
        return is_moderate(args)
    standard = function.is_standard(args)
    return standard if standard.all() else standard | is_moderate(args) & function.in_domain(args)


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
    usable = np.isfinite(largest) & np.isfinite(expected)
    return np.where(usable, np.clip(ratio, 1, 2.0**1000), 1.0)


def allowed_ulp(function: Function, args: Arguments, expected: Floats) -> Floats:
    """Return the largest passing error at each point, in plain ULP of `expected`.

    It is infinite at points beyond the range of the default verdict.

    >>> from cauchit_ref.validation.catalog import CATALOG
    >>> function, args = CATALOG["cauchy.entropy"], (np.array([1, 0.08, 1e200]),)
    >>> allowed_ulp(function, args, function.kernel(*args)).tolist()
    [4.0, 2048.0, inf]
    """
    limit = function.max_ulp * allowance(function, args, expected)
    return np.where(in_range(function, args), limit, np.inf)
