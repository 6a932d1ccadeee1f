"""Turns the entries of versions 1 and 2 into today's.

Version 1 has the largest error on each region's fixed points. Version 2 adds a map, in which each
strip of two binades a cell (32 beyond 2^±64) has one mark a cell: "." if it is within the limit,
else the bits lost, or "!", "?" or "-" for too large, not finite and of the wrong sign.
"""

import math
import re
import string
from functools import cache
from typing import Any

import numpy as np

from ...catalog import FORMATS, JUDGED, SAMPLERS, Function, Gradient, Region
from ...catalog.formats import FloatFormat
from ...catalog.points import concatenate
from ...catalog.tolerance import SCOPES
from ...targets import ways
from ..accuracy import cells
from ..accuracy.errormap import FIXED
from ..accuracy.errors import Gross
from ..accuracy.search import CONSTANTS, EVERY_FLOAT32, HOMING, SWEEP
from . import levels
from .entry import DEPTHS, PARAMETERS, Entry, Key, at_step, digest, name_inputs
from .layers import PICKED, SAMPLED, named
from .levels import INFINITE, PER_BIT, SHAPE, ULP, Levels

_LENGTHS = [way.name for way in (ways.ONE, ways.SHORT, ways.LONG)]
_SINCE_3 = [CONSTANTS, HOMING, *(name for name in ways.WAYS if name not in _LENGTHS)]
_REGIONS_SINCE_3 = ["breakpoints", "scale near 1", "loc near 0", "x near loc", "x near scale"]
_REGIONS_SINCE_3 += ["bins", "far close pair", "plain pair", "one finite end", "negative axis"]
_AXIS, _OFF_AXIS = slice(len(SCOPES)), slice(len(SCOPES), None)
_STRIPS = {"standard": _AXIS, "ordinary": _OFF_AXIS, "wide": slice(len(SCOPES) + 1, None)}
_EDGES = np.array([*range(-1056, -64, 32), *range(-64, 64, 2), *range(64, 1024, 32)])
_BITS = string.digits + string.ascii_letters
_STEPS = {
    "negative": np.arange(cells.STEPS)[cells.SIDES[0]],
    "positive": np.arange(cells.STEPS)[cells.SIDES[1]],
    "-inf": [cells.LOWEST, cells.LOWEST + 1],  # with a quantile that overflows
    "zero": [cells.ZERO],
    "inf": [cells.HIGHEST],
    "invalid": list(cells.INVALID),
}


def error(written: Any) -> float:
    """Read an error, or raise `ValueError`."""
    if not float(written) >= 0:
        raise ValueError
    return float(written)


