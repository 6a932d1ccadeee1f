"""The functions, as a textbook states them.

Arguments are exact and inside the domain; ``m`` supplies π and the elementary functions.
"""

from dataclasses import dataclass

from .ball import HALF, ONE, ZERO, Ball
from .derivatives import Formula, derivatives
from .elementary import Elementary


def link(m: Elementary, p: Ball) -> Ball:
    return m.tan_pi(p - HALF)


def link_deriv(m: Elementary, p: Ball) -> Ball:
    return m.pi * (1 + link(m, p) ** 2)


def link_deriv2(m: Elementary, p: Ball) -> Ball:
    eta = link(m, p)
    return 2 * m.pi**2 * eta * (1 + eta**2)


def inverse(m: Elementary, eta: Ball) -> Ball:
    return HALF + m.atan_over_pi(eta)


def inverse_deriv(m: Elementary, eta: Ball) -> Ball:
    return 1 / (m.pi * (1 + eta**2))


def inverse_deriv2(m: Elementary, eta: Ball) -> Ball:
    return ZERO if eta.is_infinite else -2 * eta / (m.pi * (1 + eta**2) ** 2)


def change(m: Elementary, eta0: Ball, eta1: Ball) -> Ball:
    difference = inverse(m, eta1) - inverse(m, eta0)
    if not (eta0.is_infinite or eta1.is_infinite):
        # Two irrational angles can differ by a multiple of π/4, as those of 2 and −½ do.
        sine, cosine = eta1 - eta0, 1 + eta0 * eta1
        if any(x.is_zero for x in (sine, cosine, sine - cosine, sine + cosine)):
            quarters = 4 * difference + HALF
            return difference.known_to_be(Ball(quarters.centre // quarters.denominator, 4))
    return difference


def cauchy_pdf(m: Elementary, x: Ball, loc: Ball, scale: Ball) -> Ball:
    return 1 / (m.pi * scale * (1 + ((x - loc) / scale) ** 2))


def cauchy_cdf(m: Elementary, x: Ball, loc: Ball, scale: Ball) -> Ball:
    return HALF + m.atan_over_pi((x - loc) / scale)


def cauchy_between(m: Elementary, a: Ball, b: Ball, loc: Ball, scale: Ball) -> Ball:
    return change(m, (a - loc) / scale, (b - loc) / scale)


def cauchy_ppf(m: Elementary, p: Ball, loc: Ball, scale: Ball) -> Ball:
    return loc + scale * m.tan_pi(p - HALF)


def cauchy_ppf_dp(m: Elementary, p: Ball, loc: Ball, scale: Ball) -> Ball:
    return scale * link_deriv(m, p)


def cauchy_entropy(m: Elementary, scale: Ball) -> Ball:
    return m.log(4 * m.pi * scale)


def halfcauchy_pdf(m: Elementary, x: Ball, scale: Ball) -> Ball:
    return ZERO if x.is_negative else 2 / (m.pi * scale * (1 + (x / scale) ** 2))


def halfcauchy_cdf(m: Elementary, x: Ball, scale: Ball) -> Ball:
    return ZERO if x.is_negative else 2 * m.atan_over_pi(x / scale)


def halfcauchy_between(m: Elementary, a: Ball, b: Ball, scale: Ball) -> Ball:
    return 2 * change(m, *(ZERO if x.is_negative else x / scale for x in (a, b)))


def halfcauchy_ppf(m: Elementary, p: Ball, scale: Ball) -> Ball:
    return scale * m.tan_pi(p * HALF)


def halfcauchy_ppf_dp(m: Elementary, p: Ball, scale: Ball) -> Ball:
    return scale * m.pi * HALF * (1 + m.tan_pi(p * HALF) ** 2)


def halfcauchy_entropy(m: Elementary, scale: Ball) -> Ball:
    return m.log(2 * m.pi * scale)


@dataclass(frozen=True)
class Definition:
    formula: Formula
    arguments: tuple[str, ...]
    is_ordered: bool = False
    """Whether the first argument may not exceed the second."""

    def contains(self, arguments: list[Ball]) -> bool:
        """Whether the arguments lie in the domain."""
        for name, x in zip(self.arguments, arguments, strict=True):
            if (
                (name == "p" and not 0 <= x.centre <= x.denominator)
                or (name == "logp" and x.centre > 0)
                or (name in ("loc", "scale") and x.is_infinite)
                or (name == "scale" and x.centre <= 0)
            ):
                return False
        return not (self.is_ordered and _exceeds(*arguments[:2]))


def _exceeds(a: Ball, b: Ball) -> bool:
    return a.is_negative < b.is_negative if a.is_infinite and b.is_infinite else (b - a).is_negative


def _distribution(
    pdf: Formula,
    cdf: Formula,
    between: Formula,
    ppf: Formula,
    ppf_dp: Formula,
    entropy: Formula,
    parameters: tuple[str, ...],
) -> dict[str, Definition]:
    x, p, logp = ("x", *parameters), ("p", *parameters), ("logp", *parameters)
    ends = ("a", "b", *parameters)
    folded = "loc" not in parameters
    standard = (ONE,) if folded else (ZERO, ONE)
    return {
        "pdf": Definition(pdf, x),
        "logpdf": Definition(lambda m, *args: m.log(pdf(m, *args)), x),
        "cdf": Definition(cdf, x),
        "sf": Definition(lambda m, *args: 1 - cdf(m, *args), x),
        "logcdf": Definition(lambda m, *args: m.log(cdf(m, *args)), x),
        "logsf": Definition(lambda m, *args: m.log(1 - cdf(m, *args)), x),
        "between": Definition(between, ends),
        "logbetween": Definition(lambda m, *args: m.log(between(m, *args)), ends, is_ordered=True),
        "ppf": Definition(ppf, p),
        "isf": Definition(lambda m, q, *args: ppf(m, 1 - q, *args), p),
        "entropy": Definition(entropy, ("scale",)),
        **{name: Definition(slope, x) for name, slope in derivatives(pdf, cdf, folded).items()},
        "ppf_dp": Definition(ppf_dp, p),
        "ppf_dscale": Definition(lambda m, p, *args: ppf(m, p, *standard), p),
        "ilogcdf": Definition(lambda m, logp, *args: ppf(m, m.exp(logp), *args), logp),
        "ilogsf": Definition(lambda m, logp, *args: ppf(m, 1 - m.exp(logp), *args), logp),
    }


_MODULES = {
    "cauchit": {
        "link": Definition(link, ("p",)),
        "inverse": Definition(inverse, ("eta",)),
        "inverse_deriv": Definition(inverse_deriv, ("eta",)),
        "inverse_deriv2": Definition(inverse_deriv2, ("eta",)),
        "deriv": Definition(link_deriv, ("p",)),
        "deriv2": Definition(link_deriv2, ("p",)),
        "change": Definition(change, ("eta0", "eta1")),
    },
    "cauchy": _distribution(
        cauchy_pdf,
        cauchy_cdf,
        cauchy_between,
        cauchy_ppf,
        cauchy_ppf_dp,
        cauchy_entropy,
        ("loc", "scale"),
    ),
    "halfcauchy": _distribution(
        halfcauchy_pdf,
        halfcauchy_cdf,
        halfcauchy_between,
        halfcauchy_ppf,
        halfcauchy_ppf_dp,
        halfcauchy_entropy,
        ("scale",),
    ),
}

DEFINITIONS = {
    f"{module}.{name}": definition
    for module, functions in _MODULES.items()
    for name, definition in functions.items()
}
