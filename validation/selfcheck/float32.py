"""Every float32 input of the kernels, against NumPy in float64 and, near a tie, the oracle.

A float32 input cannot overflow these formulas, and none of them cancels, so each is within a few
ULP of float64. A kernel's result is right if all numbers within `_MARGIN` of the formula's round
to it. Every other point goes to the oracle, and so does the first of each binade.
"""

# mypy: disable-error-code="no-any-return"

from collections.abc import Callable

import numpy as np
from numpy import arctan, log, log1p, pi, sin, tan

from ..catalog import Function
from ..floats import Floats, Mask, select
from ..measuring.evidence import Evidence
from ..measuring.exhaustive import batches
from ..measuring.survey import Sweep
from .points import examine

_MARGIN = 2.0**-44  # 256 ULP of float64 or more, which leaves one point in 500,000 to the oracle
_ENOUGH_FAILURES = 16

# A batch lies within one binade, so its last element chooses the branch for all of it.


def _link(p: Floats) -> Floats:
    return -1 / tan(pi * p) if p[-1] < 0.25 else sin(pi * (p - 0.5)) / sin(pi * np.fmin(p, 1 - p))


def _deriv2(p: Floats) -> Floats:
    eta = _link(p)
    return 2 * pi**2 * eta * (1 + eta * eta)


def _half_ppf(p: Floats) -> Floats:
    return tan(pi / 2 * p) if p[-1] < 0.5 else 1 / tan(pi / 2 * (1 - p))


def _cdf(x: Floats) -> Floats:
    return arctan(-1 / x) * (1 / pi) if x[-1] < 0 else 0.5 + arctan(x) * (1 / pi)


def _logcdf(x: Floats) -> Floats:
    return log(_cdf(x)) if x[-1] < 0 else log1p(arctan(1 / x) * (-1 / pi))


def _half_logcdf(x: Floats) -> Floats:
    return log(arctan(x) * (2 / pi)) if x[-1] < 1 else log1p(arctan(1 / x) * (-2 / pi))


FORMULAS: dict[str, Callable[[Floats], Floats]] = {
    "cauchit.link": _link,
    "cauchit.inverse": lambda x: np.fmin(_cdf(x), 1 - 2.0**-24),
    "cauchit.inverse_deriv": lambda x: (1 / pi) / (1 + x * x),
    "cauchit.inverse_deriv2": lambda x: (-2 / pi) * x / (1 + x * x) ** 2,
    "cauchit.deriv": lambda p: pi * (1 + _link(p) ** 2),
    "cauchit.deriv2": _deriv2,
    "cauchy.pdf": lambda x: (1 / pi) / (1 + x * x),
    "cauchy.logpdf": lambda x: -log(pi * (1 + x * x)),
    "cauchy.cdf": _cdf,
    "cauchy.sf": lambda x: _cdf(-x),
    "cauchy.logcdf": _logcdf,
    "cauchy.logsf": lambda x: _logcdf(-x),
    "cauchy.ppf": _link,
    "cauchy.isf": lambda p: -_link(p),
    "cauchy.entropy": lambda scale: log(4 * pi * scale),
    "halfcauchy.pdf": lambda x: (2 / pi) / (1 + x * x),
    "halfcauchy.logpdf": lambda x: -log(pi / 2 * (1 + x * x)),
    "halfcauchy.cdf": lambda x: arctan(x) * (2 / pi),
    "halfcauchy.sf": lambda x: arctan(1 / x) * (2 / pi),
    "halfcauchy.logcdf": _half_logcdf,
    "halfcauchy.logsf": lambda x: _half_logcdf(1 / x),
    "halfcauchy.ppf": _half_ppf,
    "halfcauchy.isf": lambda p: 1 / _half_ppf(p),
    "halfcauchy.entropy": lambda scale: log(2 * pi * scale),
}


def sweep(function: Function, start: int) -> Sweep:
    """Try the binade that starts at a bit pattern, stopping early if it is plainly wrong."""
    examined: list[Evidence] = []
    points = wrong = 0
    with np.errstate(all="ignore"):
        for args in batches(function, start):
            if not points:
                last = select(args, slice(-1, None))
                # Outside the support, and among the NaNs, the function is constant.
                constant = None
                if not function.in_support(last)[0]:
                    constant = examine(function, last, function.kernel(*last)).expected[0]
            got = function.kernel(*args)
            if constant is None:
                doubtful = _doubtful(function, args[0], got)
            else:
                doubtful = ~np.isnan(got) if np.isnan(constant) else _differs(got, constant)
            # The first of a binade may be 0, 1 or infinite, and unlike the rest.
            doubtful[0] |= not points
            points += len(got)
            indices = np.flatnonzero(doubtful)
            for first in range(0, len(indices), _ENOUGH_FAILURES):
                some = indices[first : first + _ENOUGH_FAILURES]
                examined.append(examine(function, select(args, some), got[some]))
                wrong += int(np.count_nonzero(~examined[-1].right))
                if wrong >= _ENOUGH_FAILURES:
                    points -= len(got) - 1 - int(some[-1])
                    return Sweep(points, points - wrong, wrong, Evidence.join(examined))
    return Sweep(points, points - wrong, wrong, Evidence.join(examined))


def _differs(a: Floats, b: Floats) -> Mask:
    return a.view(np.uint32) != b.view(np.uint32)


def _doubtful(function: Function, x: Floats, got: Floats) -> Mask:
    reference = FORMULAS[function.name](x.astype(np.float64))
    low, high = np.empty_like(got), np.empty_like(got)
    if function.variables:
        np.multiply(reference, 1 - _MARGIN, out=low, casting="same_kind")
        np.multiply(reference, 1 + _MARGIN, out=high, casting="same_kind")
    else:  # an entropy crosses zero, where the rounding of its argument is an absolute error
        margin = _MARGIN * (np.abs(reference) + 1 / 16)
        low[:], high[:] = reference - margin, reference + margin
    return _differs(got, low) | _differs(got, high)
