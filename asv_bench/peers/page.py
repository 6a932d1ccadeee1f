"""Writes the chart of docs/performance.md, and the tables between its two markers."""

import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import matplotlib
from asv.machine import Machine
from matplotlib.figure import Figure

from cauchit_ref._kernels import ISA

from .results import Timing, overall, summary

PATH = Path(__file__).parents[2] / "docs" / "performance.md"
BEGIN, END = "<!-- begin timings -->", "<!-- end timings -->"


def write(
    timings: Sequence[Timing], path: Path = PATH, held_to_avx2: Sequence[Timing] = ()
) -> None:
    """Update the page and the chart beside it, leaving the prose as it is."""
    before, rest = path.read_text("utf-8").split(BEGIN)
    _, after = rest.split(END)
    libraries = ("numpy", "scipy", "statsmodels", "torch", "jax")
    machine = (
        f"Measured on {Machine.get_defaults()['cpu']} with the `{ISA}` kernels, under Python"
        f" {platform.python_version()} with {', '.join(f'{n} {version(n)}' for n in libraries)}."
    )
    _draw([t for t in timings if t.size > 1 and t.speedup()], path.with_suffix(".svg"))
    runs = {f"`{ISA}`": timings, "every library held to AVX2": held_to_avx2}
    tables = "\n\n".join([summary(timings), overall(runs), machine])
    path.write_text(f"{before}{BEGIN}\n\n{tables}\n\n{END}{after}", "utf-8")


def _draw(timings: Sequence[Timing], path: Path) -> None:
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    dtypes = list(dict.fromkeys(t.dtype for t in timings))
    panels = figure.subplots(1, len(dtypes), sharex=True, sharey=True, squeeze=False)[0]
    for panel, dtype in zip(panels, dtypes, strict=True):
        for case, marker in zip(dict.fromkeys(t.case for t in timings), "o+sx", strict=False):
            shown = {t.function: t.speedup() for t in timings if (t.dtype, t.case) == (dtype, case)}
            panel.plot(list(shown.values()), list(shown), marker, fillstyle="none", label=case)
        panel.set_xscale("log", base=2)
        panel.xaxis.set_major_formatter("{x:g}x")
        panel.axvline(1, color="black", linewidth=0.8)
        panel.grid(color="0.92")
        panel.set(title=dtype, xlabel="the fastest peer's time over ours")
    panels[0].invert_yaxis()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}):
        figure.savefig(path, metadata={"Date": None})
