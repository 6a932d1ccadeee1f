"""Write constants.pxi, which holds every table and coefficient of the kernels.

Run ``python cauchit_ref/_kernels/generate.py``; it needs mpmath alone, and no build.
"""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import mpmath

mp = mpmath.mp.clone()
mp.prec = 300

Real = Any  # an mpf of the context above
Pair = tuple[float, float]

INTEGER_SHIFTER = 1.5 * 2.0**52  # see floats.pxi
ARCTAN_STEPS = 256
TAN_STEPS = 512
LOG_STEPS = 512
TAN_AT_POLE = 2.0**1000
LOG_GRID = 2**42  # leaves room for an exponent of 11 bits in a product with log 2


def split(x: Real) -> Pair:
    return float(x), float(x - float(x))


def split_on_grid(x: Real) -> Pair:
    hi = mp.nint(x * LOG_GRID) / LOG_GRID
    return float(hi), float(x - hi)


def arctan_entry(k: int) -> Pair:
    c = mp.mpf(k) / ARCTAN_STEPS
    return split(mp.atan2(1 - abs(c), -c) / mp.pi)


def tan_entry(k: int) -> Pair:
    if k == 0:
        return TAN_AT_POLE, 0.0
    level = mp.mpf(k) / TAN_STEPS - 0.5
    nearest = float(mp.tan(mp.pi * level))
    return nearest, float(mp.chop(mp.atan(nearest) - mp.pi * level))


def log_entry(k: int) -> Pair:
    return split_on_grid(-mp.log(mp.mpf(k) / LOG_STEPS))


def fit(target: Callable[[Real], Real], low: Real, high: Real, terms: int) -> list[Real]:
    """Interpolate at Chebyshev nodes, which is within a bit of the best approximation."""
    angles = (mp.pi * (k + 0.5) / terms for k in range(terms))
    nodes = [(low + high + (high - low) * mp.cos(angle)) / 2 for angle in angles]
    powers = mp.matrix([[node**k for k in range(terms)] for node in nodes])
    return list(mp.lu_solve(powers, mp.matrix([target(node) for node in nodes])))


def error_note(
    target: Callable[[Real], Real], coefficients: Sequence[Real], low: Real, high: Real
) -> str:
    """The largest error on a grid far finer than the error's oscillation."""
    grid = (low + (high - low) * mp.mpf(k) / 1001 for k in range(1002))
    error = max(
        abs(mp.fsum(c * x**k for k, c in enumerate(coefficients)) - target(x)) for x in grid if x
    )
    interval = f"[{float(low):.4g}, {float(high):.4g}]"
    return f"on {interval}, within 2^{float(mp.log(error, 2)):.1f}"


def polynomial(
    name: str,
    meaning: str,
    target: Callable[[Real], Real],
    interval: tuple[Real, Real],
    coefficients: Iterable[Real],
    *,
    pairs: bool = False,
) -> str:
    """Horner's rule, in doubles or in pairs, for coefficients in rising order."""
    parts = [split(c) if pairs else (float(c),) for c in coefficients]
    note = error_note(target, [mp.fsum(part) for part in parts], *interval)
    first, *rest = [f"Pair{part}" if pairs else repr(part[0]) for part in reversed(parts)]
    kind, step = ("Pair", "horner_step") if pairs else ("double", "fma")
    return "\n".join(
        [
            f"cdef inline {kind} {name}({kind} v) noexcept nogil:",
            f'    """{meaning} {note}."""',
            f"    cdef {kind} total = {first}",
            *(f"    total = {step}(total, v, {coefficient})" for coefficient in rest),
            "    return total",
        ]
    )


def arctan_polynomials() -> list[str]:
    def whole(v: Real) -> Real:
        return mp.atan(mp.sqrt(v)) / mp.sqrt(v) / mp.pi

    def rest(v: Real) -> Real:
        return whole(v) - float(1 / mp.pi)

    meaning = "atan(t)/(πt) at v = t²"
    coarse, fine = (0, 1.0001 * mp.tan(mp.pi / 8) ** 2), (0, (1.01 / ARCTAN_STEPS) ** 2)
    # Unlike a fit, the series is best at 0, where the cells of small results use it.
    series = [(-1) ** k / (mp.pi * (2 * k + 1)) for k in range(7)]
    short = [series[0] - float(series[0]), *series[1:4]]
    return [
        polynomial("arctan_single", meaning, whole, coarse, fit(whole, *coarse, 8)),
        polynomial("arctan_double", f"{meaning}, less inverse_pi().hi,", rest, fine, short),
        polynomial("arctan_accurate", meaning, whole, fine, series, pairs=True),
    ]


