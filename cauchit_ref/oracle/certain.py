"""Evaluate a definition at rising precision until the answer to a question is certain."""

from collections.abc import Callable
from typing import SupportsFloat, TypeVar

from .arguments import exactly
from .ball import Ball, Undecided
from .definitions import DEFINITIONS, Definition
from .elementary import Elementary, at_precision
from .formats import Format

T = TypeVar("T")

# Three doubles span 2^2098, so the worst cancellation between them costs a few thousand bits.
_MAX_EXTRA_BITS = 1 << 16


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
    exact = [fmt.round(x) if fmt else x for x in map(exactly, args) if x is not None]
    return (definition, exact) if len(exact) == len(args) and definition.contains(exact) else None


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
