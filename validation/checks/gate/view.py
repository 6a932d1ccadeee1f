"""How a run stands against a baseline, as a check."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

from ...catalog import JUDGED
from ..check import Check, Section, TableRow
from ..wording import count, mistake, size, where
from .assessment import Change
from .file import RETURNS
from .levels import PER_BIT

_MOST_ROWS = 40


@dataclass(frozen=True)
class Comparison(Check):
    """Nothing that the run saw may be worse than in the baseline."""

    overrides: ClassVar[bool] = True

    baseline: str
    functions: int
    """How many were compared."""
    changes: tuple[Change, ...]
    remarks: tuple[str, ...] = ()
    uncompared: tuple[str, ...] = ()
    """What was judged but is not in the baseline."""

    @property
    def regressions(self) -> list[Change]:
        """The changes that fail the gate."""
        return self._of_kind("worse", "lost", "new")

    @property
    def passed(self) -> bool:
        return not self.regressions

    def summary(self) -> str:
        if not self.passed:
            return f"is worse than {self.baseline} in {_functions(self.regressions)}"
        text = f"is no worse than {self.baseline} in {count(self.functions, 'function')}"
        if self.uncompared:
            text += f", but that lacks {', '.join(self.uncompared)}"
        if untried := self._of_kind("untried"):
            text += f"; only new kinds of point find faults, in {_functions(untried)}"
        return text

    def section(self, *, verbose: bool) -> Section:
        notable = [*self.regressions, *self._of_kind("untried")]
        shown = [*notable, *self._of_kind("better")] if verbose else notable[:_MOST_ROWS]
        legend = list(self.remarks)
        if len(shown) < len(notable):
            legend.append(f"--verbose lists {len(notable) - len(shown)} more.")
        if untried := dict.fromkeys(change.region for change in self._of_kind("untried")):
            legend.append(
                f"Only points that {self.baseline} never tried ({', '.join(untried)}) find"
                ' the faults marked "untried". They may be old, so they do not fail the gate. Mend'
                " them, or save the baseline again without --baseline to guard them."
            )
        if any(change.is_deeper for change in self.regressions):
            legend.append(
                f"Only a longer search than that of {self.baseline} finds some of these faults, so"
                " they may be old. Save it with the options that you compare with."
            )
        if self.passed and (better := self._of_kind("better")):
            legend.append(f"Better in {_functions(better)}: keep that with --save-baseline.")
        headings = ("", "function", "dtype", "where")
        return Section("Against the baseline", headings, list(map(_row, shown)), legend)

    def data(self) -> dict[str, Any]:
        return {"comparison": self}

    def _of_kind(self, *kinds: str) -> list[Change]:
        return [change for change in self.changes if change.kind in kinds]


def _functions(changes: list[Change]) -> str:
    wholes = {JUDGED[change.function].part_of or change.function for change in changes}
    return count(len(wholes), "function")


def _row(change: Change) -> TableRow:
    function, place, remark = JUDGED[change.function], change.region, change.how
    if change.point:
        place = where(function, change.stretch, change.dtype)
        now = mistake(function, change.point, change.dtype, change.way, change.how)
        remark = now if change.kind != "worse" else f"{now}; {_then(change)}"
    elif change.before:
        remark = f"from {size(change.before)} ULP to at most {size(change.after)}"
    cells = (change.kind, change.function, change.dtype, place)
    passed = change.kind in ("better", "untried")
    return TableRow(f"{change.function} {change.dtype} {place}".strip(), cells, passed, remark)


def _then(change: Change) -> str:
    """Say what the baseline has at a point."""
    if change.was_short in RETURNS:
        return f"at worst it gave {RETURNS[change.was_short]} there"
    if change.before == math.inf:
        return "it gave another wrong number there"
    if (decades := change.was_short / PER_BIT * math.log10(2)) >= 1:
        return f"it was at most 1e{math.ceil(decades)} times too small there"
    return f"the error there was at most {size(change.before)} ULP"
