"""The words and numbers that the text and the page share."""

from __future__ import annotations

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import TYPE_CHECKING

import numpy as np

from ..catalog import FORMATS, JUDGED, STANDARD
from ..catalog.joint import INVALID
from ..checks.accuracy.findings import Finding, Point, Result
from ..checks.baseline import Change
from ..errors import printable as printable

if TYPE_CHECKING:
    from .model import Report

HEADINGS = ("function", "dtype", "points", "correct", "max ULP", "beyond", "verdict")
_VERDICTS = {"passed": "ok", "inaccurate": "FAIL"}


def size(error: float) -> str:
    """Write an error or a condition number briefly: 0.5, 4.02, 5650, 4.4e15, inf."""
    text = f"{error:.3g}" if error < 100 else f"{error:.0f}" if error < 1e5 else f"{error:.2g}"
    return text.replace("e+0", "e").replace("e+", "e")


def number(value: float, dtype: str) -> str:
    """Write the shortest decimal that reads back as this float of the dtype."""
    return str(np.dtype(dtype).type(value)).removesuffix(".0")


def count(how_many: int, noun: str) -> str:
    """Write a number of things."""
    return f"{how_many:,} {noun}{'s' * (how_many != 1)}"


def row(result: Result) -> tuple[str, ...]:
    """Return a result's cells under `HEADINGS`."""
    verdict = _VERDICTS.get(result.status, result.status)
    if not result.points:
        return result.function, result.dtype, "", "", "", "", verdict
    worst, beyond = result.worst, result.worst_beyond
    share = result.correctly_rounded * 1000 // result.points / 10  # 100% means all
    return (
        result.function,
        result.dtype,
        "all 2^32" if result.exhaustive else f"{result.points:,}",
        f"{share:.1f}%".replace("100.0", "100"),
        "*" * _is_relaxed(result) + size(worst.ulp) if worst else "",
        size(beyond.ulp) if beyond else "",
        verdict,
    )


def _is_relaxed(result: Result) -> bool:
    return bool(result.worst and result.worst.ulp > max(result.judged_ulp, result.limit))


def legend(report: Report) -> list[str]:
    """Explain the table, and say what it leaves out."""
    results, lines = report.results, []
    if report.max_ulp == 0.5:
        lines.append("Every point must be correctly rounded.")
    elif report.max_ulp:
        lines.append(f"Every point must be within {report.max_ulp:g} ULP.")
    else:
        lines.append(
            '"correct" is the share correctly rounded. The limit is 4 ULP (16 for densities and'
            " derivatives), at every x for loc 0 and scale 1, and otherwise for arguments within"
            " 1e-100..1e100 (1e-12..1e12 in float32)."
        )
    if any(result.worst_beyond for result in results):
        lines.append('"beyond" is the largest error at more extreme parameters. It fails nothing.')
    if relaxed := [result for result in results if _is_relaxed(result)]:
        figures = ", ".join(f"{r.function} {r.dtype} {size(r.judged_ulp)}" for r in relaxed)
        lines.append(f"* A sum that cancels is judged in ULP of its largest term: {figures}.")
    for label, chosen in (
        (
            "A number at invalid parameters, which fails nothing",
            [r for r in results if any(f.region == INVALID and not f.in_range for f in r.findings)],
        ),
        ("Only at loc 0 and scale 1", [r for r in results if r.standard_only]),
        (
            "Unsupported at some points",
            [r for r in results if r.points and r.unsupported and not r.standard_only],
        ),
        ("Unsupported", [r for r in results if r.status == "unsupported"]),
    ):
        if chosen:
            lines.append(f"{label}: {_names(chosen, results)}.")
    return [*lines, *report.notes]


def _names(chosen: list[Result], results: tuple[Result, ...]) -> str:
    """Name some results briefly: a whole dtype or family at once, where that is all of it."""
    left, names = {(r.function, r.dtype) for r in chosen}, []
    everything = [(r.function, r.dtype) for r in results]
    for least, name_of in (
        (3, lambda function, dtype: f"everything in {dtype}"),
        (3, lambda function, dtype: f"{function.partition('.')[0]}.*"),
        (1, lambda function, dtype: function),
        (1, lambda function, dtype: f"{function} {dtype}"),
    ):
        for name in dict.fromkeys(name_of(*subject) for subject in everything):
            group = {subject for subject in everything if name_of(*subject) == name}
            if len(group) >= least and group <= left:
                names.append(name)
                left -= group
                everything = [subject for subject in everything if subject not in group]
    return ", ".join(names)


def where(result: Result, point: Point) -> str:
    """Write a point's arguments."""
    pairs = zip(JUDGED[result.function].arguments, point.args, strict=True)
    return ", ".join(f"{name}={number(value, result.dtype)}" for name, value in pairs)


