"""One entry per function. Tests, tables, targets, benchmarks and the command iterate over it.

>>> function = CATALOG["halfcauchy.cdf"]
>>> function.arguments, function.max_ulp
(('x', 'scale'), 4)
>>> x, scale = function.region("upper tail").points("float32", 3)
>>> function.kernel(x, scale).dtype
dtype('float32')
"""

import difflib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import inf, log, pi
from typing import Any

import numpy as np

import cauchit_ref

from ..errors import NoVerdictError
from ..floats import Arguments, Floats, Mask
from . import axes, joint
from .region import MODERATE, Region, is_moderate

__all__ = ["CATALOG", "MODERATE", "STANDARD", "Function", "Region", "is_moderate", "lookup"]

STANDARD = {"loc": 0.0, "scale": 1.0}
"""The parameters, and their values in the standard distribution."""

_COLUMNS = {"eta1": "x1", "loc": "loc", "scale": "scale"}
_DOMAINS = {"p": "0 <= p <= 1", "loc": "loc finite", "scale": "scale positive and finite"}


@dataclass(frozen=True)
class Function:
    """What the harness knows about one function."""

    name: str
    arguments: tuple[str, ...]
    definition: str
    regions: tuple[Region, ...]
    exact: tuple[tuple[tuple[float, ...], float], ...] = ()
    """Points at which the value is exactly a float, as (arguments, value)."""
    max_ulp: int = 4
    """The error that careful, short code can stay within."""
    terms: Callable[..., Iterable[Floats | float]] | None = None
    """If the value is a sum that can cancel, its terms as a function of the arguments."""
    direction: int = 0
    """1 if the function increases with its first argument, -1 if it decreases, or else 0."""

    @property
    def identifier(self) -> str:
        """The name under which a Python target defines it."""
        return self.name.replace(".", "_")

    @property
    def variables(self) -> tuple[str, ...]:
        """The arguments other than loc and scale."""
        return tuple(name for name in self.arguments if name not in STANDARD)

    @property
    def parameters(self) -> tuple[str, ...]:
        """The arguments that are loc or scale."""
        return self.arguments[len(self.variables) :]

    @property
    def columns(self) -> tuple[str, ...]:
        """The CSV column of each argument."""
        return tuple(_COLUMNS.get(name, "x") for name in self.arguments)

    @property
    def domain(self) -> str:
        """The domain, in words."""
        return ", ".join(_DOMAINS.get(name, f"any {name}") for name in self.arguments)

    def kernel(self, *args: Any, out: Floats | None = None) -> Any:
        """Call the library's function with all its arguments in order."""
        family, _, member = self.name.partition(".")
        split = len(self.variables)
        keywords = dict(zip(self.parameters, args[split:], strict=True))
        return getattr(getattr(cauchit_ref, family), member)(*args[:split], **keywords, out=out)

    def region(self, name: str) -> Region:
        """Return the region of that name. Every function has one called "everyday"."""
        return {region.name: region for region in self.regions}[name]

    def with_standard(self, *variables: Floats) -> Arguments:
        """Append loc 0 and scale 1, as far as the function has them."""
        return *variables, *(np.full_like(variables[0], STANDARD[p]) for p in self.parameters)

    def is_standard(self, args: Arguments) -> Mask:
        """Say which points have loc 0 and scale 1."""
        standard = np.ones(len(args[0]), bool)
        for name, arg in zip(self.arguments, args, strict=True):
            if name in STANDARD:
                standard &= arg == STANDARD[name]
        return standard

    def in_domain(self, args: Arguments) -> Mask:
        """Say at which points the value is not NaN."""
        inside: Mask = ~np.any(np.isnan(args), axis=0)
        if self.arguments[0] == "p":
            inside &= (args[0] >= 0) & (args[0] <= 1)
        if self.parameters:
            inside &= ~joint.has_bad_parameters(args[len(self.variables) :])
        return inside

    def in_support(self, args: Arguments) -> Mask:
        """Say at which points an implementation has no excuse to raise an error."""
        inside = self.in_domain(args)
        return inside & (args[0] >= 0) if self.name.startswith("halfcauchy.") else inside


def lookup(name: str) -> Function:
    """Return the function of that name, or raise an error that suggests one."""
    if name in CATALOG:
        return CATALOG[name]
    close = difflib.get_close_matches(name.lower()[:100], CATALOG, n=1)
    advice = f"did you mean {close[0]}?" if close else "`cauchit-ref list` shows them all"
    raise NoVerdictError(f"there is no function {name[:100]!r}; {advice}")


