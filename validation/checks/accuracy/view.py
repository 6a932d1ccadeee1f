"""The accuracy of all functions, as a check: one table, then each failure's example and fix."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...catalog import FORMATS, JUDGED, STANDARD
from ...catalog.tolerance import ALL, SCOPES
from ...targets.formulas import LANGUAGES
from ..check import Check, Detail, Section, TableRow
from ..wording import count, digits_lost, inside, mistake, size, where
from .plot import figure
from .result import Finding, Result

_FULL_HEADINGS = (
    *("function", "dtype", ">points", ">correct"),
    *(">everyday\nULP", ">worst\nULP", ">ULP not\njudged", "fails in"),
)
_FULL_LEGEND = (
    '"correct" is the share that is correctly rounded. "not judged" is the largest error at inputs'
    " that the verdict does not cover. Unless --max-ulp is given, a sum that cancels is judged in"
    ' ULP of its largest term. A name with "d/d" is a gradient by autodiff, judged only at moderate'
    " arguments. Plots are at loc 0 and scale 1."
)
_MORE_RANGES = 2
_REFUSALS = {"raised": "it raises an error", "declined": "it is declined"}


@dataclass(frozen=True)
class Accuracy(Check):
    """Every point that the verdict covers must be within the limit."""

    max_ulp: float | None
    results: tuple[Result, ...] = ()
    language: str | None = None
    """That of the fixes, unless they are in NumPy only for want of knowing it."""

    @property
    def passed(self) -> bool:
        return not any(result.failed for result in self.results)

    def summary(self) -> str:
        groups = self._groups
        if failed := sum(any(each.failed for each in group) for group in groups.values()):
            return f"fails in {failed} of {count(len(groups), 'function')} judged"
        if not groups:
            return ""
        points = count(sum(result.covered for result in self._tried), "point")
        quality = "correctly rounded" if self.max_ulp == 0.5 else "within the limits"
        named = ", ".join(groups) if len(groups) < 3 else f"{len(groups)} functions"
        gradients = ", with gradients," if any(map(_is_part, self._tried)) else ""
        dtypes = " and ".join(dict.fromkeys(result.dtype for result in self._tried))
        return f"is {quality} at {points} of {named}{gradients} in {dtypes}"

    def section(self, *, verbose: bool) -> Section:
        groups = self._groups
        legend = self._legend(verbose=verbose) if groups else []
        fence = "python" if "arrays" in LANGUAGES[self.language or "python"] else str(self.language)
        if verbose:
            rows = [_full_row(result) for group in groups.values() for result in group]
            details = [_full_detail(name, group) for name, group in groups.items()]
            return Section("Accuracy", _FULL_HEADINGS, rows, legend, details, fence)
        dtypes = list(dict.fromkeys(result.dtype for result in self._tried))
        headings = [
            text for each in dtypes for text in (f">{each}\neveryday", ">worst", "fails in")
        ]
        rows = [row for name, group in groups.items() for row in _short_rows(name, group, dtypes)]
        failing = {name: group for name, group in groups.items() if any(r.failed for r in group)}
        details = [_short_detail(name, group) for name, group in failing.items()]
        return Section("Accuracy", ("function", *headings), rows, legend, details, fence)

    @property
    def _tried(self) -> list[Result]:
        return [result for result in self.results if result.status != "unsupported"]

    @property
    def _groups(self) -> dict[str, list[Result]]:
        """The results of each function, with those of its gradients."""
        groups: dict[str, list[Result]] = {}
        for result in self._tried:
            groups.setdefault(JUDGED[result.function].part_of or result.function, []).append(result)
        return groups

    def _legend(self, *, verbose: bool) -> list[str]:
        limits = " or ".join(f"{each:g}" for each in sorted({each.limit for each in self._tried}))
        legend = [f"Errors are in ULP (steps between floats), and the limit is {limits}."]
        if not self.passed:
            reach = {each.dtype: size(FORMATS[each.dtype].tails[1]) for each in self._tried}
            tails = ", ".join(f"{end} in {dtype}" for dtype, end in reach.items())
            legend[0] += f" Everyday input reaches 1000, the tails {tails}; extremes lie beyond."
        if verbose:
            legend.append(_FULL_LEGEND)
        elif not self.passed:
            legend[0] += " --verbose shows more."
        mended = [name for name, group in self._groups.items() if _fix(group)]
        if mended and not self.language:
            legend.append(f"Fixes are in NumPy. For others, add --language {'|'.join(LANGUAGES)}.")
        elif len(mended) > 1:
            command = f"cauchit-ref formula NAME... --language {self.language}"
            legend.append(f"`{command}` prints several fixes as one file.")
        return legend


def _is_part(result: Result) -> bool:
    return JUDGED[result.function].part_of is not None


def _scores(results: Sequence[Result]) -> tuple[str, str, str]:
    """Return the worst of some results: on everyday input, anywhere, and where it fails."""
    if not results:
        return "", "", ""
    everyday = [each.everyday_ulp for each in results if each.everyday_ulp is not None]
    worst = [each.judged_ulp for each in results if each.points]
    lead = min(results, key=_urgency)
    if lead.status == "inaccurate":
        outcome = "extremes" if lead.failing_scope == ALL else str(lead.failing_scope)
    else:
        outcome = lead.status if lead.failed else "ok"
    return size(max(everyday)) if everyday else "", size(max(worst)) if worst else "", outcome


def _urgency(result: Result) -> int:
    """Rank a crash first, then failures by their narrowest scope, and passes last."""
    if not result.failed:
        return len(SCOPES)
    return list(SCOPES).index(result.failing_scope) if result.failing_scope else -1


def _halves(name: str, group: list[Result]) -> Iterator[tuple[str, list[Result]]]:
    """Split a function's own results from those of its gradients."""
    own = [result for result in group if not _is_part(result)]
    parts = [result for result in group if _is_part(result)]
    if own:
        yield name, own
    if parts:
        yield "  gradients" if own else f"{name} gradients", parts


