"""The 25 kernels: which formula each is, what it takes, and where its value is exact."""

from math import inf, ulp

from .block import Formula
from .driver import Kernel

Values = dict[float, float]

# x and the result there, which for a quantile is the result at loc 0 and scale 1.
EXACT: dict[Formula, Values] = {
    Formula.PDF: {-inf: 0, inf: 0},
    Formula.LOGPDF: {-inf: -inf, inf: -inf},
    Formula.CDF: {-inf: 0, inf: 1},
    Formula.SF: {-inf: 1, inf: 0},
    Formula.LOGCDF: {-inf: -inf, inf: 0},
    Formula.LOGSF: {-inf: 0, inf: -inf},
    Formula.PPF: {0: -inf, 0.25: -1, 0.5: 0, 0.75: 1, 1: inf},
    Formula.ISF: {0: inf, 0.25: 1, 0.5: 0, 0.75: -1, 1: -inf},
    Formula.INVERSE: {-inf: 0, inf: 1},
    Formula.INVERSE_DERIV2: {-inf: 0, 0: 0, inf: 0},
    Formula.DERIV: {0: inf, 1: inf},
    Formula.DERIV2: {0: -inf, 0.5: 0, 1: inf},
}
FOLDED_EXACT: dict[Formula, Values] = EXACT | {
    Formula.PPF: {0: 0, 0.5: 1, 1: inf},
    Formula.ISF: {0: inf, 0.5: 1, 1: 0},
}
OF_PROBABILITY = {Formula.PPF, Formula.ISF, Formula.DERIV, Formula.DERIV2}
# Below this x, a folded function has its value at −∞. A tail has it at 0 too.
FOLDED_SUPPORT = dict.fromkeys([Formula.PDF, Formula.LOGPDF], 0.0) | dict.fromkeys(
    [Formula.CDF, Formula.SF, Formula.LOGCDF, Formula.LOGSF], ulp(0.0)
)


def kernel(name: str, formula: Formula, *arguments: str) -> Kernel:
    folded = name.startswith("halfcauchy.")
    return Kernel(
        name,
        formula,
        folded,
        arguments,
        domain=(0, 1) if formula in OF_PROBABILITY else (-inf, inf),
        support=FOLDED_SUPPORT.get(formula, -inf) if folded else -inf,
        values=(FOLDED_EXACT if folded else EXACT).get(formula, {}),
    )


OF_X = ["pdf", "logpdf", "cdf", "sf", "logcdf", "logsf", "ppf", "isf"]
KERNELS = [
    kernel("cauchit.link", Formula.PPF, "x"),
    kernel("cauchit.deriv", Formula.DERIV, "x"),
    kernel("cauchit.deriv2", Formula.DERIV2, "x"),
    kernel("cauchit.inverse", Formula.INVERSE, "x"),
    kernel("cauchit.inverse_deriv", Formula.PDF, "x"),
    kernel("cauchit.inverse_deriv2", Formula.INVERSE_DERIV2, "x"),
    kernel("cauchit.change", Formula.CHANGE, "x", "x1"),
    *(kernel(f"cauchy.{name}", Formula[name.upper()], "x", "loc", "scale") for name in OF_X),
    kernel("cauchy.entropy", Formula.ENTROPY, "scale"),
    *(kernel(f"halfcauchy.{name}", Formula[name.upper()], "x", "scale") for name in OF_X),
    kernel("halfcauchy.entropy", Formula.ENTROPY, "scale"),
]
