"""The table of kernels: which formula each is, what it takes, and where its value is exact.

setup.py reads it too, to make the stages and cython_api, so it imports nothing of this package.
"""

from math import inf, nan
from typing import Any, NamedTuple

Values = dict[float, float]

SLOTS = {"x": "0", "x1": "0", "loc": "0", "scale": "1"}  # as in block.pxd
PROBABILITIES = (0.0, 1.0)
# With AVX-512 these have a stage 1 for float32 in pairs of floats. The bounds of the others are
# derived only for doubles.
FLOAT_PAIR_FORMULAS = {"cdf", "sf", "inverse_link", "interval"}
FLOAT_PAIR_FORMULAS |= {"logcdf", "logsf", "log_interval", "logpdf", "entropy"}


class KernelRow(NamedTuple):
    name: str
    formula: str  # a Cython function of (Arguments, Number)
    values: Values  # x and the exact result there
    arguments: tuple[str, ...] = ("x",)  # any of SLOTS
    domain: tuple[float, float] = (-inf, inf)  # of x
    support: float = -inf  # below this x, the result is that at the start of the domain
    at_loc: float = nan  # the exact result where x equals loc
    extremes: tuple[float, float] = (
        0,
        1,
    )  # for an interval from x to x1 of probability 0, and of 1
    is_ordered: bool = False  # x may not exceed x1
    is_quantile: bool = False  # `values` are those at loc 0 and scale 1
    is_slope: bool = False  # `values` are to be divided by the scale
    numerator: tuple[int, int, int] = (0, 0, 0)  # it is that quotient of quotients.pxi, with k = 1
    tail: int = 0  # or rather with k near ⅔, and only far out where x − loc has this sign

    @property
    def folded(self) -> bool:
        return self.name.startswith("halfcauchy.")

    @property
    def in_float_pairs(self) -> bool:
        return self.formula in FLOAT_PAIR_FORMULAS

    @property
    def layouts(self) -> list[str]:
        """The layouts of block.pxd that get a loop of their own."""
        if "scale" not in self.arguments:
            return ["STANDARD"]
        return ["VARYING"] if self.points == self.arguments else ["STANDARD", "COMMON", "VARYING"]

    @property
    def identifier(self) -> str:
        return self.name.replace(".", "_")

    @property
    def points(self) -> tuple[str, ...]:
        """The arguments at which it is evaluated, as opposed to a distribution's parameters."""
        return tuple(a for a in self.arguments if a not in ("loc", "scale")) or self.arguments

    @property
    def slots(self) -> list[str]:
        """In Cython, what fills each slot: the argument, or the value of one that it lacks."""
        return [name if name in self.arguments else lacking for name, lacking in SLOTS.items()]

    @property
    def entries(self) -> dict[str, str]:
        """The scalar function that cython_api exports for each C type."""
        return {c: f"__pyx_fuse_{k}{self.identifier}" for k, c in enumerate(["double", "float"])}

    def declare(self, point: str, parameter: str) -> str:
        """Its arguments in Cython, given the type of each kind."""
        return ", ".join(f"{point if a in self.points else parameter} {a}" for a in self.arguments)


def both(
    name: str, values: Values, folded: Values | None = None, support: float = -inf, **facts: Any
) -> list[KernelRow]:
    """A function of both distributions. `folded` and `support` are the half-Cauchy's own."""
    formula = facts.pop("formula", name)
    whole = KernelRow(f"cauchy.{name}", formula, values, ("x", "loc", "scale"), **facts)
    half = KernelRow(f"halfcauchy.{name}", formula, folded or values, ("x", "scale"), **facts)
    return [whole, half._replace(support=support)]


POLES: Values = {0: inf, 1: inf}
ODD_POLES: Values = {0: -inf, 0.5: 0, 1: inf}
DENSITY: Values = {-inf: 0, inf: 0}
QUANTILE: Values = {0: -inf, 0.25: -1, 0.5: 0, 0.75: 1, 1: inf}
UPPER_QUANTILE: Values = {1 - p: x for p, x in QUANTILE.items()}
FOLDED_QUANTILE: Values = {0: 0, 0.5: 1, 1: inf}
LEAST_LOGP = -1500  # below this, a quantile overflows or underflows at every scale


