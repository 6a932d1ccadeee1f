"""Read a caller's number, of whatever type, without rounding it."""

import math
import numbers
from decimal import Decimal
from typing import Any, SupportsFloat

from .ball import INFINITY, Ball
from .formats import decode_float

# A short Decimal or mpf can stand for an integer that would fill the memory.
_MAX_DECIMAL_EXPONENT = 100_000
_MAX_BINARY_EXPONENT = math.ceil(_MAX_DECIMAL_EXPONENT * math.log2(10))


def exactly(x: SupportsFloat) -> Ball | None:
    """The number as a ball of radius 0, or None for NaN."""
    if isinstance(x, float):
        return decode_float(x)
    if isinstance(x, numbers.Rational):
        return Ball(int(x.numerator), int(x.denominator))
    if isinstance(x, Decimal):
        return _decimal(x)
    if callable(x):  # as mpmath's constants are, which would give the digits of its context
        raise _not_exact(x)
    if hasattr(x, "_mpf_"):
        return _multiprecision(x)
    if hasattr(x, "as_integer_ratio"):  # NumPy's floats, the long double among them
        return _ratio(x)
    if hasattr(x, "item") and not hasattr(x, "mask"):  # an array's or a tensor's one element
        element = x.item()
        if type(element) is not type(x):
            return exactly(element)
    raise _not_exact(x)


def _decimal(x: Decimal) -> Ball | None:
    if x.is_nan():
        return None
    if x.is_infinite():
        return -INFINITY if x.is_signed() else INFINITY
    if x and abs(x.adjusted()) > _MAX_DECIMAL_EXPONENT:
        raise _beyond_range(x)
    return Ball(*x.as_integer_ratio())


def _multiprecision(x: Any) -> Ball | None:
    negative, mantissa, exponent, length = map(int, x._mpf_)
    if not mantissa:  # zero, an infinity or NaN
        return decode_float(float(x))
    if abs(exponent + length) > _MAX_BINARY_EXPONENT:
        raise _beyond_range(x)
    size = Ball(mantissa << max(exponent, 0), 1 << max(-exponent, 0))
    return -size if negative else size


def _ratio(x: Any) -> Ball | None:
    try:
        return Ball(*map(int, x.as_integer_ratio()))
    except (OverflowError, ValueError):  # an infinity or NaN
        return decode_float(float(x))


def _not_exact(x: object) -> TypeError:
    return TypeError(f"expected a real number with an exact value, got {x!r}")


def _beyond_range(x: object) -> ValueError:
    return ValueError(f"{x!r} is beyond the oracle's range of 1e±{_MAX_DECIMAL_EXPONENT}")
