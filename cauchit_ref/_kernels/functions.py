"""The table of kernels: which formula each is, what it takes, and where its value is exact.

setup.py reads it too, to make cython_api, so it imports nothing of this package.
"""

from math import inf, ulp
from typing import NamedTuple

Values = dict[float, float]


class Row(NamedTuple):
    name: str
    formula: str  # a member of block.Formula
    folded: bool
    arguments: tuple[str, ...]
    domain: tuple[float, float]
    support: float
    values: Values

    @property
    def identifier(self) -> str:
        return self.name.replace(".", "_")

    @property
    def points(self) -> tuple[str, ...]:
        """The arguments at which it is evaluated, as opposed to a distribution's parameters."""
        return tuple(a for a in self.arguments if a not in ("loc", "scale")) or self.arguments

    def declare(self, point: str, parameter: str) -> str:
        """Its arguments in Cython, given the type of each kind."""
        return ", ".join(f"{point if a in self.points else parameter} {a}" for a in self.arguments)


# x and the result there, which for a quantile is the result at loc 0 and scale 1.
EXACT: dict[str, Values] = {
    "PDF": {-inf: 0, inf: 0},
    "LOGPDF": {-inf: -inf, inf: -inf},
    "CDF": {-inf: 0, inf: 1},
    "SF": {-inf: 1, inf: 0},
    "LOGCDF": {-inf: -inf, inf: 0},
    "LOGSF": {-inf: 0, inf: -inf},
    "PPF": {0: -inf, 0.25: -1, 0.5: 0, 0.75: 1, 1: inf},
    "ISF": {0: inf, 0.25: 1, 0.5: 0, 0.75: -1, 1: -inf},
    "INVERSE": {-inf: 0, inf: 1},
    "INVERSE_DERIV2": {-inf: 0, 0: 0, inf: 0},
    "DERIV": {0: inf, 1: inf},
    "DERIV2": {0: -inf, 0.5: 0, 1: inf},
}
FOLDED_EXACT: dict[str, Values] = EXACT | {
    "PPF": {0: 0, 0.5: 1, 1: inf},
    "ISF": {0: inf, 0.5: 1, 1: 0},
}
OF_PROBABILITY = {"PPF", "ISF", "DERIV", "DERIV2"}
# Below this x, a folded function has its value at −∞. A tail has it at 0 too.
FOLDED_SUPPORT = dict.fromkeys(["PDF", "LOGPDF"], 0.0) | dict.fromkeys(
    ["CDF", "SF", "LOGCDF", "LOGSF"], ulp(0.0)
)


def row(name: str, formula: str, *arguments: str) -> Row:
    folded = name.startswith("halfcauchy.")
    return Row(
        name,
        formula,
        folded,
        arguments,
        domain=(0, 1) if formula in OF_PROBABILITY else (-inf, inf),
        support=FOLDED_SUPPORT.get(formula, -inf) if folded else -inf,
        values=(FOLDED_EXACT if folded else EXACT).get(formula, {}),
    )


OF_X = ["pdf", "logpdf", "cdf", "sf", "logcdf", "logsf", "ppf", "isf"]
TABLE = [
    row("cauchit.link", "PPF", "x"),
    row("cauchit.deriv", "DERIV", "x"),
    row("cauchit.deriv2", "DERIV2", "x"),
    row("cauchit.inverse", "INVERSE", "x"),
    row("cauchit.inverse_deriv", "PDF", "x"),
    row("cauchit.inverse_deriv2", "INVERSE_DERIV2", "x"),
    row("cauchit.change", "CHANGE", "x", "x1"),
    *(row(f"cauchy.{name}", name.upper(), "x", "loc", "scale") for name in OF_X),
    row("cauchy.entropy", "ENTROPY", "scale"),
    *(row(f"halfcauchy.{name}", name.upper(), "x", "scale") for name in OF_X),
    row("halfcauchy.entropy", "ENTROPY", "scale"),
]
