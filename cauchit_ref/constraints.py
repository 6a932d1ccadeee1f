"""Sets of allowed values, in the manner of ``torch.distributions.constraints``."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, repr=False)
class Interval:
    """The numbers between two bounds, with both bounds or with neither. NaN is never among them.

    Examples
    --------
    >>> Interval(0, 1, closed=True).check([-1, 0, 0.5, float("nan")])
    array([False,  True,  True, False])
    """

    lower_bound: float
    upper_bound: float
    closed: bool

    def check(self, value: ArrayLike) -> Any:
        """Tell, element by element, whether `value` lies in the interval."""
        if not hasattr(value, "ndim"):  # such as a Polars Series, which these ufuncs cannot take
            value = np.asarray(value)
        precedes = np.less_equal if self.closed else np.less
        return precedes(self.lower_bound, value) & precedes(value, self.upper_bound)

    def require(self, name: str, value: ArrayLike) -> None:
        """Raise a ``ValueError`` that names the first element of `value` outside the interval."""
        if isinstance(value, float | int) and self.lower_bound < value < self.upper_bound:
            return  # Spares a scalar four calls into NumPy.
        outside = ~self.check(value)
        if not np.any(outside):
            return
        index = tuple(np.argwhere(np.ma.filled(outside, False))[0].tolist())
        place = f" at index {list(index)}" if index else ""
        raise ValueError(f"{name} must lie in {self}, but is {np.asarray(value)[index]!s}{place}")

    def __repr__(self) -> str:
        opening, closing = "[]" if self.closed else "()"
        return f"{opening}{self.lower_bound}, {self.upper_bound}{closing}"


positive = Interval(0, math.inf, closed=False)
nonnegative = Interval(0, math.inf, closed=True)
unit_interval = Interval(0, 1, closed=True)
open_unit_interval = Interval(0, 1, closed=False)
