"""A table of reference values, whatever it is then written as."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

import numpy as np

from cauchit_ref import oracle

from ..catalog import FORMATS, Function
from ..catalog.tolerance import allowed_ulp
from .selection import inputs

_CHUNK = 1024


@dataclass(frozen=True)
class Row:
    """One reference value.

    Attributes
    ----------
    args : tuple of float
        All of the function's arguments, in order.
    value : float
        The correctly rounded value.
    true : decimal.Decimal
        The true value, to 40 digits unless it is exact.
    max_ulp : float
        The largest error that ``certify`` accepts here, in ULP of `value`. It is infinite at
        arguments that the default verdict does not cover.
    may_raise : bool
        Whether an error is as good as `value`, as it is outside the domain or the support.
    reason : str
        Why the row is in the table.
    """

    args: tuple[float, ...]
    value: float
    true: Decimal
    max_ulp: float
    may_raise: bool
    reason: str


def rows(function: Function, dtype: str, count: int) -> Iterator[Row]:
    """Yield the first `count` rows, computing them as they are needed."""
    fmt, chosen = FORMATS[dtype], islice(inputs(function, dtype), count)
    while chunk := list(islice(chosen, _CHUNK)):
        values = [oracle.rounded(function.name, *args, dtype=dtype) for args, _ in chunk]
        columns = tuple(fmt.round([args for args, _ in chunk]).T.copy())
        limits = allowed_ulp(function, columns, fmt.round(values))
        excused = ~function.in_support(columns) | np.isinf(limits)
        for (args, reason), value, limit, may_raise in zip(
            chunk, values, limits.tolist(), excused.tolist(), strict=True
        ):
            try:
                true = oracle.digits(function.name, *args, digits=40)
            except OverflowError:  # its exponent has over four digits
                true = Decimal(value)
            yield Row(args, value, true, limit, may_raise, reason)
