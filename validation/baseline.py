"""The accuracy gate: record each region's largest error on fixed points, and compare later.

The file names each region's points by a digest. A region's fixed points never change (a test
pins them), and a new region gets a new name, so a later release compares like with like.
"""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import atomic
from .catalog import CATALOG
from .errors import NoVerdictError
from .findings import Benchmark, Change, Comparison, Result
from .floats import DTYPES
from .spelling import excerpt

FORMAT, VERSION = "cauchit-ref baseline", 1
_MAX_BYTES = 10_000_000

Baseline = dict[tuple[str, str], dict[str, Benchmark]]
"""Benchmarks by function and dtype, then by region."""


def save(results: tuple[Result, ...], path: Path) -> None:
    """Record a run's errors, however large, with one line for each region."""
    blocks = [
        f'    "{result.function} {result.dtype}": {{\n'
        + ",\n".join(f'      "{name}": {_line(each)}' for name, each in result.fixed.items())
        + "\n    }"
        for result in results
        if result.fixed
    ]
    head = f'{{\n  "format": "{FORMAT}",\n  "version": {VERSION},\n  "functions": {{\n'
    atomic.write(path, head + ",\n".join(blocks) + "\n  }\n}\n")


def _line(benchmark: Benchmark) -> str:
    error = float(f"{round(benchmark.max_ulp, 2):.3g}")  # more digits are noise in a diff
    shown = f"{error:g}" if math.isfinite(error) else '"Infinity"'
    return f'{{"max_ulp": {shown}, "points": {benchmark.points}, "inputs": "{benchmark.inputs}"}}'


def load(path: Path) -> Baseline:
    """Read a baseline, or say what is wrong with it."""
    advice = "make one with --save-baseline"
    try:
        with path.open("rb") as file:
            document = json.loads(file.read(_MAX_BYTES))
    except OSError as error:
        raise NoVerdictError(f"cannot read {path}: {error.strerror}; {advice}") from None
    except (ValueError, RecursionError) as error:
        raise NoVerdictError(f"{path} is not a baseline ({str(error)[:100]}); {advice}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise NoVerdictError(f"{path} is not a baseline; {advice}")
    if document.get("version") != VERSION:
        version = excerpt(str(document.get("version")))
        raise NoVerdictError(f"{path} has format version {version}; upgrade cauchit-ref")
    baseline: Baseline = {}
    key = "functions"
    try:
        for key, regions in document["functions"].items():
            name, dtype = key.split(" ")
            if name not in CATALOG or dtype not in DTYPES:
                raise KeyError(key)
            baseline[name, dtype] = {region: _benchmark(**each) for region, each in regions.items()}
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        raise NoVerdictError(f"{path} is damaged at {excerpt(key)}; {advice}") from None
    return baseline


def _benchmark(max_ulp: Any, points: Any, inputs: Any, **_: Any) -> Benchmark:
    if not (float(max_ulp) >= 0 and 0 <= points < 2**53 and isinstance(inputs, str)):
        raise ValueError
    return Benchmark(int(points), float(max_ulp), inputs)


def compare(results: tuple[Result, ...], baseline: Baseline, name: str) -> Comparison:
    """Compare the functions of a run with what the baseline has on them."""
    pairs = [(each, baseline.get((each.function, each.dtype), {})) for each in results]
    if not (regions := sum(len(recorded) for _, recorded in pairs)):
        raise NoVerdictError(f"{name} has none of these functions; add them with --save-baseline")
    changes = (change for pair in pairs for change in _changes(*pair, name))
    return Comparison(name, regions, tuple(changes))


def _changes(result: Result, recorded: dict[str, Benchmark], name: str) -> Iterator[Change]:
    limit = CATALOG[result.function].max_ulp
    for region, before in recorded.items():
        where = result.function, result.dtype, region
        now = result.fixed.get(region, Benchmark(0, 0.0, ""))
        if now.points < before.points:
            yield Change(*where, "lost", before.points, now.points)
        elif now.inputs != before.inputs:
            raise NoVerdictError(
                f"{name} was made on other inputs ({result.function} {result.dtype},"
                f" {excerpt(region)}); use the same ones, or save a new baseline"
            )
        elif now.max_ulp > max(2 * before.max_ulp, limit):
            yield Change(*where, "worse", before.max_ulp, now.max_ulp)
        elif before.max_ulp > max(2 * now.max_ulp, limit):
            yield Change(*where, "better", before.max_ulp, now.max_ulp)
