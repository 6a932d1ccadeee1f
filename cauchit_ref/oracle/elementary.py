"""π, arctangent, tangent, logarithm and exponential as balls: the only inexact steps of the oracle.

The values come from ``mpmath.libmp``, whose functions take their precision as an argument, so no
context is read or changed. mpmath's own intervals can miss the truth, so the radius is set here.
Each function is exact wherever its value is rational, because no precision would settle a tie.
"""

import os
import threading
from collections.abc import Callable
from functools import lru_cache

from mpmath import libmp

from .ball import HALF, INFINITY, ONE, ZERO, Ball

_Mpf = tuple[int, int, int, int]  # sign, mantissa, exponent, length of the mantissa

# mpmath works with w = bits + _GUARD. Its argument is off by a relative 4 · 2^-w at most, which a
# condition number below 3 makes 12, and its result by about 2 more. The radius allows 2^_GUARD.
_GUARD = 12

# mpmath caches a constant and its precision in two steps, between which, without a GIL, another
# thread could read them.
_mpmath_lock = threading.RLock()
if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(
        before=_mpmath_lock.acquire,
        after_in_parent=_mpmath_lock.release,
        after_in_child=_mpmath_lock.release,
    )


class Elementary:
    """The elementary functions, to a relative precision of 2^-bits."""

    def __init__(self, bits: int) -> None:
        self._bits = bits
        self._working = bits + _GUARD
        with _mpmath_lock:
            self.pi = self._widened(libmp.mpf_pi(self._working, libmp.round_nearest))
        self._one_over_pi = 1 / self.pi

    def atan_over_pi(self, z: Ball) -> Ball:
        """atan(z)/π of an exact z."""
        if z.centre < 0:
            return -self.atan_over_pi(-z)
        if z.centre > z.denominator:
            return HALF - self.atan_over_pi(1 / z)
        if z.centre in (0, z.denominator):
            return Ball(z.centre, 4 * z.denominator)
        return self._apply(libmp.mpf_atan, z) * self._one_over_pi

    def tan_pi(self, q: Ball) -> Ball:
        """tan(πq) of q in [−½, ½], with its limits at the ends."""
        if q.centre < 0:
            return -self.tan_pi(-q)
        if 4 * q.centre > q.denominator:
            return 1 / self.tan_pi(HALF - q)
        # The slope is at most 2π up to ¼, and below 7 as far past it as a radius can reach.
        spread = Ball(0, q.denominator, 7 * q.radius) if q.radius else ZERO
        if 4 * q.centre in (0, q.denominator):
            return (ONE if q.centre else ZERO) + spread
        return self._apply(libmp.mpf_tan, self.pi * q) + spread

    def exp(self, x: Ball) -> Ball:
        """e^x of an exact x ≤ 0. Its distance from 1 has the full precision too."""
        if x.is_infinite or x.is_zero:
            return ZERO if x.is_infinite else ONE
        # Each leading zero of x needs a bit more in the result, and each bit of its whole part,
        # which is the condition number, a bit more in the argument.
        binade = x.centre.bit_length() - x.denominator.bit_length()
        finer = at_precision(self._bits + 32 * (max(-binade, 0) // 32 + 1))
        return finer._apply(libmp.mpf_exp, x, extra_bits=max(binade, 0))

    def log(self, x: Ball) -> Ball:
        """The natural logarithm of x ≥ 0."""
        if x.is_zero:
            return -INFINITY
        if x.is_negative:
            raise ValueError("logarithm of a negative number")
        # |log(c ± r) − log c| ≤ r / (c − r)
        spread = Ball(0, x.centre - x.radius, x.radius) if x.radius else ZERO
        if x.centre == x.denominator:
            return spread
        # Near 1 the argument needs as many more bits as x − 1 has leading zeros. Elsewhere it
        # must not get them: mpmath takes a long ¼ + ε for 1 + ε.
        zeros = x.denominator.bit_length() - (x.centre - x.denominator).bit_length()
        return self._apply(libmp.mpf_log, x, extra_bits=max(zeros, 0)) + spread

    def _apply(
        self, function: Callable[[_Mpf, int, str], _Mpf], x: Ball, extra_bits: int = 0
    ) -> Ball:
        """Enclose the function at the centre of x ≠ 0."""
        shift = self._working + extra_bits + x.denominator.bit_length() - x.centre.bit_length()
        mantissa = (x.centre << max(shift, 0)) // (x.denominator << max(-shift, 0))
        argument = libmp.from_man_exp(mantissa, -shift)
        with _mpmath_lock:
            return self._widened(function(argument, self._working, libmp.round_nearest))

    def _widened(self, value: _Mpf) -> Ball:
        negative, mantissa, exponent, length = map(int, value)
        # Pad the mantissa to the working precision, so that its last place has a known weight.
        shift = max(self._working - length, exponent)
        centre = mantissa << shift
        radius = (centre >> self._bits) + 1
        return Ball(-centre if negative else centre, 1 << (shift - exponent), radius)


@lru_cache(maxsize=256)
def at_precision(bits: int) -> Elementary:
    return Elementary(bits)
