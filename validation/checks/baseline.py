"""The accuracy gate: record each region's largest error on fixed points, and compare later.

The file names each region's points by a digest. A region's fixed points never change (a test
pins them), and a new region gets a new name, so a later release compares like with like.
"""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from .. import atomic
from ..catalog import FORMATS, GRADIENTS, JUDGED
from ..errors import NoVerdictError, excerpt
from .accuracy.findings import RegionRecord, Result
from .request import Request

FORMAT, VERSION = "cauchit-ref baseline", 1
_MAX_BYTES = 10_000_000

Baseline = dict[tuple[str, str], dict[str, RegionRecord]]
"""RegionRecords by function and dtype, then by region."""


@dataclass(frozen=True)
class Change:
    """A difference from the baseline."""

    function: str
    dtype: str
    region: str
    kind: Literal["worse", "lost", "better"]
    before: float
    after: float
    """Errors in ULP, or for lost coverage, numbers of points."""


@dataclass(frozen=True)
class Comparison:
    """How a run stands against a baseline."""

    baseline: str
    regions: int
    changes: tuple[Change, ...]

    @property
    def regressions(self) -> tuple[Change, ...]:
        """The changes that fail the gate."""
        return tuple(change for change in self.changes if change.kind != "better")


class Gate:
    """The baseline files of a request. They are checked at once, so that no long run is wasted."""

    def __init__(self, request: Request) -> None:
        self._old, self._new = request.baseline, request.save_baseline
        self._recorded = None if self._old is None else load(Path(self._old))
        if self._new is not None:
            atomic.check_writable(Path(self._new))

    def compare(self, results: tuple[Result, ...]) -> Comparison | None:
        """Compare with the old file, if there is one."""
        return None if self._recorded is None else compare(results, self._recorded, str(self._old))

    def save(self, results: tuple[Result, ...], comparison: Comparison | None) -> tuple[str, ...]:
        """Write the new file, if there is one, or return a note that says why not."""
        if self._new is None:
            return ()
        path = Path(self._new)
        if not any(result.fixed for result in results):
            return (f"Nothing was judged, so {path} was not written.",)
        if (
            comparison
            and comparison.regressions
            and path.exists()
            and path.samefile(str(self._old))
        ):
            # Otherwise running the failed job again would pass it.
            return (f"{path} was kept. To accept worse accuracy, save it without --baseline.",)
        save(results, path)
        return ()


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


def _line(record: RegionRecord) -> str:
    error = float(f"{round(record.max_ulp, 2):.3g}")  # more digits are noise in a diff
    shown = f"{error:g}" if math.isfinite(error) else '"Infinity"'
    return f'{{"max_ulp": {shown}, "points": {record.points}, "inputs": "{record.inputs}"}}'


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
            name, dtype = key.rsplit(" ", 1)
            if name not in JUDGED or dtype not in FORMATS:
                raise KeyError(key)
            baseline[name, dtype] = {region: _record(**each) for region, each in regions.items()}
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        raise NoVerdictError(f"{path} is damaged at {excerpt(key)}; {advice}") from None
    return baseline


def _record(max_ulp: Any, points: Any, inputs: Any, **_: Any) -> RegionRecord:
    if not (float(max_ulp) >= 0 and 0 <= points < 2**53 and isinstance(inputs, str)):
        raise ValueError
    return RegionRecord(int(points), float(max_ulp), inputs)


def compare(results: tuple[Result, ...], baseline: Baseline, name: str) -> Comparison:
    """Compare the functions of a run with what the baseline has on them."""
    judged = {(each.function, each.dtype) for each in results if each.points}
    asked = {(each.function, each.dtype) for each in results}
    for function, dtype in baseline.keys() - asked:
        if function in GRADIENTS and (GRADIENTS[function].parent.name, dtype) in judged:
            raise NoVerdictError(f"{name} has gradients, and this run has none; give --arrays")
    pairs = [(each, baseline.get((each.function, each.dtype), {})) for each in results]
    if not (regions := sum(len(recorded) for _, recorded in pairs)):
        raise NoVerdictError(f"{name} has none of these functions; add them with --save-baseline")
    changes = (change for pair in pairs for change in _changes(*pair, name))
    return Comparison(name, regions, tuple(changes))


def _changes(result: Result, recorded: dict[str, RegionRecord], name: str) -> Iterator[Change]:
    limit = JUDGED[result.function].max_ulp
    for region, before in recorded.items():
        where = result.function, result.dtype, region
        now = result.fixed.get(region, RegionRecord(0, 0.0, ""))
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
