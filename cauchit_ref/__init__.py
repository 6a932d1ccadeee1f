"""Correctly rounded cauchit link, Cauchy and half-Cauchy distributions."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import cauchit, cauchy, halfcauchy

__version__ = "0.3.0"

__all__ = [
    "CauchitModel",
    "HalfCauchy",
    "SeparationError",
    "cauchit",
    "cauchy",
    "fit",
    "halfcauchy",
]

if TYPE_CHECKING:
    from .distribution import HalfCauchy
    from .regression import CauchitModel, SeparationError, fit
else:
    # Loaded on first use, so that importing the functions stays quick.
    _HOMES = {
        "HalfCauchy": "distribution",
        "CauchitModel": "regression",
        "SeparationError": "regression",
        "fit": "regression",
        "oracle": "oracle",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = import_module(f".{_HOMES[name]}", __name__)
        return home if name == _HOMES[name] else getattr(home, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
