"""A function's errors along its first argument, thinned and placed for a plot."""

import math
from collections.abc import Callable, Mapping
from functools import cache
from itertools import pairwise

import numpy as np

from cauchit_ref import cauchit, cauchy

from ...catalog import FORMATS, JUDGED, Function
from ...catalog.points import Floats
from ..check import Figure, Series
from .evidence import Evidence, Rule
from .findings import Result

_BINS = 300
_LARGEST = 1e17  # errors from here to infinity share the top of the plot
_ERROR_TICKS = {"0.5": 0.5, "4": 4, "100": 100, "1e4": 1e4, "1e8": 1e8, "1e16": 1e16, "∞": math.inf}
# Ticks in order of importance.
_SIZES = ("1", "1e16", "1e-16", "1e300", "1e38", "1e7", "1e-7", "1e3", "1e-3")
_PROBABILITIES = ("0", "0.5", "1", "0.25", "0.75", "1e-7", "1e-30", "0.999", "0.001", "0.499")


def _stretch(size: float) -> float:
    """Spread magnitudes so that there is room both for everyday sizes and for every decade."""
    return math.asinh(math.log10(size) / 2)


@cache
def _edges(dtype: str, probability: bool) -> Floats:
    """Return bin edges that are evenly spaced in `_stretch`, of x or of the link of p."""
    reach = _stretch(float(FORMATS[dtype].info.max))
    with np.errstate(over="ignore"):
        sizes = 10 ** (2 * np.sinh(np.linspace(-reach, reach, _BINS // 2)))
    eta = np.concatenate([-np.flip(sizes), sizes])
    return FORMATS[dtype].round(cauchy.cdf(eta) if probability else eta)


def profile(rule: Rule, axis: Evidence) -> tuple[tuple[float, float, bool], ...]:
    """Return the worst point that the verdict covers in each bin of the axis."""
    x = axis.args[0]
    errors, failing = np.where(rule.covers(axis), rule.errors(axis), -1), rule.exceeds(axis)
    edges = _edges(x.dtype.name, rule.function.first.is_probability)
    cuts = np.unique([0, *np.searchsorted(x, edges), len(x)])
    worst = [start + errors[start:stop].argmax() for start, stop in pairwise(cuts)]
    return tuple((float(x[i]), float(errors[i]), bool(failing[i])) for i in worst if errors[i] >= 0)


def figure(title: str, results: Mapping[str, Result]) -> Figure:
    """Plot one function and dtype: several targets by colour, or one by what passes."""
    first = next(iter(results.values()))
    function = JUDGED[first.function]
    across = _placing(function, first.dtype)

    def series(label: str, result: Result, passed: bool | None) -> Series:
        dots = [(across(x), _height(y)) for x, y, fails in result.profile if fails is not passed]
        return Series(label, [dot for dot in dots if 0 <= dot[0] <= 1], passed)

    if len(results) > 1:
        lines = [series(label, result, None) for label, result in results.items()]
    else:
        lines = [series("passes", first, True), series("fails", first, False)]
    sizes = [size for size in _SIZES if float(size) < float(FORMATS[first.dtype].info.max)]
    labels = ["0", *sizes, *(f"-{size}" for size in sizes)]
    ticks = {
        label: across(float(label))
        for label in (_PROBABILITIES if function.first.is_probability else labels)
    }
    return Figure(
        title,
        function.first.name,
        "largest error (ULP)",
        {label: place for label, place in ticks.items() if 0 <= place <= 1},
        {label: _height(error) for label, error in _ERROR_TICKS.items()},
        lines,
        (0, _height(first.limit)),
    )


def _placing(function: Function, dtype: str) -> Callable[[float], float]:
    """Return the map that takes the support of the first argument to [0, 1]."""
    probability, info = function.first.is_probability, FORMATS[dtype].info
    eps, largest = float(info.eps), float(info.max)
    # A probability is placed by its link, which is never within eps of 0, nor above 1/eps.
    least, most = (eps / 2, 1 / eps) if probability else (1 / largest, largest)

    def offset(x: float) -> float:
        eta = float(cauchit.link(x)) if probability else x
        size = min(max(abs(eta), least), most if eta > 0 else largest)
        return math.copysign(_stretch(size) - _stretch(least), eta)

    low, high = function.first.ends
    start, stop = offset(max(low, function.support_start)), offset(high)
    return lambda x: (offset(x) - start) / (stop - start)


def _height(error: float) -> float:
    # The square root leaves room to tell 1 ULP from 4.
    share = math.sqrt(math.log(min(max(error, 0.5), _LARGEST) * 2) / math.log(_LARGEST * 2))
    return 1 if error == math.inf else 0.03 + 0.89 * share
