"""A `Report`, and its views: text, JSON, a web page, Markdown and JUnit."""

from . import html, markdown
from .data import to_json
from .html import to_html
from .junit import to_junit
from .model import Report

__all__ = ["Report", "html", "markdown", "to_html", "to_json", "to_junit", "to_markdown"]


def to_markdown(report: Report) -> str:
    """Write the report for a job summary or a pull request."""
    return markdown.render(report.page(verbose=report.verbose))
