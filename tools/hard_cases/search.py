"""A seeded search for near ties at loc 0 and scale 1, where only one float can be chosen."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from .problem import Coordinates, Problem

_WINDOW = 2**16
_DEGREE = 7  # a window is up to 2^-7 of x in float32, and the next term is then about 2^-40 ULP
_NODES = [i * _WINDOW // _DEGREE for i in range(_DEGREE + 1)]
_STEPS_FROM_NODES = np.arange(float(_WINDOW)) - np.array(_NODES)[:, None]


def searched(problem: Problem, windows: int) -> Iterator[Coordinates]:
    """Yield the best of each of some random windows of 65,536 consecutive floats.

    N points come about as near as 1/N of an ULP to a tie.
    """
    function = problem.function
    for window in range(windows):
        if function.arguments[0] == "p":
            start = problem.draw(-10, -1)
            start = problem.round(1 - Fraction(start) - Fraction(1, 16)) if window % 2 else start
        elif function.arguments[0] == "logp":
            start = problem.draw_first(-10, 5)
        else:
            negative = window % 2 and function.variables and "half" not in function.name
            start = problem.draw(-6, 10) * (-1 if negative else 1)
        rest = problem.standard if function.variables else ()
        if function.joint_coordinate:
            end = problem.round(Fraction(start) * Fraction(17, 16))
            start, end = sorted([start, end]) if function.is_ordered else (start, end)
            rest = (end, *rest)
        yield best_in_window(problem, (start, *rest), 0)


def best_in_window(problem: Problem, args: Coordinates, index: int) -> Coordinates:
    """Raise one argument by the number of steps that brings the value nearest to a tie.

    The value in ULP is interpolated by a polynomial in the steps. Where the window spans two
    binades this picks a poor point, which the final ranking drops.
    """

    def raised(steps: list[int]) -> list[Coordinates]:
        return [(*args[:index], x, *args[index + 1 :]) for x in problem.floats(args[index], steps)]

    values = [problem.value(point) for point in raised(_NODES)]
    spacing = problem.spacing(values[0])
    differences = [Fraction(round(value / spacing * 2**96), 2**96) for value in values]
    for order in range(1, _DEGREE + 1):
        for i in range(_DEGREE, order - 1, -1):
            differences[i] = (differences[i] - differences[i - 1]) / (_NODES[i] - _NODES[i - order])
    # Each factor of Newton's form is an integer, so whole ULPs can be dropped from every
    # coefficient. What is left is small enough for doubles.
    ulps = np.zeros(_WINDOW)
    for steps, difference in zip(_STEPS_FROM_NODES[::-1], differences[::-1], strict=True):
        ulps *= steps
        ulps += float(difference - round(difference))
    ulps -= np.rint(ulps)
    best = int(np.argmax(np.abs(ulps, out=ulps)))
    return raised([best])[0]
