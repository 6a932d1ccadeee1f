"""The worked examples of the two source documents, computed by the library."""

from dataclasses import dataclass
from fractions import Fraction

from cauchit_ref import oracle

from ..catalog import CATALOG, FORMATS, golden
from .request import Request


@dataclass(frozen=True)
class Example:
    """A row of the golden tables, and what the library computes for it."""

    document: str
    example: str
    printed: str
    true: str
    erratum: str | None
    computed: float | None
    """None if no function of the library computes it."""
    agrees: bool


def check(request: Request) -> tuple[Example, ...]:
    """Compute the golden rows of some functions. Rows without a function come only with all."""
    names = {function.name for function, _ in request.subjects}
    rows = [
        row
        for row in golden.load()
        if row.function in names or (not row.function and len(names) == len(CATALOG))
    ]
    return tuple(_example(row, {dtype for _, dtype in request.subjects}) for row in rows)


def _example(row: golden.WorkedExample, dtypes: set[str]) -> Example:
    computed, agrees = None, True
    if row.function:
        kernel, true = CATALOG[row.function].kernel, Fraction(row.true)
        computed = float(kernel(*row.args))
        agrees = computed == oracle.nearest(true)
        for dtype in dtypes:
            args = FORMATS[dtype].round(row.args)
            if tuple(args.tolist()) == row.args:
                agrees &= float(kernel(*args)) == oracle.nearest(true, dtype)
    erratum = row.note if row.status == "erratum" else None
    return Example(row.document, row.example, row.printed, str(row.true), erratum, computed, agrees)
