"""Seeded numbers that have the same bits on every platform and in every NumPy release.

Baselines are compared on these points. So they come from PCG64's raw stream, which NumPy
promises never to change, by integer and correctly rounded arithmetic alone.
"""

import hashlib

import numpy as np

from .formats import FORMATS
from .points import Floats, Mask


class Draws:
    """A stream of float64 arrays of length `count`, meant to be rounded to `dtype`."""

    def __init__(self, key: str, count: int, dtype: str) -> None:
        self.count = count
        self.format = FORMATS[dtype]
        self.info = self.format.info
        self._stream = np.random.PCG64(int.from_bytes(hashlib.sha256(key.encode()).digest()))

    def uniform(self) -> Floats:
        """Draw evenly from (0, 1), staying inside it when rounded to the dtype."""
        values: Floats = (self._stream.random_raw(self.count) >> 1 | 1).astype(np.int64) * 2.0**-63
        return values.clip(max=1 - float(self.info.epsneg))

    def chance(self, probability: float) -> Mask:
        """Draw booleans."""
        return self.uniform() < probability

    def signs(self) -> Floats:
        """Draw -1 or 1."""
        return np.where(self.chance(0.5), -1.0, 1.0)

    def magnitudes(self, low: float, high: float) -> Floats:
        """Draw independently from [low, high), every binade being equally likely."""
        return self._bit_patterns(low, high, self.count, strata=1)

    def signed(self, low: float, high: float) -> Floats:
        """Draw `magnitudes` with either sign."""
        return self.signs() * self.magnitudes(low, high)

    def sweep(self, low: float, high: float, count: int) -> Floats:
        """Cut the bit patterns of [low, high) into `count` even pieces, and draw one from each."""
        return self._bit_patterns(low, high, count, strata=max(count, 1))

    def _bit_patterns(self, low: float, high: float, count: int, strata: int) -> Floats:
        # Lifted out of the subnormal range, the smallest binades get their share too.
        lift = 2.0**64 if high <= 1 else 1.0
        first, last = np.array([low * lift, high * lift]).view(np.uint64).tolist()
        width = (last - first) // strata
        starts = first + width * np.arange(strata, dtype=np.uint64)
        bits = starts + self._stream.random_raw(count) % np.uint64(width)
        return np.asarray(bits.view(np.float64) / lift)
