"""What the accuracy check found."""

from dataclasses import astuple, dataclass, field
from typing import Literal

Status = Literal[
    "passed", "inaccurate", "raised", "declined", "crashed", "timed out", "unsupported"
]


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
class Stretch:
    """The least and the greatest coordinate of some points."""

    low: float
    high: float
    has_parameters: bool
    """Whether they have a loc other than 0 or a scale other than 1."""


@dataclass(frozen=True)
class Finding:
    """A run of failing cells, or the part of one that has a single cause."""

    kind: Literal["inaccurate", "raised", "declined"]
    stretch: Stretch | None
    """Where it is, unless that is outside the domain."""
    in_range: bool
    """False if the verdict does not cover it."""
    count: int
    """How many of the points tried there fail."""
    least_ulp: float
    """About the smallest of their errors."""
    worst: Point
    example: Point
    """The roundest input that is about as wrong as the worst."""
    region: str
    """The region of the example, or the step of the search that tried it."""
    way: str
    """How the target was called for the example, if not in the usual way."""
    returns: str
    """What it returns at all of them, if that is always 0, an infinity or NaN."""
    cause: str | None
    explanation: str
    """What the cause means, or the error that was raised."""
    fix: str | None = None
    """The source of a formula that is right at the example, on the target's platform."""
    advice: str = ""
    """What is to blame if no formula mends it, and any waiver that leaves it out."""


@dataclass(frozen=True)
class Law:
    """A property that the exact function has."""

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
    fixed_parameters: tuple[str, ...] = ()
    """The parameters that were judged only at their defaults."""
    empty_regions: tuple[str, ...] = ()
    """The regions in which a target that brings its own inputs had none."""
    covered: int = 0
    """How many of the points the verdict covers."""
    exhaustive: bool = False
    """Whether every input was tried, at loc 0 and scale 1."""
    worst: Point | None = None
    """The largest plain error that the verdict covers."""
    judged_ulp: float = 0.0
    """The largest error that it covers, as it counts them."""
    everyday_ulp: float | None = None
    """The same in the scope "everyday", if that had any point."""
    failing_scope: str | None = None
    """The narrowest scope in which it fails."""
    worst_beyond: Point | None = None
    """The largest plain error that the verdict does not cover, at valid arguments."""
    regions: dict[str, float] = field(default_factory=dict)
    """The largest plain error in each region."""
    findings: tuple[Finding, ...] = ()
    """The most urgent first."""
    trusted: tuple[tuple[float, float], ...] = ()
    """Stretches of the first argument, at loc 0 and scale 1, that keep clear of failures."""
    laws: tuple[Law, ...] = ()
    profile: tuple[tuple[float, float, bool], ...] = field(default=(), repr=False)
    """For plots: places from 0 to 1, the largest error at each, and whether that fails."""

    @property
    def failed(self) -> bool:
        """Whether it fails the target."""
        return self.status not in ("passed", "unsupported")
