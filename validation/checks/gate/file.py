"""The baseline file: JSON with one line for each row, so that a diff shows what moved."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np

from ... import atomic
from ...catalog import JUDGED
from ...catalog.tolerance import SCOPES
from ...errors import NoVerdictError, excerpt
from ..accuracy import cells
from ..accuracy.errors import Gross
from . import levels, migration
from .entry import DEPTHS, Entry, Key
from .layers import SAMPLED
from .levels import PER_BIT, SHORTFALL, ULP, Ramp

FORMAT, VERSION = "cauchit-ref baseline", 3

RETURNS = {
    PER_BIT * Gross.INFINITE: "an infinity",
    PER_BIT * Gross.ZERO: "0",
    PER_BIT * Gross.WRONG_SIGN: "the wrong sign",
    PER_BIT * Gross.NAN: "NaN",
    PER_BIT * Gross.RAISED: "an error",
    PER_BIT * Gross.DECLINED: "no answer",
    PER_BIT * Gross.ALL_BUT_WRONG_SIGN: "anything but the wrong sign",
    PER_BIT * Gross.ANYTHING: "anything",
}
"""The levels of shortfall that have names."""

_MAX_BYTES = 50_000_000
_PER_DECADE = PER_BIT * math.log2(10)
_SPECIAL = {cells.LOWEST: "-inf", cells.ZERO: "0", cells.HIGHEST: "inf"}
_SPECIAL |= zip(cells.INVALID, ("NaN", "below the domain", "above the domain"), strict=True)
_LARGEST = 1.7e308


def save(entries: dict[Key, Entry], path: Path) -> None:
    """Write a file in one step."""
    functions = {" ".join(key).strip(): _fields(key, entries[key]) for key in sorted(entries)}
    document = {"format": FORMAT, "version": VERSION, "functions": functions}
    atomic.write(path, _lines(document, depth=0) + "\n")


def _fields(key: Key, entry: Entry) -> dict[str, Any]:
    rows = [_spelt(layer, row) for layer, rows in entry.rows.items() for row in rows]
    coordinate = JUDGED[key.function].coordinate if rows and key.function in JUDGED else None
    fields = {
        "status": entry.status,
        "file": entry.file,
        "search": entry.depth,
        "defaults": entry.defaults,
        "untried": entry.untried,
        "largest": {name: _number(error) for name, error in entry.largest.items()},
        "good_ulp": _number(entry.good_ulp),
        "z": coordinate and (coordinate.z_name or coordinate.with_parameters or coordinate.name),
        "rows": rows,
    }
    return {name: value for name, value in fields.items() if value}


def _spelt(layer: str, row: Ramp) -> dict[str, Any]:
    has_parameters, scope = divmod(row.strip, len(SCOPES))
    fields: dict[str, Any] = {} if layer == SAMPLED else {"points": layer}
    fields |= {"parameters": bool(has_parameters), "scope": list(SCOPES)[scope]}
    if row.first in _SPECIAL:
        fields["z"] = _SPECIAL[row.first]
    else:
        steps = [row.first - 1, row.last] if row.last < cells.ZERO else [row.first, row.last + 1]
        edges = cells.inner_edge(np.array(steps)).clip(-_LARGEST, _LARGEST)
        fields["z"] = [_number(edge, digits=2) for edge in edges.tolist()]
    ends = row.start, row.end
    if row.measure == ULP:
        return fields | {"ulp": [_number(levels.in_ulp(end), digits=2) for end in ends]}
    if row.start == row.end and row.start in RETURNS:
        return fields | {"returns": RETURNS[row.start]}
    return fields | {"decades_short": [round(end / _PER_DECADE, 2) for end in ends]}


def _number(value: float, digits: int = 17) -> float | str:
    if math.isinf(value):
        return "Infinity"
    short = min(float(f"{value:.{digits}g}"), _LARGEST)
    return int(short) if short.is_integer() and abs(short) < 1e5 else short


def _lines(value: Any, depth: int) -> str:
    """Write JSON with a line for each field of an entry, and for each of its rows."""
    indent = "  " * depth
    if isinstance(value, list):
        items = [f"{indent}  {_short(row)}" for row in value]
        return "[\n" + ",\n".join(items) + f"\n{indent}]"
    if not (isinstance(value, dict) and value and depth < 3):
        return _short(value)
    items = [f"{indent}  {json.dumps(k)}: {_lines(each, depth + 1)}" for k, each in value.items()]
    return "{\n" + ",\n".join(items) + f"\n{indent}}}"


def _short(value: Any) -> str:
    """Write JSON on one line, and a large number with an exponent."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)}: {_short(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_short, value))}]"
    return f"{value:g}" if isinstance(value, float) else json.dumps(value)


