"""Measure the search: mutate each `stable` formula, and account for every mutant that passes.

A mutant that is within the limit at the fixed points is tried on others, drawn in another way and
with knowledge of its constants. If it is beyond the limit there and still passes, that is a hole.
"""

import ast
import copy
import inspect
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from cauchit_ref.validation import certify
from cauchit_ref.validation.catalog import CATALOG, DEFAULT_DTYPES, STANDARD, Function
from cauchit_ref.validation.catalog.points import Arguments, Mask, concatenate, same, select
from cauchit_ref.validation.checks.accuracy import cells
from cauchit_ref.validation.checks.accuracy.errors import screen
from cauchit_ref.validation.checks.accuracy.rule import Rule
from cauchit_ref.validation.targets.builtin import stable
from cauchit_ref.validation.targets.protocol import Answers

FAILS, SAME, WITHIN, HOLE = "fails", "the same values", "within the limit", "HOLE"

_SECOND_OPINION = 2**18
_FLIPS: dict[type[ast.AST], tuple[Any, ...]] = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
}


@dataclass(frozen=True)
class Mutant:
    """A function, with one change in its formula or in one that it calls."""

    function: Function
    formula: Callable[..., Any]
    change: str
    constants: tuple[float, ...]


def _variants(node: ast.AST) -> Iterator[ast.expr]:
    """Yield what a slip could make of one node."""
    match node:
        case ast.Compare(left, [operator], right):
            yield from (ast.Compare(left, [other()], right) for other in _FLIPS[type(operator)])
        case ast.Constant(float(value) | int(value)):
            changed = (value * 2, value / 1000, value * (1 + 1e-12)) if value else (1, 1e-30)
            yield from map(ast.Constant, changed)
        case ast.Name("pi"):
            yield ast.Constant(3.14159265359)
        case ast.Name("inf" | "nan"):
            yield ast.Constant(0.0)
        case ast.Name(name, ast.Load()) if name in STANDARD:
            yield ast.parse(f"0 * {name} + {STANDARD[name]}", mode="eval").body
        case ast.BinOp(left, _, right):
            yield from (left, right)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Call(ast.Name("where"), [_, *branches]) | ast.Call(_, branches):
            yield from branches


def mutants(every: int = 1) -> Iterator[Mutant]:
    """Yield the mutants, or every so many. A helper is mutated under its first caller."""
    seen = {_formula(function) for function in CATALOG.values()}
    changes = (change for function in CATALOG.values() for change in _changes(function, seen))
    return (_build(*change) for change in islice(changes, 0, None, every))


def mutants_of(function: Function) -> Iterator[Mutant]:
    """Yield those of one function's formula, and of all that it calls."""
    return (_build(*change) for change in _changes(function, set()))


def _formula(function: Function) -> Any:
    return inspect.unwrap(getattr(stable, function.identifier))


def _changes(function: Function, seen: set[Any]) -> Iterator[tuple[Function, Any, int, ast.expr]]:
    for formula in _reached(own := _formula(function)):
        if formula is own or formula not in seen:
            seen.add(formula)
            for index, node in enumerate(_nodes(_parse(formula))):
                yield from ((function, formula, index, new) for new in _variants(node))


def _reached(formula: Any) -> Iterator[Any]:
    yield formula
    for name in formula.__code__.co_names:
        if inspect.isfunction(called := formula.__globals__.get(name)):
            yield from _reached(inspect.unwrap(called))


def _build(function: Function, formula: Any, index: int, new: ast.expr) -> Mutant:
    """Define the function and all that it calls anew, in a namespace of their own."""
    mutated = copy.deepcopy(_parse(formula))
    old = _nodes(mutated)[index]
    change = f"{formula.__name__}: {ast.unparse(old)} -> {ast.unparse(new)}"
    _Replace(old, new).visit(mutated)
    chain = list(_reached(_formula(function)))
    body: list[Any] = [mutated if each is formula else _parse(each) for each in chain]
    module = ast.fix_missing_locations(ast.Module(body, []))
    namespace = {key: value for each in chain for key, value in each.__globals__.items()}
    exec(compile(module, "mutant", "exec"), namespace)
    numbers = [each.value for each in ast.walk(module) if isinstance(each, ast.Constant)]
    constants = tuple(float(each) for each in numbers if isinstance(each, int | float))
    return Mutant(function, namespace[chain[0].__name__], change, constants)


