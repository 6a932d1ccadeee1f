"""Exact conversions between ratios of integers and binary floating point.

They work on bit patterns, so the CPU's rounding mode and flush-to-zero cannot affect them.
"""

import math
import struct

from .ball import Ball

_DOUBLE = struct.Struct("<d")
_UINT64 = struct.Struct("<Q")


class Format:
    """A binary format in IEEE 754's layout. A *code* is the bit pattern of one of its numbers."""

    def __init__(self, width: int, precision: int) -> None:
        self._fraction_bits = precision - 1
        self._sign_bit = 1 << (width - 1)
        self._infinity = self._sign_bit - (1 << self._fraction_bits)
        # The smallest subnormal is 2 to this power.
        self._least = 3 - precision - (1 << (width - precision - 1))

    def ulp_exponent(self, numerator: int, denominator: int) -> int:
        """The base-2 logarithm of the spacing of the format around a finite ratio."""
        if not numerator:
            return self._least
        binade = numerator.bit_length() - denominator.bit_length()
        if abs(numerator) << max(-binade, 0) < denominator << max(binade, 0):
            binade -= 1
        return max(binade - self._fraction_bits, self._least)

    def encode(self, numerator: int, denominator: int, *, away: bool = False) -> int:
        """Round a ratio once: to nearest with ties to even, or else away from zero."""
        sign = self._sign_bit if numerator < 0 else 0
        if not denominator:
            return sign | self._infinity
        exponent = self.ulp_exponent(numerator, denominator)
        divisor = denominator << max(exponent, 0)
        mantissa, rest = divmod(abs(numerator) << max(-exponent, 0), divisor)
        mantissa += rest > 0 if away else 2 * rest + (mantissa & 1) > divisor
        # The leading bit of the mantissa, and any carry, add to the exponent field.
        code = ((exponent - self._least) << self._fraction_bits) + mantissa
        return sign | min(code, self._infinity)

    def is_infinite(self, code: int) -> bool:
        return code & ~self._sign_bit == self._infinity

    def decode(self, code: int) -> Ball | None:
        """The exact number with this code, or None for NaN."""
        sign = -1 if code & self._sign_bit else 1
        code &= self._sign_bit - 1
        if code >= self._infinity:
            return Ball(sign, 0) if code == self._infinity else None
        field = max((code >> self._fraction_bits) - 1, 0)
        mantissa = code - (field << self._fraction_bits)
        if not mantissa:
            return Ball(0)
        zeros = (mantissa & -mantissa).bit_length() - 1
        mantissa, exponent = sign * (mantissa >> zeros), field + self._least + zeros
        return Ball(mantissa << exponent) if exponent >= 0 else Ball(mantissa, 1 << -exponent)

    def to_float(self, code: int) -> float:
        """The Python float with the value, and the sign, of this code."""
        if self is FLOAT64:
            return float(_DOUBLE.unpack(_UINT64.pack(code))[0])
        exact = self.decode(code)
        assert exact is not None
        # Narrower numbers are normal doubles, so this division is exact in every mode.
        magnitude = exact.centre / exact.denominator if exact.denominator else math.inf
        return math.copysign(magnitude, -1 if code & self._sign_bit else 1)

    def round(self, x: Ball) -> Ball:
        """The number of this format nearest to an exact x."""
        nearest = self.decode(self.encode(x.centre, x.denominator))
        assert nearest is not None
        return nearest


FLOAT64 = Format(width=64, precision=53)
FORMATS = {
    "float64": FLOAT64,
    "float32": Format(width=32, precision=24),
    "float16": Format(width=16, precision=11),
    "bfloat16": Format(width=16, precision=8),
}


def format_of(dtype: str) -> Format:
    for name, fmt in FORMATS.items():
        if dtype == name:  # a NumPy dtype equals its name too, though it hashes differently
            return fmt
    raise ValueError(f"dtype must be one of {', '.join(FORMATS)}, not {dtype!r}")


def decode_float(x: float) -> Ball | None:
    """The exact value of a Python float, or None for NaN."""
    return FLOAT64.decode(_UINT64.unpack(_DOUBLE.pack(x))[0])
