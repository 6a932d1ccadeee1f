"""Evaluate a definition at rising precision until the answer to a question is certain."""

from collections.abc import Callable
from typing import SupportsFloat, TypeVar

from .arguments import exactly
from .ball import Ball, Undecided
from .definitions import DEFINITIONS, Definition
from .elementary import Elementary, at_precision
from .formats import FLOAT64, Format

T = TypeVar("T")

# Three doubles span 2^2098, so the worst cancellation between them costs a few thousand bits.
_MAX_EXTRA_BITS = 1 << 16
# From here down a quantile is beyond 2^±2500 at every scale. No format tells these apart, and no
# ULP error that fits a double does.
_SATURATED_LOGP = -2500
_LEAST_LOGP = -100_000  # the quantile is beyond 1e±43000 times the scale


def bind(
    name: str, args: tuple[SupportsFloat, ...], fmt: Format | None = None
) -> tuple[Definition, list[Ball]] | None:
    """A function's definition and its arguments, rounded to `fmt`; None if the value is NaN."""
    if name not in DEFINITIONS:
        raise ValueError(f"unknown function {name!r}; choose from {', '.join(DEFINITIONS)}")
    definition = DEFINITIONS[name]
    if len(args) != len(definition.arguments):
        expected = ", ".join(definition.arguments)
        raise TypeError(f"{name} takes the arguments ({expected}), but got {args!r}")
    exact = [x for x in map(exactly, args) if x is not None]
    if fmt and not (fmt is FLOAT64 and all(isinstance(x, float) for x in args)):
        exact = [fmt.round(x) for x in exact]
    if len(exact) < len(args) or not definition.contains(exact):
        return None
    if fmt and _is_log_below(_SATURATED_LOGP, definition, exact[0]):
        exact[0] = Ball(_SATURATED_LOGP)
    elif _is_log_below(_LEAST_LOGP, definition, exact[0]):
        raise OverflowError(f"{name} has too vast an exponent to write out at logp < {_LEAST_LOGP}")
    return definition, exact


def _is_log_below(limit: int, definition: Definition, x: Ball) -> bool:
    """Whether the first argument is a finite log probability below the limit."""
    return definition.arguments[0] == "logp" and not x.is_infinite and (x - limit).is_negative


def settle(attempt: Callable[[Elementary], T], bits: int) -> T:
    """Repeat the attempt, doubling the precision for as long as it raises `Undecided`."""
    bits = -(-bits // 32) * 32  # few distinct precisions keep the caches small
    cap = 2 * bits + _MAX_EXTRA_BITS
    while bits <= cap:
        try:
            return attempt(at_precision(bits))
        except Undecided:
            bits *= 2
    raise ArithmeticError(f"the oracle could not decide a value with {bits // 2} bits")


def at_both_ends(monotone: Callable[[int, int], T], x: Ball) -> T:
    """The value that a monotone function of (numerator, denominator) has all over the ball."""
    low = monotone(x.centre - x.radius, x.denominator)
    if x.radius and monotone(x.centre + x.radius, x.denominator) != low:
        raise Undecided
    return low


def tight(x: Ball, bits: int) -> Ball:
    """The ball itself, if its centre is within a relative 2^-bits of all its points."""
    if x.radius and x.radius << bits > abs(x.centre) - x.radius:
        raise Undecided
    return x
