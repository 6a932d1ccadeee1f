"""The `stable` formulas as source code in each language."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files
from types import ModuleType
from typing import Any

from ...catalog import DEFAULT_DTYPES, choose
from ...errors import NoVerdictError
from .printer import Printer

_TABLES = tomllib.loads((files(__package__) / "languages.toml").read_text("utf-8"))
_DEFAULT = _TABLES.pop("default")

LANGUAGES: dict[str, dict[str, Any]] = {
    name: _DEFAULT | _TABLES.get(table.get("like"), {}) | table
    for name, table in sorted(_TABLES.items())
}


def formula(names: Iterable[str] | str, language: str, dtype: str | None = None) -> str:
    """Return one source file with the recommended formulas of some functions.

    Parameters
    ----------
    names : str or iterable of str
        Functions such as ``"cauchy.cdf"``, or patterns such as ``"cauchy.*"``.
    language : {"c", "java", "jax", "js", "julia", "python", "r", "rust", "torch"}
    dtype : {"float64", "float32"}, optional
        By default float64, or both in a language of arrays.

    Examples
    --------
    >>> from cauchit_ref.validation import formula
    >>> print(formula("cauchy.cdf", "js"))
    export function cauchy_cdf(x, loc, scale) {
      return Math.atan2(scale, loc - x) / Math.PI;
    }
    """
    if language not in LANGUAGES:
        raise NoVerdictError(f"--language is {language!r}; use {', '.join(LANGUAGES)}")
    if dtype not in (None, *DEFAULT_DTYPES):
        raise NoVerdictError(f"--dtype is {dtype!r}; formulas are in float64 or float32")
    syntax = LANGUAGES[language]
    if dtype == "float32" and dtype not in syntax:
        raise NoVerdictError(f"{syntax['title']} has no float32; round the float64 formula's value")
    if not (chosen := choose([names] if isinstance(names, str) else names, "float64")):
        raise NoVerdictError("no function was asked for")
    widens = dtype == "float32" if dtype else "arrays" in syntax
    return Printer(syntax, [function.identifier for function, _ in chosen], widens=widens).file()


def as_module(language: str) -> ModuleType:
    """Run all the formulas of NumPy, torch or JAX as they are printed."""
    module = ModuleType("stable")
    exec(formula("*", language), vars(module))
    return module
