"""Puts the results between the markers of docs/performance.md, leaving the prose around them."""

import platform
import re
from importlib.metadata import version
from pathlib import Path

from asv.machine import Machine

from ..benchmarks.workloads import load
from . import chart, cores, tables
from .targets import Results

PATH = Path(__file__).parents[2] / "docs" / "performance.md"

_LIBRARIES = ("cauchit-ref", "numpy", "scipy", "statsmodels", "torch", "jax")


def _machine(rounds: int) -> str:
    processor = Machine.get_defaults()["cpu"]
    versions = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    return (
        f"Measured on {processor} ({platform.machine()}, {len(cores.AVAILABLE)} CPUs, the"
        f" `{load('_kernels', 'ISA')}` kernels) under {platform.system()} with"
        f" {' '.join(platform.libc_ver())}: Python {platform.python_version()}, {versions}."
        f" Best of {rounds} rounds."
    )


def fill(text: str, name: str, content: str) -> str:
    """Return `text` with `content` between its two markers of that name."""
    region = re.compile(f"(<!-- begin {name} -->).*(<!-- end {name} -->)", re.DOTALL)
    if not region.search(text):
        raise ValueError(f"the page needs <!-- begin {name} --> and <!-- end {name} -->")
    return region.sub(lambda found: f"{found[1]}\n\n{content}\n\n{found[2]}", text)


def write(results: Results, rounds: int, path: Path = PATH) -> None:
    """Update the page, and the chart beside it."""
    text = path.read_text(encoding="utf-8")
    text = fill(text, "summary", f"{_machine(rounds)}\n\n{tables.summary(results)}")
    text = fill(text, "details", tables.details(results))
    chart.draw(results["arrays"], path.with_suffix(".svg"))
    path.write_text(text, encoding="utf-8")
