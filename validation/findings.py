"""What a run found. The text, JSON, page and baseline are views of a `Report`."""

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
    cause: str | None
    explanation: str
    """What the cause means, or the error that was raised."""
    fix: str | None
    """The source of a formula that is right at the worst point."""


@dataclass(frozen=True)
class Benchmark:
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
    fixed: dict[str, Benchmark] = field(default_factory=dict)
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


@dataclass(frozen=True)
class Example:
    """A row of the golden tables, and what the library computes for it."""

    document: str
    example: str
    printed: str
    true: str
    erratum: str | None
    computed: float | None
    """None if no function of the library computes it."""
    agrees: bool


@dataclass(frozen=True)
class Change:
    """A difference from the baseline."""

    function: str
    dtype: str
    region: str
    kind: Literal["worse", "lost", "better"]
    before: float
    after: float
    """Errors in ULP, or for lost coverage, numbers of points."""


@dataclass(frozen=True)
class Comparison:
    """How a run stands against a baseline."""

    baseline: str
    regions: int
    changes: tuple[Change, ...]

    @property
    def regressions(self) -> tuple[Change, ...]:
        """The changes that fail the gate."""
        return tuple(change for change in self.changes if change.kind != "better")


@dataclass(frozen=True, repr=False)
class Report:
    """The outcome of `certify`. It is true if the target passed, and `str` gives the text."""

    target: str
    command: str | None
    """The command that repeats the run, if there is one."""
    max_ulp: float | None
    versions: dict[str, str]
    platform: dict[str, str]
    results: tuple[Result, ...]
    examples: tuple[Example, ...] = ()
    laws: tuple[Law, ...] = ()
    """Laws that the library itself must obey. Those of a `Result` are only reported."""
    notes: tuple[str, ...] = ()
    comparison: Comparison | None = None

    @property
    def accurate(self) -> bool:
        """Whether something was judged and nothing failed, whatever the baseline says."""
        return (
            any(result.points for result in self.results)
            and not any(result.failed for result in self.results)
            and all(example.agrees for example in self.examples)
            and not any(law.broken_at for law in self.laws)
        )

    @property
    def passed(self) -> bool:
        """The verdict. Against a baseline, it says only that accuracy did not get worse."""
        return not self.comparison.regressions if self.comparison else self.accurate

    def result(self, function: str, dtype: str = "float64") -> Result:
        """Return the result for one function."""
        return {(each.function, each.dtype): each for each in self.results}[function, dtype]

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"<Report on {self.target}: {'passed' if self.passed else 'failed'}>"

    def __str__(self) -> str:
        from .report import to_text  # reports depend on this module

        return to_text(self)
