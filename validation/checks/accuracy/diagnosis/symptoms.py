"""What a signature has to go on: some failures, where they lie, and how the target does nearby."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ....catalog import STANDARD, Function
from ....catalog.formats import FloatFormat, format_of
from ....catalog.points import Arguments, Floats, Mask, select
from ....catalog.tolerance import largest_term
from ..evidence import Evidence, Rule
from ..survey import Probe

Indices = NDArray[np.intp]

SEVERAL = 8
"""The fewest points that make a pattern."""

GROSS = 0.01
"""A relative error that no rounding explains, unless something magnifies it."""


def widened(args: Arguments) -> Arguments:
    """Convert arguments to float64, in which the signatures do their arithmetic."""
    return tuple(arg.astype(np.float64) for arg in args)


def loc_and_scale(function: Function, args: Arguments) -> tuple[Floats, Floats]:
    """Return the parameters of each point, which are 0 and 1 if the function lacks them."""
    given = dict(zip(function.arguments, args, strict=True))
    loc, scale = (given.get(name, np.full(len(args[0]), STANDARD[name])) for name in STANDARD)
    return loc, scale


def is_quantile(function: Function) -> bool:
    """Say whether a function's variable is a probability, or the logarithm of one."""
    return function.first.is_probability or function.first.is_logarithm


@dataclass(frozen=True)
class Sample:
    """Some evidence on a function, with the measures that signatures share."""

    function: Function
    evidence: Evidence

    def __len__(self) -> int:
        return len(self.evidence)

    def select(self, which: Mask | Indices | slice) -> "Sample":
        """Keep some of the points."""
        return Sample(self.function, self.evidence.select(which))

    @cached_property
    def args(self) -> Arguments:
        return widened(self.evidence.args)

    @cached_property
    def got(self) -> Floats:
        return self.evidence.got.astype(np.float64)

    @cached_property
    def expected(self) -> Floats:
        return self.evidence.expected.astype(np.float64)

    @cached_property
    def miss(self) -> Floats:
        """The absolute error, which is infinite for a wrong NaN."""
        return np.where(self.evidence.right, 0, np.fmin(np.abs(self.got - self.expected), np.inf))

    @cached_property
    def size(self) -> Floats:
        """What an error is relative to: the value, or the largest term of a sum."""
        size, cancels = np.abs(self.expected), self.evidence.allowance > 1
        if cancels.any():
            size[cancels] = largest_term(self.function, select(self.args, cancels))
        return size

    @cached_property
    def relative(self) -> Floats:
        """The relative error."""
        return np.where(self.evidence.right, 0, np.fmin(self.miss / self.size, np.inf))

    @cached_property
    def z(self) -> Floats:
        """The first variable as a standard Cauchy variate; without a variable, the scale."""
        if len(self.function.variables) > 1:
            return self.args[0]
        return self.function.position(self.args)

    @cached_property
    def depth(self) -> Floats:
        """The binades from 1 to |z|, up or down."""
        return np.asarray(np.abs(np.log2(np.abs(self.z))))

    @cached_property
    def side(self) -> NDArray[np.int8]:
        """The part of the line: -1 for the lower tail, 1 for the upper, and 0 between them."""
        return np.where(self.z < -1, -1, np.where(self.z > 1, 1, 0)).astype(np.int8)

    def sides(self) -> Iterator[tuple[int, Mask]]:
        """Yield each part of the line that has points, since each may have its own formula."""
        for side in (-1, 0, 1):
            if (here := self.side == side).any():
                yield side, here

    @cached_property
    def on_axis(self) -> Mask:
        """Where the first argument is the only one that varies, even if that is the scale."""
        return self.function.on_axis(self.args) | (not self.function.variables)

    @cached_property
    def is_everyday(self) -> Mask:
        """Where z and every argument are of everyday size."""
        sizes = np.abs(self.args)
        moderate = np.all((sizes == 0) | (np.abs(np.log2(sizes)) < 10), axis=0)
        return np.asarray(moderate & self.function.in_support(self.args) & (self.depth < 5))

    @cached_property
    def is_degenerate(self) -> Mask:
        """Where the target gives 0, an infinity or NaN."""
        return np.asarray((self.got == 0) | ~np.isfinite(self.got))

    def nowhere(self) -> Mask:
        """Return a mask of no point."""
        return np.zeros(len(self), bool)

    def matches(self, values: Floats, tolerance: float = 1e-4) -> Mask:
        """Say where the target gives these values, to a tolerance that any format can meet."""
        tolerance = max(tolerance, 8 * float(format_of(self.evidence.got).info.eps))
        return np.isclose(self.got, values, rtol=tolerance, atol=0, equal_nan=True)


@dataclass(frozen=True)
class Symptoms:
    """The failures to explain, and the evidence that can bear a signature out."""

    rule: Rule
    failures: Sample
    """Those that no earlier cause has taken."""
    line: Evidence
    """Every point on the axis, passing or failing, in order."""
    axis: Sample
    """A sample of those."""
    usual: Sample
    """Points of everyday size on the axis, passing or failing."""
    ordinary: Sample
    """Points of everyday size with other parameters."""
    probe: Probe | None

    @property
    def function(self) -> Function:
        return self.rule.function

    @property
    def format(self) -> FloatFormat:
        return format_of(self.failures.evidence.got)

    @property
    def eps(self) -> float:
        return float(self.format.info.eps)


def everyday_points(pool: Sample, *, standard: bool) -> Sample:
    """Pick points of everyday size, evenly spread however closely the regions cluster."""
    usable = pool.is_everyday & ~pool.evidence.raised
    usable &= (pool.on_axis | pool.function.is_standard(pool.args)) == standard
    indices = np.flatnonzero(usable & np.isfinite(pool.expected) & (pool.expected != 0))
    _, first = np.unique(np.round(64 * np.arcsinh(pool.z[indices])), return_index=True)
    return pool.select(indices[first])


def grows_with(errors: Floats, foreseen: Floats, *, least_share: float) -> bool:
    """Say whether errors rise as a mechanism foresees, and are not far below what it allows.

    Each half binade of the forecast counts once, because the search crowds around the worst points.
    """
    bins, which = np.unique(np.round(2 * np.log2(foreseen)), return_inverse=True)
    if len(bins) < 4 or len(errors) < SEVERAL:
        return False
    shares = np.bincount(which, np.log2(errors / foreseen)) / np.bincount(which)
    low, high = np.triu_indices(len(bins), 1)
    drift = np.median(2 * (shares[high] - shares[low]) / (bins[high] - bins[low]))  # Theil-Sen
    return bool(abs(drift) < 0.5 and np.median(shares) > np.log2(least_share))
