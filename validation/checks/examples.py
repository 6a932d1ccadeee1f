"""The worked examples of the two source documents, computed by the library."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from cauchit_ref import oracle

from ..catalog import CATALOG, FORMATS, golden
from .check import Check, Section, TableRow
from .request import Request
from .wording import number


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


@dataclass(frozen=True)
class WorkedExamples(Check):
    """The library must agree with the true value of each."""

    examples: tuple[Example, ...]

    @property
    def passed(self) -> bool:
        return all(example.agrees for example in self.examples)

    def summary(self) -> str:
        return "" if self.passed else "disagrees with a worked example"

    def section(self, *, verbose: bool) -> Section:
        rows = [_row(example) for example in self.examples]
        return Section("Worked examples", ("example", "printed", "value", ""), rows)

    def data(self) -> dict[str, Any]:
        return {"examples": self.examples}


def _row(example: Example) -> TableRow:
    value, status = float(example.true), ""
    if example.computed is not None:
        value, status = example.computed, "ok" if example.agrees else "FAIL"
    remark = f"erratum: {example.erratum}" if example.erratum else ""
    return TableRow(
        f"{example.document}: {example.example}",
        (example.example, example.printed, number(value, "float64"), status),
        example.agrees,
        remark if example.agrees else f"should be {example.true}",
    )


def check(request: Request) -> WorkedExamples:
    """Compute the golden rows of some functions. Rows without a function come only with all."""
    names = {function.name for function, _ in request.subjects}
    rows = [
        row
        for row in golden.load()
        if row.function in names or (not row.function and len(names) == len(CATALOG))
    ]
    return WorkedExamples(tuple(_example(row, request.dtypes) for row in rows))


def _example(row: golden.WorkedExample, dtypes: list[str]) -> Example:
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
