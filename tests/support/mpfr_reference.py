"""The functions in MPFR: a reference that shares no code or method with the oracle.

Differences of arguments are exact, and the formulas avoid cancellation, so that only a value very
near a tie needs more than the usual precision.
"""

import math

import gmpy2
from gmpy2 import atan2, const_pi, exp, expm1, log, log1p, mpfr, tan

PRECISION = 700
# Holds sums and products of any two doubles exactly.
EXACT = gmpy2.context(precision=4500)
MARGINS = [EXACT.add(1, sign * 2.0**-350) for sign in (-1, 1)]
OF_PROBABILITY = {"link", "deriv", "deriv2", "ppf", "isf", "ppf_dp", "ppf_dscale"}
CONTEXTS = {
    "float64": gmpy2.ieee(64),
    "float32": gmpy2.ieee(32),
    "float16": gmpy2.ieee(16),
    "bfloat16": gmpy2.context(precision=8, emin=-132, emax=128, subnormalize=True),
}


def _cdf(d, scale):
    return atan2(scale, -d) / const_pi()


def _log_of(probability, complement):
    return log(probability) if probability < 0.5 else log1p(-complement)


def _tan_pi(q):
    """tan(πq) for q in [0, ½]."""
    if q == 0.25:
        return mpfr(1)
    return tan(const_pi() * q) if q < 0.25 else 1 / tan(const_pi() * EXACT.sub(0.5, q))


def _link(p):
    q = EXACT.sub(p, 0.5)
    return _tan_pi(q) if q >= 0 else -_tan_pi(EXACT.minus(q))


def _between(a, b, loc, scale):
    a, b = EXACT.sub(a, loc), EXACT.sub(b, loc)
    if gmpy2.is_infinite(a):
        return _cdf(b, scale) if a < 0 else -_cdf(-b, scale)
    if gmpy2.is_infinite(b):
        return -_between(b, a, 0, scale)
    return atan2(EXACT.sub(b, a) * scale, EXACT.fma(a, b, EXACT.square(scale))) / const_pi()


def _log_between(a, b, loc, scale):
    outside = _cdf(EXACT.sub(a, loc), scale) + _cdf(EXACT.sub(loc, b), scale)
    return _log_of(_between(a, b, loc, scale), outside)


def _half_between(a, b, scale):
    return 2 * _between(max(a, 0), max(b, 0), 0, scale)


def _pdf(d, scale):
    return scale / (const_pi() * (scale * scale + d * d))


def _half_cdf(x, scale):
    return 2 * atan2(x, scale) / const_pi() if x > 0 else mpfr(0)


def _half_sf(x, scale):
    return 2 * atan2(scale, x) / const_pi() if x > 0 else mpfr(1)


def _half_pdf(x, scale):
    return 2 * _pdf(x, scale) if x >= 0 else mpfr(0)


def _centred(formula):
    return lambda x, loc, scale: formula(EXACT.sub(x, loc), scale)


def _folded(formula):
    return lambda x, scale: formula(abs(x), scale) if x >= 0 else mpfr(0)


def _logpdf_dx(d, scale):
    return -2 / (d + scale * scale / d)


def _logpdf_dscale(d, scale):
    if gmpy2.is_infinite(d):
        return 1 / scale
    return EXACT.sub(d, scale) * EXACT.add(d, scale) / (scale * (d * d + scale * scale))


def _cdf_dscale(d, scale):
    return -1 / (const_pi() * (d + scale * scale / d))


def _log_angle_slope(run, rise):
    """The derivative of log atan2(rise, run) in the rise, for rise ≥ 0."""
    if gmpy2.is_infinite(run):
        return 1 / rise if run > 0 else mpfr(0)
    if gmpy2.is_infinite(rise):
        return mpfr(0)
    return run / ((run * run + rise * rise) * atan2(rise, run))


def _hazard(d, scale):
    """pdf/sf, which folding does not change."""
    return _pdf(d, scale) / _cdf(-d, scale) if gmpy2.is_finite(d) else mpfr(0)


def _half_logcdf_dscale(x, scale):
    if x == 0:
        return -1 / scale
    return 2 * _cdf_dscale(x, scale) / _half_cdf(x, scale)


def _link_of_log(logp):
    """−cot(πp), from whichever of p and 1 − p is the smaller."""
    if logp < -1:
        return -gmpy2.cot(const_pi() * exp(logp))
    return gmpy2.cot(const_pi() * abs(expm1(logp)))


def _half_tan_of_log(logp):
    if logp < -1:
        return tan(const_pi() * exp(logp) / 2)
    return gmpy2.cot(const_pi() * abs(expm1(logp)) / 2)


def _sin_pi(q):
    """sin(πq) for q in [0, 1]."""
    return gmpy2.sin(const_pi() * min(q, EXACT.sub(1, q)))


