"""The map's axis, thinned and placed for a plot."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ...catalog import FORMATS, JUDGED, Function
from ...catalog.formats import FloatFormat
from ...catalog.points import Floats
from ..check import Figure, Series
from . import cells
from .errors import Evidence
from .result import Result
from .rule import Rule

_BINS = 300
_LARGEST = 1e17  # errors from here to infinity share the top of the plot
_ERROR_TICKS = {"0.5": 0.5, "4": 4, "100": 100, "1e4": 1e4, "1e8": 1e8, "1e16": 1e16, "∞": math.inf}
# Ticks in order of importance.
_SIZES = ("1", "1e16", "1e-16", "1e300", "1e38", "1e7", "1e-7", "1e3", "1e-3")
_PROBABILITIES = ("0", "0.5", "1", "0.25", "0.75", "1e-7", "1e-30", "0.999", "0.001", "0.499")


def profile(rule: Rule, points: Evidence) -> tuple[tuple[float, float, bool], ...]:
    """Return the worst of some points in each bin of the axis."""
    function = rule.function
    axis = points.select(cells.is_on_axis(points.cell) & function.in_support(points.args))
    places, errors = _across(function, rule.format, function.position(axis.args)), rule.errors(axis)
    worst = cells.best_of_each((places * _BINS).astype(np.intp), errors)
    columns = places.round(4), errors, axis.is_failing
    return tuple(zip(*(column[worst].tolist() for column in columns), strict=True))


def figure(title: str, results: Mapping[str, Result]) -> Figure:
    """Plot one function and dtype: several targets by colour, or one by what passes."""
    first = next(iter(results.values()))
    function, fmt = JUDGED[first.function], FORMATS[first.dtype]

    def series(label: str, result: Result, passed: bool | None) -> Series:
        dots = [(x, _height(y)) for x, y, fails in result.profile if fails is not passed]
        return Series(label, dots, passed)

    if len(results) > 1:
        lines = [series(label, result, None) for label, result in results.items()]
    else:
        lines = [series("passes", first, True), series("fails", first, False)]
    sizes = [size for size in _SIZES if float(size) < float(fmt.info.max)]
    labels = (
        _PROBABILITIES
        if function.first.is_probability
        else ("0", *sizes, *(f"-{s}" for s in sizes))
    )
    low, high = _ends(function)
    ticks = [label for label in labels if low <= float(label) <= high]
    return Figure(
        title,
        function.coordinate.name,
        "largest error (ULP)",
        {label: float(_across(function, fmt, float(label))) for label in ticks},
        {label: _height(error) for label, error in _ERROR_TICKS.items()},
        lines,
        (0, _height(first.limit)),
    )


def _ends(function: Function) -> tuple[float, float]:
    """Return the ends of the coordinate, within the support."""
    if function.joint_coordinate:
        return function.joint_coordinate.ends
    low, high = function.first.ends
    return max(low, function.support_start), high


@np.errstate(all="ignore")
def _across(function: Function, fmt: FloatFormat, coordinates: ArrayLike) -> Floats:
    """Place coordinates from 0 to 1, with room both for sizes near 1 and for every decade."""
    eps, largest = float(fmt.info.eps), float(fmt.info.max)
    # A probability is placed by its quantile, which is never within eps of 0, nor above 1/eps.
    least = eps / 2 if function.coordinate.z_name else 1 / largest
    most = 1 / eps if function.first.is_probability else largest

    def offset(values: ArrayLike) -> Floats:
        z = function.coordinate.z(np.asarray(values, np.float64))
        decades = np.log10(np.abs(z.clip(-largest, most)).clip(least))
        return np.asarray(np.copysign(np.arcsinh(decades / 2) - np.arcsinh(np.log10(least) / 2), z))

    start, stop = offset(_ends(function))
    return np.asarray((offset(coordinates) - start) / (stop - start))


def _height(error: float) -> float:
    # The square root leaves room to tell 1 ULP from 4.
    share = math.sqrt(math.log(min(max(error, 0.5), _LARGEST) * 2) / math.log(_LARGEST * 2))
    return 1 if error == math.inf else 0.03 + 0.89 * share