@cache
def _parse(formula: Any) -> ast.FunctionDef:
    (definition,) = ast.parse(inspect.getsource(formula)).body
    assert isinstance(definition, ast.FunctionDef)
    return definition


def _nodes(definition: ast.FunctionDef) -> list[ast.AST]:
    return [node for statement in definition.body for node in ast.walk(statement)]


@dataclass
class _Replace(ast.NodeTransformer):
    old: ast.AST
    new: ast.expr

    def visit(self, node: ast.AST) -> ast.AST:
        return copy.deepcopy(self.new) if node is self.old else self.generic_visit(node)


@np.errstate(all="ignore")
def account_for(mutant: Mutant) -> str:
    """Say what becomes of a mutant."""
    function, outcome = mutant.function, SAME
    # Most fail at a fixed point beyond doubt, which is quicker to see without a report.
    if caught_at(mutant, _fixed_points(function.name)).any():
        return FAILS
    for dtype in DEFAULT_DTYPES:
        args = _other_points(mutant, dtype)
        differs = ~same(mutant.formula(*args), getattr(stable, function.identifier)(*args))
        if caught_at(mutant, select(args, differs)).any():
            outcome = HOLE
        elif differs.any() and outcome == SAME:
            outcome = WITHIN
    if outcome == SAME or certify({function.name: mutant.formula}, functions=function.name):
        return outcome
    return FAILS


@cache
def _fixed_points(name: str) -> Arguments:
    return concatenate(region.points("float64") for region in CATALOG[name].regions)


def caught_at(mutant: Mutant, args: Arguments) -> Mask:
    """Say at which points the default verdict fails a mutant beyond doubt."""
    function, dtype, caught = mutant.function, args[0].dtype, np.zeros(len(args[0]), bool)
    try:
        values = np.broadcast_to(mutant.formula(*args), args[0].shape).astype(dtype)
    except (ArithmeticError, AttributeError, IndexError, TypeError, ValueError):
        return ~caught  # it is no longer a function of arrays
    evidence = screen(function, args, cells.place(function, args), Answers.of(values))
    suspects, is_certain = Rule(function.name, dtype.name).suspects(evidence)
    caught[suspects[is_certain]] = True
    return caught & ~cells.is_beyond(evidence.cell)


def _other_points(mutant: Mutant, dtype: str) -> Arguments:
    """Mix any bit pattern, sizes near 1, and the mutant's constants and their neighbours."""
    rng, count = np.random.default_rng(0), _SECOND_OPINION
    marks = np.array([0, 1, np.inf, *mutant.constants], dtype)

    def column() -> Any:
        mark = rng.choice(marks, count)
        nudge = rng.choice([-1, 0, 1], count) * 10 ** rng.uniform(-17, 1, count)
        sign, size = rng.choice([-1, 1], count), 10 ** rng.uniform(-110, 110, count)
        kinds = [np.frombuffer(rng.bytes(count * marks.itemsize), dtype), rng.random(count)]
        kinds += [sign * size, sign * size**0.1, sign * mark * (1 + nudge), 1 - mark * (1 + nudge)]
        return np.choose(rng.integers(len(kinds), size=count), kinds).astype(dtype)

    standard = rng.random(count) < 0.5
    return tuple(
        column()
        if name not in STANDARD or not mutant.function.variables
        else np.where(standard | (rng.random(count) < 0.2), STANDARD[name], column())
        for name in mutant.function.arguments
    )


def main(names: list[str]) -> int:
    """List the mutants of some functions, or of all, that pass. Return 1 if there is a hole."""
    counts: Counter[str] = Counter()
    for mutant in mutants():
        if not names or mutant.function.name in names:
            counts[outcome := account_for(mutant)] += 1
            if outcome != FAILS:
                print(f"{outcome:17} {mutant.change}", flush=True)
    print(", ".join(f"{outcome}: {count}" for outcome, count in counts.most_common()))
    return 1 if counts[HOLE] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
