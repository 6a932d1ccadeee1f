"""The 25 kernels: which formula each is, what it takes, and where its value is exact."""

from math import inf

from .block import Formula
from .driver import Kernel

Exact = dict[float, float]

CAUCHY_EXACT: dict[Formula, Exact] = {
    Formula.PDF: {-inf: 0, inf: 0},
    Formula.LOGPDF: {-inf: -inf, inf: -inf},
    Formula.CDF: {-inf: 0, inf: 1},
    Formula.SF: {-inf: 1, inf: 0},
    Formula.LOGCDF: {-inf: -inf, inf: 0},
    Formula.LOGSF: {-inf: 0, inf: -inf},
    Formula.PPF: {0: -inf, 0.25: -1, 0.5: 0, 0.75: 1, 1: inf},
    Formula.ISF: {0: inf, 0.25: 1, 0.5: 0, 0.75: -1, 1: -inf},
    Formula.ENTROPY: {},
}
HALFCAUCHY_EXACT: dict[Formula, Exact] = CAUCHY_EXACT | {
    Formula.PPF: {0: 0, 0.5: 1, 1: inf},
    Formula.ISF: {0: inf, 0.5: 1, 1: 0},
}
LINK: dict[str, tuple[Formula, Exact]] = {
    "link": (Formula.PPF, CAUCHY_EXACT[Formula.PPF]),
    "deriv": (Formula.DERIV, {0: inf, 1: inf}),
    "deriv2": (Formula.DERIV2, {0: -inf, 0.5: 0, 1: inf}),
    "inverse": (Formula.INVERSE, CAUCHY_EXACT[Formula.CDF]),
    "inverse_deriv": (Formula.PDF, CAUCHY_EXACT[Formula.PDF]),
    "inverse_deriv2": (Formula.INVERSE_DERIV2, {-inf: 0, 0: 0, inf: 0}),
}

KERNELS = [
    *(
        Kernel(f"cauchit.{name}", formula, False, ("x",), exact)
        for name, (formula, exact) in LINK.items()
    ),
    Kernel("cauchit.change", Formula.CHANGE, False, ("x", "x1"), {}),
    *(
        Kernel(
            f"{distribution}.{formula.name.lower()}",
            formula,
            folded,
            ("scale",) if formula is Formula.ENTROPY else arguments,
            exact,
        )
        for distribution, folded, arguments, formulas in [
            ("cauchy", False, ("x", "loc", "scale"), CAUCHY_EXACT),
            ("halfcauchy", True, ("x", "scale"), HALFCAUCHY_EXACT),
        ]
        for formula, exact in formulas.items()
    ),
]
