"""The record of one function. Nothing else looks at a function's name to learn about it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import inf, log
from typing import Any

import numpy as np

import cauchit_ref
from cauchit_ref import oracle

from .coordinates import OF_LOGP, OF_P, OF_X, Coordinate
from .formats import FORMATS, format_of, has_short_format
from .points import Arguments, Floats, Mask
from .region import Region, every_input


@dataclass(frozen=True)
class Argument:
    """One kind of argument."""

    name: str
    column: str = "x"
    """Its column in a CSV file."""
    ends: tuple[float, float] = (-inf, inf)
    """The ends of its domain, which a variable may reach and a parameter may not."""
    domain: str = ""
    """The domain in words, unless it is the whole line."""
    standard: float | None = None
    """For a parameter, its value in the standard distribution."""
    grid: tuple[float, ...] = ()
    """Its values, the standard one first, while an earlier argument takes every value."""
    typical: float = 0.3
    """A value at which nothing special happens."""
    coordinate: Coordinate | None = None
    """That of a function whose only variable it is, if not the argument itself."""
    is_a_place: bool = False
    """Whether it is a point of the line, which moves with loc and stretches with the scale."""

    @property
    def is_probability(self) -> bool:
        """Whether its axis is that of a probability, with a tail at each end."""
        return self.ends == (0, 1)

    @property
    def is_logarithm(self) -> bool:
        """Whether it is the logarithm of a probability."""
        return self.ends == (-inf, 0)

    def is_sized(self, values: Floats, least: float, greatest: float) -> Mask:
        """Say which values have a size in a range, or are a zero inside the domain."""
        sizes = np.abs(values)
        inside = (least <= sizes) & (sizes <= greatest)
        if self.is_probability:
            return inside & (values <= 1 - least) & (values < 1)
        if self.is_logarithm:  # it counts by the probability and its complement
            return inside & (sizes <= -log(least))
        return inside | (values == 0) if self.ends[0] < 0 < self.ends[1] else inside

    def holds(self, values: Floats) -> Mask:
        """Say which values are in the domain."""
        low, high = self.ends
        if self.standard is None:
            return (low <= values) & (values <= high)
        return (low < values) & (values < high)


X, ETA = Argument("x", coordinate=OF_X, is_a_place=True), Argument("eta")
ETA0, ETA1 = Argument("eta0"), Argument("eta1", "x1", grid=(1, 0, -0.01, -3, 100), typical=1.5)
A, B = replace(ETA0, name="a", is_a_place=True), replace(ETA1, name="b", is_a_place=True)
P = Argument("p", ends=(0, 1), domain="0 <= p <= 1", coordinate=OF_P)
LOGP = Argument("logp", ends=(-inf, 0), domain="logp <= 0", typical=-0.3, coordinate=OF_LOGP)
LOC = Argument("loc", "loc", domain="loc finite", standard=0.0, grid=(0, -3, 0.1), typical=-3)
SCALE = Argument(
    "scale",
    "scale",
    (0, inf),
    "scale positive and finite",
    standard=1.0,
    grid=(1, 0.01, 0.3, 2.5, 100),
    typical=2,
)

STANDARD = {each.name: each.standard for each in (LOC, SCALE) if each.standard is not None}
"""The parameters, and their values in the standard distribution."""

COLUMNS = ("function", "dtype", "x", "x1", "loc", "scale", "value")
"""The columns of a CSV file of inputs and values."""

SYNONYMS = {
    "x": ("p", "q", "logp", "eta", "eta0", "a", "lower", "prob", "probability", "input"),
    "x1": ("eta1", "b", "upper"),
    "loc": ("location", "mu", "x0", "x_0", "centre", "center"),
    "scale": ("sigma", "gamma", "hwhm"),
    "value": ("expected", "result", "output", "got", "actual"),
}
"""Other names for the columns of a file, and for loc and scale in a Python signature."""


@dataclass(frozen=True)
class Function:
    """What the harness knows about one function."""

    name: str
    signature: tuple[Argument, ...]
    definition: str
    regions: tuple[Region, ...]
    exact: tuple[tuple[tuple[float, ...], float], ...] = ()
    """Points at which the value is exactly a float, as (arguments, value)."""
    max_ulp: int = 4
    """The error that careful, short code can stay within."""
    terms: Callable[..., Iterable[Floats | float]] | None = None
    """If the value is a sum that can cancel, its terms as a function of the arguments."""
    direction: int = 0
    """1 if the function increases with its first argument, -1 if it decreases, or else 0."""
    is_quantile: bool = False
    """Whether its value is a point of the line, and so moves with loc."""
    support_start: float = -inf
    """Below this there is no probability, and an implementation may raise."""
    is_ordered: bool = False
    """Whether its first argument may not exceed its second."""
    unclamped: Callable[[Floats], Any] | None = None
    """If the value is held below 1, the same function without that rule."""
    cancelling_slopes: tuple[str, ...] = ()
    """The arguments in which the chain rule makes its derivative a difference."""
    kernel_ulp: float = 0.5
    """How far `kernel` may be from the true value in float64, as the default verdict counts."""
    joint_coordinate: Coordinate | None = None
    """Its coordinate, if it has several variables."""
    part_of: str | None = None
    """The function under which reports show it, if not its own name."""

    @property
    def identifier(self) -> str:
        """The name under which a Python target defines it."""
        return self.name.replace(".", "_")

    @property
    def first(self) -> Argument:
        """The argument that the search runs along."""
        return self.signature[0]

    @cached_property
    def coordinate(self) -> Coordinate:
        """What its ranges and plots run along."""
        return self.joint_coordinate or self.first.coordinate or Coordinate(self.first.name)

    @cached_property
    def arguments(self) -> tuple[str, ...]:
        """The names of all arguments, in order."""
        return tuple(each.name for each in self.signature)

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The arguments other than loc and scale."""
        return tuple(each.name for each in self.signature if each.standard is None)

    @property
    def parameters(self) -> tuple[str, ...]:
        """The arguments that are loc or scale."""
        return self.arguments[len(self.variables) :]

    @property
    def columns(self) -> tuple[str, ...]:
        """The CSV column of each argument."""
        return tuple(each.column for each in self.signature)

    @property
    def domain(self) -> str:
        """The domain, in words."""
        words = [each.domain or f"any {each.name}" for each in self.signature]
        return ", ".join(["a <= b", *words[2:]] if self.is_ordered else words)

    def kernel(self, *args: Any, out: Floats | None = None) -> Any:
        """Return the correctly rounded values, given all arguments in order."""
        if not has_short_format(args[0]):
            return self._compiled(*args, out=out)
        fmt = format_of(args[0])
        with np.errstate(invalid="ignore"):  # for signalling NaNs
            wide = np.broadcast_arrays(*(np.asarray(arg, np.float64) for arg in args))
        nearest = np.asarray(self._compiled(*wide))
        values = fmt.round(nearest)
        # A tie is a float64, so rounding to float64 may land on one but cannot cross it.
        for index in np.flatnonzero(fmt.is_tie(nearest)):
            values.flat[index] = self.rounded(tuple(arg.item(index) for arg in wide), fmt.name)
        if self.unclamped:
            values[(values == 1) & (nearest < 1)] = 1 - float(fmt.info.epsneg)
        return values

    def _compiled(self, *args: Any, out: Floats | None = None) -> Any:
        family, _, member = self.name.partition(".")
        split = len(self.variables)
        keywords = dict(zip(self.parameters, args[split:], strict=True))
        return getattr(getattr(cauchit_ref, family), member)(*args[:split], **keywords, out=out)

    def rounded(self, point: tuple[float, ...], dtype: str) -> float:
        """Ask the oracle for the correctly rounded value."""
        return oracle.rounded(self.name, *point, dtype=dtype)

    def ulp_error(self, got: float, point: tuple[float, ...], dtype: str) -> float:
        """Ask the oracle for the error of a result."""
        return oracle.ulp_error(self.name, got, *point, dtype=dtype)

    def approximate(self, point: tuple[float, ...], bits: int) -> Fraction | float:
        """Ask the oracle for the value to so many bits."""
        try:
            return oracle.approximate(self.name, *point, bits=bits)
        except OverflowError:  # far beyond the range of every format
            return oracle.rounded(self.name, *point)

    def condition(self, point: tuple[float, ...]) -> float:
        """Ask the oracle for the condition number."""
        return oracle.condition(self.name, *point)

    def regions_in(self, dtype: str) -> tuple[Region, ...]:
        """Return `regions`, and for a short format one more that has every first argument."""
        if not FORMATS[dtype].is_short:
            return self.regions
        return *self.regions, every_input([each.grid for each in self.signature[1:]])

    def region(self, name: str) -> Region:
        """Return the region of that name. Every function has one called "everyday"."""
        return {region.name: region for region in self.regions}[name]

    def with_standard(self, *variables: Floats) -> Arguments:
        """Append loc 0 and scale 1, as far as the function has them."""
        return *variables, *(np.full_like(variables[0], STANDARD[p]) for p in self.parameters)

    def is_standard(self, args: Arguments) -> Mask:
        """Say which points have loc 0 and scale 1."""
        standard = np.ones(len(args[0]), bool)
        for argument, values in zip(self.signature, args, strict=True):
            if argument.standard is not None:
                standard &= values == argument.standard
        return standard

    def is_at_an_end(self, args: Arguments) -> Mask:
        """Say where a variable is at an end of its domain."""
        pairs = zip(self.signature[: len(self.variables)], args, strict=False)
        ends = [np.isin(values, argument.ends) for argument, values in pairs]
        return np.asarray(np.any([np.zeros(len(args[0]), bool), *ends], axis=0))

    def position(self, args: Arguments) -> Floats:
        """Return the coordinate of each point."""
        return self.coordinate.of(*(arg.astype(np.float64, copy=False) for arg in args))

    def in_domain(self, args: Arguments) -> Mask:
        """Say at which points the value is not NaN."""
        pairs = zip(self.signature, args, strict=True)
        inside = [argument.holds(values) for argument, values in pairs]
        return np.asarray(np.all([*inside, args[0] <= args[1]] if self.is_ordered else inside, 0))

    def in_support(self, args: Arguments) -> Mask:
        """Say at which points an implementation has no excuse to raise an error."""
        inside = self.in_domain(args)
        for variable in args[: len(self.variables)] if self.support_start > -inf else ():
            inside &= variable >= self.support_start
        return inside

    def moved(self, args: Arguments, move: Callable[[Floats], Floats]) -> Arguments:
        """Apply a function to each argument that is a point of the line."""
        pairs = zip(self.signature, args, strict=True)
        return tuple(move(arg) if argument.is_a_place else arg for argument, arg in pairs)


Subject = tuple[Function, str]
"""A function and the name of a dtype."""
