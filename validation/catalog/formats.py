"""The floating-point formats: one record for each, with its arithmetic in ULP."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .points import Floats, Mask

Info: TypeAlias = "np.finfo[Any]"  # NumPy 2.0 cannot subscript it at run time

_EXPONENT_FIELD = 0x7FF << 52
_NEAR_OVERFLOW = 2**10


@dataclass(frozen=True)
class FloatFormat:
    """What the harness knows about one dtype."""

    name: str
    bits: int
    precision: int
    """The bits of a significand."""
    moderate: float
    """Magnitudes between the reciprocal of this and this are moderate, and so is zero."""
    tails: tuple[float, float]
    """The least and greatest size of an argument in the scope of that name."""
    library: str = "numpy"
    """What defines its dtype. Importing ml_dtypes takes longer than most commands do."""

    @cached_property
    def info(self) -> Info:
        """Its range and spacing, as numbers of the format."""
        info: Info = import_module(self.library).finfo(self.name)
        return info

    @property
    def dtype(self) -> np.dtype[Any]:
        """Its dtype, which NumPy may not know by name before this is asked for."""
        return self.info.dtype

    @property
    def digits(self) -> int:
        """The significant decimal digits that tell all its numbers apart."""
        return math.ceil(self.precision * math.log10(2)) + 1

    @property
    def is_narrow(self) -> bool:
        """Whether a float64 has bits to spare, and so can stand for a true value."""
        return self.bits < 64

    @property
    def is_short(self) -> bool:
        """Whether it has no kernels, and so few numbers that all are tried, if it is asked for."""
        return self.bits <= 16

    def round(self, values: ArrayLike) -> Floats:
        """Round to the format, once."""
        given = np.asarray(values)
        with np.errstate(all="ignore"):
            if self.is_short and given.dtype != self.dtype:
                # ml_dtypes casts by way of float32, so leave it nothing to round.
                ulp = np.minimum(self.ulp(given), self.ulp(self.info.max))
                given = np.asarray(np.rint(given / ulp) * ulp)
            return given.astype(self.dtype, copy=False)

    def is_tie(self, values: Floats) -> Mask:
        """Say which float64 values lie half way between two numbers of the format."""
        with np.errstate(invalid="ignore"):
            return np.asarray(abs(np.modf(values / self.ulp(values))[0]) == 0.5)

    def ulp(self, values: ArrayLike) -> Floats:
        """Return, as float64, the spacing of the format in the binade of each finite value."""
        binade = (np.asarray(values, np.float64).view(np.int64) & _EXPONENT_FIELD).view(np.float64)
        return np.asarray(np.maximum(binade, float(self.info.tiny)) * float(self.info.eps))

    def error_at_overflow(self, got: float, true: Fraction) -> float:
        """Count infinity as the float after the largest, so that a near miss is a small error."""
        largest = float(self.info.max)
        if not (abs(got) >= largest / 2 and abs(true) >= largest / 2):
            return math.inf
        size = Fraction(abs(got)) if math.isfinite(got) else Fraction(2**self.info.maxexp)
        steps = abs((size if got > 0 else -size) - true) / Fraction(float(self.ulp(largest)))
        return float(steps) if steps < _NEAR_OVERFLOW else math.inf

    def rank(self, values: ArrayLike) -> NDArray[np.int64]:
        """Number the floats in order: zero is 0, and neighbours differ by 1."""
        bits = self.round(values).view(f"i{self.bits // 8}")
        magnitude = (bits & np.iinfo(bits.dtype).max).astype(np.int64)
        return np.asarray(np.where(bits < 0, -magnitude, magnitude))

    def at_rank(self, ranks: ArrayLike) -> Floats:
        """Invert `rank`."""
        magnitude: Floats = np.abs(ranks).astype(f"i{self.bits // 8}").view(self.dtype)
        return np.where(np.less(ranks, 0), -magnitude, magnitude)


FLOAT64 = FloatFormat("float64", 64, 53, moderate=1e100, tails=(1e-30, 1e30))
FLOAT32 = FloatFormat("float32", 32, 24, moderate=1e12, tails=(1e-9, 1e9))
FORMATS = {
    each.name: each
    for each in (
        FLOAT64,
        FLOAT32,
        FloatFormat("float16", 16, 11, moderate=65504, tails=(2**-14, 65504)),
        FloatFormat("bfloat16", 16, 8, moderate=1e12, tails=(1e-9, 1e9), library="ml_dtypes"),
    )
}
DEFAULT_DTYPES = tuple(name for name, each in FORMATS.items() if not each.is_short)


def format_of(values: Floats) -> FloatFormat:
    """Return the format of an array."""
    return FORMATS[_name(values.dtype)]


def has_short_format(values: object) -> bool:
    """Say whether something is an array or a scalar of a short format."""
    fmt = FORMATS.get(_name(values.dtype)) if hasattr(values, "dtype") else None
    return fmt is not None and fmt.is_short


@cache  # NumPy works the name out anew each time
def _name(dtype: np.dtype[Any]) -> str:
    return dtype.name
