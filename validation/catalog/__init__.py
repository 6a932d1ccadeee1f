"""What can be judged. Tests, tables, targets, benchmarks and the command iterate over `CATALOG`.

>>> function = CATALOG["halfcauchy.cdf"]
>>> function.arguments, function.max_ulp
(('x', 'scale'), 4)
>>> x, scale = function.region("upper tail").points("float32", 3)
>>> function.kernel(x, scale).dtype
dtype('float32')
"""

import difflib
from collections.abc import Iterable

from ..errors import NoVerdictError
from . import golden
from .entries import CATALOG
from .formats import FORMATS
from .function import COLUMNS, STANDARD, Function, Subject
from .gradients import GRADIENTS, Gradient
from .region import Region
from .samplers import SAMPLERS, Sampler

__all__ = [
    "CATALOG",
    "COLUMNS",
    "ENTRIES",
    "FORMATS",
    "GRADIENTS",
    "JUDGED",
    "SAMPLERS",
    "STANDARD",
    "Function",
    "Gradient",
    "Region",
    "Sampler",
    "Subject",
    "choose",
    "golden",
    "lookup",
]

ENTRIES: dict[str, Function] = {**CATALOG, **SAMPLERS}
"""All that a target can offer: the functions of `CATALOG`, which have values, and the samplers."""

JUDGED: dict[str, Function] = {**ENTRIES, **GRADIENTS}
"""Everything that a report can have a result for."""


def lookup(name: str) -> Function:
    """Return the function of that name, or raise an error that suggests one."""
    if name in CATALOG:
        return CATALOG[name]
    close = difflib.get_close_matches(name.lower()[:100], CATALOG, n=1)
    advice = f"did you mean {close[0]}?" if close else "`cauchit-ref list` shows them all"
    raise NoVerdictError(f"there is no function {name[:100]!r}; {advice}")


def choose(names: Iterable[str] | None, dtype: str | None) -> list[Subject]:
    """Return the named functions in the given dtype. None means all."""
    if dtype is not None and dtype not in FORMATS:
        raise NoVerdictError(f"dtype must be {' or '.join(map(repr, FORMATS))}, not {dtype!r}")
    functions = map(lookup, dict.fromkeys(CATALOG if names is None else names))
    dtypes = [dtype] if dtype else list(FORMATS)
    return [(function, each) for function in functions for each in dtypes]
