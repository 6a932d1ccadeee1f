"""Write constants*.pxi, which hold every table and coefficient of the kernels.

Run ``python cauchit_ref/_kernels/generate.py``; it needs mpmath and NumPy, and no build.
"""

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import mpmath
import numpy as np

mp = mpmath.mp.clone()
mp.prec = 300

Real = Any  # an mpf of the context above
Map = Callable[[Real], Real]
Interval = tuple[Real, Real]


class LaneFormat(NamedTuple):
    """What the arctangent and the logarithm of the Pair tier depend on."""

    dtype: Any
    last_cell: int
    log_grid: float  # leaves room for an exponent in a product with log 2
    log_start: float  # puts 1 in the middle of its cell
    # The largest reduced arguments, with room for a rough reciprocal and the search of the tables.
    largest_t: Real
    largest_v: Real
    terms: int  # of the arctangent's polynomial


GRID, FLOAT_GRID = 2.0**-42, 2.0**-24
LUCK = 2.0**-22  # how near a double, in units of its last place, a table's value must fall
FLOAT_LUCK = 2.0**-38.5  # how near a float, relative to its size
FLOAT_REACH = 0.002  # how far an angle may move for that
TAN_AT_POLE = 2.0**1000
LARGEST_R = mp.mpf(1.001) / 60
DOUBLES = LaneFormat(np.float64, 15, GRID, 47 / 48, mp.mpf("0.067"), mp.mpf("0.03"), 6)
FLOATS = LaneFormat(np.float32, 31, 2.0**-17, 133 / 192, mp.mpf("0.039"), mp.mpf("0.0153"), 2)


def rounded(x: Real, lanes: LaneFormat = DOUBLES) -> float:
    return float(lanes.dtype(float(x)))


def split(x: Real, parts: int, lanes: LaneFormat = DOUBLES) -> list[float]:
    return [rounded(x, lanes), *split(x - rounded(x, lanes), parts - 1, lanes)] if parts else []


def on_grid(x: Real, grid: float = GRID) -> float:
    return float(mp.nint(x / grid) * grid)


def lucky_point(function: Map, near: Real) -> float:
    """The next point of the grid at which the function is all but a double (Gal's method).

    A Taylor polynomial sifts each stretch of the grid, and the function itself has the last word.
    """
    steps = np.arange(2.0**18)
    for stretch in count():
        start = on_grid(near) + stretch * len(steps) * GRID
        last_place = mp.ldexp(1, mp.frexp(function(mp.mpf(start)))[1] - 53)
        places = np.zeros_like(steps)
        for power, term in reversed(list(enumerate(mp.taylor(function, mp.mpf(start), 4)))):
            term *= GRID**power / last_place
            places *= steps
            places += float(term - mp.nint(term))
        for step in np.flatnonzero(abs(places - np.rint(places)) < LUCK).tolist():
            value = function(mp.mpf(start + step * GRID))
            if abs(value - float(value)) < LUCK * last_place:
                return start + step * GRID
    raise AssertionError


def lucky_angle(near: Real) -> float:
    """The nearest angle whose tangent is all but a float. The outermost ones move only outward."""
    moves = np.arange(0, FLOAT_REACH, FLOAT_GRID)
    directions = [-1] if near < 0.02 else [1] if near > 0.48 else [1, -1]
    angles = on_grid(near, FLOAT_GRID) + np.outer(moves, directions).ravel()
    tangents = np.tan(np.pi * angles)
    for angle in angles[abs(tangents.astype(np.float32) / tangents - 1) < 2 * FLOAT_LUCK].tolist():
        if abs(rounded(tan_pi(angle), FLOATS) / tan_pi(angle) - 1) < FLOAT_LUCK:
            return float(angle)
    raise AssertionError


def table(name: str, rows: Sequence[Sequence[float]]) -> str:
    """Row by row and then column by column, since builds differ in which they fetch faster."""
    columns = [value for column in zip(*rows, strict=True) for value in column]
    lines = [*rows, *zip(columns[::2], columns[1::2], strict=True)]
    body = "".join(f"    {first!r}, {second!r},\n" for first, second in lines)
    return f"cdef const Real* {name} = [\n{body}]"


