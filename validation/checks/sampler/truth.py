"""What a right sampler is, as bounds on the probability of what it draws.

It draws a standard variate within 1 ULP of the quantile of a probability that is itself within
`_drift` of a uniform one. It multiplies by the scale and adds loc, rounding each time. A draw
that would overflow is clamped or drawn again.
"""

from dataclasses import dataclass

import numpy as np

from cauchit_ref import cauchy

from ...catalog import STANDARD
from ...catalog.formats import FLOAT32, FloatFormat
from ...catalog.points import Floats

_STEPS = 4
"""Steps of the uniforms: two for a generator that drops a bit, and two for rounding the angle."""
_ULPS_WITH_PARAMETERS = 3
"""The standard variate's error of 1 ULP can be 2 of the product, and two roundings add 1."""


@dataclass(frozen=True)
class Case:
    """The parameters that some of the draws share."""

    loc: float
    scale: float


STANDARD_CASE = Case(**STANDARD)


def beyond(case: Case, side: int, sizes: Floats, fmt: FloatFormat) -> Floats:
    """Bound the probability that side·(x − loc) ≥ size·scale, for x from the Cauchy.

    The least probabilities are the first row, and the most the second.
    """
    loc, largest = side * case.loc, float(fmt.info.max)
    edges = np.minimum(loc + case.scale * sizes, largest)
    # Between these two neighbours, the draws that count begin.
    first = fmt.rank(edges) + (fmt.round(edges).astype(np.float64) < edges)
    below, above = (fmt.at_rank(rank).astype(np.float64) for rank in (first - 1, first))
    ulps = 1 if case == STANDARD_CASE else _ULPS_WITH_PARAMETERS
    error = ulps * fmt.ulp(np.maximum(abs(below), abs(edges - loc)))
    overflow = _overflow(case, fmt)
    least = cauchy.sf(below + error, loc=loc, scale=case.scale) - _drift(fmt) - overflow
    most = cauchy.sf(above - error, loc=loc, scale=case.scale) + _drift(fmt)
    return np.array([least, most / (1 - overflow)]).clip(0, 1)


def likeliest_value(fmt: FloatFormat) -> float:
    """Bound the probability of any one size of a standard Cauchy draw."""
    # On either side, the quantiles within 1 ULP of x have a probability of 2·eps·x·pdf(x) or
    # less, and x·pdf(x) ≤ 1/2π < 1/6.
    overflow = _overflow(STANDARD_CASE, fmt)
    return 2 * (float(fmt.info.eps) / 3 + 2 * _drift(fmt) + overflow)


def _drift(fmt: FloatFormat) -> float:
    """A narrow format excuses its rounding, but not uniforms coarser than those of float32."""
    return _STEPS * 2.0 ** -max(fmt.precision, FLOAT32.precision)


def _overflow(case: Case, fmt: FloatFormat) -> float:
    """Bound the probability that the standard variate, the product or the sum is too large."""
    room = (float(fmt.info.max) - abs(case.loc)) / max(case.scale, 1)
    return 2 * float(cauchy.sf(room))
