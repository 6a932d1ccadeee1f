"""A page as GitHub's Markdown, for a job summary or a pull request."""

import re
from collections.abc import Iterator

from ..checks.check import Section
from ..errors import printable
from .page import Page, plain_heading

# Escaped, these cannot start markup, a link, an entity, an emoji or a formula.
_MARKUP = re.compile(
    r"""[\\`*\[\]<>|&~$!]
    | (?<![^\W_])_ | _(?![^\W_])  # an underscore, unless it is inside a word
    | :(?=\S) | (?<=www)\.
    | ^[-+=](?=[-+=\s]) | (?<=^\d)[.)](?=\s)  # the start of a list""",
    re.VERBOSE,
)
# GitHub looks for mentions and issue numbers after it has removed escapes.
_MENTION = re.compile(r"[@#]")


def render(page: Page) -> str:
    """Write a page, with the verdict first."""
    blocks = [f"# {text(page.title)}", f"**{text(page.verdict)}**" if page.verdict else ""]
    for section in page.sections:
        blocks += _section(section)
    blocks += [*map(text, page.notes), f"Measured with {text(page.software)}."]
    if page.command:
        blocks.append(f"    {printable(page.command)}")
    return "\n\n".join(filter(None, blocks)) + "\n"


def text(words: str) -> str:
    """Escape text, so that it is shown as it is."""
    escaped = _MARKUP.sub(r"\\\g<0>", printable(words).strip())
    return _MENTION.sub(lambda mark: f"&#{ord(mark[0])};&#8288;", escaped)


def table(section: Section) -> str:
    """Write a section's table."""
    remarks = any(row.remark for row in section.rows)
    headings = [*section.headings, *([""] if remarks else [])]
    lines = [
        [text(plain_heading(heading)) for heading in headings],
        ["---:" if heading.startswith(">") else "---" for heading in headings],
        *(
            [*map(text, row.cells), *([text(row.remark)] if remarks else [])]
            for row in section.rows
        ),
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _section(section: Section) -> Iterator[str]:
    if section.rows:
        yield from (f"## {text(section.title)}", table(section))
    yield from map(text, section.legend)
    for detail in section.details:
        if detail.facts:
            yield f"### {text(detail.title)}"
            yield "\n".join(
                f"- {text(f'{label}: {fact}' if label else fact)}" for label, fact in detail.facts
            )
        if detail.code:
            yield f"```{section.language}\n{detail.code}\n```"
