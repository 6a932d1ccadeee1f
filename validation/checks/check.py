"""What every check gives the verdict and the views, which therefore name no kind of check."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar

from .accuracy.result import Result


@dataclass(frozen=True)
class TableRow:
    """One line of a section's table, and in JUnit one test."""

    name: str
    cells: tuple[str, ...]
    passed: bool = True
    remark: str = ""
    code: str = ""
    """The fix, if it has one."""


@dataclass(frozen=True)
class Series:
    """Dots of one colour, placed in the unit square."""

    label: str
    points: list[tuple[float, float]]
    passed: bool | None = None
    """Whether they pass, if that is what their colour should show."""


@dataclass(frozen=True)
class Figure:
    """A scatter plot. Ticks go from 0 to 1, and one that crowds an earlier one is dropped."""

    title: str
    x_label: str
    y_label: str
    x_ticks: dict[str, float]
    y_ticks: dict[str, float]
    series: list[Series]
    band: tuple[float, float] = (0, 0)
    """The heights between which a dot passes."""


@dataclass(frozen=True)
class Detail:
    """What follows a table about one of its subjects."""

    title: str
    facts: list[tuple[str, str]]
    """Labels and sentences."""
    code: str = ""
    figures: list[Figure] = field(default_factory=list)


@dataclass(frozen=True)
class Section:
    """A check in words. All of it is plain text, which each view escapes in its own way."""

    title: str
    headings: tuple[str, ...] = ()
    """A heading may have two lines. One that starts with ">" has its column set to the right."""
    rows: list[TableRow] = field(default_factory=list)
    legend: list[str] = field(default_factory=list)
    details: list[Detail] = field(default_factory=list)
    language: str = "python"
    """That of the details' code."""


class Check(ABC):
    """The outcome of one kind of check."""

    overrides: ClassVar[bool] = False
    """Whether it gives the verdict alone."""

    results: tuple[Result, ...] = ()
    """The functions that it judged, each in one dtype."""

    @property
    @abstractmethod
    def passed(self) -> bool:
        """Whether it found nothing that fails the target."""

    @abstractmethod
    def summary(self) -> str:
        """Complete the sentence "The target ...". A pass that is not worth a mention gives ""."""

    @abstractmethod
    def section(self, *, verbose: bool) -> Section:
        """Describe it, briefly or in full."""

    def data(self) -> dict[str, Any]:
        """Return its keys in the JSON report, other than `results`."""
        return {}