def tables(
    name: str, function: Map, inverse: Map, cells: list[Any], lanes: LaneFormat = DOUBLES
) -> list[str]:
    """Rows (function(point), point), and the corrections to each point.

    A cell is a point to search from, or a row that is exact as it stands. The logarithm's grid in
    floats is too coarse for a search, so there stage 1 adds a correction too.
    """
    rows, corrections = [], []
    for cell in cells:
        if isinstance(cell, tuple):
            rows.append(cell)
            corrections.append([0.0, 0.0])
            continue
        if lanes is DOUBLES:
            point = lucky_point(function, cell)
        else:
            point = lucky_angle(cell) if function is tan_pi else on_grid(cell, lanes.log_grid)
        value = rounded(function(mp.mpf(point)), lanes)
        rows.append((value, point))
        corrections.append(split(inverse(mp.mpf(value)) - point, 2, lanes))
    return [table(f"{name}_TABLE", rows), table(f"{name}_CORRECTIONS", corrections)]


def fit(target: Map, interval: Interval, terms: int, poles: int = 0) -> list[Real]:
    """Interpolate at Chebyshev nodes, which is within a bit of the best approximation.

    With poles, the terms are followed by those of a denominator, but for its leading 1.
    """
    (low, high), size = interval, terms + poles
    angles = (mp.pi * (k + 0.5) / size for k in range(size))
    nodes = [(low + high + (high - low) * mp.cos(angle)) / 2 for angle in angles]
    rows = [[x**k for k in range(terms)] + [-target(x) * x**k for k in range(poles)] for x in nodes]
    return list(mp.lu_solve(mp.matrix(rows), mp.matrix([target(x) * x**poles for x in nodes])))


def value_of(coefficients: Sequence[float], x: Real) -> Real:
    return mp.fsum(each * x**power for power, each in enumerate(coefficients))


def error_note(
    target: Map, top: Sequence[float], interval: Interval, bottom: Sequence[float] = (1,)
) -> str:
    """The largest error on a grid far finer than the error's oscillation."""
    low, high = interval
    grid = (low + (high - low) * mp.mpf(k) / 501 for k in range(502))
    error = max(abs(value_of(top, x) / value_of(bottom, x) - target(x)) for x in grid if x)
    return f"on [{float(low):.4g}, {float(high):.4g}], within 2^{float(mp.log(error, 2)):.1f}"


def lanes_function(name: str, description: str, steps: list[str]) -> str:
    head = f"cdef inline Lanes {name}(Lanes v, double weight) noexcept nogil:"
    return "\n    ".join([head, f'"""{description}."""', *steps, "return total"])


def weighted(coefficient: float) -> str:
    """The weight is a signed power of two that the compiler knows, so it costs nothing."""
    return f"{coefficient} * weight"


def horner(coefficients: Sequence[float]) -> list[str]:
    *rest, second, first = map(weighted, coefficients)
    steps = [f"total = fma(total, v, {c})" for c in reversed(rest)]
    return [f"cdef Lanes total = fma(v, {first}, {second})", *steps]


def polynomial(
    name: str,
    meaning: str,
    target: Map,
    interval: Interval,
    terms: int,
    lanes: LaneFormat = DOUBLES,
    after: float | None = None,
) -> str:
    """Horner's rule for the target, or for `after` + v·target."""
    coefficients = [rounded(c, lanes) for c in fit(target, interval, terms)]
    note = error_note(target, coefficients, interval)
    steps = horner(coefficients if after is None else [after, *coefficients])
    return lanes_function(name, f"{meaning} {note}", steps)


def rational(name: str, meaning: str, target: Map, interval: Interval) -> list[str]:
    """A cubic over a quadratic."""
    *top, constant, slope = map(float, fit(target, interval, 4, poles=2))
    note = error_note(target, top, interval, [constant, slope, 1])
    bottom = f"cdef Lanes total = fma(v + spread({slope}), v, {constant}) * spread(weight)"
    return [
        lanes_function(f"{name}_top", f"Over the next, {meaning} {note}", horner(top)),
        lanes_function(f"{name}_bottom", "Its denominator", [bottom]),
    ]


