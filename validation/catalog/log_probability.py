"""The regions of a function whose first argument is the logarithm of a probability."""

from dataclasses import replace
from math import inf, nan

import numpy as np

from cauchit_ref import halfcauchy

from . import joint, thresholds
from .draws import Draws
from .formats import Info
from .points import Floats
from .region import Region, listed, span

_LOG_2 = 0.6931471805599453
_BELOW = (0.0, -1)
_NEAR = 2.0**-7


def _log(p: Floats) -> Floats:
    """Return about log(p), with the same bits on every platform."""
    return np.asarray(halfcauchy.logcdf(halfcauchy.ppf(p)))


def _underflow(info: Info) -> tuple[float, float]:
    """Return the sizes of logp from just before exp(logp) is subnormal to just after it is 0."""
    return _LOG_2 * (-info.minexp - 4), _LOG_2 * (info.nmant - info.minexp + 4)


def _special(info: Info) -> list[list[float]]:
    sizes = (0.0, inf, _LOG_2, 1, float(info.max), float(info.tiny), float(info.smallest_subnormal))
    return [*([-size] for size in sizes), [nan], [0.0]]


AXIS = (
    listed("special values", "the endpoints, the median and NaN", _special),
    Region("everyday", "the logs of a uniform sample", lambda d: [_log(d.uniform())]),
    span("near 0", "exp(logp) rounds to 1", lambda f: (f.tiny, _NEAR), _BELOW),
    span(
        "near -log 2",
        "exp(logp) - 1/2 cancels",
        lambda f: (f.eps / 4, _NEAR),
        (-_LOG_2, -1),
        (-_LOG_2, 1),
    ),
    span("centre", "the body of the distribution", lambda f: (_NEAR, 4), _BELOW),
    span("lower tail", "exp(logp) - 1/2 loses p", lambda f: (4, _underflow(f)[0]), _BELOW),
    span("underflow", "exp(logp) is subnormal", _underflow, _BELOW),
    span("overflow", "the quantile is out of range", lambda f: (_underflow(f)[1], f.max), _BELOW),
    span(
        "subnormal",
        "subnormal input may be flushed to zero",
        lambda f: (f.smallest_subnormal, f.tiny),
        _BELOW,
    ),
    replace(
        listed(
            "outside the domain",
            "tan is periodic, but a logp above 0 has no quantile",
            lambda f: [[x] for x in (1, 0.25, float(f.eps), float(f.tiny), 1000, inf)],
        ),
        holds=lambda args: args[0] > 0,
    ),
    *thresholds.NEGATIVE_LINE,
)


def logged(region: Region) -> Region:
    """Turn a region of a probability and parameters into one of its logarithm."""

    def draw(draws: Draws) -> list[Floats]:
        p, *parameters = region.draw(draws)
        return [_log(np.asarray(p, np.float64)), *parameters]

    def rows(info: Info) -> list[list[float]]:
        return list(np.transpose(draw(Draws(region.name, 0, info.dtype.name))).tolist())

    # Any other region knows its points by their parameters, or by their sizes alone.
    is_list = region.listed and region.name != joint.INVALID
    holds = listed(region.name, region.reason, rows).holds if is_list else region.holds
    return replace(region, draw=draw, holds=holds)


def rescued(*, folded: bool, grows: bool) -> Region:
    """Return the points at which exp(logp) underflows, but the scale keeps the quantile finite."""

    def draw(draws: Draws) -> list[Floats]:
        size = draws.magnitudes(np.sqrt(draws.format.moderate), draws.format.moderate / 2)
        logp = -draws.magnitudes(*_underflow(draws.info))
        return [logp, *([] if folded else [np.zeros(draws.count)]), 1 / size if grows else size]

    reason = "exp(logp) underflows, though the quantile is in range"
    return Region("underflow with a scale", reason, draw, standard=False)
