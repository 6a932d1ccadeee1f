"""Writes formulas in the syntax of one language. It keeps the order of all arithmetic."""

import ast
import re
import textwrap
from dataclasses import dataclass
from enum import IntEnum
from string import Template
from typing import Any

from ...spelling import spell_hex
from .source import RESULT, Formula, is_formula, read

WIDTH = 78
"""A report has 80 columns, and indents its code by two."""

_EXACT_DIGITS = 15


class _Tightness(IntEnum):
    """How tightly an expression binds."""

    CHOICE, LOGIC, COMPARISON, SUM, PRODUCT, SIGN, ATOM = range(7)


_OPERATORS: dict[type[ast.AST], tuple[str, _Tightness]] = {
    ast.BitAnd: ("and", _Tightness.LOGIC),
    ast.BitOr: ("or", _Tightness.LOGIC),
    ast.Eq: ("equal", _Tightness.COMPARISON),
    ast.Lt: ("<", _Tightness.COMPARISON),
    ast.LtE: ("<=", _Tightness.COMPARISON),
    ast.Gt: (">", _Tightness.COMPARISON),
    ast.GtE: (">=", _Tightness.COMPARISON),
    ast.Add: ("+", _Tightness.SUM),
    ast.Sub: ("-", _Tightness.SUM),
    ast.Mult: ("*", _Tightness.PRODUCT),
    ast.Div: ("/", _Tightness.PRODUCT),
}


class Printer:
    """One file. If it widens, each function that is asked for wraps a private one in float64."""

    def __init__(self, syntax: dict[str, Any], asked: list[str], *, widens: bool) -> None:
        self.syntax, self.asked, self.widens = syntax, asked, widens
        self.used: set[str] = set()
        self._definitions: dict[str, str] = {}

    def file(self) -> str:
        """Write the functions that were asked for, each after all that it calls."""
        for name in self.asked:
            self.define(name, is_narrow=self.widens)
        helpers = [text for name, text in self.syntax["helpers"].items() if name in self.used]
        gap = "\n\n\n" if "arrays" in self.syntax else "\n\n"
        code = gap.join([*helpers, *self._definitions.values()])
        indented = textwrap.indent(code, self.syntax["indent"])
        text = Template(self.syntax["file"]).substitute(code=code, indented=indented)
        return "".join(f"{part}\n" for line in text.split("\n") for part in _fold(line))

    def define(self, name: str, *, is_narrow: bool) -> str:
        """Write a function, unless that is done, and return what it is called."""
        formula, syntax = self._read(name), self.syntax
        is_inner = self.widens and formula.is_widened and not is_narrow
        called = Template(syntax["wide"]).substitute(name=name) if is_inner else name
        if called in self._definitions:
            return called
        body = _Body(self, formula, syntax | syntax["float32"] if is_narrow else syntax, is_narrow)
        if is_narrow and formula.is_widened:
            wide = self.define(name, is_narrow=False)
            lines = [body.say("wrapper", wide=wide, args=body.each_parameter("argument"))]
        else:
            unused = [each for each in formula.parameters if each not in formula.uses]
            lines = [body.say("unused", name=each) for each in unused]
            lines += body.returning(ast.Name(RESULT), set(), is_last=True)
        is_branching = called in self.asked and syntax.get("branching") and self._branches(name)
        self._definitions[called] = body.say(
            "branching" if is_branching else "function",
            scope=syntax["public" if called in self.asked else "private"],
            name=called,
            parameters=body.each_parameter("parameter"),
            body=body.indented(lines),
        )
        return called

    def _read(self, name: str) -> Formula:
        return read(name, tuple(self.syntax["needless"]))

    def _branches(self, name: str) -> bool:
        """Say whether a function branches, or a private one that it calls does."""
        uses = self._read(name).uses
        private = (each for each in uses if self.widens or each not in self.asked)
        return "where" in uses or any(map(self._branches, filter(is_formula, private)))


