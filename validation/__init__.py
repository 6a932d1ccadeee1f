"""Certify implementations against the reference, and make reference tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .catalog import golden
    from .certification import assert_accurate, certify
    from .errors import NoVerdictError
    from .report import Report, to_html, to_json, to_junit, to_markdown
    from .tables import Table, table
    from .tables.evaluation import Evaluation, evaluate
    from .targets.formulas import formula

__all__ = [
    "Evaluation",
    "NoVerdictError",
    "Report",
    "Table",
    "assert_accurate",
    "certify",
    "evaluate",
    "formula",
    "golden",
    "table",
    "to_html",
    "to_json",
    "to_junit",
    "to_markdown",
]

# Loaded on first use, so that no command pays for another.
_MODULES = {
    "assert_accurate": "certification",
    "certify": "certification",
    "NoVerdictError": "errors",
    "Report": "report",
    "to_html": "report",
    "to_json": "report",
    "to_junit": "report",
    "to_markdown": "report",
    "Evaluation": "tables.evaluation",
    "evaluate": "tables.evaluation",
    "formula": "targets.formulas",
    "golden": "catalog",
    "Table": "tables",
    "table": "tables",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
