"""A page as plain text, 80 columns wide but for the verdict, which is the last line."""

import textwrap
from collections.abc import Iterator

from ..checks.check import Detail, Section
from ..errors import printable
from .page import Page

WIDTH = 80


def render(page: Page) -> str:
    """Write a page for a terminal or a log."""
    blocks = [_wrap(f"{page.title} ({page.software})")]
    # With a verdict, a table or two need no titles: their first headings say what they hold.
    self_evident = page.verdict and sum(bool(each.rows) for each in page.sections) <= 2
    for section in page.sections:
        titled = section.rows and not self_evident
        title = [section.title, "-" * len(section.title)] if titled else []
        legend = [line for sentence in section.legend for line in _wrap(sentence)]
        blocks += [[*title, *_table(section)], legend]
        blocks += [list(_detail(detail)) for detail in section.details]
    blocks += [[line for note in page.notes for line in _wrap(note)], [page.verdict]]
    gap = "\n\n" if any(section.rows for section in page.sections) else "\n"
    return gap.join(filter(None, map("\n".join, blocks)))


def _wrap(text: str, label: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_on_hyphens=False,
    )


def _table(section: Section) -> Iterator[str]:
    """Lay out the cells, dropping a column that has nothing under its heading."""
    columns = []
    for index, heading in enumerate(section.headings):
        cells = [printable(row.cells[index]) for row in section.rows]
        above, _, below = heading.removeprefix(">").rpartition("\n")
        column = [printable(above), printable(below), *cells]
        justify = str.rjust if heading.startswith(">") else str.ljust
        if any(cells):
            columns.append([justify(cell, max(map(len, column))) for cell in column])
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    yield from filter(None, lines[:2])
    for row, line in zip(section.rows, lines[2:], strict=False):
        yield line
        yield from _wrap(row.remark, "  ")


def _detail(detail: Detail) -> Iterator[str]:
    if detail.facts and detail.title not in detail.facts[0][1]:
        yield printable(detail.title)
    for label, text in detail.facts:
        yield from _wrap(text, f"{label:8} ")
    for number, line in enumerate(filter(None, detail.code.splitlines())):
        yield f"fix\n  {line}" if number == 0 else f"  {line}"
