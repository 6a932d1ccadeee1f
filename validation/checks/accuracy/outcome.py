"""The accuracy of all functions, as a check: one table, then each failure's example and fix."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from ...catalog import FORMATS, JUDGED, STANDARD
from ...catalog.gradients import gradient_name
from ...catalog.tolerance import ALL, SCOPES
from ..check import Check, Detail, Section, TableRow
from ..wording import call, count, mistake, number, size
from .findings import Finding, Result
from .profile import figure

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


@dataclass(frozen=True)
class Accuracy(Check):
    """Every point that the verdict covers must be within the limit."""

    max_ulp: float | None
    results: tuple[Result, ...] = ()
    autodiff: bool = False
    """Whether the target was asked for gradients."""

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
        if verbose:
            rows = [_full_row(result) for group in groups.values() for result in group]
            details = [_full_detail(name, group) for name, group in groups.items()]
            return Section("Accuracy", _FULL_HEADINGS, rows, legend, details)
        dtypes = list(dict.fromkeys(result.dtype for result in self._tried))
        headings = [
            text for each in dtypes for text in (f">{each}\neveryday", ">worst", "fails in")
        ]
        rows = [row for name, group in groups.items() for row in _short_rows(name, group, dtypes)]
        failing = {name: group for name, group in groups.items() if any(r.failed for r in group)}
        details = [_short_detail(name, group) for name, group in failing.items()]
        return Section("Accuracy", ("function", *headings), rows, legend, details)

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
        if self.autodiff:
            alone = [each for group in self._groups.items() for each in _unjudged_gradients(*group)]
            legend += [f"Gradients not judged: {', '.join(alone)}."] if alone else []
        if verbose:
            legend.append(_FULL_LEGEND)
        elif not self.passed:
            legend[0] += " --verbose shows more."
        return legend


def _is_part(result: Result) -> bool:
    return JUDGED[result.function].part_of is not None


def _unjudged_gradients(name: str, group: list[Result]) -> list[str]:
    """Name what is missing from a function's gradients, or just the function if all are."""
    judged = {each.function: each for each in group if _is_part(each)}
    wanted = [gradient_name(JUDGED[name], argument) for argument in JUDGED[name].arguments]
    narrow = [f"{key} with parameters" for key, each in judged.items() if each.standard_only]
    return narrow + [each for each in wanted if each not in judged] if judged else [name]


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
    remark = "; ".join(text for _, text in _lead(result, [result])) if result.failed else ""
    return TableRow(f"{result.function} {result.dtype}", cells, not result.failed, remark)


def _by_cause(result: Result) -> list[list[Finding]]:
    """Group the findings that fail the target, the most telling of each cause first."""
    groups: dict[tuple[str, str | None], list[Finding]] = {}
    for finding in result.findings:
        if finding.in_range:
            groups.setdefault((finding.kind, finding.cause), []).append(finding)
    return list(groups.values())


def _facts(result: Result, group: list[Finding]) -> list[tuple[str, str]]:
    """Give the example of one cause, and the cause."""
    function, finding = JUDGED[result.function], group[0]
    if finding.kind == "inaccurate":
        cause = f"{finding.cause}: {finding.explanation}" if finding.cause else "not identified"
        where = f" (region: {finding.region})" if not finding.cause else ""
        return [
            (result.dtype, mistake(function, finding.example, result.dtype)),
            ("cause", cause + where),
        ]
    example = call(function, finding.example.args, result.dtype)
    expected = number(finding.example.expected, result.dtype)
    if finding.kind == "raised":
        return [(result.dtype, f"{example} should be {expected}"), ("raised", finding.explanation)]
    regions = ", ".join(each.region for each in group)
    return [
        (result.dtype, f"{example} should be {expected}"),
        ("declined", f"in {regions}; {finding.explanation}"),
    ]


def _lead(result: Result, others: Sequence[Result]) -> list[tuple[str, str]]:
    """Give a failure's most telling example and cause, and name the other causes."""
    if not result.findings:
        return [(result.dtype, f"{result.function} {result.status}: {result.detail}")]
    group = _by_cause(result)[0]
    example, (label, cause) = _facts(result, group)
    causes = {g[0].cause or g[0].kind: None for each in others for g in _by_cause(each)}
    more = [each for each in causes if each not in (group[0].cause, group[0].kind, "inaccurate")]
    return [example, (label, f"{cause}. Also: {', '.join(more)}" if more else cause)]


def _fix(group: list[Result]) -> str:
    """Return the formula for a function, if it mends any of its failures."""
    return next((f.fix for each in group for f in each.findings if f.in_range and f.fix), "")


def _short_detail(name: str, group: list[Result]) -> Detail:
    """Show the failure of the narrowest scope. A value comes before its gradients."""
    return Detail(name, _lead(min(group, key=_urgency), group), _fix(group))


def _full_detail(name: str, group: list[Result]) -> Detail:
    facts = [fact for result in group for fact in _all_facts(result)]
    figures = [figure(f"{r.function} {r.dtype}", {"": r}) for r in group if r.profile]
    return Detail(name, facts, _fix(group), figures)


def _all_facts(result: Result) -> Iterator[tuple[str, str]]:
    function, dtype = JUDGED[result.function], result.dtype
    if result.detail:
        yield from _lead(result, [])
    for group in _by_cause(result):
        yield from _facts(result, group)
        if group[0].kind == "inaccurate":
            worst = max((finding.worst for finding in group), key=lambda point: point.judged_ulp)
            condition = (
                "" if math.isnan(worst.condition) else f"; condition number {size(worst.condition)}"
            )
            yield "worst", mistake(function, worst, dtype) + condition
        yield "regions", ", ".join(f"{each.region} ({each.count:,})" for each in group)
    if result.failed and result.profile:
        yield "trusted", _trusted(result)
    for finding in [each for each in result.findings if not each.in_range][:1]:
        yield dtype, f"not judged: {mistake(function, finding.worst, dtype)}"
    for law in result.laws:
        if law.broken_at:
            yield dtype, f'not judged: "{law.statement}" fails: {law.broken_at}'


def _trusted(result: Result) -> str:
    def stretch(low: float, high: float) -> str:
        ends = _inwards(low, result.dtype, ROUND_CEILING), _inwards(high, result.dtype, ROUND_FLOOR)
        if float(ends[0]) >= float(ends[1]):
            ends = number(low, result.dtype), number(high, result.dtype)
        return f"[{ends[0]}, {ends[1]}]"

    if not result.trusted:
        return "in no long range"
    first, *parameters = JUDGED[result.function].arguments
    text = f"for {first} in " + " and ".join(stretch(*ends) for ends in result.trusted)
    standard = " and ".join(f"{name} {STANDARD[name]:g}" for name in parameters if name in STANDARD)
    return f"{text}, at {standard}" if standard else text


def _inwards(end: float, dtype: str, rounding: str) -> str:
    """Shorten the end of a range, without widening it or hiding its distance from 0, 1/2 or 1."""
    if math.isfinite(end):
        slack = min(abs(end - mark) for mark in (0, 0.5, 1)) / 10
        for digits in range(2, FORMATS[dtype].digits - 1):
            short = float(Context(digits, rounding).create_decimal(Decimal(end)))
            if abs(short - end) <= slack:
                return number(short, "float64")
    return number(end, dtype)
