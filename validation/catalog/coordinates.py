"""The one number by which a report says where a point lies."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from cauchit_ref import cauchit, cauchy

from .points import Floats

_LARGEST = np.finfo(np.float64).max


@dataclass(frozen=True)
class Coordinate:
    """Points with the same coordinate have much the same errors."""

    name: str
    of: Callable[..., Floats] = lambda first, *others: first
    """Its value, from all arguments in float64."""
    z: Callable[[Floats], Floats] = lambda value: value
    """An increasing map onto the line, on which each binade deserves the same attention."""
    z_name: str = ""
    """That map of the coordinate as a formula, if it is not the coordinate itself."""
    with_parameters: str = ""
    """Its name away from loc 0 and scale 1, if that is another."""
    ends: tuple[float, float] = (-np.inf, np.inf)
    """Its least and greatest value, if it is not that of one argument."""


def _standardised(x: Floats, *parameters: Floats) -> Floats:
    *loc, scale = parameters
    return np.asarray((x - sum(loc)) / scale)


def _quantile(inverse: Callable[[Floats], Floats], lowest: float) -> Callable[[Floats], Floats]:
    """Keep a quantile that only overflows apart from that of the end of the domain."""
    return lambda value: np.where(value == lowest, -np.inf, np.maximum(inverse(value), -_LARGEST))


OF_X = Coordinate("x", _standardised, with_parameters="(x - loc)/scale")
OF_P = Coordinate("p", z=_quantile(cauchit.link, 0), z_name="tan(pi*(p - 1/2))")
OF_LOGP = Coordinate("logp", z=_quantile(cauchy.ilogcdf, -np.inf), z_name="tan(pi*(e^logp - 1/2))")
OF_CHANGE = Coordinate("the change", cauchit.change, ends=(-1, 1))


def of_interval(kernel: Callable[..., Floats], *, is_logarithm: bool) -> Coordinate:
    """Place an interval by its probability, which `kernel` gives from all arguments in order."""
    if is_logarithm:
        return replace(OF_LOGP, name="the log probability", of=kernel, ends=(-np.inf, 0))
    return replace(OF_CHANGE, name="the probability", of=kernel)
