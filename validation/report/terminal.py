"""The report as plain text, 80 columns wide, with the verdict last."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from ..checks.accuracy.findings import Law, Result
from ..checks.baseline import Comparison
from ..checks.examples import Example
from . import wording

if TYPE_CHECKING:
    from .model import Report

WIDTH = 80
_MOST_CHANGES = 40
_JUSTIFY = {"l": str.ljust, "r": str.rjust}


def to_text(report: Report) -> str:
    """Write the report for a terminal or a log."""
    versions = ", ".join(f"{name} {version}" for name, version in report.versions.items())
    sections = [
        _wrap(f"Certifying {report.target} ({versions})"),
        *(
            _examples(name, list(rows))
            for name, rows in groupby(report.examples, lambda e: e.document)
        ),
        _laws(report.laws),
        _table(report),
        *(
            _function(name, list(both))
            for name, both in groupby(report.results, lambda r: r.function)
        ),
        _comparison(report.comparison) if report.comparison else [],
        _wrap(wording.verdict(report)),
    ]
    return "\n\n".join(filter(None, map("\n".join, sections)))


def _wrap(text: str, first: str = "", rest: str | None = None) -> list[str]:
    return textwrap.wrap(
        wording.printable(text),
        WIDTH,
        initial_indent=first,
        subsequent_indent=" " * len(first) if rest is None else rest,
        break_on_hyphens=False,
    )


def _heading(title: str) -> list[str]:
    return [title, "-" * len(title)]


def _columns(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """Lay out cells, dropping a column that has nothing under its heading."""
    columns = [
        [_JUSTIFY[alignment](cell, max(map(len, column))) for cell in column]
        for column, alignment in zip(zip(*rows, strict=True), alignments, strict=True)
        if any(column[1:])
    ]
    return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]


def _examples(document: str, examples: list[Example]) -> Iterator[str]:
    def shown(example: Example) -> str:
        value = float(example.true) if example.computed is None else example.computed
        return wording.number(value, "float64")

    rows = [(e.example, e.printed, shown(e), "ok" if e.agrees else "FAIL") for e in examples]
    header, *lines = _columns([("example", "printed", "value", ""), *rows], "llll")
    yield from (*_heading(f"Worked examples: {document}"), header)
    for example, line in zip(examples, lines, strict=True):
        yield line if example.computed is not None else line.removesuffix("ok").rstrip()
        if not example.agrees:
            yield f"  should be {example.true}"
        if example.erratum:
            yield from _wrap(example.erratum, "  erratum: ")


def _laws(laws: Sequence[Law]) -> Iterator[str]:
    if laws:
        rows = [
            (law.name, law.statement, f"{law.points:,}", "BROKEN" if law.broken_at else "holds")
            for law in laws
        ]
        yield from (*_heading("Laws"), *_columns([("law", "", "points", ""), *rows], "llrl"))
    for law in laws:
        yield from _wrap(f"{law.statement} fails at {law.broken_at}") if law.broken_at else ()


def _table(report: Report) -> Iterator[str]:
    rows = [wording.row(result) for result in report.results if result.status != "unsupported"]
    yield from (*_heading("Accuracy"), *_columns([wording.HEADINGS, *rows], "llrrrrl"), "")
    for line in wording.legend(report):
        yield from _wrap(line, rest="  ")


def _function(name: str, results: list[Result]) -> Iterator[str]:
    blocks = [list(block) for result in results for block in _blocks(result)]
    if source := wording.fix(results):
        code = textwrap.indent(source, "  ").splitlines()
        blocks.append([*_wrap(f"Fix ({wording.FIX_NOTE}):"), "", *code])
    for index, block in enumerate(blocks):
        yield from ([""] if index else _heading(name))
        yield from block


def _blocks(result: Result) -> Iterator[Iterator[str]]:
    def labelled(facts: list[tuple[str, str]]) -> Iterator[str]:
        for index, (label, text) in enumerate(facts):
            yield from _wrap(text, f"{'' if index else result.dtype:9}{label:10}")

    groups = [wording.facts(result, group) for group in wording.by_cause(result)]
    closing: list[tuple[str, str]] = (
        [(result.status, result.detail)] if result.detail else wording.outlook(result)
    )
    if groups:
        groups[-1] += closing
    yield from map(labelled, groups or filter(None, [closing]))


def _comparison(comparison: Comparison) -> Iterator[str]:
    regressions = comparison.regressions
    if comparison.changes:
        yield from _heading("Against the baseline")
    for change in regressions[:_MOST_CHANGES]:
        yield from _wrap(wording.change(change), f"{change.kind:7}")
    if len(regressions) > _MOST_CHANGES:
        yield f"and {len(regressions) - _MOST_CHANGES} more, which --json lists"
    if better := len(comparison.changes) - len(regressions):
        yield f"Better in {wording.count(better, 'region')}: keep that with --save-baseline."
