"""Write constants.pxi, which holds every table and coefficient of the kernels.

Run ``python cauchit_ref/_kernels/generate.py``; it needs mpmath and NumPy, and no build.
"""

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import mpmath
import numpy as np

mp = mpmath.mp.clone()
mp.prec = 300

Real = Any  # an mpf of the context above
Map = Callable[[Real], Real]
Interval = tuple[Real, Real]

GRID = 2.0**-42  # leaves room for an exponent of 11 bits in a product with log 2
LUCK = 2.0**-22  # how near a double, in units of its last place, a table's value must fall
TAN_AT_POLE = 2.0**1000
LOG_START = 47 / 48  # puts 1 in the middle of its cell
# The largest reduced arguments, with room for a rough reciprocal and for the search of the tables.
LARGEST_T = mp.mpf("0.067")
LARGEST_R = mp.mpf(1.001) / 60
LARGEST_V = mp.mpf("0.03")


def split(x: Real, parts: int) -> list[float]:
    return [float(x), *split(x - float(x), parts - 1)] if parts else []


def on_grid(x: Real) -> float:
    return float(mp.nint(x / GRID) * GRID)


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


def table(name: str, rows: Sequence[Sequence[float]]) -> str:
    """Row by row and then column by column, since builds differ in which they fetch faster."""
    columns = [value for column in zip(*rows, strict=True) for value in column]
    lines = [*rows, *zip(columns[::2], columns[1::2], strict=True)]
    body = "".join(f"    {first!r}, {second!r},\n" for first, second in lines)
    return f"cdef const double* {name} = [\n{body}]"


def tables(name: str, function: Map, inverse: Map, cells: list[Any]) -> list[str]:
    """Rows (function(point), point), and the corrections to each point for the accurate tiers.

    A cell is a point to search from, or a row that is exact as it stands.
    """
    rows, corrections = [], []
    for cell in cells:
        if isinstance(cell, tuple):
            rows.append(cell)
            corrections.append([0.0, 0.0])
        else:
            point = lucky_point(function, cell)
            value = float(function(mp.mpf(point)))
            rows.append((value, point))
            corrections.append(split(inverse(mp.mpf(value)) - point, 2))
    return [table(f"{name}_TABLE", rows), table(f"{name}_CORRECTIONS", corrections)]


def fit(target: Map, interval: Interval, terms: int) -> list[Real]:
    """Interpolate at Chebyshev nodes, which is within a bit of the best approximation."""
    low, high = interval
    angles = (mp.pi * (k + 0.5) / terms for k in range(terms))
    nodes = [(low + high + (high - low) * mp.cos(angle)) / 2 for angle in angles]
    powers = mp.matrix([[node**k for k in range(terms)] for node in nodes])
    return list(mp.lu_solve(powers, mp.matrix([target(node) for node in nodes])))


def error_note(target: Map, coefficients: Sequence[float], interval: Interval) -> str:
    """The largest error on a grid far finer than the error's oscillation."""
    low, high = interval
    grid = (low + (high - low) * mp.mpf(k) / 501 for k in range(502))
    error = max(abs(mp.polyval(coefficients[::-1], x) - target(x)) for x in grid if x)
    return f"on [{float(low):.4g}, {float(high):.4g}], within 2^{float(mp.log(error, 2)):.1f}"


def horner(variable: str, coefficients: Sequence[object]) -> list[str]:
    *rest, second, first = coefficients
    return [
        f"    cdef Lanes total = fma({variable}, {first}, {second})",
        *(f"    total = fma(total, {variable}, {c})" for c in reversed(rest)),
    ]


def lanes_function(name: str, description: str, steps: list[str]) -> str:
    head = [f"cdef inline Lanes {name}(Lanes v) noexcept nogil:", f'    """{description}."""']
    return "\n".join([*head, *steps, "    return total"])


def polynomial(
    name: str, meaning: str, target: Map, interval: Interval, terms: int, *, after: Real = None
) -> str:
    """Horner's rule for the target, or for `after` + v·target."""
    coefficients = [float(c) for c in fit(target, interval, terms)]
    note = error_note(target, coefficients, interval)
    if after is not None:
        coefficients.insert(0, float(after))
    return lanes_function(name, f"{meaning} {note}", horner("v", coefficients))


def shallow_polynomial(name: str, meaning: str, target: Map, interval: Interval, terms: int) -> str:
    """Two terms at a time, which halves the chain of steps and costs a few roundings."""
    coefficients = [float(c) for c in fit(target, interval, terms)]
    note = error_note(target, coefficients, interval)
    pairs = [f"fma(v, {odd}, {even})" for even, odd in np.reshape(coefficients, (-1, 2)).tolist()]
    steps = [f"    total = fma(total, v * v, {pair})" for pair in reversed(pairs[:-1])]
    return lanes_function(
        name, f"{meaning} {note}", [f"    cdef Lanes total = {pairs[-1]}", *steps]
    )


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


