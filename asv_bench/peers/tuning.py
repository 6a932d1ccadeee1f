"""Rewrites a textbook formula as its user would for speed, so that no peer loses by its spelling.

The rewritten formula has its constants folded, loc and scale among them. It multiplies instead of
dividing by a constant, does not test the support, and overwrites its temporary arrays.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from numpy.lib.mixins import NDArrayOperatorsMixin

Step = tuple[Any, ...]
"""A function's name and its operands, each of which is a step, a number or an argument's name."""


@dataclass(frozen=True)
class Term(NDArrayOperatorsMixin):
    """Stands in for the array `factor * step + offset`, and records what NumPy does to it."""

    step: Step | str
    factor: float = 1
    offset: float = 0

    def expanded(self) -> Step | str:
        if self.factor == -1:
            return "subtract", self.offset, self.step
        scaled = self.step if self.factor == 1 else ("multiply", self.step, self.factor)
        return ("add", scaled, self.offset) if self.offset else scaled

    def __array_function__(self, where: Any, types: Any, args: Any, keywords: Any) -> Any:
        return args[2]  # The textbook's `where` only tests the support.

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any) -> Any:
        match ufunc.__name__, *(x if isinstance(x, Term) else float(x) for x in operands):
            case ("add", _, float(c)) | ("add", float(c), _):
                return replace(self, offset=self.offset + c)
            case ("multiply", _, float(c)) | ("multiply", float(c), _):
                return Term(self.step, self.factor * c, self.offset * c)
            case "subtract", Term(), Term() as other if self.factor == other.factor:
                step = ("subtract", self.step, other.step)
                return Term(step, self.factor, self.offset - other.offset)
            case "subtract", left, right:
                return left + -1 * right
            case "divide", Term(), float(c):
                return self * (1 / c)
            case "divide", float(c), Term():
                return Term(("divide", c / self.factor, self._unscaled()))
            case "divide", Term(), Term() as other:
                step = ("divide", self._unscaled(), other._unscaled())
                return Term(step, self.factor / other.factor)
            case "log", Term(("divide", float(c), divisor), 1, 0):
                return Term(("log", divisor), -1, math.log(c))
            case "power", Term(), 2:
                return Term(("square", self._unscaled()), self.factor**2)
        return Term((ufunc.__name__, *(x.expanded() if type(x) is Term else x for x in operands)))

    def _unscaled(self) -> Step | str:
        return Term(self.step, 1, self.offset / self.factor).expanded()


def source(formula: Callable[..., Any], arity: int, *parameters: float, in_place: bool) -> str:
    """Return the definition of `tuned`, which is the formula as a function of its arrays alone."""
    arguments = [f"x{index}" for index in range(arity)]
    names: dict[Step, str] = {}

    def visit(step: Any) -> None:
        if isinstance(step, tuple) and step not in names:
            for operand in step[1:]:
                visit(operand)
            names[step] = f"t{len(names)}"

    visit(formula(*map(Term, arguments), *parameters).expanded())
    lines, steps = [f"def tuned({', '.join(arguments)}):"], list(names)
    for index, (function, *operands) in enumerate(steps):
        needed = {operand for later in steps[index + 1 :] for operand in later}
        spare = [f"out={names[x]}" for x in operands if in_place and x in names and x not in needed]
        given = [str(names.get(operand, operand)) for operand in operands] + spare[:1]
        lines.append(f"t{index} = {function}({', '.join(given)})")
    return "\n    ".join([*lines, f"return t{len(steps) - 1}"])
