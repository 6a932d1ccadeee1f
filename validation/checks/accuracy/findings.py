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
class Finding:
    """The failures of one cause in one region."""

    region: str
    kind: Literal["inaccurate", "raised", "declined"]
    in_range: bool
    """False if it is beyond the range of the verdict, and so does not fail the target."""
    count: int
    """How many of the points tried in the region are this wrong; an estimate if causes mix."""
    worst: Point
    example: Point
    """The mildest input, in any region, that shows the cause and fails badly if any does."""
    cause: str | None
    explanation: str
    """What the cause means, or the error that was raised."""
    fix: str | None
    """The source of a formula that is right at the example."""


@dataclass(frozen=True)
class RegionRecord:
    """A region's fixed points: what a baseline records."""

    points: int
    """How many were judged."""
    max_ulp: float
    """The largest error among them, as the default verdict counts it."""
    inputs: str
    """A digest of the points."""
    worst: Point | None = field(default=None, repr=False)
    """Where that error is."""
    fault: str = field(default="", repr=False)
    """What is wrong, if it is not an error in ULP."""


@dataclass(frozen=True)
class ErrorMap:
    """How wrong a function is along each stretch of its inputs. See errormap.py."""

    good_ulp: float
    """The largest error in the cells that are within the limit."""
    strips: dict[str, str]
    values: dict[str, str]
    """What the target returned at one round number in each bad cell."""


@dataclass(frozen=True)
class Recorded:
    """What a baseline has on one function in one dtype."""

    fixed: dict[str, RegionRecord]
    status: str = ""
    plain_ulp: dict[str, float] = field(default_factory=dict)
    """As `Result.regions`."""
    error_map: ErrorMap | None = None


@dataclass(frozen=True)
class Change:
    """A difference from the baseline."""

    function: str
    dtype: str
    region: str
    kind: Literal["worse", "lost", "new", "better"]
    before: float
    after: float
    """Errors in ULP, or for lost coverage, numbers of points."""
    point: Point | None = None
    """An input that shows it."""
    was: float | None = None
    """The value there in the baseline, if that has it."""
    how: str = ""
    """What is wrong now, where a figure cannot say it."""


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
    fixed_parameters: tuple[str, ...] = ()
    """The parameters that were judged only at their defaults."""
    empty_regions: tuple[str, ...] = ()
    """The regions in which a target that brings its own inputs had none."""
    covered: int = 0
    """How many of the points the verdict covers."""
    exhaustive: bool = False
    """Whether every input was tried, at loc 0 and scale 1."""
    worst: Point | None = None
    """The largest plain error in the range of the verdict."""
    judged_ulp: float = 0.0
    """The largest error in that range, as the verdict counts it."""
    everyday_ulp: float | None = None
    """The same on everyday input, if there was any."""
    failing_scope: str | None = None
    """The narrowest scope in which it fails."""
    worst_beyond: Point | None = None
    """The largest plain error beyond that range, at valid parameters."""
    regions: dict[str, float] = field(default_factory=dict)
    """The largest plain error in each region."""
    fixed: dict[str, RegionRecord] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    """Those with the most telling example first."""
    trusted: tuple[tuple[float, float], ...] = ()
    """Stretches of the first argument, at loc 0 and scale 1, that keep clear of failures."""
    laws: tuple[Law, ...] = ()
    profile: tuple[tuple[float, float, bool], ...] = field(default=(), repr=False)
    """For plots: some first arguments, the largest error near each, and whether that fails."""
    error_map: ErrorMap | None = field(default=None, repr=False)
    setbacks: tuple[Change, ...] = field(default=(), repr=False)
    """Where the errors exceed those of the baseline's map."""

    @property
    def failed(self) -> bool:
        """Whether it fails the target."""
        return self.status not in ("passed", "unsupported")
