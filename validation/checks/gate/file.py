"""The baseline file: JSON with one line for each region and strip, so that a diff shows what moved.

It names each region's points by a digest. A region's fixed points never change (a test pins them),
and a new region gets a new name, so a later release compares like with like.
"""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ... import atomic
from ...errors import NoVerdictError, excerpt
from ...spelling import parse
from ..accuracy.errormap import read_strip
from ..accuracy.findings import ErrorMap, Recorded, RegionRecord
from ..wording import size

FORMAT, VERSION = "cauchit-ref baseline", 2
_MAX_BYTES = 50_000_000


@dataclass(frozen=True)
class Baseline:
    """What a file has, by function and dtype."""

    entries: dict[tuple[str, str], Recorded]
    version: int = VERSION


def as_stored(error: float) -> float:
    """Keep three digits of an error, since more are noise in a diff."""
    return float(f"{round(error, 2):.3g}")


def save(baseline: Baseline, path: Path) -> None:
    """Write a file in one step."""
    functions = {" ".join(key): _entry(entry) for key, entry in baseline.entries.items()}
    document = {"format": FORMAT, "version": VERSION, "functions": functions}
    atomic.write(path, _lines(document, depth=0) + "\n")


def _entry(entry: Recorded) -> dict[str, Any]:
    def figure(error: float) -> float | str:
        return error if math.isfinite(error) else "Infinity"

    regions: dict[str, dict[str, Any]] = {
        name: {
            "max_ulp": figure(as_stored(each.max_ulp)),
            "points": each.points,
            "inputs": each.inputs,
        }
        for name, each in entry.fixed.items()
    }
    for name, error in entry.plain_ulp.items():
        regions.setdefault(name, {})["plain_ulp"] = figure(float(size(max(error, 0.01))))
    fields: dict[str, Any] = {"status": entry.status, "regions": regions}
    if found := entry.error_map:
        values = " ".join(f"{x}:{value}" for x, value in found.values.items())
        fields |= {"good_ulp": found.good_ulp, "map": found.strips, "values": values}
    return fields


def _lines(value: Any, depth: int) -> str:
    """Write JSON, with everything below a region's name on one line."""
    if not (isinstance(value, dict) and value):
        return json.dumps(value)
    if depth == 4:
        return re.sub(r"\d+\.0\b", lambda whole: f"{float(whole[0]):g}", json.dumps(value))
    indent = "  " * depth
    items = (
        f"{indent}  {json.dumps(key)}: {_lines(each, depth + 1)}" for key, each in value.items()
    )
    return "{\n" + ",\n".join(items) + f"\n{indent}}}"


def load(path: Path) -> Baseline:
    """Read a baseline of any version so far, or say what is wrong with it."""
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
    if (version := document.get("version")) not in (1, VERSION):
        raise NoVerdictError(
            f"{path} has format version {excerpt(str(version))}; upgrade cauchit-ref"
        )
    entries, key = {}, "functions"
    try:
        for key, fields in document["functions"].items():
            name, dtype = key.rsplit(" ", 1)
            entries[name, dtype] = _recorded(**({"regions": fields} if version == 1 else fields))
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        raise NoVerdictError(f"{path} is damaged at {excerpt(key)}; {advice}") from None
    return Baseline(entries, version)


def _recorded(regions: Any, status: Any = "", **rest: Any) -> Recorded:
    fixed = {
        name: _region(**each) for name, each in regions.items() if each.keys() != {"plain_ulp"}
    }
    plain = {
        name: _error(each["plain_ulp"]) for name, each in regions.items() if "plain_ulp" in each
    }
    if not rest:
        return Recorded(fixed, str(status), plain)
    values = dict(pair.split(":") for pair in rest["values"].split())
    for number in (*values, *values.values()):
        parse(number)
    for strip in rest["map"].values():
        read_strip(strip)
    return Recorded(
        fixed, str(status), plain, ErrorMap(_error(rest["good_ulp"]), rest["map"], values)
    )


def _region(max_ulp: Any, points: Any, inputs: Any, **_: Any) -> RegionRecord:
    if not (0 <= points < 2**53 and isinstance(inputs, str)):
        raise ValueError
    return RegionRecord(int(points), _error(max_ulp), inputs)


def _error(written: Any) -> float:
    if not float(written) >= 0:
        raise ValueError
    return float(written)