def tan_polynomials() -> list[str]:
    def without_poles(v: Real) -> Real:
        x = mp.sqrt(v)
        return mp.tan(mp.pi * x) / x * (0.25 - v) if v != 0.25 else 2 / mp.pi

    def rest(v: Real) -> Real:
        return mp.tan(mp.pi * mp.sqrt(v)) / mp.sqrt(v) - float(mp.pi)

    def whole(v: Real) -> Real:
        return mp.tan(mp.sqrt(v)) / mp.sqrt(v)

    coarse, fine = (0, 0.25), (0, (0.5 / TAN_STEPS) ** 2)
    radians = (0, (0.501 * mp.pi / TAN_STEPS) ** 2)
    series = mp.taylor(mp.tan, 0, 11)[1::2]
    short = [c * mp.pi ** (2 * k + 1) for k, c in enumerate(series[:4])]
    short[0] -= float(mp.pi)
    single = fit(without_poles, *coarse, 8)
    return [
        polynomial("tan_single", "(¼ − v)·tan(πx)/x at v = x²", without_poles, coarse, single),
        polynomial("tan_double", "tan(πr)/r at v = r², less pi().hi,", rest, fine, short),
        polynomial("tan_accurate", "tan(x)/x at v = x²", whole, radians, series, pairs=True),
    ]


def log_polynomials() -> list[str]:
    def odd(v: Real) -> Real:
        return 2 * mp.atanh(mp.sqrt(v)) / mp.sqrt(v)

    def rest(v: Real) -> Real:
        return (mp.log(1 + v) - v) / v**2 if abs(v) > 2.0**-80 else mp.mpf(-0.5)

    def whole(v: Real) -> Real:
        return mp.log(1 + v) / v

    coarse = (0, 1.0001 * (3 - 2 * mp.sqrt(2)) ** 2)
    fine = (-mp.mpf(1) / LOG_STEPS, mp.mpf(1) / LOG_STEPS)
    series = [mp.mpf(-1) ** k / (k + 1) for k in range(11)]
    return [
        polynomial("log_single", "2·atanh(s)/s at v = s²", odd, coarse, fit(odd, *coarse, 6)),
        polynomial("log_double", "(log(1 + v) − v)/v²", rest, fine, fit(rest, *fine, 5)),
        polynomial("log_accurate", "log(1 + v)/v", whole, fine, series, pairs=True),
    ]


def pair_constant(name: str, value: Pair) -> str:
    return f"cdef inline Pair {name}() noexcept nogil:\n    return Pair{value}"


def table(name: str, entries: Iterable[Pair]) -> str:
    rows = "".join(f"    {first!r}, {second!r},\n" for first, second in entries)
    return f"cdef const double* {name} = [\n{rows}]"


def source() -> str:
    """The text of constants.pxi."""
    scalars = [
        "# Written by generate.py. Do not edit.",
        "",
        f"cdef const uint64_t TAN_STEPS = {TAN_STEPS}",
        f"cdef const double ARCTAN_SHIFTER = {INTEGER_SHIFTER / ARCTAN_STEPS!r}",
        f"cdef const double TAN_SHIFTER = {INTEGER_SHIFTER / TAN_STEPS!r}",
        f"cdef const double LOG_SHIFTER = {INTEGER_SHIFTER / LOG_STEPS!r}",
        f"cdef const double TAN_AT_POLE = {TAN_AT_POLE!r}",
        f"cdef const double TAN_EIGHTH_PI = {float(mp.tan(mp.pi / 8))!r}",
        f"cdef const double SQRT_2 = {float(mp.sqrt(2))!r}",
    ]
    sections = [
        "\n".join(scalars),
        pair_constant("pi", split(+mp.pi)),
        pair_constant("inverse_pi", split(1 / mp.pi)),
        pair_constant("two_pi_squared", split(2 * mp.pi**2)),
        pair_constant("log_2", split_on_grid(mp.log(2))),
        *arctan_polynomials(),
        *tan_polynomials(),
        *log_polynomials(),
        table("ARCTAN_TABLE", map(arctan_entry, range(-ARCTAN_STEPS, ARCTAN_STEPS + 1))),
        table("TAN_TABLE", map(tan_entry, range(TAN_STEPS))),
        table("LOG_TABLE", map(log_entry, range(LOG_STEPS // 2, LOG_STEPS + 1))),
    ]
    return "\n\n\n".join(sections) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("constants.pxi").write_text(source(), encoding="utf-8", newline="\n")
