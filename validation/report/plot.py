"""Plots of ULP error against input, as SVG that needs no plotting library."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any

from cauchit_ref import cauchit

from ..catalog import FORMATS, JUDGED
from ..checks.accuracy.axis import stretch
from ..checks.accuracy.findings import Result

_COLOURS = ("#c2410c", "#2563eb", "#a855f7", "#15803d")
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 22, 34, 44
_LARGEST = 1e17  # errors from here to infinity share the top of the plot
_ERROR_TICKS = {"0.5": 0.5, "4": 4, "100": 100, "1e4": 1e4, "1e8": 1e8, "1e16": 1e16, "∞": math.inf}
# Ticks in order of importance. One that would collide with an earlier one is dropped.
_SIZES = ("1", "1e16", "1e-16", "1e300", "1e38", "1e7", "1e-7", "1e3", "1e-3")
_PROBABILITIES = {
    "0": 0,
    "1/2": 0.5,
    "1": 1,
    "1/4": 0.25,
    "3/4": 0.75,
    "1e-7": 1e-7,
    "1e-30": 1e-30,
    "0.999": 0.999,
    "0.001": 0.001,
    "0.499": 0.499,
    "0.501": 0.501,
}
_LABEL_WIDTH = 40


@cache
def templates() -> Any:
    """Return the Jinja environment, which escapes everything."""
    import jinja2  # only pages need it

    return jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )


def plot(title: str, series: Mapping[str, Result], width: int = 560, height: int = 260) -> str:
    """Draw the error profiles of one function and dtype, from one or several targets."""
    first = next(iter(series.values()))
    function, dtype = JUDGED[first.function], first.dtype
    probability = function.first.is_probability
    one_sided = not probability and max(function.first.ends[0], function.support_start) == 0

    # A probability is placed by its link, which is never within eps of 0, nor above 1/eps.
    eps, largest = float(FORMATS[dtype].info.eps), float(FORMATS[dtype].info.max)
    least, most = (eps / 2, 1 / eps) if probability else (1 / largest, largest)

    def offset(eta: float) -> float:
        size = min(max(abs(eta), least), most if eta > 0 else largest)
        return math.copysign(stretch(size) - stretch(least), eta)

    def across(x: float) -> float:
        start = 0 if one_sided else offset(-math.inf)
        place = offset(float(cauchit.link(x)) if probability else x)
        share = (place - start) / (offset(math.inf) - start)
        return round(_LEFT + (width - _LEFT - _RIGHT) * share, 1)

    def up(error: float) -> float:
        # The square root leaves room to tell 1 ULP from 4.
        share = math.sqrt(math.log(min(max(error, 0.5), _LARGEST) * 2) / math.log(_LARGEST * 2))
        share = 1 if error == math.inf else 0.03 + 0.89 * share
        return round(height - _BOTTOM - (height - _BOTTOM - _TOP) * share, 1)

    sizes = {label: float(label) for label in _SIZES if float(label) < largest}
    negative = {} if one_sided else {f"−{label}": -x for label, x in sizes.items()}
    ticks: dict[str, float] = {}
    for label, x in (_PROBABILITIES if probability else {"0": 0, **sizes, **negative}).items():
        if all(abs(across(x) - other) >= _LABEL_WIDTH for other in ticks.values()):
            ticks[label] = across(x)
    lines = [
        (label, colour, [(across(x), up(y)) for x, y in result.profile if x >= 0 or not one_sided])
        for (label, result), colour in zip(series.items(), _COLOURS, strict=False)
    ]
    svg: str = (
        templates()
        .get_template("plot.svg")
        .render(
            title=title,
            argument=function.first.name,
            width=width,
            height=height,
            box=(_LEFT, _TOP, width - _RIGHT, height - _BOTTOM),
            x_ticks=ticks,
            y_ticks={label: up(error) for label, error in _ERROR_TICKS.items()},
            limit=up(first.limit),
            lines=lines,
        )
    )
    return svg