@np.errstate(all="ignore")
def convert(key: Key, regions: Any, status: Any = "", **rest: Any) -> dict[Key, Entry]:
    """Return the entry under its key, or raise an error if it is damaged."""
    function, fmt = JUDGED[key.function], FORMATS[key.dtype]
    fixed = {name: each for name, each in regions.items() if each.keys() != {"plain_ulp"}}
    errors = {name: error(each["max_ulp"]) for name, each in fixed.items()}
    answered = {name for name, each in fixed.items() if int(each["points"]) > 0}
    is_sampler = key.function in SAMPLERS
    if is_sampler or not fixed:
        defaults = function.parameters if fixed and "parameters" not in fixed else ()
        unknown = ("sizes of faults",) if fixed else ()
        return {key: Entry(str(status), largest=errors, defaults=defaults, untried=unknown)}

    known = {region.name: region for region in function.regions_in(fmt.name)}
    drawn = [name for name in fixed if name in known and not known[name].listed]
    is_file = not drawn or any(fixed[n]["inputs"] != _digest(known[n], fmt.name) for n in drawn)
    if is_file:
        key = key._replace(inputs=name_inputs(each["inputs"] for each in fixed.values()))
    untried = [name for name in known if name not in regions and not is_file]
    untried += [*_REGIONS_SINCE_3, *_SINCE_3, *([] if rest else [SWEEP, *_LENGTHS])]
    # A file must have the same inputs again, so it can lose no parameter.
    defaults = function.parameters if is_file else _defaults(function, answered)
    untried += [PARAMETERS] if defaults and defaults == function.parameters and not is_file else []
    if rest:
        records, good = {SAMPLED: _of_map(function, fmt, rest["map"])}, error(rest["good_ulp"])
    else:
        records = _of_regions(function, fmt, errors, is_file=is_file)
        good = max((each for each in errors.values() if each <= function.max_ulp), default=0)
    # Version 1 has no plain errors, but they are the same unless a sum or the range excuses some.
    plain = {
        name: error(each.get("plain_ulp", math.inf if function.terms else errors.get(name)))
        for name, each in regions.items()
    }
    for name in ("extreme parameters", "extreme pair", "invalid parameters") if not rest else ():
        plain |= {name: math.inf} if name in plain else {}
    # The map is coarse, and these made up for that. The everyday maximum is one point's luck.
    for name in fixed.keys() & known.keys() - {"everyday"} if rest else ():
        is_same = is_file or fixed[name]["inputs"] == _digest(known[name], fmt.name)
        # It counted no further than to the last digit, and in 16 bits not past an overflow.
        is_counted = plain[name] < math.inf or not fmt.is_short
        if is_same and is_counted and errors[name] < 2 ** (fmt.precision - 3):
            plain[at_step(name, FIXED)] = errors[name]
    rows = {kind: tuple(levels.to_rows(each, each)) for kind, each in records.items() if each.any()}
    entry = Entry(
        str(status) or ("inaccurate" if max(errors.values()) > function.max_ulp else "passed"),
        {named(shape, kind): rows[kind] for shape in cells.shapes(function) for kind in rows},
        good,
        plain,
        EVERY_FLOAT32 if EVERY_FLOAT32 in regions else DEPTHS[0],
        defaults,
        tuple(dict.fromkeys(untried)),
    )
    return {key: entry}


@cache
def _digest(region: Region, dtype: str) -> str:
    return digest(region.points(dtype))


def _defaults(function: Function, answered: set[str]) -> tuple[str, ...]:
    """Tell the parameters that were kept at their defaults by the regions that had no answer."""
    if not answered & {"ordinary parameters", "loc alone"}:
        return function.parameters
    if "ordinary parameters" not in answered:
        return ("scale",)
    return ("loc",) if "loc" in function.parameters and "special parameters" not in answered else ()


def _of_regions(
    function: Function, fmt: FloatFormat, errors: dict[str, float], *, is_file: bool
) -> dict[str, Levels]:
    """Give each cell the largest error of the regions that reach it."""
    records = {layer: np.zeros(SHAPE, np.int16) for layer in (SAMPLED, PICKED)}
    known = {region.name: region for region in function.regions_in(fmt.name)}
    for name, ulp in errors.items():
        if ulp <= function.max_ulp:
            continue
        region, reached = known.get(name), np.zeros(SHAPE[1:], bool)
        if region is None or (is_file and not (region.listed or _is_span(function, region))):
            reached[:] = True  # a file's points may lie anywhere in such a region
            reached[_AXIS] &= region is None or region.standard or not function.variables
        else:
            where = cells.place(function, region.points(fmt.name))
            reached.flat[where[~cells.is_beyond(where)]] = True
            for side in () if region.listed else cells.SIDES:
                seen = reached[:, side].cumsum(axis=1)
                reached[:, side] |= (seen > 0) & (seen < seen[:, -1:])
        bound = _bound(fmt, math.log2(ulp), Gross.WRONG_SIGN if ulp < math.inf else Gross.ANYTHING)
        record = records[PICKED if region and region.listed else SAMPLED]
        record[:, reached] = np.maximum(record[:, reached], np.array(bound)[:, None])
    if len(function.arguments) > 1:  # it did not count an infinite variable among other arguments
        strips = _AXIS if function.joint_coordinate else _OFF_AXIS
        ends = _bound(fmt, math.inf, Gross.ANYTHING)
        records[PICKED][:, strips, [cells.LOWEST, cells.HIGHEST]] = np.array(ends)[:, None, None]
    return records


