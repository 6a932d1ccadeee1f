"""Plots of ULP error against input, as SVG that needs no plotting library."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from cauchit_ref import cauchit

from ..catalog import CATALOG
from ..findings import Result
from ..measuring.axis import position

_COLOURS = ("#c2410c", "#2563eb", "#a16207", "#15803d")
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 14, 34, 44
_LARGEST = 1e17  # errors from here to infinity share the top of the plot
_ERROR_TICKS = {"0.5": 0.5, "4": 4, "100": 100, "1e4": 1e4, "1e8": 1e8, "1e16": 1e16, "∞": math.inf}
_SIZES = {
    "float64": {"1e-16": 1e-16, "0.01": 0.01, "1": 1, "100": 100, "1e16": 1e16, "1e300": 1e300},
    "float32": {"1e-7": 1e-7, "0.1": 0.1, "1": 1, "10": 10, "1e7": 1e7, "1e38": 1e38},
}
_PROBABILITIES = {
    "0": 0,
    "1e-16": 1e-16,
    "1e-7": 1e-7,
    "0.01": 0.01,
    "1/4": 0.25,
    "0.499": 0.499,
    "1/2": 0.5,
    "0.501": 0.501,
    "3/4": 0.75,
    "0.99": 0.99,
    "1−1e-7": 1 - 1e-7,
    "1": 1,
}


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
    argument, dtype = CATALOG[first.function].arguments[0], first.dtype
    one_sided = argument == "scale" or (argument == "x" and first.function.startswith("half"))

    def across(x: float) -> float:
        place = float(position(np.array(cauchit.link(x) if argument == "p" else x), dtype))
        return round(
            _LEFT + (width - _LEFT - _RIGHT) * (place if one_sided else (place + 1) / 2), 1
        )

    def up(error: float) -> float:
        # The square root leaves room to tell 1 ULP from 4.
        share = math.sqrt(math.log(min(max(error, 0.5), _LARGEST) * 2) / math.log(_LARGEST * 2))
        share = 1 if error == math.inf else 0.03 + 0.89 * share
        return round(height - _BOTTOM - (height - _BOTTOM - _TOP) * share, 1)

    ticks: dict[str, float] = {"0": 0, **_SIZES[dtype]}
    if argument == "p":
        unwanted = "1e-7" if dtype == "float64" else "1e-16"
        ticks = {label: p for label, p in _PROBABILITIES.items() if label != unwanted}
    elif not one_sided:
        ticks |= {f"−{label}": -x for label, x in _SIZES[dtype].items()}
    lines = [
        (label, colour, [(across(x), up(y)) for x, y in result.profile if x >= 0 or not one_sided])
        for (label, result), colour in zip(series.items(), _COLOURS, strict=False)
    ]
    svg: str = (
        templates()
        .get_template("plot.svg")
        .render(
            title=title,
            argument=argument,
            width=width,
            height=height,
            box=(_LEFT, _TOP, width - _RIGHT, height - _BOTTOM),
            x_ticks={label: across(x) for label, x in ticks.items()},
            y_ticks={label: up(error) for label, error in _ERROR_TICKS.items()},
            limit=up(first.limit),
            lines=lines,
        )
    )
    return svg
