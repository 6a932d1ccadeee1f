"""Views of a `Report`: text for a terminal or log, JSON, and a web page."""

from .data import to_json
from .model import Report
from .page import to_html
from .terminal import to_text

__all__ = ["Report", "to_html", "to_json", "to_text"]
