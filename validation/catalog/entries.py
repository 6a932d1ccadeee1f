"""One entry for each function."""

from dataclasses import replace
from functools import cache
from math import inf, log, pi
from typing import Any

import numpy as np

from cauchit_ref import cauchit, cauchy

from . import axes, intervals, joint, log_probability
from .coordinates import OF_CHANGE, of_interval
from .function import ETA, ETA0, ETA1, LOC, LOGP, SCALE, STANDARD, A, Argument, B, Function, P, X
from .points import Floats
from .region import Region


def _link() -> list[Function]:
    def of(
        argument: Argument, name: str, text: str, exact: dict[float, float], **more: Any
    ) -> Function:
        regions = axes.PROBABILITY if argument.is_probability else axes.REAL_LINE
        points = tuple(((x,), value) for x, value in exact.items())
        return Function(f"cauchit.{name}", (argument,), text, regions, points, **more)

    quartiles = {0: -inf, 0.25: -1, 0.5: 0, 0.75: 1, 1: inf}
    inverted = {eta: p for p, eta in quartiles.items()}
    flat: dict[float, float] = {-inf: 0, inf: 0}
    return [
        of(P, "link", "tan(pi*(p - 1/2))", quartiles, direction=1),
        of(ETA, "inverse", "1/2 + atan(eta)/pi", inverted, direction=1, unclamped=cauchy.cdf),
        of(ETA, "inverse_deriv", "1/(pi*(1 + eta^2))", flat, max_ulp=16),
        of(
            ETA,
            "inverse_deriv2",
            "-2*eta/(pi*(1 + eta^2)^2)",
            flat | {0: 0},
            max_ulp=16,
            cancelling_slopes=("eta",),
        ),
        of(P, "deriv", "pi*(1 + link(p)^2)", {0: inf, 1: inf}, max_ulp=16),
        of(P, "deriv2", "2*pi*link(p)*deriv(p)", {0: -inf, 0.5: 0, 1: inf}, max_ulp=16),
        Function(
            "cauchit.change",
            (ETA0, ETA1),
            "(atan(eta1) - atan(eta0))/pi",
            intervals.CHANGE,
            (((-1, 1), 0.5), ((0, 1), 0.25), ((1, 1), 0), ((inf, -inf), -1)),
            joint_coordinate=OF_CHANGE,
        ),
    ]


def _logpdf_terms(x: Floats, *parameters: Floats) -> list[Floats | float]:
    *loc, scale = parameters
    # Careful code subtracts either log(scale² + d²) or log(1 + (d/scale)²).
    log_scale, log_sum = np.log(scale), 2 * np.log(np.hypot(x - sum(loc), scale))
    return [log(pi), log_scale, log_sum, log_sum - 2 * log_scale]


def _log_quantile_terms(logp: Floats, loc: Floats, scale: Floats) -> list[Floats | float]:
    return [loc, cauchy.ilogcdf(logp, scale=scale)]


