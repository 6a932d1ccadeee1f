"""`cauchit-ref eval`."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from ..catalog import CATALOG, FORMATS
from ..errors import NoVerdictError, excerpt
from ..spelling import is_exact, parse, spell, spell_hex
from .options import FLOAT64, Dtype

if TYPE_CHECKING:
    from ..tables.evaluation import Evaluation

# Lets -1e300 and -inf through as arguments.
SETTINGS = {"ignore_unknown_options": True}


def evaluate(
    name: Annotated[str, typer.Argument(help="A function, such as halfcauchy.cdf.")],
    x: Annotated[
        list[str] | None,
        typer.Argument(help="A decimal or hex float, or inf. An interval takes two."),
    ] = None,
    loc: Annotated[str | None, typer.Option(metavar="L", help="The location; 0 if absent.")] = None,
    scale: Annotated[str | None, typer.Option(metavar="S", help="The scale; 1 if absent.")] = None,
    dtype: Annotated[Dtype, typer.Option(help="The type of arguments and values.")] = FLOAT64,
    digits: Annotated[int, typer.Option(metavar="N", help="Digits of the true value.")] = 30,
    got: Annotated[
        str | None, typer.Option(metavar="VALUE", help="Your value, to measure in ULP.")
    ] = None,
) -> None:
    """Show one true value, its nearest float and its condition number, and judge yours."""
    from ..tables import evaluation

    notes = []

    def read(text: str, where: str) -> float:
        try:
            value = parse(text, dtype.value)
        except ValueError as error:
            if where == "X" and text.startswith("--"):
                raise NoVerdictError(f"there is no option {excerpt(text)}; see --help") from None
            raise NoVerdictError(f"{where}: {error}") from None
        if where != "--got" and not is_exact(text, value):
            notes.append(f"{excerpt(text)} is not a {dtype}; used {_both_ways(value)}")
        return value

    answer = evaluation.evaluate(
        name,
        *(read(text, "X") for text in x or ()),
        loc=None if loc is None else read(loc, "--loc"),
        scale=None if scale is None else read(scale, "--scale"),
        dtype=dtype.value,
        digits=digits,
        got=None if got is None else read(got, "--got"),
    )
    print(f"{evaluation.spell_call(name, answer.args)} in {dtype}")
    for label, text in (*_lines(answer), *(("note", note) for note in notes)):
        print(f"  {label:<11}{text}", flush=True)


def _both_ways(value: float) -> str:
    return f"{spell(value)} = {spell_hex(value)}" if math.isfinite(value) else spell(value)


def _lines(answer: "Evaluation") -> Iterator[tuple[str, str]]:
    yield "true", f"{answer.true:g}"
    yield "nearest", _both_ways(answer.nearest)
    yield "condition", "undefined" if math.isnan(answer.condition) else f"{answer.condition:.3g}"
    if answer.got is not None and answer.ulp_error is not None:
        # At an exact tie both neighbours are 0.5 ULP away, and only the even one is right.
        right = answer.got == answer.nearest or answer.ulp_error < 0.5
        yield "got", _both_ways(answer.got)
        yield "error", f"{answer.ulp_error:.4g} ULP, {'' if right else 'not '}correctly rounded"
    below_one = 1 - float(FORMATS[answer.dtype].info.epsneg)
    if CATALOG[answer.function].unclamped and answer.nearest == below_one:
        yield "note", f"at finite eta, {answer.function} is the nearest float strictly below 1"
