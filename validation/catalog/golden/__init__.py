"""The worked examples of the two source documents, as printed and as they truly are.

One document is on cauchit regression and the other on the half-Cauchy distribution. The tables
are the CSV files beside this module; ``python -m tools.golden`` rewrites them.
"""

import csv
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Literal, cast

DIRECTORY = Path(__file__).parent
DOCUMENTS = {"cauchit regression": "cauchit_regression.csv", "half-Cauchy": "half_cauchy.csv"}

Status = Literal["correct", "erratum", "not printed"]


@dataclass(frozen=True)
class WorkedExample:
    """One example.

    Attributes
    ----------
    document : str
        The subject of the document that it comes from.
    example : str
        What is computed, in the document's terms.
    function : str or None
        The function that computes it. None for π, an arctangent and the like.
    args : tuple of float
        All of that function's arguments, in order.
    printed : str
        What the document gives: a decimal, a fraction, a formula or words. Empty if nothing.
    true : decimal.Decimal
        The value at `args`, to 40 digits unless it is exact.
    status : {"correct", "erratum", "not printed"}
        Correct means right to the last printed digit.
    note : str
        For an erratum, what is wrong.
    """

    document: str
    example: str
    function: str | None
    args: tuple[float, ...]
    printed: str
    true: Decimal
    status: Status
    note: str


@cache
def load() -> tuple[WorkedExample, ...]:
    """Every row of the golden tables.

    Returns
    -------
    tuple of WorkedExample

    Examples
    --------
    >>> from cauchit_ref.validation import golden
    >>> row = next(row for row in golden.load() if row.status == "erratum")
    >>> row.function, row.args, row.printed, f"{row.true:.8f}"
    ('cauchit.inverse', (1.5,), '0.812832', '0.81283296')
    """
    return tuple(
        WorkedExample(
            document,
            cells["example"],
            cells["function"] or None,
            tuple(map(float, cells["args"].split())),
            cells["printed"],
            Decimal(cells["true"]),
            cast(Status, cells["status"]),
            cells["note"],
        )
        for document, filename in DOCUMENTS.items()
        for cells in csv.DictReader((DIRECTORY / filename).read_text("utf-8").splitlines())
    )