def shallow_polynomial(name: str, meaning: str, target: Map, interval: Interval, terms: int) -> str:
    """Two terms at a time, which halves the chain of steps and costs a few roundings."""
    coefficients = [float(c) for c in fit(target, interval, terms)]
    note = error_note(target, coefficients, interval)
    even, odd = map(weighted, coefficients[::2]), map(weighted, coefficients[1::2])
    *pairs, last = map("fma(v, {}, {})".format, odd, even)
    steps = [f"total = fma(total, v * v, {pair})" for pair in reversed(pairs)]
    return lanes_function(name, f"{meaning} {note}", [f"cdef Lanes total = {last}", *steps])


def series(name: str, meaning: str, coefficient: Callable[[int], Real], largest: Real) -> list[str]:
    """A Taylor series for series.pxi, whose variable is at most `largest` in size."""

    def terms_above(share: float) -> int:
        return next(k for k in count() if abs(coefficient(k) / coefficient(0)) * largest**k < share)

    counts = tuple(terms_above(2.0**-bits) for bits in (52, 104, 156))
    rows = (", ".join(map(repr, split(coefficient(k), 3))) for k in range(counts[-1]))
    body = "".join(f"    {row},\n" for row in rows)
    return [
        f"cdef const double* {name.upper()} = [\n{body}]",
        f'cdef inline Series {name}() noexcept nogil:\n    """{meaning}."""\n'
        f"    return Series({name.upper()}, {', '.join(map(str, counts))})",
    ]


def tan_pi(angle: Real) -> Real:
    return mp.tan(mp.pi * angle)


def atan_over_pi(slope: Real) -> Real:
    return mp.atan(slope) / mp.pi


ATAN_MEANING = "atan(t)/(πt) at v = t²"


def atan_ratio(v: Real) -> Real:
    return atan_over_pi(mp.sqrt(v)) / mp.sqrt(v)


def arctangent() -> list[str]:
    def coefficient(k: int) -> Real:
        return (-1) ** k / (mp.pi * (2 * k + 1))

    coarse = (0, 1.0001 * mp.tan(mp.pi / 8) ** 2)
    return [
        shallow_polynomial("arctan_single", ATAN_MEANING, atan_ratio, coarse, 8),
        *series("arctan_series", ATAN_MEANING, coefficient, DOUBLES.largest_t**2),
    ]


def pair_arctangent(lanes: LaneFormat) -> list[str]:
    def rest(v: Real) -> Real:
        return (atan_ratio(v) - 1 / mp.pi) / v

    # The first and last are moved from the middle of their cells to within a factor of 2 of all.
    last = mp.mpf(lanes.last_cell)
    slopes = [last, *(last / k - 1 for k in range(2, lanes.last_cell - 1)), 1 / last]
    cells = [(1.0, 0.5), *map(atan_over_pi, slopes), (0.0, 0.0)]
    meaning, interval = f"{ATAN_MEANING}, less (1/π).hi; its slope", (0, lanes.largest_t**2)
    low_part = split(1 / mp.pi, 2, lanes)[1]
    return [
        polynomial("arctan_rest", meaning, rest, interval, lanes.terms, lanes, low_part),
        *tables("ARCTAN", tan_pi, atan_over_pi, cells, lanes),
    ]


def tangent() -> list[str]:
    def without_poles(w: Real) -> Real:
        v = mp.sqrt(0.25 - w)
        return tan_pi(v) / v * w if v else mp.pi / 4

    def rest(v: Real) -> Real:
        return (tan_pi(mp.sqrt(v)) / mp.sqrt(v) - mp.pi) / v

    def coefficient(k: int) -> Real:
        return 2 * (4 ** (k + 1) - 1) * mp.zeta(2 * k + 2) / mp.pi

    cells = [(0.0, 0.0), *(mp.mpf(k) / 30 for k in range(1, 15)), (TAN_AT_POLE, 0.5)]
    meaning, low_part = "tan(πr)/r at v = r²", split(+mp.pi, 2)[1]
    interval = (0, LARGEST_R**2)
    return [
        *rational("tan_single", "v·tan(πx)/x at v = ¼ − x²", without_poles, (0, 0.25)),
        polynomial(
            "tan_rest", f"{meaning}, less π.hi; its slope", rest, interval, 5, after=low_part
        ),
        *series("tan_series", meaning, coefficient, LARGEST_R**2),
        *tables("TAN", tan_pi, atan_over_pi, cells),
    ]