def _short_rows(name: str, group: list[Result], dtypes: list[str]) -> Iterator[TableRow]:
    for label, results in _halves(name, group):
        cells = [_scores([each for each in results if each.dtype == dtype]) for dtype in dtypes]
        passed = not any(result.failed for result in results)
        yield TableRow(label, (label, *(cell for three in cells for cell in three)), passed)


def _full_row(result: Result) -> TableRow:
    everyday, worst, outcome = _scores([result])
    share = result.correctly_rounded * 1000 // max(result.points, 1) / 10  # 100% means all
    cells = (
        result.function,
        result.dtype,
        f"all 2^{FORMATS[result.dtype].info.bits}" if result.exhaustive else f"{result.points:,}",
        f"{share:.1f}%".replace("100.0", "100"),
        everyday,
        worst,
        size(result.worst_beyond.ulp) if result.worst_beyond else "",
        outcome,
    )
    remark = "; ".join(text for _, text in _lead(result)) if result.failed else ""
    name = f"{result.function} {result.dtype}"
    return TableRow(name, cells, not result.failed, remark, _lead_fix(result))


def _extent(result: Result, finding: Finding) -> str:
    """Say where a finding is, and how bad it is there."""
    place = where(JUDGED[result.function], finding.stretch, result.dtype)
    if finding.kind != "inaccurate" or not finding.stretch:
        return place
    if finding.returns:
        return f"{place}: returns {finding.returns}"
    most = max(finding.worst.judged_ulp, finding.least_ulp)
    least, most = (max(digits_lost(each, result.dtype), 1) for each in (finding.least_ulp, most))
    words = ["all" if n == digits_lost(math.inf, result.dtype) else str(n) for n in (least, most)]
    return f"{place}: {' to '.join(dict.fromkeys(words))} digit{'s' if most > 1 else ''} lost"


def _facts(result: Result, finding: Finding) -> list[tuple[str, str]]:
    """Give a finding's example and range, and its cause if it has one."""
    function, refusal = JUDGED[result.function], _REFUSALS.get(finding.kind, "")
    facts = [
        (result.dtype, mistake(function, finding.example, result.dtype, finding.way, refusal)),
        ("range", _extent(result, finding)),
    ]
    if refusal:
        facts.append((finding.kind, finding.explanation))
    elif finding.cause:
        facts.append(("cause", f"{finding.cause}: {finding.explanation}"))
    return [*facts, ("advice", finding.advice)] if finding.advice else facts


def _lead(result: Result) -> list[tuple[str, str]]:
    """Give a failure's most urgent finding."""
    if not result.findings:
        return [(result.dtype, f"{result.function} {result.status}: {result.detail}")]
    return _facts(result, result.findings[0])


def _lead_fix(result: Result) -> str:
    return next((finding.fix or "" for finding in result.findings), "")


def _fix(group: list[Result]) -> str:
    """Return the formula for a function, if it mends any of its failures."""
    return next((f.fix for each in group for f in each.findings if f.in_range and f.fix), "")


def _short_detail(name: str, group: list[Result]) -> Detail:
    """Show the failure of the narrowest scope. A value comes before its gradients."""
    result = min(group, key=_urgency)
    facts, others = _lead(result), [each for each in result.findings[1:] if each.in_range]
    more = [_extent(result, each) for each in others[:_MORE_RANGES]]
    if len(others) > _MORE_RANGES:
        more.append(f"and {len(others) - _MORE_RANGES} more")
    facts += [("also", "; ".join(more))] if more else []
    # What the fix will leave failing is worth knowing before it is pasted.
    unmended = (f.advice for each in group for f in each.findings if f.advice and not f.fix)
    facts += [("advice", text) for text in dict.fromkeys(unmended) if ("advice", text) not in facts]
    return Detail(name, facts, _lead_fix(result))


def _full_detail(name: str, group: list[Result]) -> Detail:
    facts = [fact for result in group for fact in _all_facts(result)]
    figures = [figure(f"{r.function} {r.dtype}", {"": r}) for r in group if r.profile]
    return Detail(name, facts, _fix(group), figures)


def _all_facts(result: Result) -> Iterator[tuple[str, str]]:
    function, dtype = JUDGED[result.function], result.dtype
    if result.detail:
        yield from _lead(result)
    for finding in result.findings:
        if not finding.in_range:
            yield dtype, f"not judged: {mistake(function, finding.worst, dtype, finding.way)}"
            continue
        yield from _facts(result, finding)
        if finding.kind == "inaccurate":
            worst = finding.worst
            condition = (
                "" if math.isnan(worst.condition) else f"; condition {size(worst.condition)}"
            )
            failing = f"of {count(finding.count, 'failing point')}"
            yield "worst", f"{failing}, {mistake(function, worst, dtype)}{condition}"
    if result.failed and result.profile and not function.joint_coordinate:
        yield "trusted", _trusted(result)
    for law in result.laws:
        if law.broken_at:
            yield dtype, f'not judged: "{law.statement}" fails: {law.broken_at}'


def _trusted(result: Result) -> str:
    if not result.trusted:
        return "in no long range"
    first, *parameters = JUDGED[result.function].arguments
    text = f"{first} from " + " and ".join(inside(*ends, result.dtype) for ends in result.trusted)
    standard = " and ".join(f"{name} {STANDARD[name]:g}" for name in parameters if name in STANDARD)
    return f"{text}, at {standard}" if standard else text
