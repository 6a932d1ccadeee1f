"""Constructions that choose a tie and then find arguments that hit it.

With p bits of precision, each argument that is chosen freely matches about p more bits of the
tie. Where the function is flat, the first p bits come free.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count, product

from cauchit_ref import oracle

from .problem import BITS, Coordinates, Problem
from .search import best_in_window

Construction = Callable[[Problem], Iterator[Coordinates]]

_TRIES = 24


def _crossings(
    problem: Problem, low: int, high: int
) -> Iterator[tuple[Fraction, list[Coordinates]]]:
    """Yield ties, each with the two x on either side of it, for |x| in [2^low, 2^high)."""
    for attempt in range(_TRIES):
        sign = -1 if attempt % 2 and "half" not in problem.function.name else 1
        args = (sign * problem.draw(low, high), *problem.standard)
        tie = problem.tie(problem.value(args))
        ends = sorted([sign * problem.least, sign * problem.greatest])
        if neighbours := problem.crossing(tie, args, 0, *ends):
            yield tie, neighbours


def through_loc(problem: Problem) -> Iterator[Coordinates]:
    """At any scale, a small loc supplies the next p bits."""
    for _ in range(_TRIES // 2):
        x = problem.draw_first(-6, 0) if problem.is_quantile else problem.draw(-2, 12)
        args = (x, 0.0, problem.draw(-3, 3))
        yield from problem.trimmed(problem.tie(problem.value(args)), args)


def _ratios(problem: Problem, low: int, high: int) -> Iterator[Coordinates]:
    """Match z = (x - loc)/scale by a continued fraction, with loc and without."""
    for tie, neighbours in _crossings(problem, low, high):
        z = problem.solve(tie, neighbours)
        for floats in range(1, len(problem.standard) + 1):
            unit = Fraction(2) ** (math.frexp(z)[1] - (floats - 1) * problem.precision)
            ratio = (z / unit).limit_denominator(2**problem.precision)
            distance, scale = ratio.numerator * unit, ratio.denominator
            shrink = Fraction(1, 2 ** scale.bit_length())
            x = problem.round(distance * shrink)
            loc = problem.round(Fraction(x) - distance * shrink)
            yield x, *[loc][: len(problem.standard) - 1], float(scale * shrink)


def through_ratio(problem: Problem) -> Iterator[Coordinates]:
    """A function of x/scale alone, in its body and tails."""
    return _ratios(problem, -8, 16)


def through_ratio_where_flat(problem: Problem) -> Iterator[Coordinates]:
    """The same, a few ULP away from the function's value at 0 or at infinity."""
    p = problem.precision
    yield from _ratios(problem, 1 - p, 6 - p)
    yield from _ratios(problem, p - 6, p - 1)


