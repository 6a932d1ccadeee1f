"""How a run stands against a baseline."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from ...catalog import FORMATS, JUDGED
from ...catalog.tolerance import ALL, in_scope
from ...errors import NoVerdictError, excerpt
from ..accuracy.findings import Change, Recorded, RegionRecord, Result
from ..accuracy.survey import EVERY_FLOAT32
from ..check import Check, Section, TableRow
from ..request import Request
from ..wording import count, mistake, names, number, size
from .file import VERSION, Baseline, as_stored

_MOST_ROWS = 40
_BREAKDOWNS = ("crashed", "timed out", "raised")


@dataclass(frozen=True)
class Comparison(Check):
    """Nothing that the run saw may be worse than in the baseline."""

    overrides: ClassVar[bool] = True

    baseline: str
    regions: int
    changes: tuple[Change, ...]
    remarks: tuple[str, ...] = ()
    uncompared: tuple[str, ...] = ()
    """What was judged but is not in the baseline."""

    @property
    def regressions(self) -> tuple[Change, ...]:
        """The changes that fail the gate."""
        return tuple(change for change in self.changes if change.kind != "better")

    @property
    def passed(self) -> bool:
        return not self.regressions

    def summary(self) -> str:
        if not self.passed:
            functions = count(len({change.function for change in self.regressions}), "function")
            return f"is worse than {self.baseline} in {functions}"
        text = f"is no worse than {self.baseline} in {count(self.regions, 'region')}"
        return f"{text}, which lacks {', '.join(self.uncompared)}" if self.uncompared else text

    def section(self, *, verbose: bool) -> Section:
        changes = self.changes if verbose else self.regressions[:_MOST_ROWS]
        legend, explained, rows = list(self.remarks), set(), []
        for change in changes:
            subject = change.function, change.dtype
            rows.append(_row(change, explain=verbose or subject not in explained))
            explained.add(subject)
        if len(changes) < len(self.regressions):
            legend.append(f"--verbose lists {len(self.regressions) - len(changes)} more.")
        if self.passed and (better := len(self.changes)):
            legend.append(f"Better in {count(better, 'region')}: keep that with --save-baseline.")
        headings = ("", "function", "dtype", "region", ">then", ">now")
        return Section("Against the baseline", headings, rows, legend)

    def data(self) -> dict[str, Any]:
        fields = {"baseline": self.baseline, "regions": self.regions, "changes": self.changes}
        return {"comparison": fields}


def _row(change: Change, *, explain: bool) -> TableRow:
    if change.kind in ("worse", "better"):
        then, now = f"{size(change.before)} ULP", f"{size(change.after)} ULP"
    elif change.kind == "new":
        then, now = "", ""
    else:
        then, now = (count(int(each), "point") for each in (change.before, change.after))
    remark = ""
    if explain and change.point:
        remark = mistake(JUDGED[change.function], change.point, change.dtype)
        if change.was is not None:
            remark += f"; it was {number(change.was, change.dtype)}"
        elif change.kind == "worse":
            remark += f"; the error there was at most {then}"
    if change.kind in ("lost", "new"):
        remark = "; ".join(filter(None, [change.how, remark])) if explain else ""
    else:
        now = change.how or now
    cells = (change.kind, change.function, change.dtype, change.region, then, now)
    name = f"{change.function} {change.dtype} {change.region}"
    return TableRow(name, cells, change.kind == "better", remark)


def compare(results: Sequence[Result], baseline: Baseline, request: Request) -> Comparison:
    """Compare the functions of a run with what the baseline has on them."""
    name, regions, uncompared = str(request.baseline), 0, []
    changes: list[Change] = []
    run = {(result.function, result.dtype) for result in results}
    answered = {(result.function, result.dtype) for result in results if result.points}
    for function, dtype in baseline.entries.keys() - run:
        if function in JUDGED and (JUDGED[function].part_of, dtype) in answered:
            raise NoVerdictError(f"{name} has gradients, and this run has none; give --arrays")
    for result in results:
        before = baseline.entries.get((result.function, result.dtype))
        if before and before.fixed:
            regions += len(before.fixed)
            changes += _changes(result, before, request)
        elif result.status != "unsupported":
            uncompared.append(result)
            # The first format left out a function that crashed, so there it may not be new.
            is_new = before is None and baseline.version > 1
            if is_new and result.status in _BREAKDOWNS:
                changes.append(_breakdown(result))
    if not regions:
        raise NoVerdictError(f"{name} has none of these functions; add them with --save-baseline")
    remarks = tuple(_remarks(run, baseline, changes, name))
    judged = [result for result in results if result.status != "unsupported"]
    return Comparison(name, regions, tuple(changes), remarks, tuple(names(uncompared, judged)))


def _breakdown(result: Result) -> Change:
    finding = next((each for each in result.findings if each.in_range), None)
    how = f"{result.status}: {finding.explanation if finding else result.detail}"
    point = finding.example if finding else None
    return Change(result.function, result.dtype, "", "new", 0, result.points, point, how=how)


def _changes(result: Result, before: Recorded, request: Request) -> list[Change]:
    """Return at most one change for each region, those that show the old value first."""
    found = [
        *sorted(result.setbacks, key=_obscurity),
        *_beyond_explicit_limit(result, before, request.max_ulp),
        *_on_fixed_points(result, before, request),
    ]
    first: dict[str, Change] = {}
    for change in found:
        first.setdefault(change.region, change)
    return list(first.values())


def _obscurity(change: Change) -> tuple[bool, int]:
    return change.was is None, len(repr(change.point.args)) if change.point else 0


def _on_fixed_points(result: Result, recorded: Recorded, request: Request) -> Iterator[Change]:
    limit = result.limit
    for region, before in recorded.fixed.items():
        where = result.function, result.dtype, region
        now = result.fixed.get(region, RegionRecord(0, 0.0, ""))
        if now.points < before.points:
            how = f"{result.status}: {result.detail}" if result.detail else ""
            yield Change(*where, "lost", before.points, now.points, how=how)
        elif now.inputs != before.inputs:
            raise NoVerdictError(
                f"{request.baseline} was made on other inputs ({result.function} {result.dtype},"
                f" {excerpt(region)}); use the same ones, or save a new baseline"
            )
        elif before.max_ulp > max(2 * now.max_ulp, limit):
            yield Change(*where, "better", before.max_ulp, now.max_ulp)
        elif now.fault and not before.max_ulp:
            yield Change(*where, "new", before.max_ulp, now.max_ulp, how=now.fault)
        elif _is_in_scope(result, now, request.scope):
            crossed = before.max_ulp <= limit < as_stored(now.max_ulp)
            if (crossed and request.max_ulp is not None) or now.max_ulp > max(
                2 * before.max_ulp, limit
            ):
                yield Change(*where, "worse", before.max_ulp, now.max_ulp, now.worst)


def _is_in_scope(result: Result, record: RegionRecord, scope: str) -> bool:
    if scope == ALL or not record.worst:
        return True
    args = tuple(FORMATS[result.dtype].round([arg]) for arg in record.worst.args)
    return bool(in_scope(JUDGED[result.function], args, scope)[0])


def _beyond_explicit_limit(
    result: Result, before: Recorded, limit: float | None
) -> Iterator[Change]:
    """A region that was within --max-ulp at every point must stay so."""
    if limit is None or not before.plain_ulp:
        return
    for finding in result.findings:
        then = before.plain_ulp.get(finding.region, max(before.plain_ulp.values()))
        # Measured as the baseline's was, so that unchanged code gives the same figure.
        now = result.regions.get(finding.region, math.inf)
        if finding.in_range and then <= limit < now:
            where = result.function, result.dtype, finding.region
            yield Change(*where, "worse", then, finding.worst.ulp, finding.worst)


def _remarks(
    run: set[tuple[str, str]], baseline: Baseline, changes: Sequence[Change], name: str
) -> Iterator[str]:
    if any(not entry.status for key, entry in baseline.entries.items() if key in run):
        yield (
            f"Save {name} again, in format {VERSION}, to guard round numbers, the sweep and regions"
            " that are already bad."
        )
    for change in changes:
        entry = baseline.entries.get((change.function, change.dtype))
        if change.region == EVERY_FLOAT32 and entry and EVERY_FLOAT32 not in entry.plain_ulp:
            yield f"{name} was saved without --exhaustive, so what only that finds may not be new."
            break
    if skipped := len(baseline.entries.keys() - run):
        yield f"This run leaves out {skipped} of the {len(baseline.entries)} entries of {name}."
