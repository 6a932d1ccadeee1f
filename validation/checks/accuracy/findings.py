"""What the accuracy check found."""

from dataclasses import astuple, dataclass, field
from typing import Literal

Status = Literal["passed", "inaccurate", "raised", "crashed", "timed out", "unsupported"]


@dataclass(frozen=True, eq=False)
class Point:
    """One input and its error, confirmed by the oracle."""

    args: tuple[float, ...]
    got: float
    expected: float
    ulp: float
    """The error in plain ULP of the true value."""
    judged_ulp: float
    """The error as the default verdict counts it: less than `ulp` where a sum cancels."""
    condition: float

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Point) and repr(astuple(self)) == repr(astuple(other))  # for NaN

    def __hash__(self) -> int:
        return hash(repr(astuple(self)))


@dataclass(frozen=True)
class Finding:
    """A region in which a function is wrong."""

    region: str
    kind: Literal["inaccurate", "raised"]
    in_range: bool
    """False if it is beyond the range of the verdict, and so does not fail the target."""
    count: int
    """How many of the points tried in the region are certainly this wrong."""
    worst: Point
    example: Point
    """The mildest input that shows the cause, and fails badly if any does."""
    cause: str | None
    explanation: str
    """What the cause means, or the error that was raised."""
    fix: str | None
    """The source of a formula that is right at the worst point."""


@dataclass(frozen=True)
class RegionRecord:
    """A region's fixed points: what a baseline records."""

    points: int
    """How many were judged."""
    max_ulp: float
    """The largest error among them, as the default verdict counts it."""
    inputs: str
    """A digest of the points."""


@dataclass(frozen=True)
class Law:
    """A property that the exact functions have."""

    name: str
    statement: str
    points: int
    broken_at: str | None = None
    """The first input that breaks it."""


@dataclass(frozen=True)
class Result:
    """One function in one dtype."""

    function: str
    dtype: str
    status: Status
    limit: float
    detail: str = ""
    """How the target crashed or timed out."""
    points: int = 0
    """How many were judged."""
    correctly_rounded: int = 0
    unsupported: int = 0
    standard_only: bool = False
    """Whether it has parameters, but was judged only at loc 0 and scale 1."""
    exhaustive: bool = False
    """Whether every float32 input was tried."""
    worst: Point | None = None
    """The largest plain error in the range of the verdict."""
    judged_ulp: float = 0.0
    """The largest error in that range, as the verdict counts it."""
    worst_beyond: Point | None = None
    """The largest plain error beyond that range, at valid parameters."""
    regions: dict[str, float] = field(default_factory=dict)
    """The largest plain error in each region."""
    fixed: dict[str, RegionRecord] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    """The worst first."""
    trusted: tuple[tuple[float, float], ...] = ()
    """Stretches of the first argument, at loc 0 and scale 1, in which no point failed."""
    laws: tuple[Law, ...] = ()
    profile: tuple[tuple[float, float], ...] = ()
    """The largest plain error around each of some first arguments, for plots."""

    @property
    def failed(self) -> bool:
        """Whether it fails the target."""
        return self.status not in ("passed", "unsupported")