def by_cause(result: Result) -> list[list[Finding]]:
    """Group the findings that fail the target, the worst of each cause first."""
    groups: dict[tuple[str, str | None], list[Finding]] = {}
    for finding in result.findings:
        if finding.in_range:
            groups.setdefault((finding.kind, finding.cause), []).append(finding)
    return list(groups.values())


def facts(result: Result, group: list[Finding]) -> list[tuple[str, str]]:
    """Describe the worst finding of a cause, as labels and texts."""
    finding, *others = group
    worst, dtype = finding.worst, result.dtype
    also = f"; also {', '.join(other.region for other in others)}" if others else ""
    place = [
        ("region", f"{finding.region} ({count(finding.count, 'point')}){also}"),
        ("at", where(result, worst)),
    ]
    expected = ("expected", number(worst.expected, dtype))
    if finding.kind == "raised":
        return [("raised", printable(finding.explanation)), *place, expected]
    error = f"{size(worst.ulp)} ULP"
    if worst.judged_ulp < worst.ulp and result.judged_ulp < (result.worst or worst).ulp:
        error += f", or {size(worst.judged_ulp)} ULP of the largest term"
    return [
        ("cause", f"{finding.cause}: {finding.explanation}" if finding.cause else "not identified"),
        *place,
        ("got", number(worst.got, dtype)),
        expected,
        ("error", f"{error} (limit {result.limit:g}){_condition(worst)}"),
    ]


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
    standard = " and ".join(f"{name} {STANDARD[name]:g}" for name in parameters)
    return f"{text}, at {standard}" if standard else text


def _inwards(end: float, dtype: str, rounding: str) -> str:
    """Shorten the end of a range, without widening it or hiding its distance from 0, 1/2 or 1."""
    if math.isfinite(end):
        slack = min(abs(end - mark) for mark in (0, 0.5, 1)) / 10
        for digits in range(2, FORMATS[dtype].digits - 1):
            short = float(Context(digits, rounding).create_decimal(Decimal(end)))
            if abs(short - end) <= slack:
                return f"{short:.{max(digits, 6)}g}"
    return number(end, dtype)


def _condition(point: Point) -> str:
    return "" if math.isnan(point.condition) else f"; condition number {size(point.condition)}"


def extremes(result: Result) -> list[tuple[str, str]]:
    """Say where the largest errors are, within the range of the verdict and beyond it."""
    return [
        (label, f"{size(point.ulp)} ULP at {where(result, point)}{_condition(point)}")
        for label, point in (("worst", result.worst), ("beyond", result.worst_beyond))
        if point
    ]


def outlook(result: Result) -> list[tuple[str, str]]:
    """Say where a failing function can still be trusted, and which laws it breaks."""
    ranges = [("trusted", _trusted(result))] if result.failed and result.profile else []
    broken = [law for law in result.laws if law.broken_at]
    return ranges + [("law", f'"{law.statement}" fails: {law.broken_at}') for law in broken]


def fix(results: list[Result]) -> str | None:
    """Return the formula for a function, if it mends any of its failures."""
    return next(
        (f.fix for result in results for f in result.findings if f.in_range and f.fix), None
    )


FIX_NOTE = "NumPy, in float64 for either dtype; certified as the target 'stable'"


def change(each: Change) -> str:
    """Describe a difference from the baseline."""
    figures = (
        f"{each.before:,.0f} -> {each.after:,.0f} points judged"
        if each.kind == "lost"
        else f"{size(each.before)} -> {size(each.after)} ULP"
    )
    return f"{each.function} {each.dtype}, {printable(each.region)}: {figures}"


def verdict(report: Report) -> str:
    """Give the verdict in a sentence."""
    word, target = "PASSED" if report.passed else "FAILED", printable(report.target)
    tried = [result for result in report.results if result.status != "unsupported"]
    if comparison := report.comparison:
        regions, baseline = count(comparison.regions, "region"), printable(comparison.baseline)
        if report.passed:
            return f"{word}: {target} is no worse than {baseline} in {regions}."
        worse = len(comparison.regressions)
        return f"{word}: {target} is worse than {baseline} in {worse} of {regions}."
    functions = count(len({result.function for result in tried}), "function")
    if report.passed:
        points = count(sum(result.points for result in tried), "point")
        quality = "correctly rounded" if report.max_ulp == 0.5 else "within the limits"
        return f"{word}: {target} is {quality} at {points} of {functions}."
    if failed := len({result.function for result in tried if result.failed}):
        return f"{word}: {target} fails in {failed} of {functions} judged."
    return f"{word}: {target} breaks a law or disagrees with a worked example."
