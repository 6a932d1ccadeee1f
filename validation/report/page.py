"""What the views show: a report, or several side by side."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

from ..checks.check import Section
from ..errors import printable


@dataclass(frozen=True)
class Page:
    """Plain text, which may hold a user's words and control characters."""

    title: str
    versions: dict[str, str]
    sections: list[Section]
    notes: tuple[str, ...] = ()
    verdict: str = ""
    passed: bool = True
    command: str | None = None
    platform: dict[str, str] = field(default_factory=dict)

    @property
    def software(self) -> str:
        """The versions, in a line."""
        return ", ".join(f"{name} {version}" for name, version in self.versions.items())


def plain_heading(heading: str) -> str:
    """Return a column's heading on one line."""
    return heading.removeprefix(">").replace("\n", " ").strip()


@cache
def templates() -> Any:
    """Return the Jinja environment, which escapes everything."""
    import jinja2  # only web pages need it

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"printable": printable, "heading": plain_heading}
    return environment
