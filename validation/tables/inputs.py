"""The fixed points of some functions, as a CSV file for someone else to fill in."""

from collections.abc import Iterable
from functools import partial
from typing import TextIO

from ..catalog import COLUMNS, Subject
from ..spelling import spell, spell_rows

# A reader with a long double, such as Gnumeric, takes 17 digits for a slightly different number.
_DIGITS = 21


def write_csv(subjects: Iterable[Subject], file: TextIO) -> None:
    """Write the fixed points of every region, with the value column empty."""
    file.write(",".join(COLUMNS) + "\n")
    for function, dtype in subjects:
        cells = ("{}" if column in function.columns else "" for column in COLUMNS[2:])
        row = ",".join([function.name, dtype, *cells]) + "\n"
        for region in function.regions_in(dtype):
            file.write(spell_rows(row, region.points(dtype), partial(spell, digits=_DIGITS)))
