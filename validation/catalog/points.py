"""Batches of points, each argument being one array."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Arguments = tuple[Floats, ...]
"""A function's arguments in order, as equal-length 1-d arrays of one dtype."""


def same(a: Floats, b: Floats) -> Mask:
    """Say where two results agree, counting NaN as equal to NaN and −0 to +0."""
    return np.asarray((a == b) | np.isnan(a) & np.isnan(b))


def select(args: Arguments, which: Mask | NDArray[np.intp] | slice) -> Arguments:
    """Return some of the points."""
    if isinstance(which, np.ndarray) and which.dtype == bool:
        which = np.flatnonzero(which)  # once, and not for each array
    return tuple(arg[which] for arg in args)


def compact(values: Floats) -> Floats:
    """Reduce a constant that was broadcast to one number, which broadcasts again."""
    return values if values.strides[0] else values[:1]


def concatenate(batches: Iterable[Arguments]) -> Arguments:
    """Join batches of points."""
    return tuple(map(np.concatenate, zip(*batches, strict=True)))


def point(args: Arguments, index: int | np.intp) -> tuple[float, ...]:
    """Return one point as Python floats."""
    return tuple(float(arg[index]) for arg in args)
