"""The two floating-point formats: their spacing, and their values counted in order."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

DTYPES = ("float64", "float32")

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Arguments = tuple[Floats, ...]
"""A function's arguments in order, as equal-length 1-d arrays of one dtype."""


def ulp(values: Floats, dtype: str) -> Floats:
    """Return, as float64, the spacing of `dtype` in the binade of each finite value."""
    info = np.finfo(dtype)
    binade = (np.asarray(values, np.float64).view(np.int64) & (0x7FF << 52)).view(np.float64)
    return np.maximum(binade, float(info.tiny)) * float(info.eps)


def same(a: Floats, b: Floats) -> Mask:
    """Say where two results agree, counting NaN as equal to NaN and −0 to +0."""
    return np.asarray((a == b) | np.isnan(a) & np.isnan(b))


def to_rank(values: Floats) -> NDArray[np.int64]:
    """Number the floats of a dtype in order: zero is 0, and neighbours differ by 1."""
    bits = values.view(f"i{values.itemsize}")
    magnitude = (bits & np.iinfo(bits.dtype).max).astype(np.int64)
    return np.asarray(np.where(bits < 0, -magnitude, magnitude))


def from_rank(ranks: NDArray[np.int64], dtype: str) -> Floats:
    """Invert `to_rank`."""
    magnitude: Floats = np.abs(ranks).astype(f"i{np.dtype(dtype).itemsize}").view(dtype)
    return np.where(ranks < 0, -magnitude, magnitude)


def select(args: Arguments, which: Mask | NDArray[np.intp] | slice) -> Arguments:
    """Return some of the points."""
    return tuple(arg[which] for arg in args)


def concatenate(batches: Iterable[Arguments]) -> Arguments:
    """Join batches of points."""
    return tuple(map(np.concatenate, zip(*batches, strict=True)))


def point(args: Arguments, index: int | np.intp) -> tuple[float, ...]:
    """Return one point as Python floats."""
    return tuple(float(arg[index]) for arg in args)