def logarithm() -> list[str]:
    def odd(v: Real) -> Real:
        return 2 * mp.atanh(mp.sqrt(v)) / mp.sqrt(v)

    def coefficient(k: int) -> Real:
        return mp.mpf(-1) ** k / (k + 1)

    coarse = (0, 1.0001 * (3 - 2 * mp.sqrt(2)) ** 2)
    return [
        shallow_polynomial("log_single", "2·atanh(s)/s at v = s²", odd, coarse, 6),
        *series("log_series", "log(1 + v)/v", coefficient, DOUBLES.largest_v),
    ]


def pair_logarithm(lanes: LaneFormat) -> list[str]:
    def rest(v: Real) -> Real:
        return mp.hyp2f1(1, 3, 4, -v) / 3

    def cell(k: int) -> Any:
        """Cells are equally wide in bits, and so half as wide below 1."""
        middle = 2 * lanes.log_start - (lanes.last_cell + 0.5 - k) / (lanes.last_cell + 1)
        if abs(middle - 1) < 0.5 / (lanes.last_cell + 1):
            return 1.0, 0.0
        return mp.log(middle if middle > 1 else (middle + 1) / 2)

    meaning, interval = "(log(1 + v) − v + v²/2)/v³", (-lanes.largest_v, lanes.largest_v)
    cells = [cell(k) for k in range(lanes.last_cell + 1)]
    return [
        shallow_polynomial("log_rest", meaning, rest, interval, 8)
        if lanes is DOUBLES
        else polynomial("log_rest", meaning, rest, interval, 3, lanes),
        *tables("LOG", lambda point: mp.exp(-point), lambda c: -mp.log(c), cells, lanes),
    ]


def exponential() -> list[str]:
    def whole(t: Real) -> Real:
        return mp.expm1(t) / t if t else mp.one

    def rest(t: Real) -> Real:
        return mp.hyp1f1(1, 4, t) / 6

    def coefficient(k: int) -> Real:
        return 1 / mp.factorial(k + 1)

    cells = [(1.0, 0.0), *(mp.log(2) * k / 16 for k in range(1, 16))]
    coarse, fine = 0.5001 * mp.log(2), 1.001 * mp.log(2) / 32
    return [
        polynomial("exp_single", "expm1(v)/v", whole, (-coarse, coarse), 9),
        polynomial("exp_rest", "(expm1(v) − v − v²/2)/v³", rest, (-fine, fine), 7),
        *series("exp_series", "expm1(v)/v", coefficient, fine),
        *tables("EXP", mp.exp, mp.log, cells),
    ]


def scalars(**values: Real) -> str:
    return "\n".join(f"cdef const Real {name} = {float(x)!r}" for name, x in values.items())


def constant(name: str, value: Real, lanes: LaneFormat = DOUBLES) -> str:
    parts = tuple(split(value, 3, lanes))
    return f"cdef inline Triple {name}() noexcept nogil:\n    return triple{parts}"


def of_format(lanes: LaneFormat) -> list[str]:
    coarse = on_grid(mp.log(2), lanes.log_grid)
    return [
        scalars(LOG_START=lanes.log_start, LOG_2_COARSE=coarse, LOG_2_FINE=mp.log(2) - coarse),
        constant("pi", +mp.pi, lanes),
        constant("inverse_pi", 1 / mp.pi, lanes),
        *pair_arctangent(lanes),
        *pair_logarithm(lanes),
    ]


def sources() -> dict[str, str]:
    """The text of each file. The first has what is computed only in doubles."""
    files = {
        "constants.pxi": [
            scalars(TAN_AT_POLE=TAN_AT_POLE, TAN_EIGHTH_PI=mp.tan(mp.pi / 8)),
            scalars(SQRT_HALF=mp.sqrt(0.5), LOG2_E=1 / mp.log(2)),
            constant("two_pi_squared", 2 * mp.pi**2),
            constant("log_2", mp.log(2)),
            constant("log_2_fine", mp.log(2) - on_grid(mp.log(2))),
            *arctangent(),
            *tangent(),
            *logarithm(),
            *exponential(),
        ],
        "constants_double.pxi": of_format(DOUBLES),
        "constants_float.pxi": of_format(FLOATS),
    }
    head = "# Written by generate.py. Do not edit.\n\n"
    return {name: head + "\n\n\n".join(sections) + "\n" for name, sections in files.items()}


if __name__ == "__main__":
    for name, text in sources().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8", newline="\n")
