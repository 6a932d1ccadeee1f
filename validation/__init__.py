"""Certify implementations against the reference, and make reference tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .evaluation import Evaluation, evaluate
    from .tables import Table, table

__all__ = ["Evaluation", "Table", "evaluate", "table"]

# Loaded on first use, so that no command pays for another.
_MODULES = {
    "Evaluation": "evaluation",
    "evaluate": "evaluation",
    "Table": "tables",
    "table": "tables",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
