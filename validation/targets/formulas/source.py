"""The `stable` formulas as syntax trees, with their comments."""

import ast
import inspect
import re
from dataclasses import dataclass
from functools import cache

from ..builtin import stable

RESULT = "return"
"""The name of a formula's last step."""


@dataclass(frozen=True)
class Step:
    """One statement."""

    value: ast.expr
    comments: list[str]


@dataclass(frozen=True)
class Formula:
    """One function of `stable`."""

    parameters: list[str]
    steps: dict[str, Step]
    """By the name that each assigns."""
    is_widened: bool

    def needs(self, *values: ast.expr) -> set[str]:
        """Return the names that some expressions use, directly or by way of a step."""
        nodes = (node for value in values for node in ast.walk(value))
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        return names.union(*(self.needs(self.steps[n].value) for n in names if n in self.steps))

    @property
    def uses(self) -> set[str]:
        """The names of all that its result depends on."""
        return self.needs(self.steps[RESULT].value)


def is_formula(name: str) -> bool:
    """Say whether `stable` defines a function of that name, and does not import it."""
    return getattr(getattr(stable, name, None), "__module__", None) == stable.__name__


@cache
def read(name: str, needless: tuple[str, ...]) -> Formula:
    """Parse a formula, and put its plain meaning for each call that a language does not need."""
    source = inspect.getsource(getattr(stable, name))
    (definition,) = ast.parse(source).body
    assert isinstance(definition, ast.FunctionDef)
    parameters, lines = [each.arg for each in definition.args.args], source.split("\n")
    steps: dict[str, Step] = {}
    start = definition.lineno
    for statement in definition.body:
        match statement:
            case ast.Assign([ast.Name(key)], value) if key not in (*steps, *parameters):
                pass
            case ast.Return(ast.expr() as value):
                key = RESULT
            case _:
                raise SyntaxError(f"{name} must assign one new name in {ast.unparse(statement)}")
        comments = re.findall("# (.*)", "\n".join(lines[start : statement.end_lineno]))
        steps[key] = Step(_Plain(needless).visit(value), comments)
        start = statement.end_lineno or start
    return Formula(parameters, steps, bool(definition.decorator_list))


@dataclass
class _Plain(ast.NodeTransformer):
    needless: tuple[str, ...]

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match self.generic_visit(node):
            case ast.Call(ast.Name(name)) if name not in self.needless:
                pass
            case ast.Call(ast.Name("if_used" | "as_end"), [*_, value]):
                return value
            case ast.Call(ast.Name("magnitude"), args):
                return ast.Call(ast.Name("abs"), args, [])
            case ast.Call(ast.Name("ones_like")):
                return ast.Constant(1)
        return node
