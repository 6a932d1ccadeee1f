"""The outcome of a run. The text, the JSON and the page are views of it."""

from dataclasses import dataclass

from ..checks.accuracy.findings import Law, Result
from ..checks.baseline import Comparison
from ..checks.examples import Example
from .terminal import to_text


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
        return to_text(self)
