"""Arguments on either side of a zero crossing, and of the ends of the range of floats."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from cauchit_ref.validation.catalog.hard_cases import Kind

from .problem import Coordinates, Problem


def edges(problem: Problem) -> Iterator[tuple[Kind, Coordinates]]:
    """Yield cases for each edge that the function reaches, at the first two places found."""
    least, greatest = Fraction(problem.least), Fraction(problem.greatest)
    levels = {
        Kind.ZERO: Fraction(0),
        Kind.UNDERFLOW: least / 2,
        Kind.SUBNORMAL: Fraction(problem.least_normal) - least / 2,
        Kind.OVERFLOW: problem.tie(greatest),
    }
    for kind, size in levels.items():
        found = (
            (level, neighbours)
            for line in _lines(problem)
            for level in sorted({size, -size})
            if (neighbours := problem.crossing(level, *line))
            # Next to a zero, one step can leap over a level without coming near it.
            and (not level or any(1 < 4 * problem.value(x) / level < 16 for x in neighbours))
        )
        for level, neighbours in islice(found, 2):
            yield from ((kind, args) for args in neighbours)
            if len(neighbours[0]) == 3 and neighbours[0][1] == 0:
                yield from ((kind, args) for args in problem.trimmed(level, neighbours[0]))
    yield from ((Kind.ZERO, args) for args in _deep_cancellations(problem))


def _lines(problem: Problem) -> Iterator[tuple[Coordinates, int, float, float]]:
    """Yield ranges of the first argument, each with values for the others."""
    function, least, greatest = problem.function, problem.least, problem.greatest
    if function.arguments[0] == "p":
        ranges = [(least, problem.floats(1, [-1])[0]), (least, 0.5)]
    elif function.arguments[0] == "logp":
        ranges = [(-2000, -least), (-2000, -1), (-1, -least)]
    elif function.name.startswith("half") or not function.variables:
        ranges = [(least, greatest), (least, 1)]
    else:
        ranges = [(least, greatest), (-greatest, -least), (least, 1), (-1, 1)]

    others: list[Coordinates] = [()]
    if function.name == "cauchit.change":
        others = [(0.0,), (problem.draw(-1, 0),), (greatest,)]
    elif function.joint_coordinate:
        ranges = [(-greatest, 0.5), (least, 0.5)] if function.is_ordered else ranges
        scales = [1.0, least * 64, greatest / 64]
        others = [(end, *problem.standard[:-1], s) for end in (0.75, greatest) for s in scales]
    elif function.variables and function.parameters:
        extreme = problem.draw(4, 8)
        scales = [1.0, problem.draw(-4, -2), least * round(extreme), greatest / extreme]
        others = [(*problem.standard[:-1], problem.round(Fraction(scale))) for scale in scales]
        if problem.adds_loc:
            others.insert(1, (problem.draw(0, 2), problem.draw(-2, 0)))
    for rest in others:
        yield from (((0.0, *rest), 0, low, high) for low, high in ranges)


def _deep_cancellations(problem: Problem) -> Iterator[Coordinates]:
    """Cancel twice as many bits as a float has."""
    function, bound = problem.function, 2**problem.precision
    if problem.adds_loc:
        for _ in range(3):
            p = problem.draw_first(-2, -1)
            ratio = problem.value((p, 0.0, 1.0)).limit_denominator(bound)
            yield p, -ratio.numerator / bound, ratio.denominator / bound
    elif function.name.endswith("logpdf"):
        # Just below the scale at which the peak of the density is 1, a tiny x brings it to 1.
        origin = (0.0,) * len(function.arguments)
        peak, _ = problem.crossing(Fraction(0), origin, len(origin) - 1, problem.least, 1)
        for args in problem.crossing(Fraction(0), peak, 0, 0, 1):
            yield args
            yield from problem.trimmed(Fraction(0), args)[:1]