def load(path: Path) -> dict[Key, Entry]:
    """Read a baseline of any version so far, or say what is wrong with it."""
    advice = "make one with --save-baseline"
    try:
        with atomic.patiently(path.open, "rb") as file:
            document = json.loads(file.read(_MAX_BYTES))
    except OSError as error:
        raise NoVerdictError(f"cannot read {path}: {error.strerror}; {advice}") from None
    except (ValueError, RecursionError) as error:
        raise NoVerdictError(f"{path} is not a baseline ({str(error)[:100]}); {advice}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise NoVerdictError(f"{path} is not a baseline; {advice}")
    if (version := document.get("version")) not in range(1, VERSION + 1):
        raise NoVerdictError(
            f"{path} has format version {excerpt(str(version))}; upgrade cauchit-ref"
        )
    entries, name = {}, "functions"
    try:
        for name, fields in document["functions"].items():
            key = _key(name)
            if version == VERSION:
                entries[key] = _entry(**fields)
            else:
                entries |= migration.convert(
                    key, **({"regions": fields} if version == 1 else fields)
                )
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise NoVerdictError(f"{path} is damaged at {excerpt(name)}; {advice}") from None
    return entries


def _key(name: str) -> Key:
    function, *rest = name.split()
    if rest[0].startswith("d/d"):
        function = f"{function} {rest.pop(0)}"
    return Key(function, *rest)


def _entry(
    status: str,
    file: str = "",
    search: str = DEPTHS[0],
    defaults: Any = (),
    untried: Any = (),
    largest: Any = None,
    good_ulp: Any = 0,
    z: str = "",
    rows: Any = (),
) -> Entry:
    layers: dict[str, tuple[Ramp, ...]] = {}
    for fields in rows:
        layer = str(fields.pop("points", SAMPLED))
        layers[layer] = (*layers.get(layer, ()), _row(**fields))
    if rows and not largest:
        raise ValueError
    return Entry(
        str(status),
        layers,
        migration.error(good_ulp),
        {name: migration.error(each) for name, each in (largest or {}).items()},
        DEPTHS[DEPTHS.index(search)],
        tuple(map(str, defaults)),
        tuple(map(str, untried)),
        str(file),
    )


def _row(parameters: bool, scope: str, z: Any, **bound: Any) -> Ramp:
    strip = len(SCOPES) * [False, True].index(parameters) + list(SCOPES).index(scope)
    if isinstance(z, str):
        first = last = {word: step for step, word in _SPECIAL.items()}[z]
    else:
        # An edge is a power of two, which is written short.
        first, last = cells.step_at(np.array([math.copysign(_nearest_power(e), e) for e in z]))
        first, last = (first + 1, last) if z[1] < 0 else (first, last - 1)
    ((name, value),) = bound.items()
    if name == "ulp":
        bits = (min(math.log2(migration.error(end)), levels.INFINITE / PER_BIT) for end in value)
        start, end = (round(PER_BIT * each) for each in bits)
    elif name == "returns":
        start = end = {word: level for level, word in RETURNS.items()}[value]
    else:
        start, end = (round(each * _PER_DECADE) for each in bound["decades_short"])
    if not (first <= last and 0 < min(start, end) <= max(start, end) <= max(RETURNS)):
        raise ValueError
    return Ramp(ULP if name == "ulp" else SHORTFALL, strip, int(first), int(last), start, end)


def _nearest_power(edge: float) -> float:
    power = round(math.log2(abs(edge)))
    return math.inf if power >= 1024 else 2.0**power
