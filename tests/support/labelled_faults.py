"""Faulty functions with the causes that they were written to have. The labels are model-labelled.

A label lists the causes that are true of the code. Any other cause is wrong.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy import arctan, exp, log, log1p, pi, tan, where

from cauchit_ref import cauchit, cauchy, halfcauchy

LOG_PI = float(log(pi))

CAUSES = {
    "array": "array length",
    "cancel": "cancellation",
    "clamp": "clamping",
    "digits": "too few digits",
    "domain": "no domain check",
    "end": "wrong endpoint",
    "exp": "exp of a logarithm",
    "flush": "flush-to-zero",
    "ignored": "ignored parameter",
    "overflow": "intermediate overflow",
    "others": "other elements",
    "point": "single point",
    "shifted": "scale taken as loc",
    "single": "lower precision",
    "underflow": "intermediate underflow",
}


@dataclass(frozen=True)
class Fault:
    title: str
    function: str
    dtype: str
    call: Callable
    causes: frozenset[str]


def faults(function, label, dtypes="float64 float32", **calls):
    causes = frozenset(CAUSES[word] for word in label.split())
    return [
        Fault(title, function, dtype, call, causes)
        for title, call in calls.items()
        for dtype in dtypes.split()
    ]


def in_double(call):
    return lambda x, loc, scale: call(*(each.astype(float) for each in (x, loc, scale)))


def flushed(values):
    return where(abs(values) < np.finfo(values.dtype).tiny, 0, values)


def single(values):
    return values.astype(np.float32).astype(values.dtype)


def printed(values, style):
    return np.array([float(format(value, style)) for value in values.tolist()])


def textbook_cdf(x, loc, scale):
    return 0.5 + arctan((x - loc) / scale) / pi


def squaring_logpdf(x, loc, scale, log_pi=LOG_PI):
    return -log_pi - log(scale) - log1p(((x - loc) / scale) ** 2)


def cotangent(p):
    eta = where(p < 0.5, -1 / tan(pi * p), 1 / tan(pi * (1 - p)))
    return where((p > 1e-30) & (p < 1), eta, cauchit.link(p))


def with_stale_remainder(values):
    values[len(values) // 8 * 8 :] = 0.125
    return values


def tail_by_reciprocal(x, loc, scale):
    z = (x - loc) / scale
    return where(z < -1, arctan(-1 / z) / pi, 0.5 + arctan(z) / pi)


def by_arcsine(x):
    return 0.5 + np.arcsin(x / np.sqrt(1 + x * x)) / pi


def single_if_short(x):
    return single(cauchy.sf(x)) if len(x) < 8 else cauchy.sf(x)


def expanded_square(x, loc, scale):
    return scale / pi / (scale * scale + x * x - 2 * x * loc + loc * loc)


def forgets_loc_at_unit_scale(x, loc, scale):
    return cauchy.pdf(x, loc=where(scale == 1, 0 * loc, loc), scale=scale)


def series_near_the_median(p):
    return where(abs(p - 0.5) < 0.005, pi * (p - 0.5), cauchit.link(p))


def by_arccosine(x, loc, scale):
    return np.arccos((loc - x) / np.hypot(x - loc, scale)) / pi


def difference_of_angles(a, b):
    return (arctan(b) - arctan(a)) / pi


def quantile_in_single(p, loc, scale):
    return loc + scale * tan(pi * (p.astype(np.float32) - 0.5))


def reversed_if_odd(values):
    return values[::-1] if len(values) == 3 else values


def by_half_angle(x):
    return where(x < 0, 1, 1 - 4 / pi * arctan(x / (1 + np.hypot(1, x))))


def interpolated(x):
    grid = np.linspace(-50, 50, 20001)
    return where(abs(x) < 50, np.interp(x, grid, cauchy.cdf(grid)), cauchy.cdf(x))


FAULTS = [
    *faults(
        "cauchy.cdf",
        "cancel",
        textbook=textbook_cdf,
        textbook_in_double=in_double(textbook_cdf),
        divided_apart=lambda x, loc, scale: cauchy.cdf(
            where(np.isfinite(x), x / scale - loc / scale, x)
        ),
    ),
    *faults(
        "cauchy.sf",
        "cancel",
        complement=lambda x, loc, scale: 1 - cauchy.cdf(x, loc=loc, scale=scale),
    ),
    *faults(
        "cauchy.logcdf",
        "cancel underflow",
        log_of_cdf=lambda x, loc, scale: log(cauchy.cdf(x, loc=loc, scale=scale)),
        log_of_textbook=lambda x, loc, scale: log(textbook_cdf(x, loc, scale)),
    ),
    *faults("cauchit.link", "cancel", cotangent=cotangent),
    *faults("cauchit.change", "cancel", difference=lambda a, b: cauchy.cdf(b) - cauchy.cdf(a)),
    *faults(
        "cauchy.ppf",
        "cancel end domain",
        textbook=lambda p, loc, scale: loc + scale * tan(pi * (p - 0.5)),
    ),
    *faults(
        "cauchy.ppf",
        "cancel end domain",
        "float64",
        in_long_double=lambda p, loc, scale: (
            loc + scale * tan(4 * arctan(np.longdouble(1)) * (p.astype(np.longdouble) - 0.5))
        ).astype(float),
    ),
    *faults(
        "halfcauchy.cdf",
        "cancel",
        folded=lambda x, scale: np.maximum(2 * cauchy.cdf(x, scale=scale) - 1, 0),
    ),
    *faults("cauchy.logpdf", "overflow", square=squaring_logpdf),
    *faults(
        "cauchit.inverse_deriv2",
        "overflow end",
        fourth_power=lambda x: -2 * x / (pi * (1 + x * x) ** 2),
    ),
    *faults(
        "cauchy.pdf",
        "exp",
        exp_of_logpdf=lambda x, loc, scale: exp(cauchy.logpdf(x, loc=loc, scale=scale)),
    ),
    *faults(
        "cauchy.pdf",
        "exp overflow",
        exp_of_square=lambda x, loc, scale: exp(squaring_logpdf(x, loc, scale)),
    ),
    *faults(
        "cauchy.logpdf",
        "single overflow",
        "float64",
        single_constant=lambda x, loc, scale: squaring_logpdf(x, loc, scale, np.float32(log(pi))),
    ),
    *faults(
        "cauchy.cdf",
        "single",
        "float64",
        single_input=lambda x: cauchy.cdf(x.astype(np.float32)),
        single_parameters=lambda x, loc, scale: cauchy.cdf(x, loc=single(loc), scale=single(scale)),
        single_in_a_range=lambda x: where(abs(x - 50) < 45, single(cauchy.cdf(x)), cauchy.cdf(x)),
    ),
    *faults("cauchit.inverse", "clamp end", clipped=lambda x: cauchit.inverse(x).clip(1e-10, 1)),
    *faults(
        "cauchy.cdf",
        "cancel clamp end",
        clipped_textbook=lambda x, loc, scale: textbook_cdf(x, loc, scale).clip(1e-5, 1),
    ),
    *faults(
        "cauchit.link",
        "clamp",
        clipped_input=lambda p: cauchit.link(where((p > 0) & (p < 1e-15), 1e-15, p)),
    ),
    *faults(
        "cauchy.logsf",
        "clamp end cancel",
        padded=lambda x: where(x > 1, log(cauchy.sf(x) + 1e-12), cauchy.logsf(x)),
    ),
    *faults("halfcauchy.cdf", "flush", flushed_input=lambda x: halfcauchy.cdf(flushed(x))),
    *faults("cauchy.pdf", "flush", flushed_result=lambda x: flushed(cauchy.pdf(x))),
    *faults(
        "halfcauchy.logcdf",
        "underflow",
        log_of_subnormal=lambda x: where(x < 1e-9, log(halfcauchy.cdf(x)), halfcauchy.logcdf(x)),
    ),
    *faults("halfcauchy.cdf", "ignored", no_scale=lambda x, scale: halfcauchy.cdf(x)),
    *faults(
        "cauchy.ppf",
        "ignored",
        "float64",
        no_loc=lambda p, loc, scale: cauchy.ppf(p, scale=scale),
    ),
    *faults("halfcauchy.cdf", "shifted", "float64", shifted=lambda x, s: halfcauchy.cdf(x - s)),
    *faults("halfcauchy.ppf", "shifted", "float32", shifted=lambda p, s: halfcauchy.ppf(p) + s),
    *faults(
        "halfcauchy.pdf",
        "",
        "float64",
        no_jacobian=lambda x, scale: halfcauchy.pdf(x / scale),
        not_doubled=lambda x, scale: halfcauchy.pdf(x, scale=scale) / 2,
    ),
    *faults(
        "cauchy.cdf",
        "",
        "float32",
        loc_not_scaled=lambda x, loc, scale: cauchy.cdf(x / scale - loc),
        swapped=lambda x, a, b: cauchy.cdf(x, loc=b, scale=a),
    ),
    *faults("cauchy.pdf", "", short_pi=lambda x: cauchy.pdf(x) * (pi / 3.1416)),
    *faults("cauchy.cdf", "end cancel", short_pi=lambda x: 0.5 + arctan(x) / 3.1416),
    *faults(
        "cauchy.sf", "digits", "float64", twelve_digits=lambda x: printed(cauchy.sf(x), ".12g")
    ),
    *faults("cauchy.sf", "digits", "float32", five_decimals=lambda x: printed(cauchy.sf(x), ".5f")),
    *faults(
        "cauchit.link",
        "end",
        "float64",
        wrong_sign=lambda p: where(p == 0, np.inf, cauchit.link(p)),
    ),
    *faults(
        "halfcauchy.pdf",
        "end",
        "float32",
        open_support=lambda x: where(x == 0, 0, halfcauchy.pdf(x)),
    ),
    *faults("cauchit.link", "domain", "float32", clipped=lambda p: cauchit.link(p.clip(max=1))),
    *faults("cauchy.cdf", "point", gap=lambda x: where(x == -1, 0, cauchy.cdf(x))),
    *faults("cauchy.cdf", "array", remainder=lambda x: with_stale_remainder(cauchy.cdf(x))),
    *faults("cauchy.sf", "", asymptote=lambda x: where(x > 100, 1 / pi / x, cauchy.sf(x))),
    *faults(
        "halfcauchy.cdf",
        "",
        first_term=lambda x: where((x > 0) & (x < 0.01), x * (2 / pi), halfcauchy.cdf(x)),
    ),
    *faults(
        "cauchy.sf",
        "cancel",
        right_angle=lambda x, loc, scale: (pi / 2 - arctan((x - loc) / scale)) / pi,
    ),
    *faults("cauchy.cdf", "cancel overflow end", arcsine=by_arcsine),
    *faults(
        "cauchy.logsf",
        "cancel underflow",
        log1p_of_cdf=lambda x, loc, scale: log1p(-tail_by_reciprocal(x, loc, scale)),
    ),
    *faults(
        "halfcauchy.sf",
        "cancel",
        "float32",
        in_double=lambda x: 1 - halfcauchy.cdf(x.astype(float)),
    ),
    *faults(
        "halfcauchy.isf",
        "cancel domain",
        complement=lambda p, scale: halfcauchy.ppf(1 - p, scale=scale),
    ),
    *faults("cauchit.inverse_deriv", "cancel end", cosine=lambda x: np.cos(arctan(x)) ** 2 / pi),
    *faults("cauchit.deriv", "cancel end domain", sine=lambda p: pi / np.sin(pi * p) ** 2),
    *faults("cauchy.pdf", "cancel overflow end underflow", expanded_square=expanded_square),
    *faults(
        "halfcauchy.logpdf",
        "overflow underflow",
        log_of_ratio=lambda x, scale: where(
            x < 0, -np.inf, log(2 * scale / pi) - log(x * x + scale * scale)
        ),
    ),
    *faults(
        "halfcauchy.sf", "exp", exp_of_logsf=lambda x, scale: exp(halfcauchy.logsf(x, scale=scale))
    ),
    *faults("cauchy.cdf", "exp flush", flushed_exp=lambda x: flushed(exp(cauchy.logcdf(x)))),
    *faults(
        "cauchy.logcdf",
        "flush cancel overflow",
        log_of_flushed=lambda x: log(flushed(cauchy.cdf(x))),
    ),
    *faults(
        "cauchy.ppf",
        "single end",
        "float64",
        single_p=lambda p, loc, scale: cauchy.ppf(
            where((p > 0) & (p < 1), single(p), p), loc=loc, scale=scale
        ),
    ),
    *faults(
        "cauchy.sf",
        "single cancel",
        "float64",
        all_single=lambda x: 0.5 - arctan(x.astype(np.float32)) / pi,
    ),
    *faults(
        "cauchy.entropy",
        "single",
        "float64",
        single_constant=lambda scale: where(
            (scale > 0) & (scale < np.inf), log(scale) + float(np.float32(log(4 * pi))), np.nan
        ),
    ),
    *faults(
        "halfcauchy.logpdf",
        "",
        short_constant=lambda x, scale: halfcauchy.logpdf(x, scale=scale) + 4e-5,
    ),
    *faults(
        "cauchit.link",
        "end domain cancel",
        "float64",
        short_pi=lambda p: tan(3.14159265359 * (p - 0.5)),
    ),
    *faults(
        "cauchy.logpdf",
        "clamp end",
        floored=lambda x, loc, scale: np.maximum(cauchy.logpdf(x, loc=loc, scale=scale), -50),
    ),
    *faults("cauchy.pdf", "clamp", cut_off=lambda x: where(abs(x) > 1e6, 0, cauchy.pdf(x))),
    *faults(
        "cauchy.ppf",
        "cancel clamp end domain",
        clipped_textbook=lambda p, loc, scale: (
            loc + scale * tan(pi * (p.clip(1e-4, 1 - 1e-4) - 0.5))
        ),
    ),
    *faults(
        "cauchy.pdf",
        "clamp",
        "float64",
        floored_scale=lambda x, loc, scale: cauchy.pdf(
            x, loc=loc, scale=where(scale > 0, np.maximum(scale, 1e-8), scale)
        ),
    ),
    *faults("cauchy.pdf", "ignored", fast_path=forgets_loc_at_unit_scale),
    *faults(
        "cauchy.sf",
        "",
        "float64",
        wrong_tail=lambda x, loc, scale: cauchy.cdf(x, loc=loc, scale=scale),
    ),
    *faults(
        "cauchy.entropy",
        "",
        "float32",
        half_width=lambda scale: halfcauchy.entropy(scale=scale),
    ),
    *faults(
        "cauchy.ppf", "digits", "float64", eight_digits=lambda p: printed(cauchy.ppf(p), ".7e")
    ),
    *faults(
        "cauchy.sf",
        "point cancel",
        gap_and_complement=lambda x: where(x == 20, np.nan, 1 - cauchy.cdf(x)),
    ),
    *faults("cauchit.link", "point", "float64", gap=lambda p: where(p == 0.25, 1, cauchit.link(p))),
    *faults("cauchy.sf", "array", "float64", scalar_path=single_if_short),
    *faults("cauchit.link", "", near_the_median=series_near_the_median),
    *faults(
        "cauchy.logpdf",
        "",
        "float64",
        no_log1p=lambda x: where(abs(x) > 1e4, -LOG_PI - 2 * log(abs(x)), cauchy.logpdf(x)),
    ),
    *faults("cauchy.cdf", "cancel end", "float64", arccosine=by_arccosine),
    *faults("cauchit.change", "cancel", "float32", angles=difference_of_angles),
    *faults(
        "halfcauchy.logsf",
        "cancel",
        "float32",
        log_of_sf=lambda x, scale: log(halfcauchy.sf(x, scale=scale)),
    ),
    *faults(
        "halfcauchy.ppf",
        "cancel domain",
        "float64",
        unfolded=lambda p, scale: cauchy.ppf((1 + p) / 2, scale=scale),
    ),
    *faults(
        "cauchy.isf",
        "cancel end domain underflow",
        "float32",
        one_tangent=lambda p, loc, scale: loc + scale / tan(pi * p),
    ),
    *faults("cauchy.ppf", "single cancel end domain", "float64", in_single=quantile_in_single),
    *faults(
        "halfcauchy.pdf",
        "single overflow",
        "float64",
        single_result=lambda x, scale: single(halfcauchy.pdf(x, scale=scale)),
    ),
    *faults(
        "halfcauchy.pdf",
        "overflow underflow",
        "float32",
        two_squares=lambda x, scale: where(x < 0, 0, 2 / pi * scale / (scale**2 + x**2)),
    ),
    *faults(
        "cauchy.logpdf",
        "overflow underflow",
        "float32",
        log_of_pdf=lambda x, loc, scale: log(cauchy.pdf(x, loc=loc, scale=scale)),
    ),
    *faults(
        "cauchit.inverse_deriv",
        "exp overflow",
        "float32",
        exp_of_log1p=lambda x: exp(-log1p(x * x)) / pi,
    ),
    *faults("halfcauchy.cdf", "exp", "float64", exp_of_logcdf=lambda x: exp(halfcauchy.logcdf(x))),
    *faults(
        "cauchy.sf",
        "flush",
        "float32",
        flushed_result=lambda x, loc, scale: flushed(cauchy.sf(x, loc=loc, scale=scale)),
    ),
    *faults(
        "halfcauchy.ppf",
        "flush",
        "float64",
        flushed_p=lambda p, scale: halfcauchy.ppf(flushed(p), scale=scale),
    ),
    *faults(
        "cauchy.logcdf",
        "clamp cancel end",
        "float64",
        floored_cdf=lambda x: log(np.maximum(cauchy.cdf(x), 1e-30)),
    ),
    *faults(
        "cauchit.inverse",
        "clamp end",
        "float32",
        clipped_eta=lambda x: cauchit.inverse(x.clip(-500, 500)),
    ),
    *faults(
        "halfcauchy.cdf",
        "end",
        "float64",
        short_factor=lambda x: where(x < 0, 0, 0.636619772 * arctan(x)),
    ),
    *faults(
        "cauchy.entropy",
        "domain",
        "float32",
        short_constant=lambda scale: log(scale) + 2.531,
    ),
    *faults(
        "cauchy.logpdf",
        "digits overflow",
        "float64",
        printed_square=lambda x: printed(squaring_logpdf(x, 0, 1), ".10g"),
    ),
    *faults(
        "cauchy.sf",
        "ignored cancel",
        "float64",
        no_scale=lambda x, loc, scale: 0.5 - arctan(x - loc) / pi,
    ),
    *faults(
        "cauchy.logpdf",
        "",
        "float32",
        no_log_scale=lambda x, loc, scale: cauchy.logpdf((x - loc) / scale),
    ),
    *faults(
        "halfcauchy.logpdf",
        "end",
        "float64",
        no_support=lambda x, scale: halfcauchy.logpdf(abs(x), scale=scale),
    ),
    *faults(
        "cauchy.logcdf",
        "point",
        "float32",
        at_the_median=lambda x, loc, scale: where(
            x == loc, np.nan, cauchy.logcdf(x, loc=loc, scale=scale)
        ),
    ),
    *faults(
        "cauchy.pdf",
        "array others",
        "float32",
        reversed_triple=lambda x: reversed_if_odd(cauchy.pdf(x)),
    ),
    *faults(
        "cauchy.cdf",
        "",
        "float64",
        two_terms=lambda x: where(x < -30, (1 / 3 / x**3 - 1 / x) / pi, cauchy.cdf(x)),
    ),
    *faults(
        "cauchit.link",
        "",
        "float32",
        reciprocal=lambda p: where((p > 0) & (p < 0.02), -1 / pi / p, cauchit.link(p)),
    ),
    *faults("halfcauchy.sf", "cancel end", "float64", half_angle=by_half_angle),
    *faults(
        "cauchy.logsf",
        "cancel",
        "float32",
        in_double=in_double(lambda x, loc, scale: log(1 - textbook_cdf(x, loc, scale))),
    ),
    *faults(
        "cauchit.deriv2",
        "cancel end domain overflow",
        "float64",
        shifted_p=lambda p: cauchit.deriv2((p - 0.5) + 0.5),
    ),
    *faults(
        "halfcauchy.isf",
        "cancel end domain",
        "float32",
        tangent=lambda p, scale: scale * tan(pi / 2 - pi / 2 * p),
    ),
    *faults(
        "cauchy.logcdf",
        "cancel",
        "float64",
        log1p_of_sf=lambda x, loc, scale: log1p(-cauchy.sf(x, loc=loc, scale=scale)),
    ),
    *faults(
        "cauchy.logpdf",
        "overflow",
        "float32",
        by_root=lambda x, loc, scale: (
            -LOG_PI - log(scale) - 2 * log(np.sqrt(1 + ((x - loc) / scale) ** 2))
        ),
    ),
    *faults(
        "cauchit.inverse_deriv2",
        "overflow end underflow",
        "float64",
        squared_pdf=lambda x: -2 * pi * x * cauchy.pdf(x) ** 2,
    ),
    *faults(
        "halfcauchy.pdf",
        "exp flush",
        "float32",
        flushed_exp=lambda x: flushed(exp(halfcauchy.logpdf(x))),
    ),
    *faults("cauchit.deriv", "exp end", "float64", exp_of_log=lambda p: exp(log(cauchit.deriv(p)))),
    *faults(
        "halfcauchy.logsf",
        "single",
        "float64",
        single_scale=lambda x, scale: halfcauchy.logsf(x, scale=single(scale)),
    ),
    *faults(
        "cauchy.pdf",
        "single overflow",
        "float64",
        single_pi=lambda x: 1 / (float(np.float32(pi)) * (1 + x * x)),
    ),
    *faults(
        "cauchy.sf",
        "cancel clamp end",
        "float64",
        floored=lambda x: np.maximum(1 - cauchy.cdf(x), 1e-12),
    ),
    *faults(
        "halfcauchy.ppf",
        "clamp end domain",
        "float32",
        capped=lambda p: np.minimum(halfcauchy.ppf(p), 1e4),
    ),
    *faults(
        "cauchy.cdf",
        "end cancel",
        "float64",
        short_factor=lambda x: np.arctan2(1, -x) * 0.31831,
    ),
    *faults(
        "halfcauchy.logcdf",
        "digits",
        "float64",
        six_digits=lambda x: printed(halfcauchy.logcdf(x), "g"),
    ),
    *faults(
        "cauchy.isf", "ignored", "float32", no_scale=lambda p, loc, scale: cauchy.isf(p, loc=loc)
    ),
    *faults(
        "halfcauchy.ppf",
        "",
        "float64",
        rate=lambda p, scale: halfcauchy.ppf(p, scale=1 / scale),
    ),
    *faults(
        "cauchy.logpdf",
        "point overflow",
        "float32",
        gap=lambda x: where(x == 1000, 0, squaring_logpdf(x, 0, 1)),
    ),
    *faults(
        "halfcauchy.sf",
        "array",
        "float64",
        zeroed_last=lambda x: (
            np.append(halfcauchy.sf(x)[:-1], 0) if len(x) == 17 else halfcauchy.sf(x)
        ),
    ),
    *faults(
        "halfcauchy.logcdf",
        "",
        "float32",
        first_term=lambda x: where(x > 200, -2 / pi / x, halfcauchy.logcdf(x)),
    ),
    *faults(
        "cauchy.pdf",
        "",
        "float64",
        padded_scale=lambda x, loc, scale: cauchy.pdf(
            x, loc=loc, scale=where(scale > 0, scale + 1e-8, scale)
        ),
    ),
    *faults(
        "cauchit.inverse",
        "end",
        "float64",
        smoothed=lambda x: 1e-9 + (1 - 2e-9) * cauchit.inverse(x),
    ),
    *faults("cauchy.cdf", "", "float64", interpolated=interpolated),
    *faults(
        "cauchy.sf",
        "ignored",
        "float64",
        snapped_loc=lambda x, loc, scale: cauchy.sf(
            x, loc=where(abs(loc) < 1e-12, 0, loc), scale=scale
        ),
    ),
]
