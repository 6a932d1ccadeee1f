"""The outcome of a run."""

from dataclasses import dataclass, field
from typing import Any

from ..catalog.tolerance import ALL
from ..checks import coverage
from ..checks.accuracy.result import Result
from ..checks.check import Check
from ..errors import printable
from . import terminal
from .page import Page


@dataclass(frozen=True, repr=False)
class Report:
    """The outcome of `certify`. It is true if the target passed, and `str` gives the text."""

    target: str
    command: str | None
    """The command that repeats the run, if there is one."""
    max_ulp: float | None
    versions: dict[str, str]
    platform: dict[str, str]
    checks: tuple[Check, ...]
    notes: tuple[str, ...] = ()
    scope: str = ALL
    waivers: tuple[str, ...] = ()
    verbose: bool = False
    """Whether the text gives every finding."""
    seconds: float = field(default=0.0, compare=False)
    """How long the run took."""
    unjudged: tuple[str, ...] = ()
    """What the target can do that no function of ours covers."""

    @property
    def results(self) -> tuple[Result, ...]:
        """Each function in each dtype."""
        return tuple(result for check in self.checks for result in check.results)

    @property
    def deciding(self) -> tuple[Check, ...]:
        """The checks that give the verdict."""
        return tuple(check for check in self.checks if check.overrides) or self.checks

    @property
    def accurate(self) -> bool:
        """Whether something was judged and nothing failed, whatever the baseline says."""
        judged = any(result.points for result in self.results)
        return judged and all(check.passed for check in self.checks if not check.overrides)

    @property
    def passed(self) -> bool:
        """The verdict. Against a baseline, it says only that accuracy did not get worse."""
        return all(check.passed for check in self.deciding)

    @property
    def verdict(self) -> str:
        """The verdict in one line, with what it does not cover."""
        clauses = (check.summary() for check in self.deciding if check.passed == self.passed)
        terms = [f"scope: {self.scope}"] if self.scope != ALL else []
        terms += [f"waived: {', '.join(self.waivers)}"] if self.waivers else []
        text = "PASSED" if self.passed else "FAILED"
        text += f" ({'; '.join(terms)}): {self.target} " if terms else f": {self.target} "
        text += ", and ".join(filter(None, clauses)) + "."
        if left_out := [*self.unjudged, *coverage.left_out(self.results)]:
            text += f" Not judged: {'; '.join(left_out)}."
        return printable(text)

    @property
    def data(self) -> dict[str, Any]:
        """What the checks found beside `results`, under its keys in the JSON."""
        always: dict[str, Any] = {"examples": (), "comparison": None}
        return always | {key: value for each in self.checks for key, value in each.data().items()}

    def result(self, function: str, dtype: str = "float64") -> Result:
        """Return the result for one function."""
        return {(each.function, each.dtype): each for each in self.results}[function, dtype]

    def page(self, *, verbose: bool) -> Page:
        """Return what the views show: all that was found, or only what the verdict rests on."""
        deciding_first = sorted(self.checks, key=lambda check: not check.overrides)
        checks = deciding_first if verbose else self.deciding
        return Page(
            f"Accuracy of {self.target}",
            self.versions,
            [check.section(verbose=verbose) for check in checks],
            self.notes,
            self.verdict,
            self.passed,
            self.command,
            self.platform,
        )

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"<Report on {self.target}: {'passed' if self.passed else 'failed'}>"

    def __str__(self) -> str:
        return terminal.render(self.page(verbose=self.verbose))
