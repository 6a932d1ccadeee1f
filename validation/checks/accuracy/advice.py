"""The formula that fixes a function: the source of the `stable` target, itself certified."""

import inspect
import re
from functools import cache

from ...catalog import Function, Gradient
from ...targets.builtin import stable
from ...targets.protocol import Answers
from . import cells
from .errors import screen
from .result import Point
from .rule import Rule

_WIDEN = "# Convert the arguments to float64 first, and round only the result.\n"


def fix(rule: Rule, example: Point) -> str | None:
    """Return the recommended formula, if it is within the limit at this point."""
    function = rule.function
    source = (_WIDEN if rule.format.is_short else "") + formula(function)
    if isinstance(function, Gradient):
        return source
    args = tuple(rule.format.round([arg]) for arg in example.args)
    answers = Answers.of(getattr(stable, function.identifier)(*args))
    _, is_certain = rule.suspects(screen(function, args, cells.place(function, args), answers))
    return None if is_certain.any() else source


def formula(function: Function) -> str:
    """Return the source of a function's formula, then that of the formulas that it calls."""
    return "\n\n".join(dict.fromkeys(_sources(function.identifier)))


@cache
def _sources(name: str) -> tuple[str, ...]:
    body = inspect.unwrap(getattr(stable, name))
    source = re.sub(r"@in_float64\n|: Floats| -> Floats", "", inspect.getsource(body)).rstrip()
    called = [n for n in body.__code__.co_names if inspect.isfunction(getattr(stable, n, None))]
    return source, *(text for name in called for text in _sources(name))
