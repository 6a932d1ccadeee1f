"""What a verdict or a table can leave out, for a library that is so by design."""

from collections.abc import Callable, Iterable
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from .catalog import Function, Gradient
from .catalog.formats import format_of
from .catalog.points import Arguments, Floats, Mask, same
from .catalog.tolerance import allowed_ulp
from .errors import NoVerdictError
from .targets import formulas
from .targets.arrays import library, port
from .targets.builtin import stable

SUBNORMALS, ENDS = WAIVERS = "subnormals", "ends"

_ROUNDING = 1 + 2.0**-20
"""Another platform's roundings can take a result that is barely normal below the edge."""


def choose(waive: Iterable[str] | str) -> tuple[str, ...]:
    """Check the names of some waivers, and put them in order."""
    names = {waive} if isinstance(waive, str) else set(waive)
    for name in sorted(names - set(WAIVERS)):
        raise NoVerdictError(f"--waive is {name!r}; use {' or '.join(WAIVERS)}")
    return tuple(name for name in WAIVERS if name in names)


def may_refuse(function: Function, args: Arguments, waivers: Iterable[str]) -> Mask:
    """Say where an error or NaN is waived. A wrong number there is not."""
    return function.is_at_an_end(args) & (ENDS in waivers)


@np.errstate(all="ignore")
def left_out(function: Function, args: Arguments, waivers: Iterable[str], arrays: str = "") -> Mask:
    """Say where any answer is waived: where the recommended formula fails if subnormals flush.

    For a gradient that depends on the steps of the autodiff, so it is asked of the `arrays`.
    """
    if SUBNORMALS not in waivers:
        return np.zeros(len(args[0]), bool)
    if isinstance(function, Gradient):
        with (chosen := library(arrays)).flushing():
            formula = getattr(_formulas_of(arrays), function.identifier)
            slopes = chosen.gradient(formula, args, [function.index])
        return _is_wrong(function, args, slopes)
    values = getattr(_flushing_formulas(), function.identifier)(*map(_flush, args))
    is_changed = ~same(np.asarray(values), getattr(stable, function.identifier)(*args))
    return is_changed & _is_wrong(function, args, values)


def _is_wrong(function: Function, args: Arguments, values: Floats) -> Mask:
    true, got = function.kernel(*args), np.asarray(values, np.float64)
    # The rounded value may be half a step nearer than the true one.
    error = np.abs(got - true) / format_of(args[0]).ulp(true) + 0.5
    return np.asarray(~(same(got, true) | (error < allowed_ulp(function, args, true))))


@cache
def _formulas_of(arrays: str) -> ModuleType:
    return formulas.as_module(library(arrays).name)


class _Flushed(np.ndarray[Any, Any]):
    """An array that flushes the result of all arithmetic on it."""

    def __array_wrap__(self, array: Any, *_: Any, **__: Any) -> Any:
        return _flush(array)


def _flush(values: Any) -> Any:
    plain: Floats = np.asarray(values)
    if plain.dtype.kind == "b":
        return plain
    least = _ROUNDING * float(format_of(plain).info.tiny)
    return np.where(np.abs(plain) < least, plain * 0, plain).astype(plain.dtype).view(_Flushed)


@cache
def _flushing_formulas() -> ModuleType:
    def flushing(make: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *args, **options: _flush(make(*args, **options))

    return port(stable, vars(np) | {"asarray": flushing(np.asarray), "where": flushing(np.where)})
