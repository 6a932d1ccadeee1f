"""The chart of speed-ups over the fastest peer."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from .targets import count
from .timing import Timing

_COLOURS = ("#0072b2", "#e69f00")


def draw(timings: Sequence[Timing], path: Path) -> None:
    """Write bars that start at 1x, so that a loss points the other way."""
    functions = list(dict.fromkeys(timing.function for timing in timings))
    dtypes = list(dict.fromkeys(timing.dtype for timing in timings))
    sizes = sorted({timing.size for timing in timings})
    figure = Figure(figsize=(9, 1.3 + 0.3 * len(functions)), layout="constrained")
    panels = figure.subplots(1, len(dtypes), sharex=True, sharey=True, squeeze=False)[0]
    for panel, dtype in zip(panels, dtypes, strict=True):
        for offset, size, colour in zip((-0.2, 0.2), sizes, _COLOURS, strict=False):
            shown = [timing for timing in timings if (timing.dtype, timing.size) == (dtype, size)]
            rows = [functions.index(timing.function) + offset for timing in shown]
            gains = [timing.speedup() - 1 for timing in shown]
            bars = panel.barh(
                rows, gains, 0.4, left=1, color=colour, label=f"{count(size)} elements"
            )
            panel.bar_label(bars, [f"{gain + 1:.1f}" for gain in gains], padding=2, fontsize=7)
        panel.set_xscale("log", base=2)
        panel.xaxis.set_major_formatter("{x:g}x")
        panel.axvline(1, color="black", linewidth=0.8)
        panel.set(title=dtype, xlabel="fastest peer's time / ours")
        panel.spines[["top", "right"]].set_visible(False)
    speedups = [1, *(timing.speedup() for timing in timings)]
    panels[0].set_xlim(min(speedups) / 1.4, max(speedups) * 1.4)
    panels[0].set_yticks(range(len(functions)), functions)
    panels[0].set_ylim(len(functions) - 0.4, -0.6)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}):
        figure.savefig(path, metadata={"Date": None})