def tails(name: str, first: float, last: float) -> list[KernelRow]:
    limits = {-inf: first, inf: last}
    return both(name, limits, limits | {0: first}, support=0)


def slopes(name: str, limits: Values, folded_limits: Values, **facts: Any) -> list[KernelRow]:
    """A derivative of a function of x, which is 0 at ±∞ unless its limits say otherwise."""
    return both(name, DENSITY | limits, DENSITY | folded_limits, support=0, is_slope=True, **facts)


def intervals(name: str, formula: str, **facts: Any) -> list[KernelRow]:
    rows = both(name, {}, support=0, formula=formula, **facts)
    return [row._replace(arguments=("x", "x1", *row.arguments[1:])) for row in rows]


def log_quantiles(name: str, values: Values, folded: Values) -> list[KernelRow]:
    rows = both(name, values, folded, domain=(-inf, 0), is_quantile=True)
    return [row._replace(support=LEAST_LOGP) for row in rows]


TABLE = [
    KernelRow("cauchit.link", "ppf", QUANTILE, domain=PROBABILITIES),
    # Below their `support`, these two overflow: they exceed 1/(πp²) and 1/(πp³) in size.
    KernelRow("cauchit.deriv", "link_deriv", POLES, domain=PROBABILITIES, support=2.0**-513),
    KernelRow("cauchit.deriv2", "link_deriv2", ODD_POLES, domain=PROBABILITIES, support=2.0**-342),
    KernelRow("cauchit.inverse", "inverse_link", {-inf: 0, inf: 1}),
    KernelRow("cauchit.inverse_deriv", "pdf", DENSITY),
    KernelRow("cauchit.inverse_deriv2", "density_slope", {-inf: 0, 0: 0, inf: 0}),
    KernelRow("cauchit.change", "interval", {}, ("x", "x1")),
    *both("pdf", DENSITY, support=0),
    *both("logpdf", {-inf: -inf, inf: -inf}, support=0),
    *tails("cdf", 0, 1),
    *tails("sf", 1, 0),
    *tails("logcdf", -inf, 0),
    *tails("logsf", 0, -inf),
    *intervals("between", "interval"),
    *intervals("logbetween", "log_interval", extremes=(-inf, 0), is_ordered=True),
    *both("ppf", QUANTILE, FOLDED_QUANTILE, domain=PROBABILITIES, is_quantile=True),
    *both("isf", UPPER_QUANTILE, {0: inf, 0.5: 1, 1: 0}, domain=PROBABILITIES, is_quantile=True),
    KernelRow("cauchy.entropy", "entropy", {}, ("scale",)),
    KernelRow("halfcauchy.entropy", "entropy", {}, ("scale",)),
    *log_quantiles("ilogcdf", {-inf: -inf, 0: inf}, {-inf: 0, 0: inf}),
    *log_quantiles("ilogsf", {-inf: inf, 0: -inf}, {-inf: inf, 0: 0}),
    *slopes("logpdf_dx", {}, {}, at_loc=0, numerator=(0, -2, 0)),
    *both("cdf_dx", DENSITY, support=0, formula="pdf"),
    *slopes("logcdf_dx", {}, {0: inf}, numerator=(0, -1, 0), tail=-1),
    *slopes("logsf_dx", {}, {}, numerator=(0, -1, 0), tail=1),
    *both("ppf_dp", {0: inf, 1: inf}, {1: inf}, domain=PROBABILITIES),
    *slopes("logpdf_dscale", {-inf: 1, inf: 1}, {inf: 1}, numerator=(1, 0, -1)),
    *slopes("cdf_dscale", {}, {}, at_loc=0),
    *slopes("logcdf_dscale", {-inf: 1}, {0: -1}, at_loc=0),
    *slopes("logsf_dscale", {inf: 1}, {inf: 1}, at_loc=0),
    *both("ppf_dscale", QUANTILE, FOLDED_QUANTILE, domain=PROBABILITIES),
]