def _link() -> list[Function]:
    def of(argument: str, name: str, text: str, exact: dict[float, float], **more: Any) -> Function:
        regions = axes.PROBABILITY if argument == "p" else axes.REAL_LINE
        points = tuple(((x,), value) for x, value in exact.items())
        return Function(f"cauchit.{name}", (argument,), text, regions, points, **more)

    quartiles = {0: -inf, 0.25: -1, 0.5: 0, 0.75: 1, 1: inf}
    inverted = {eta: p for p, eta in quartiles.items()}
    flat: dict[float, float] = {-inf: 0, inf: 0}
    return [
        of("p", "link", "tan(pi*(p - 1/2))", quartiles, direction=1),
        of("eta", "inverse", "1/2 + atan(eta)/pi", inverted, direction=1),
        of("eta", "inverse_deriv", "1/(pi*(1 + eta^2))", flat, max_ulp=16),
        of("eta", "inverse_deriv2", "-2*eta/(pi*(1 + eta^2)^2)", flat | {0: 0}, max_ulp=16),
        of("p", "deriv", "pi*(1 + link(p)^2)", {0: inf, 1: inf}, max_ulp=16),
        of("p", "deriv2", "2*pi*link(p)*deriv(p)", {0: -inf, 0.5: 0, 1: inf}, max_ulp=16),
        Function(
            "cauchit.change",
            ("eta0", "eta1"),
            "(atan(eta1) - atan(eta0))/pi",
            joint.CHANGE,
            (((-1, 1), 0.5), ((0, 1), 0.25), ((1, 1), 0), ((inf, -inf), -1)),
        ),
    ]


def _logpdf_terms(x: Floats, *parameters: Floats) -> list[Floats | float]:
    *loc, scale = parameters
    # Careful code subtracts either log(scale² + d²) or log(1 + (d/scale)²).
    log_scale, log_sum = np.log(scale), 2 * np.log(np.hypot(x - sum(loc), scale))
    return [log(pi), log_scale, log_sum, log_sum - 2 * log_scale]


def _distribution(*, folded: bool) -> list[Function]:
    family = "halfcauchy" if folded else "cauchy"
    parameters = ("scale",) if folded else ("loc", "scale")
    standard = tuple(STANDARD[name] for name in parameters)

    def of(
        argument: str,
        name: str,
        text: str,
        exact: dict[float, float],
        crossing: Region | None = None,
        **more: Any,
    ) -> Function:
        quantile = argument == "p"
        axis = axes.PROBABILITY if quantile else axes.HALF_LINE if folded else axes.REAL_LINE
        regions = (
            *(region.at_standard(*standard) for region in axis),
            *([crossing] if crossing else []),
            *joint.parameter_regions(folded=folded, quantile=quantile),
        )
        points = tuple(((x, *standard), value) for x, value in exact.items())
        return Function(f"{family}.{name}", (argument, *parameters), text, regions, points, **more)

    def quantile(name: str, text: str, exact: dict[float, float], direction: int) -> Function:
        inverted = {p: x for x, p in exact.items()}
        if folded:
            return of("p", name, text, inverted, direction=direction)
        return of(
            "p",
            name,
            text,
            inverted,
            joint.quantile_crossing(direction),
            direction=direction,
            terms=lambda p, loc, scale: [loc, scale * cauchit_ref.cauchit.link(p)],
        )

    cdf: dict[float, float]
    if folded:
        cdf, width = {0: 0, 1: 0.5, inf: 1}, 2
        pdf_text = "2/(pi*scale*(1 + (x/scale)^2)) for x >= 0"
        cdf_text = "2*atan(x/scale)/pi for x >= 0"
        ppf_text = "scale*tan(pi*p/2)"
    else:
        cdf, width = {-inf: 0, -1: 0.25, 0: 0.5, 1: 0.75, inf: 1}, 4
        pdf_text = "1/(pi*scale*(1 + ((x - loc)/scale)^2))"
        cdf_text = "1/2 + atan((x - loc)/scale)/pi"
        ppf_text = "loc + scale*tan(pi*(p - 1/2))"
    sf, start = {x: 1 - p for x, p in cdf.items()}, min(cdf)
    crossing = joint.logpdf_crossing(folded=folded)
    return [
        of("x", "pdf", pdf_text, {-inf: 0, inf: 0}, max_ulp=16),
        of("x", "logpdf", "log(pdf(x))", {-inf: -inf, inf: -inf}, crossing, terms=_logpdf_terms),
        of("x", "cdf", cdf_text, cdf, direction=1),
        of("x", "sf", "1 - cdf(x)", sf, direction=-1),
        of("x", "logcdf", "log(cdf(x))", {start: -inf, inf: 0}, direction=1),
        of("x", "logsf", "log(1 - cdf(x))", {start: 0, inf: -inf}, direction=-1),
        quantile("ppf", ppf_text, cdf, 1),
        quantile("isf", "ppf(1 - p)", sf, -1),
        Function(
            f"{family}.entropy",
            ("scale",),
            f"log({width}*pi*scale)",
            joint.entropy_regions(1 / (width * pi)),
            terms=lambda scale: [log(width * pi), np.log(scale)],
        ),
    ]


CATALOG: dict[str, Function] = {
    function.name: function
    for function in (*_link(), *_distribution(folded=False), *_distribution(folded=True))
}
