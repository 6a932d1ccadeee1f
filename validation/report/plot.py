"""A figure as SVG that needs no plotting library."""

from itertools import cycle

from ..checks.check import Figure
from .page import templates

_COLOURS = ("#c2410c", "#2563eb", "#a855f7", "#15803d", "#57534e", "#0891b2")
_VERDICT_COLOURS = {True: "#2563eb", False: "#dc2626"}
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 22, 34, 44
_LABEL_WIDTH = 40


def render(figure: Figure, width: int = 560, height: int = 260) -> str:
    """Draw a figure."""

    def across(share: float) -> float:
        return round(_LEFT + (width - _LEFT - _RIGHT) * share, 1)

    def up(share: float) -> float:
        return round(height - _BOTTOM - (height - _BOTTOM - _TOP) * share, 1)

    x_ticks: dict[str, float] = {}
    for label, x in figure.x_ticks.items():
        if all(abs(across(x) - other) >= _LABEL_WIDTH for other in x_ticks.values()):
            x_ticks[label] = across(x)
    lines = [
        (
            series.label,
            colour if series.passed is None else _VERDICT_COLOURS[series.passed],
            [(across(x), up(y)) for x, y in series.points],
        )
        for series, colour in zip(figure.series, cycle(_COLOURS), strict=False)
        if series.points
    ]
    svg = (
        templates()
        .get_template("plot.svg")
        .render(
            figure=figure,
            width=width,
            height=height,
            box=(_LEFT, _TOP, width - _RIGHT, height - _BOTTOM),
            x_ticks=x_ticks,
            y_ticks={label: up(y) for label, y in figure.y_ticks.items()},
            band=tuple(map(up, figure.band)),
            lines=lines,
        )
    )
    return str(svg)