def _is_span(function: Function, region: Region) -> bool:
    return region.standard and len(function.variables) == 1


def _bound(fmt: FloatFormat, bits: float, worst: Gross) -> tuple[int, int]:
    """Return the levels of an error that was counted no further than to the last digit."""
    shortfall = PER_BIT * worst if bits > fmt.precision - 2.1 else 0
    if bits > fmt.precision - 0.1:
        return INFINITE if bits == math.inf else INFINITE - PER_BIT - 1, shortfall
    return math.ceil(PER_BIT * bits), shortfall


def _of_map(function: Function, fmt: FloatFormat, strips: dict[str, str]) -> Levels:
    bounds = {mark: _bound(fmt, bits, Gross.ZERO) for bits, mark in enumerate(_BITS)}
    bounds |= {".": (0, 0), "!": _bound(fmt, fmt.precision, Gross.ZERO)}
    bounds["?"] = _bound(fmt, math.inf, Gross.ALL_BUT_WRONG_SIGN)
    bounds["-"] = _bound(fmt, math.inf, Gross.ANYTHING)
    record, tame = np.zeros(SHAPE, np.int16), _not_too_large(function, fmt)
    for name, text in strips.items():
        kind, side = name.split(", ")
        marks = np.array(list(re.sub(r"(.)\{(\d{1,3})\}", lambda run: run[1] * int(run[2]), text)))
        if len(marks) != len(_EDGES) + 1:
            raise ValueError
        steps = np.array(_STEPS[side])
        exponents = np.maximum(np.frexp(cells.inner_edge(steps))[1] - 1, -1023)
        found = np.array([bounds[mark] for mark in marks], np.int16).T
        own = np.searchsorted(_EDGES, exponents, "right")
        is_a_side = side in ("negative", "positive")
        found = found[:, own] if is_a_side else found.max(axis=1, keepdims=True)
        if kind == "standard" and is_a_side and function.variables:
            is_tame = np.isin(marks[own], list(_BITS))
            found[ULP, is_tame] = np.minimum(found[ULP], tame[steps])[is_tame]
        if kind != "standard":  # few points set these marks, so they allowed four times as much
            found[ULP, (found[ULP] > 0) & (found[ULP] < INFINITE - 2 * PER_BIT)] += PER_BIT
        where = _STRIPS[kind] if function.variables else _AXIS
        record[:, where, steps] = np.maximum(record[:, where, steps], found[:, None])
    around_zero = record[:, _OFF_AXIS, cells.ZERO - 1 : cells.ZERO + 2]  # few points fell on it
    record[:, _OFF_AXIS, cells.ZERO] = around_zero.max(axis=2)
    if isinstance(function, Gradient) and function.joint_coordinate:  # it went by the gradient
        record[:] = record.max(axis=(1, 2), keepdims=True)
    return record


def _not_too_large(function: Function, fmt: FloatFormat) -> Levels:
    """By step, the level of the largest result without a "!": 16 times the truth, or noise."""
    args = concatenate(each.points(fmt.name) for each in function.regions if each.standard)
    true, steps = np.abs(function.kernel(*args).astype(float)), cells.place(function, args)
    error = np.maximum(17 * true, math.sqrt(fmt.info.eps) + true) / fmt.ulp(true)
    bound = np.zeros(cells.STEPS, np.int16)
    np.maximum.at(bound, cells.step_of(steps), levels.of_ulp(np.fmin(error, np.inf)))
    return np.where(bound > 0, np.minimum(bound + 2 * PER_BIT, INFINITE), INFINITE).astype(np.int16)
