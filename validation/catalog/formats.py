"""The floating-point formats: one record for each, with its arithmetic in ULP."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .points import Floats

Info: TypeAlias = "np.finfo[Any]"  # NumPy 2.0 cannot subscript it at run time

_EXPONENT_FIELD = 0x7FF << 52
_NEAR_OVERFLOW = 2**10


@dataclass(frozen=True)
class FloatFormat:
    """What the harness knows about one dtype."""

    name: str
    moderate: float
    """Magnitudes between the reciprocal of this and this are moderate, and so is zero."""
    tails: tuple[float, float]
    """The least and greatest size of an argument in the scope of that name."""

    @cached_property
    def info(self) -> Info:
        """Its range and spacing, as numbers of the format."""
        return np.finfo(self.name)

    @property
    def precision(self) -> int:
        """The bits of a significand."""
        return int(self.info.nmant) + 1

    @property
    def digits(self) -> int:
        """The significant decimal digits that tell all its numbers apart."""
        return math.ceil(self.precision * math.log10(2)) + 1

    @property
    def is_narrow(self) -> bool:
        """Whether a float64 has bits to spare, and so can stand for a true value."""
        return self.info.bits < 64

    def round(self, values: ArrayLike) -> Floats:
        """Round to the format."""
        with np.errstate(over="ignore", under="ignore"):
            return np.asarray(values).astype(self.name, copy=False)

    def ulp(self, values: ArrayLike) -> Floats:
        """Return, as float64, the spacing of the format in the binade of each finite value."""
        binade = (np.asarray(values, np.float64).view(np.int64) & _EXPONENT_FIELD).view(np.float64)
        return np.asarray(np.maximum(binade, float(self.info.tiny)) * float(self.info.eps))

    def error_at_overflow(self, got: float, true: Fraction) -> float:
        """Count infinity as the float after the largest, so that a near miss is a small error."""
        largest = float(self.info.max)
        if not abs(got) >= largest / 2:
            return math.inf
        size = Fraction(abs(got)) if math.isfinite(got) else Fraction(2**self.info.maxexp)
        steps = abs((size if got > 0 else -size) - true) / Fraction(float(self.ulp(largest)))
        return float(steps) if steps < _NEAR_OVERFLOW else math.inf

    def rank(self, values: ArrayLike) -> NDArray[np.int64]:
        """Number the floats in order: zero is 0, and neighbours differ by 1."""
        bits = self.round(values).view(f"i{self.info.bits // 8}")
        magnitude = (bits & np.iinfo(bits.dtype).max).astype(np.int64)
        return np.asarray(np.where(bits < 0, -magnitude, magnitude))

    def at_rank(self, ranks: ArrayLike) -> Floats:
        """Invert `rank`."""
        magnitude: Floats = np.abs(ranks).astype(f"i{self.info.bits // 8}").view(self.name)
        return np.where(np.less(ranks, 0), -magnitude, magnitude)


FLOAT64 = FloatFormat("float64", moderate=1e100, tails=(1e-30, 1e30))
FLOAT32 = FloatFormat("float32", moderate=1e12, tails=(1e-9, 1e9))
FORMATS = {each.name: each for each in (FLOAT64, FLOAT32)}


def format_of(values: Floats) -> FloatFormat:
    """Return the format of an array."""
    return FORMATS[values.dtype.name]