def _distribution(*, folded: bool) -> list[Function]:
    family = "halfcauchy" if folded else "cauchy"
    parameters = (SCALE,) if folded else (LOC, SCALE)
    standard = tuple(STANDARD[each.name] for each in parameters)

    @cache  # the search makes the points of a region once, for all functions that share it
    def shared_regions(argument: Argument) -> tuple[list[Region], tuple[Region, ...]]:
        quantile = argument.is_probability
        axis = axes.PROBABILITY if quantile else axes.HALF_LINE if folded else axes.REAL_LINE
        return (
            [region.at_standard(*standard) for region in axis],
            joint.parameter_regions(folded=folded, quantile=quantile),
        )

    def of(
        argument: Argument,
        name: str,
        text: str,
        exact: dict[float, float],
        crossing: Region | None = None,
        **more: Any,
    ) -> Function:
        on_axis, off_axis = shared_regions(argument)
        regions = (*on_axis, *([crossing] if crossing else []), *off_axis)
        points = tuple(((x, *standard), value) for x, value in exact.items())
        if folded and argument is X:
            more["support_start"] = 0.0
        return Function(f"{family}.{name}", (argument, *parameters), text, regions, points, **more)

    def quantile(name: str, text: str, exact: dict[float, float], direction: int) -> Function:
        inverted = {p: x for x, p in exact.items()}
        if folded:
            return of(P, name, text, inverted, direction=direction, is_quantile=True)
        return of(
            P,
            name,
            text,
            inverted,
            joint.quantile_crossing(direction),
            direction=direction,
            is_quantile=True,
            terms=lambda p, loc, scale: [loc, scale * cauchit.link(p)],
        )

    def log_quantile(name: str, text: str, ends: tuple[float, float], direction: int) -> Function:
        with_parameters = (
            *([] if folded else [joint.quantile_crossing(direction)]),
            *joint.parameter_regions(folded=folded, quantile=True),
        )
        regions = (
            *(region.at_standard(*standard) for region in log_probability.AXIS),
            *map(log_probability.logged, with_parameters),
            log_probability.rescued(folded=folded, grows=ends[0] != 0),
        )
        return Function(
            f"{family}.{name}",
            (LOGP, *parameters),
            text,
            regions,
            (((-inf, *standard), ends[0]), ((0, *standard), ends[1])),
            max_ulp=16,
            terms=None if folded else _log_quantile_terms,
            direction=direction,
            is_quantile=True,
        )

    def interval(name: str, text: str, exact: dict[tuple[float, float], float]) -> Function:
        is_logarithm = name.startswith("log")
        function = Function(
            f"{family}.{name}",
            (A, B, *parameters),
            text,
            intervals.regions(folded=folded, ordered=is_logarithm),
            tuple(((*ends, *standard), value) for ends, value in exact.items()),
            max_ulp=16,
            support_start=0.0 if folded else -inf,
            is_ordered=is_logarithm,
            cancelling_slopes=("loc", "scale"),
        )
        coordinate = of_interval(function.kernel, is_logarithm=is_logarithm)
        return replace(function, joint_coordinate=coordinate)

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

    def slope(name: str, exact: dict[float, float], **more: Any) -> Function:
        parent, variable = name.split("_")
        limits: dict[float, float] = {-inf: 0, inf: 0}
        more.setdefault("cancelling_slopes", ("x", "loc", "scale"))
        return of(X, name, f"d/{variable} {parent}(x)", limits | exact, max_ulp=16, **more)

    derivatives = [
        slope("logpdf_dx", {0: 0, 1: -1}),
        slope("cdf_dx", {}, cancelling_slopes=("scale",)),
        slope("logcdf_dx", {0: inf} if folded else {}),
        slope("logsf_dx", {}),
        of(P, "ppf_dp", "d/dp ppf(p)", {1: inf} if folded else {0: inf, 1: inf}, max_ulp=16),
        slope(
            "logpdf_dscale",
            {-inf: 0 if folded else 1, 0: -1, 1: 0, inf: 1},
            crossing=joint.score_crossing(folded=folded),
            terms=lambda *args: [1 / args[-1]],
        ),
        slope("cdf_dscale", {0: 0}),
        slope("logcdf_dscale", {0: -1} if folded else {-inf: 1, 0: 0}),
        slope("logsf_dscale", {0: 0, inf: 1}),
        of(P, "ppf_dscale", "d/dscale ppf(p)", {p: x for x, p in cdf.items()}, direction=1),
    ]
    return [
        of(X, "pdf", pdf_text, {-inf: 0, inf: 0}, max_ulp=16, cancelling_slopes=("scale",)),
        of(X, "logpdf", "log(pdf(x))", {-inf: -inf, inf: -inf}, crossing, terms=_logpdf_terms),
        of(X, "cdf", cdf_text, cdf, direction=1),
        of(X, "sf", "1 - cdf(x)", sf, direction=-1),
        of(X, "logcdf", "log(cdf(x))", {start: -inf, inf: 0}, direction=1),
        of(X, "logsf", "log(1 - cdf(x))", {start: 0, inf: -inf}, direction=-1),
        interval("between", "cdf(b) - cdf(a)", {(start, 1): cdf[1], (1, 1): 0, (inf, start): -1}),
        interval("logbetween", "log(between(a, b))", {(start, inf): 0, (1, 1): -inf}),
        quantile("ppf", ppf_text, cdf, 1),
        quantile("isf", "ppf(1 - p)", sf, -1),
        Function(
            f"{family}.entropy",
            (SCALE,),
            f"log({width}*pi*scale)",
            joint.entropy_regions(1 / (width * pi)),
            terms=lambda scale: [log(width * pi), np.log(scale)],
        ),
        log_quantile("ilogcdf", "ppf(exp(logp))", (start, inf), 1),
        log_quantile("ilogsf", "isf(exp(logp))", (inf, start), -1),
        *derivatives,
    ]


CATALOG: dict[str, Function] = {
    function.name: function
    for function in (*_link(), *_distribution(folded=False), *_distribution(folded=True))
}