def where_flat(problem: Problem) -> Iterator[Coordinates]:
    """The inverse link and its derivative, a few ULP away from their values at 0 or infinity."""
    p = problem.precision
    if problem.function.name == "cauchit.inverse":
        ranges = [(1 - p, 6 - p), (p - 6, p - 1)]
    else:
        ranges = [(-p // 2, 3 - p // 2)]
    for low, high in ranges:
        for _, neighbours in _crossings(problem, low, high):
            yield from neighbours


def near_the_mode(problem: Problem) -> Iterator[Coordinates]:
    """Search for a scale at which the peak is just above a tie; x and loc come down to it."""
    centre = (0.0,) * len(problem.standard)
    for _ in range(4 * _TRIES):
        peak = best_in_window(problem, (*centre, problem.draw(-6, 6)), len(centre))
        tie = problem.tie(problem.value(peak))
        for args in problem.crossing(tie, peak, 0, 0, peak[-1]):
            yield args
            yield from problem.trimmed(tie, args)


def _multipliers(problem: Problem, constant: Fraction) -> Iterator[float]:
    """Yield floats in (0, 1) whose products with a constant are very near ties.

    A tie is an odd integer of p + 1 bits times a power of 2. A convergent of the constant seldom
    has such a numerator, but some small combinations of two convergents do.
    """
    p = problem.precision
    mantissa = abs(constant) / Fraction(2) ** (math.frexp(constant)[1] - 1)
    a = mantissa.limit_denominator(2 ** (p - 2))
    # The convergent before a, from the identity that links two neighbours.
    inverse = pow(a.numerator, -1, a.denominator)
    b_denominator = min(inverse, a.denominator - inverse)
    b_numerator = round(b_denominator * a)
    for j, more in product(range(-8, 9), range(1, 9)):
        i = (2**p - j * b_numerator) // a.numerator + more
        tie, steps = i * a.numerator + j * b_numerator, i * a.denominator + j * b_denominator
        if tie % 2 and tie.bit_length() == p + 1 and steps < 2**p:
            yield math.ldexp(steps, -p)


def through_scale(problem: Problem) -> Iterator[Coordinates]:
    """A quantile is scale * tan: match tie/scale by a continued fraction, then add loc."""
    centre = problem.standard[:-1]
    for _ in range(8 * _TRIES):
        p = problem.draw_first(-6, 0)
        scales = _multipliers(problem, problem.value((p, *problem.standard)))
        if points := [(p, *centre, scale) for scale in scales]:
            args = max(points, key=problem.closeness)
            yield args
            yield from problem.trimmed(problem.tie(problem.value(args)), args)


def where_linear(problem: Problem) -> Iterator[Coordinates]:
    """At tiny x the function is a constant times x, which a continued fraction can match."""
    tiny = 4.0**-problem.precision
    slope = problem.value((tiny, *problem.standard))
    yield from ((x * tiny, *problem.standard) for x in _multipliers(problem, slope))


def near_a_limit(problem: Problem) -> Iterator[Coordinates]:
    """As z goes to 0 or infinity, a derivative depends on only one of x and the scale.

    That one sets a limit, and the other, on which it hardly depends, moves the value to a tie.
    """
    centre, reach = problem.standard[:-1], 4.0**problem.precision
    for _, weaker, far in product(range(_TRIES // 4), (0, len(centre) + 1), (1 / reach, reach)):
        size = problem.draw(-6, 6)
        args = [size, *centre, size]
        args[weaker] *= far
        tie = problem.tie(problem.value(tuple(args)))
        for point in problem.crossing(tie, tuple(args), weaker, *sorted([size * far, size])):
            yield point
            yield from problem.trimmed(tie, point)


def through_other_end(problem: Problem) -> Iterator[Coordinates]:
    """An interval's other end supplies the next p bits, where it moves the probability least.

    Then a small loc supplies as many more.
    """
    for _ in range(_TRIES // 2):
        rest = (end := problem.draw(-8, 8), *problem.standard)
        for start, low, high in (0.0, -end, end / 2), (-math.inf, -problem.greatest, 0.0):
            tie = problem.tie(problem.value((start, *rest)))
            for args in problem.crossing(tie, (start, *rest), 0, low, high):
                yield args
                yield from problem.trimmed(tie, args) if math.isfinite(start) else ()


def at_the_pole(problem: Problem) -> Iterator[Coordinates]:
    """At tiny p the link is -1/(pi p): factor integers near 2^k/pi into a float and a tie."""
    p = problem.precision
    pi = Fraction(oracle.approximate("cauchit.deriv", 0.5, bits=BITS))
    nearest, found = round(2 ** (2 * p + 2) / pi), 0
    for offset in count():
        target = nearest + (offset + 1) // 2 * (-1) ** offset
        for divisor in _divisors(target):
            tie = target // divisor
            if divisor.bit_length() <= p and tie.bit_length() == p + 1 and tie % 2:
                yield (math.ldexp(divisor, -2 * p - 8), *problem.standard)
                found += 1
        if found >= 3:
            return


def _divisors(n: int) -> list[int]:
    """List the divisors of n that a short run of Pollard's rho method brings out."""
    divisors, slow, fast = {1}, 2, 2
    for _ in range(2**13):
        slow, fast = (slow**2 + 1) % n, ((fast**2 + 1) ** 2 + 1) % n
        if 1 < (factor := math.gcd(slow - fast, n)) < n:
            n //= factor
            divisors |= {divisor * factor for divisor in divisors}
    return sorted(divisors | {divisor * n for divisor in divisors})


def exact_ties(problem: Problem) -> Iterator[Coordinates]:
    """At a quartile the quantile is loc ± scale. Ties go both ways, and into overflow."""
    for loc in (*problem.floats(problem.draw(-2, 2), [0, 1]), problem.greatest):
        scale = float(problem.spacing(Fraction(loc)) / 2)
        yield from ((0.25, loc, scale), (0.75, loc, scale), (0.75, -scale, loc))


def constructions(name: str) -> list[Construction]:
    """Return the constructions that apply to a function."""
    module, _, member = name.partition(".")
    with_loc: list[Construction] = [through_loc] if module == "cauchy" else []
    match member:
        case "cdf" | "sf" | "logcdf" | "logsf":
            return [*with_loc, through_ratio, through_ratio_where_flat]
        case "pdf" | "logpdf" | "cdf_dx":
            return [*with_loc, near_the_mode]
        case "ppf" | "isf" | "ilogcdf" | "ilogsf":
            return [*with_loc, through_scale]
        case "ppf_dp":
            return [through_scale]
        case "ppf_dscale":
            return [at_the_pole if module == "cauchy" else where_linear]
        case "inverse" | "inverse_deriv":
            return [where_flat]
        case "inverse_deriv2":
            return [where_linear]
        case "change" | "between" | "logbetween":
            return [through_other_end]
        case "link":
            return [at_the_pole]
        case _ if member.endswith(("_dx", "_dscale")):
            return [*with_loc, near_a_limit]
        case _:
            return []
