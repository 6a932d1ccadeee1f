"""The formula that fixes a function: the source of the `stable` target, itself certified."""

import inspect
import re
from functools import cache

import numpy as np

from ...catalog import FORMATS, Function, Gradient
from ...targets.builtin import stable
from ...targets.protocol import Answers
from .evidence import Rule, screen
from .findings import Point

_WIDEN = "# Convert the arguments to float64 first, and round only the result.\n"


def fix(rule: Rule, worst: Point, dtype: str) -> str | None:
    """Return the recommended formula, if it is within the limit at this point."""
    function = rule.function
    source = (_WIDEN if FORMATS[dtype].is_short else "") + formula(function)
    if isinstance(function, Gradient):
        return source
    args = tuple(FORMATS[dtype].round([arg]) for arg in worst.args)
    values = getattr(stable, function.identifier)(*args)
    evidence = screen(function, args, Answers(values, np.zeros(1, np.uint8)))
    return None if rule.exceeds(evidence)[0] else source


def formula(function: Function) -> str:
    """Return the source of a function's formula, then that of the formulas that it calls."""
    return "\n\n".join(dict.fromkeys(_sources(function.identifier)))


@cache
def _sources(name: str) -> tuple[str, ...]:
    body = inspect.unwrap(getattr(stable, name))
    source = re.sub(r"@in_float64\n|: Floats| -> Floats", "", inspect.getsource(body)).rstrip()
    called = [n for n in body.__code__.co_names if inspect.isfunction(getattr(stable, n, None))]
    return source, *(text for name in called for text in _sources(name))