def arctangent() -> list[str]:
    def whole(v: Real) -> Real:
        return atan_over_pi(mp.sqrt(v)) / mp.sqrt(v)

    def rest(v: Real) -> Real:
        return (whole(v) - 1 / mp.pi) / v

    def coefficient(k: int) -> Real:
        return (-1) ** k / (mp.pi * (2 * k + 1))

    # The first and last are moved from the middle of their cells to within a factor of 2 of all.
    slopes = [15, *(mp.mpf(15) / k - 1 for k in range(2, 14)), mp.mpf(1) / 15]
    cells = [(1.0, 0.5), *map(atan_over_pi, slopes), (0.0, 0.0)]
    meaning, coarse = "atan(t)/(πt) at v = t²", (0, 1.0001 * mp.tan(mp.pi / 8) ** 2)
    return [
        shallow_polynomial("arctan_single", meaning, whole, coarse, 8),
        polynomial(
            "arctan_double",
            f"{meaning}, less inverse_pi().hi; its slope",
            rest,
            (0, LARGEST_T**2),
            6,
            after=split(1 / mp.pi, 2)[1],
        ),
        *series("arctan_series", meaning, coefficient, LARGEST_T**2),
        *tables("ARCTAN", tan_pi, atan_over_pi, cells),
    ]


def tangent() -> list[str]:
    def without_poles(v: Real) -> Real:
        return tan_pi(mp.sqrt(v)) / mp.sqrt(v) * (0.25 - v) if v != 0.25 else 2 / mp.pi

    def rest(v: Real) -> Real:
        return (tan_pi(mp.sqrt(v)) / mp.sqrt(v) - mp.pi) / v

    def coefficient(k: int) -> Real:
        return 2 * (4 ** (k + 1) - 1) * mp.zeta(2 * k + 2) / mp.pi

    cells = [(0.0, 0.0), *(mp.mpf(k) / 30 for k in range(1, 15)), (TAN_AT_POLE, 0.5)]
    meaning = "tan(πr)/r at v = r²"
    return [
        shallow_polynomial(
            "tan_single", "(¼ − v)·tan(πx)/x at v = x²", without_poles, (0, 0.25), 8
        ),
        polynomial(
            "tan_double",
            f"{meaning}, less pi().hi; its slope",
            rest,
            (0, LARGEST_R**2),
            5,
            after=split(+mp.pi, 2)[1],
        ),
        *series("tan_series", meaning, coefficient, LARGEST_R**2),
        *tables("TAN", tan_pi, atan_over_pi, cells),
    ]


def logarithm() -> list[str]:
    def odd(v: Real) -> Real:
        return 2 * mp.atanh(mp.sqrt(v)) / mp.sqrt(v)

    def rest(v: Real) -> Real:
        return (mp.log1p(v) - v + v**2 / 2) / v**3

    def coefficient(k: int) -> Real:
        return mp.mpf(-1) ** k / (k + 1)

    cells = [(1.0, 0.0), *(mp.log(2 * LOG_START - (15.5 - k) / 16) for k in range(1, 16))]
    coarse = (0, 1.0001 * (3 - 2 * mp.sqrt(2)) ** 2)
    return [
        shallow_polynomial("log_single", "2·atanh(s)/s at v = s²", odd, coarse, 6),
        polynomial("log_double", "(log(1 + v) − v + v²/2)/v³", rest, (-LARGEST_V, LARGEST_V), 8),
        *series("log_series", "log(1 + v)/v", coefficient, LARGEST_V),
        *tables("LOG", lambda point: mp.exp(-point), lambda c: -mp.log(c), cells),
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
        polynomial("exp_double", "(expm1(v) − v − v²/2)/v³", rest, (-fine, fine), 7),
        *series("exp_series", "expm1(v)/v", coefficient, fine),
        *tables("EXP", mp.exp, mp.log, cells),
    ]


def constant(name: str, value: Real) -> str:
    return f"cdef inline Triple {name}() noexcept nogil:\n    return triple{tuple(split(value, 3))}"


def source() -> str:
    """The text of constants.pxi."""
    scalars = {
        "TAN_AT_POLE": TAN_AT_POLE,
        "TAN_EIGHTH_PI": mp.tan(mp.pi / 8),
        "SQRT_HALF": mp.sqrt(0.5),
        "LOG_START": LOG_START,
        "LOG2_E": 1 / mp.log(2),
        "LOG_2_COARSE": on_grid(mp.log(2)),
        "LOG_2_FINE": mp.log(2) - on_grid(mp.log(2)),
    }
    sections = [
        "# Written by generate.py. Do not edit.\n\n"
        + "\n".join(f"cdef const double {name} = {float(x)!r}" for name, x in scalars.items()),
        constant("pi", +mp.pi),
        constant("inverse_pi", 1 / mp.pi),
        constant("two_pi_squared", 2 * mp.pi**2),
        constant("log_2", mp.log(2)),
        constant("log_2_fine", mp.log(2) - on_grid(mp.log(2))),
        *arctangent(),
        *tangent(),
        *logarithm(),
        *exponential(),
    ]
    return "\n\n\n".join(sections) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("constants.pxi").write_text(source(), encoding="utf-8", newline="\n")
