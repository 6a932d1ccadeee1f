"""Inputs at which libraries in real use, or the formulas that they copy, go wrong."""

from collections.abc import Iterator
from typing import NamedTuple

from .function import STANDARD, Function


class Pitfall(NamedTuple):
    functions: str
    float64: tuple[float, ...]
    float32: tuple[float, ...]
    fault: str
    float16: tuple[float, ...] = ()
    bfloat16: tuple[float, ...] = ()


def _both(*members: str) -> str:
    return " ".join(f"cauchy.{member} halfcauchy.{member}" for member in members)


_QUANTILES = (
    "cauchit.link cauchit.deriv cauchit.deriv2 cauchy.ppf cauchy.isf"
    " cauchy.ppf_dp cauchy.ppf_dscale"
)
_SLOPES = _both("logpdf_dx", "logpdf_dscale", "cdf_dscale", "logsf_dx", "logsf_dscale")
_INTERVALS = _both("between", "logbetween")
_CDFS = "cauchit.inverse cauchy.cdf cauchy.logcdf"
_SFS = "cauchy.sf cauchy.logsf halfcauchy.sf halfcauchy.logsf"
_PDFS = "cauchit.inverse_deriv cauchy.pdf halfcauchy.pdf cauchy.cdf_dx halfcauchy.cdf_dx"

# Arguments that are left out are loc 0 and scale 1. A function's first two go in every table.
_PITFALLS = (
    Pitfall(_CDFS, (-5e15,), (-1e7,), "1/2 + atan(x)/pi cancels", (-2e3,), (-300,)),
    Pitfall(_SFS, (2e16,), (4e7,), "1 - cdf cancels", (4e3,), (600,)),
    Pitfall("cauchy.logcdf halfcauchy.logcdf", (1e17,), (1e8,), "the cdf rounds to 1"),
    Pitfall("cauchy.logsf", (-1e17,), (-1e8,), "1 - cdf rounds to 1"),
    Pitfall("halfcauchy.logsf", (1e-17,), (1e-8,), "1 - cdf rounds to 1"),
    Pitfall(_CDFS, (-1e20,), (-1e20,), "the probability is clamped, or cancels to 0"),
    Pitfall("halfcauchy.cdf halfcauchy.logcdf", (1e-17,), (1e-8,), "2*F(x) - 1 cancels"),
    Pitfall(_PDFS, (1e155,), (1e20,), "x^2 overflows, but the density is not 0", (300,), (2e19,)),
    Pitfall("cauchy.logpdf halfcauchy.logpdf", (1e200,), (1e30,), "x^2 overflows", (300,), (1e30,)),
    Pitfall("cauchit.inverse_deriv2", (1e80,), (1e10,), "(1 + x^2)^2 overflows"),
    Pitfall(_QUANTILES, (1e-20,), (1e-10,), "p - 1/2 rounds to -1/2"),
    Pitfall("cauchit.link cauchy.ppf cauchy.isf", (0.499999,), (0.4999,), "1/tan(pi*p) cancels"),
    Pitfall(_QUANTILES, (1 - 2**-53,), (1 - 2**-24,), "a sampler's largest p is next to the pole"),
    Pitfall("cauchit.link cauchy.ppf", (1e-300,), (1e-30,), "p - 1/2 rounds to -1/2"),
    Pitfall("halfcauchy.ppf", (1 - 2**-53,), (1 - 2**-24,), "tan(pi*p/2) is next to its pole"),
    Pitfall("halfcauchy.ppf", (1e-17,), (1e-8,), "(1 + p)/2 rounds to 1/2"),
    Pitfall("halfcauchy.isf", (5e-80,), (5e-30,), "1 - p rounds to 1"),
    Pitfall("halfcauchy.isf", (1 - 2**-53,), (1 - 2**-24,), "1/tan(pi*p/2) misses the zero at 1"),
    Pitfall("halfcauchy.pdf halfcauchy.cdf", (1, 2), (1, 2), "the scale is taken for a location"),
    Pitfall(_SLOPES, (1e200,), (1e20,), "x^2 overflows"),
    Pitfall("cauchy.logcdf_dx cauchy.logcdf_dscale", (-5e15,), (-1e7,), "the cdf cancels"),
    Pitfall(_both("logcdf_dx", "logcdf_dscale"), (1e155,), (1e20,), "x^2 overflows"),
    Pitfall("halfcauchy.logcdf_dscale", (0,), (0,), "0/0 has the limit -1/scale"),
    Pitfall(
        "halfcauchy.ppf_dp halfcauchy.ppf_dscale",
        (1 - 2**-53,),
        (1 - 2**-24,),
        "tan(pi*p/2) is next to its pole",
    ),
    Pitfall(_both("ilogcdf", "ilogsf"), (-1e-20,), (-1e-10,), "exp(logp) rounds to 1"),
    Pitfall("cauchy.ilogcdf cauchy.ilogsf", (-0.693147,), (-0.693,), "exp(logp) - 1/2 cancels"),
    Pitfall("cauchit.change", (1e9, 1e9 + 1), (1e4, 1e4 + 1), "both probabilities round alike"),
    Pitfall(_INTERVALS, (1e9, 1e9 + 1), (1e4, 1e4 + 1), "both probabilities round alike"),
    Pitfall(_both("between"), (1.5, 1.5 + 2**-40), (1.5, 1.5 + 2**-16), "two cdfs cancel"),
    Pitfall(_both("logbetween"), (-1e20, 1e20), (-1e10, 1e10), "the probability rounds to 1"),
)


def pitfalls(function: Function, dtype: str) -> Iterator[tuple[tuple[float, ...], str]]:
    """Yield a function's arguments at each of its pitfalls, and the fault there."""
    for pitfall in _PITFALLS:
        given = getattr(pitfall, dtype, ())
        if given and function.name in pitfall.functions.split():
            missing = function.arguments[len(given) :]
            yield (*given, *(STANDARD[name] for name in missing)), pitfall.fault
