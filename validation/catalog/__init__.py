"""What can be judged. Tests, tables, targets, benchmarks and the command iterate over `CATALOG`.

>>> function = CATALOG["halfcauchy.cdf"]
>>> function.arguments, function.max_ulp
(('x', 'scale'), 4)
>>> x, scale = function.region("upper tail").points("float32", 3)
>>> function.kernel(x, scale).dtype
dtype('float32')
"""

import difflib
import fnmatch
from collections.abc import Iterable, Mapping

from ..errors import NoVerdictError
from . import golden
from .entries import CATALOG
from .formats import DEFAULT_DTYPES, FORMATS
from .function import COLUMNS, STANDARD, SYNONYMS, Function, Subject
from .gradients import GRADIENTS, Gradient
from .region import Region
from .samplers import SAMPLERS, Sampler

__all__ = [
    "CATALOG",
    "COLUMNS",
    "DEFAULT_DTYPES",
    "ENTRIES",
    "FORMATS",
    "GRADIENTS",
    "JUDGED",
    "SAMPLERS",
    "STANDARD",
    "SYNONYMS",
    "Function",
    "Gradient",
    "Region",
    "Sampler",
    "Subject",
    "as_pattern",
    "choose",
    "golden",
    "lookup",
]

ENTRIES: dict[str, Function] = {**CATALOG, **SAMPLERS}
"""All that a target can offer: the functions of `CATALOG`, which have values, and the samplers."""

JUDGED: dict[str, Function] = {**ENTRIES, **GRADIENTS}
"""Everything that a report can have a result for."""


def lookup(name: str, among: Mapping[str, Function] = CATALOG) -> Function:
    """Return the function of that name, or raise an error that suggests one."""
    if name in among:
        return among[name]
    if name in SAMPLERS:
        raise NoVerdictError(f"{name} has no fixed values; certify a program that draws from it")
    close = difflib.get_close_matches(name.lower()[:100], among, n=1)
    advice = f"did you mean {close[0]}?" if close else "`cauchit-ref list` shows them all"
    raise NoVerdictError(f"there is no function {name[:100]!r}; {advice}")


def choose(
    names: Iterable[str] | None, dtype: str | None, among: Mapping[str, Function] = CATALOG
) -> list[Subject]:
    """Return the functions that some names or patterns stand for, in a dtype. None means all."""
    if dtype is not None and dtype not in FORMATS:
        known = ", ".join(map(repr, FORMATS))
        raise NoVerdictError(f"dtype must be one of the names {known}, not {dtype!r}")
    matches = among if names is None else (each for name in names for each in _expand(name, among))
    functions = [lookup(name, among) for name in dict.fromkeys(matches)]
    dtypes = [dtype] if dtype else DEFAULT_DTYPES
    return [(function, each) for function in functions for each in dtypes]


def as_pattern(name: str) -> str:
    """Turn a function's name into a pattern that matches it alone, so a target may lack it."""
    return f"[{name[0]}]{name[1:]}" if name in JUDGED else name


def _expand(name: str, among: Iterable[str]) -> list[str]:
    """Return the functions that match a pattern, or else the name, for `lookup` to refuse."""
    return [each for each in among if fnmatch.fnmatchcase(each, name[:100])] or [name]
