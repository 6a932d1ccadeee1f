"""A table of reference values, whatever it is then written as."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

import numpy as np

from cauchit_ref import oracle

from ..catalog import FORMATS, Function, choose
from ..catalog.tolerance import ALL, allowed_ulp
from ..waivers import may_refuse
from .selection import Input, inputs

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
    function : str
        The name of its function.
    may_be_nan : bool
        Whether NaN is as good as `value`, as it is at the ends if those are waived.
    """

    args: tuple[float, ...]
    value: float
    true: Decimal
    max_ulp: float
    may_raise: bool
    reason: str
    function: str
    may_be_nan: bool


@dataclass(frozen=True)
class Contents:
    """Which rows a table has."""

    names: tuple[str, ...]
    """The names and patterns that were asked for."""
    dtype: str
    count: int
    """The number of rows for each function."""
    scope: str
    waivers: tuple[str, ...]

    @property
    def functions(self) -> list[Function]:
        """Those that the names stand for."""
        return [function for function, _ in choose(self.names, self.dtype)]

    @property
    def command(self) -> str:
        """The command that makes the table."""
        words = [*self.names, "--dtype", self.dtype, "-n", str(self.count)]
        words += [] if self.scope == ALL else ["--scope", self.scope]
        words += [word for name in self.waivers for word in ("--waive", name)]
        return shlex.join(["cauchit-ref", "table", *words])

    def inputs(self, function: Function) -> Iterator[Input]:
        """Yield the arguments of a function's rows, with their reasons."""
        return islice(inputs(function, self.dtype, self.scope, self.waivers), self.count)

    def rows(self, function: Function) -> Iterator[Row]:
        """Yield a function's rows, computing them as they are needed."""
        name, fmt, chosen = function.name, FORMATS[self.dtype], self.inputs(function)
        while chunk := list(islice(chosen, _CHUNK)):
            values = [oracle.rounded(name, *args, dtype=self.dtype) for args, _ in chunk]
            columns = tuple(fmt.round([args for args, _ in chunk]).T.copy())
            limits = allowed_ulp(function, columns, fmt.round(values))
            refusable = may_refuse(function, columns, self.waivers)
            excused = ~function.in_support(columns) | np.isinf(limits) | refusable
            for (args, reason), value, limit, may_raise, may_be_nan in zip(
                chunk, values, limits.tolist(), excused.tolist(), refusable.tolist(), strict=True
            ):
                try:
                    true = oracle.digits(name, *args, digits=40)
                except OverflowError:  # its exponent has over four digits
                    true = Decimal(value)
                yield Row(args, value, true, limit, may_raise, reason, name, may_be_nan)
