"""Arguments at which rounding is hardest, for every function in float64 and float32.

Random points almost never come within 2^-75 of a tie, so they cannot show an error bound that is
slightly too small. These are constructed to. They are kept in the CSV files beside this module,
and ``python -m tools.hard_cases`` rewrites those.
"""

import csv
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

DIRECTORY = Path(__file__).parent


class Kind(StrEnum):
    NEAR_TIE = "close to a tie"
    EXACT_TIE = "exact tie"
    ZERO = "next to a zero crossing"
    UNDERFLOW = "edge of underflow to zero"
    SUBNORMAL = "edge of the subnormal range"
    OVERFLOW = "edge of overflow"


@dataclass(frozen=True)
class HardCase:
    """The value at `args` lies within a relative 2^-bits of a tie. At an exact tie, bits is inf."""

    function: str
    args: tuple[float, ...]
    kind: Kind
    bits: float


@cache
def load(dtype: str) -> tuple[HardCase, ...]:
    """Return the cases of a dtype, by function and kind, and then nearest to a tie first.

    >>> case = next(c for c in load("float64") if c.function == "cauchy.cdf")
    >>> case.kind.value, case.bits > 150
    ('close to a tie', True)
    """
    rows = csv.DictReader((DIRECTORY / f"{dtype}.csv").read_text("ascii").splitlines())
    return tuple(
        HardCase(
            row["function"],
            tuple(map(float.fromhex, row["args"].split())),
            Kind(row["kind"]),
            float(row["bits"]),
        )
        for row in rows
    )