@dataclass(frozen=True)
class _Body:
    """The statements of one function."""

    printer: Printer
    formula: Formula
    syntax: dict[str, Any]
    is_narrow: bool

    def say(self, key: str, **fields: str) -> str:
        return Template(self.syntax.get(key, key)).substitute(self.syntax, **fields)

    def each_parameter(self, key: str) -> str:
        return ", ".join(self.say(key, name=name) for name in self.formula.parameters)

    def indented(self, lines: list[str]) -> str:
        return textwrap.indent("\n".join(filter(None, lines)), self.syntax["indent"])

    def returning(self, value: ast.expr, known: set[str], *, is_last: bool) -> list[str]:
        """Return a value. Scalar code branches, and takes each step only where it is needed."""
        comments = []
        while isinstance(value, ast.Name) and value.id in self.formula.steps.keys() - known:
            comments += self.formula.steps[value.id].comments
            value = self.formula.steps[value.id].value
        if not (parts := _choice(value)) or "arrays" in self.syntax:
            key = "last" if is_last and "last" in self.syntax else "return"
            lines = self._assignments(self.formula.needs(value) - known)
            return lines + self._commented(self.say(key, x=self.text(value)), comments)
        (test, first, second), needs = parts, self.formula.needs
        shared = needs(test) | needs(first) & needs(second)
        condition = self.say("test", x=self.text(test))
        if isinstance(second, ast.Name) and second.id == "nan":  # leave early on invalid input
            is_bare = condition == self.text(test) and not isinstance(test, ast.Name)
            condition = self.say("not", x=f"({condition})" if is_bare else condition)
            first, second = second, first
        early = self.indented(self.returning(first, known | shared, is_last=False))
        return [
            *self._assignments(shared - known),
            *self._commented(self.say("if", test=condition, body=early), comments),
            *self.returning(second, known | shared, is_last=is_last),
        ]

    def _assignments(self, names: set[str]) -> list[str]:
        lines = []
        for name, step in self.formula.steps.items():
            if name in names:
                kind = self.syntax.get("boolean" if _is_test(step.value) else "type", "")
                line = self.say("let", type=kind, name=name, x=self.text(step.value))
                lines += self._commented(line, step.comments)
        return lines

    def _commented(self, statement: str, comments: list[str]) -> list[str]:
        return [*(f"{self.syntax['mark']} {comment}" for comment in comments), statement]

    def text(self, value: ast.expr, least: int = _Tightness.CHOICE) -> str:
        """Write an expression, in brackets if it binds less tightly than it must."""
        text, tightness = self._expression(value)
        return text if tightness >= least else f"({text})"

    def _expression(self, value: ast.expr) -> tuple[str, int]:
        has_arrays = "arrays" in self.syntax
        match value:
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                key, tightness = _OPERATORS[type(operator)]
                leasts = [tightness, tightness + 1]
                if tightness == _Tightness.LOGIC:  # Python's & binds more tightly than its <
                    leasts = [_Tightness.SUM if has_arrays else _Tightness.COMPARISON] * 2
                return f" {self.say(key)} ".join(map(self.text, (left, right), leasts)), tightness
            case ast.UnaryOp(ast.USub() | ast.Invert() as sign, operand):
                key = "-$x" if isinstance(sign, ast.USub) else "not"
                return self.say(key, x=self.text(operand, _Tightness.ATOM)), _Tightness.SIGN
            case ast.Call(ast.Name("where"), [test, *branches]):
                a, b = (self.text(each, 0 if has_arrays else _Tightness.LOGIC) for each in branches)
                text = self.say("where", test=self.say("test", x=self.text(test)), a=a, b=b)
                return text, _Tightness.ATOM if has_arrays else _Tightness.CHOICE
        return self._atom(value), _Tightness.ATOM

    def _atom(self, value: ast.expr) -> str:
        match value:
            case ast.Constant(int(number) | float(number)):
                return self._number(number)
            case ast.Name(name) if name in (*self.formula.steps, *self.formula.parameters):
                return name
            case ast.Name(name):
                self.printer.used.add(name)
                return self.say(name)
            case ast.Attribute(ast.Call(ast.Name("finfo"), [ast.Attribute(array)]), "eps"):
                self.printer.used.add("eps")
                return self.say("eps", x=self.text(array))
            case ast.Call(ast.Name(name), args):
                return self._call(name, args)
        raise SyntaxError(f"a formula cannot have {ast.unparse(value)}")

    def _number(self, number: float) -> str:
        plain, decimal = (repr(each).replace("e-0", "e-") for each in (number, float(number)))
        exact = plain if len(plain) <= _EXACT_DIGITS else spell_hex(number)
        key = decimal if decimal in self.syntax else "number"
        return self.say(key, plain=plain, decimal=decimal, exact=exact)

    def _call(self, name: str, args: list[ast.expr]) -> str:
        texts = list(map(self.text, args))
        self.printer.used.add(name)
        if is_formula(name):
            return f"{self.printer.define(name, is_narrow=self.is_narrow)}({', '.join(texts)})"
        if name in self.syntax["helpers"]:
            return f"{name}({', '.join(texts)})"
        receiver = self.text(args[0], _Tightness.ATOM)
        if isinstance(args[0], ast.Constant):  # a bare number has no methods
            receiver += f"_{self.syntax['type']}"
        fields = {"args": ", ".join(texts), "receiver": receiver, "others": ", ".join(texts[1:])}
        return self.say("call", name=self.say(name), **fields)


def _choice(value: ast.expr) -> list[ast.expr]:
    """Return the test and the branches of a `where`, and nothing for anything else."""
    match value:
        case ast.Call(ast.Name("where"), args):
            return args
    return []


def _is_test(value: ast.expr) -> bool:
    operator = getattr(value, "op", None)
    return isinstance(value, ast.Compare) or isinstance(operator, ast.BitAnd | ast.BitOr)


def _fold(line: str) -> list[str]:
    """Break a long line where every language allows it, as little inside brackets as may be."""
    if len(line) > WIDTH and (comment := re.match(r" *(//|#) ", line)):
        return textwrap.wrap(line, WIDTH, subsequent_indent=comment[0])
    places = [each.end() for each in re.finditer(", |&& ", line[:WIDTH])]
    if len(line) <= WIDTH or not places:
        return [line]
    cut = min(reversed(places), key=lambda n: line.count("(", 0, n) - line.count(")", 0, n))
    margins = [len(line) - len(line.lstrip())]
    for bracket in re.finditer("[()]", line[:cut]):
        margins = [*margins, bracket.end()] if bracket[0] == "(" else margins[:-1] or margins
    return [line[:cut].rstrip(), *_fold(" " * margins[-1] + line[cut:])]
