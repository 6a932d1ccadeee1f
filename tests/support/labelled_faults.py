"""Faulty functions with the causes that they were written to have. The labels are model-labelled.

A label lists the causes that must be named. After a `|` come those that are also true of the code,
such as the wrong value at p = 0 that a cancellation leaves. Any other cause is wrong.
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
    "constant": "inexact constant",
    "digits": "too few digits",
    "domain": "no domain check",
    "end": "wrong endpoint",
    "exp": "exp of a logarithm",
    "flush": "flush-to-zero",
    "formula": "wrong formula",
    "ignored": "ignored parameter",
    "overflow": "intermediate overflow",
    "point": "single point",
    "rounding": "accumulated rounding",
    "series": "truncated series",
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
    also_true: frozenset[str]


def faults(function, label, dtypes="float64 float32", **calls):
    causes, _, others = label.partition("|")
    sets = [frozenset(CAUSES[word] for word in words.split()) for words in (causes, others)]
    return [
        Fault(title, function, dtype, call, *sets)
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


FIRST_SET = [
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
        "cancel | underflow",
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
    *faults("cauchit.inverse", "clamp | end", clipped=lambda x: cauchit.inverse(x).clip(1e-10, 1)),
    *faults(
        "cauchy.cdf",
        "cancel clamp | end",
        clipped_textbook=lambda x, loc, scale: textbook_cdf(x, loc, scale).clip(1e-5, 1),
    ),
    *faults(
        "cauchit.link",
        "clamp",
        clipped_input=lambda p: cauchit.link(where((p > 0) & (p < 1e-15), 1e-15, p)),
    ),
    *faults(
        "cauchy.logsf",
        "clamp | end cancel",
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
        "formula",
        "float64",
        no_jacobian=lambda x, scale: halfcauchy.pdf(x / scale),
        not_doubled=lambda x, scale: halfcauchy.pdf(x, scale=scale) / 2,
    ),
    *faults(
        "cauchy.cdf",
        "formula",
        "float32",
        loc_not_scaled=lambda x, loc, scale: cauchy.cdf(x / scale - loc),
        swapped=lambda x, a, b: cauchy.cdf(x, loc=b, scale=a),
    ),
    *faults("cauchy.pdf", "constant", short_pi=lambda x: cauchy.pdf(x) * (pi / 3.1416)),
    *faults("cauchy.cdf", "constant | end cancel", short_pi=lambda x: 0.5 + arctan(x) / 3.1416),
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
    *faults("cauchy.sf", "series", asymptote=lambda x: where(x > 100, 1 / pi / x, cauchy.sf(x))),
    *faults(
        "halfcauchy.cdf",
        "series",
        first_term=lambda x: where((x > 0) & (x < 0.01), x * (2 / pi), halfcauchy.cdf(x)),
    ),
]