FORMULAS = {
    "cauchit.link": _link,
    "cauchit.inverse": lambda eta: _cdf(eta, 1),
    "cauchit.inverse_deriv": lambda eta: _pdf(eta, 1),
    "cauchit.inverse_deriv2": lambda eta: (
        -2 * const_pi() * eta * _pdf(eta, 1) ** 2 if gmpy2.is_finite(eta) else mpfr(0)
    ),
    "cauchit.deriv": lambda p: 1 / _pdf(_link(p), 1),
    "cauchit.deriv2": lambda p: 2 * const_pi() * _link(p) / _pdf(_link(p), 1),
    "cauchit.change": lambda a, b: _between(a, b, 0, 1),
    "cauchy.pdf": _centred(_pdf),
    "cauchy.logpdf": _centred(lambda d, s: log(_pdf(d, s))),
    "cauchy.cdf": _centred(_cdf),
    "cauchy.sf": _centred(lambda d, s: _cdf(-d, s)),
    "cauchy.logcdf": _centred(lambda d, s: _log_of(_cdf(d, s), _cdf(-d, s))),
    "cauchy.logsf": _centred(lambda d, s: _log_of(_cdf(-d, s), _cdf(d, s))),
    "cauchy.between": _between,
    "cauchy.logbetween": _log_between,
    "cauchy.ppf": lambda p, loc, scale: EXACT.fma(scale, _link(p), loc),
    "cauchy.isf": lambda p, loc, scale: EXACT.fma(scale, -_link(p), loc),
    "cauchy.entropy": lambda scale: log(4 * const_pi() * scale),
    "cauchy.logpdf_dx": _centred(_logpdf_dx),
    "cauchy.cdf_dx": _centred(_pdf),
    "cauchy.logcdf_dx": _centred(lambda d, s: _hazard(-d, s)),
    "cauchy.logsf_dx": _centred(lambda d, s: -_hazard(d, s)),
    "cauchy.ppf_dp": lambda p, loc, scale: const_pi() * scale / _sin_pi(p) ** 2,
    "cauchy.logpdf_dscale": _centred(_logpdf_dscale),
    "cauchy.cdf_dscale": _centred(_cdf_dscale),
    "cauchy.logcdf_dscale": _centred(lambda d, s: _log_angle_slope(-d, s)),
    "cauchy.logsf_dscale": _centred(_log_angle_slope),
    "cauchy.ppf_dscale": lambda p, loc, scale: _link(p),
    "cauchy.ilogcdf": lambda logp, loc, scale: EXACT.fma(scale, _link_of_log(logp), loc),
    "cauchy.ilogsf": lambda logp, loc, scale: EXACT.fma(scale, -_link_of_log(logp), loc),
    "halfcauchy.pdf": _half_pdf,
    "halfcauchy.logpdf": lambda x, s: log(_half_pdf(x, s)),
    "halfcauchy.cdf": _half_cdf,
    "halfcauchy.sf": _half_sf,
    "halfcauchy.logcdf": lambda x, s: _log_of(_half_cdf(x, s), _half_sf(x, s)),
    "halfcauchy.logsf": lambda x, s: _log_of(_half_sf(x, s), _half_cdf(x, s)),
    "halfcauchy.between": _half_between,
    "halfcauchy.logbetween": lambda a, b, s: _log_of(
        _half_between(a, b, s), _half_cdf(a, s) + _half_sf(b, s)
    ),
    "halfcauchy.ppf": lambda p, scale: scale * _tan_pi(abs(p) / 2),
    "halfcauchy.isf": lambda p, scale: scale * _tan_pi(EXACT.div(EXACT.sub(1, p), 2)),
    "halfcauchy.entropy": lambda scale: log(2 * const_pi() * scale),
    "halfcauchy.logpdf_dx": _folded(_logpdf_dx),
    "halfcauchy.cdf_dx": _half_pdf,
    "halfcauchy.logcdf_dx": _folded(lambda x, s: _log_angle_slope(s, x)),
    "halfcauchy.logsf_dx": _folded(lambda x, s: -_hazard(x, s)),
    "halfcauchy.ppf_dp": lambda p, s: const_pi() / 2 * s / _sin_pi(EXACT.fma(p, -0.5, 0.5)) ** 2,
    "halfcauchy.logpdf_dscale": _folded(_logpdf_dscale),
    "halfcauchy.cdf_dscale": _folded(lambda x, s: 2 * _cdf_dscale(x, s)),
    "halfcauchy.logcdf_dscale": _folded(_half_logcdf_dscale),
    "halfcauchy.logsf_dscale": _folded(_log_angle_slope),
    "halfcauchy.ppf_dscale": lambda p, scale: _tan_pi(abs(p) / 2),
    "halfcauchy.ilogcdf": lambda logp, scale: scale * _half_tan_of_log(logp),
    "halfcauchy.ilogsf": lambda logp, scale: scale / _half_tan_of_log(logp),
}


def _in_domain(name, args):
    module, function = name.split(".")
    if function in OF_PROBABILITY and not 0 <= args[0] <= 1:
        return False
    if function in ("ilogcdf", "ilogsf") and args[0] > 0:
        return False
    if module != "cauchit" and not 0 < args[-1] < math.inf:
        return False
    if function == "logbetween" and args[0] > args[1]:
        return False
    has_loc = module == "cauchy" and function != "entropy"
    return not any(map(math.isnan, args)) and (not has_loc or math.isfinite(args[-2]))


def value(name, *args, precision=PRECISION):
    """The value as an mpfr, good to nearly `precision` bits of its largest term."""
    if not _in_domain(name, args):
        return gmpy2.nan()
    with gmpy2.context(precision=precision):
        result = FORMULAS[name](*(mpfr(float(x)) for x in args))
    return mpfr(0) if result == 0 else result


def nearest(x, dtype):
    """A float or an mpfr, rounded once."""
    return float(CONTEXTS[dtype].plus(EXACT.plus(x)))


def rounded(name, *args, dtype="float64"):
    """The value that the contract asks for, as a Python float."""
    args = [nearest(float(x), dtype) for x in args]
    estimate = value(name, *args)
    if len({nearest(EXACT.mul(estimate, factor), dtype) for factor in MARGINS}) > 1:
        estimate = value(name, *args, precision=EXACT.precision)
    result = nearest(estimate, dtype)
    if name == "cauchit.inverse" and math.isfinite(args[0]):
        return min(result, 1 - 2.0 ** -CONTEXTS[dtype].precision)
    return result
