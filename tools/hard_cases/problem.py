"""One function in one dtype: where its ties are, and how to find arguments that reach them."""

import math
import random
from fractions import Fraction

import numpy as np

from cauchit_ref import oracle
from cauchit_ref.validation.catalog import FORMATS, STANDARD, Function

Coordinates = tuple[float, ...]

BITS = 320  # well beyond the 4 * 53 that three arguments and a flat function can match


class Problem:
    def __init__(self, function: Function, dtype: str) -> None:
        self.format = FORMATS[dtype]
        info = self.format.info
        self.function = function
        self.dtype = dtype
        self.precision = self.format.precision
        self.least = float(info.smallest_subnormal)
        self.least_normal = float(info.tiny)
        self.greatest = float(info.max)
        self.standard = tuple(STANDARD[name] for name in function.parameters)
        self.is_quantile = function.arguments[0] in ("p", "logp")
        # Whether the value is loc + scale * Q, a sum that can cancel.
        self.adds_loc = self.is_quantile and function.terms is not None
        self._random = random.Random(f"{function.name} {dtype}")

    def draw(self, low: int, high: int) -> float:
        """Draw a float from [2^low, 2^high), using only `random`, whose stream never changes."""
        binade = low + int(self._random.random() * (high - low))
        return self.round(Fraction(math.ldexp(1 + self._random.random(), binade)))

    def draw_first(self, low: int, high: int) -> float:
        """Draw a first argument of that size, which is negative if it is a log probability."""
        return self.draw(low, high) * (-1 if self.function.arguments[0] == "logp" else 1)

    def round(self, value: Fraction) -> float:
        return oracle.nearest(value, self.dtype)

    def value(self, args: tuple[float | Fraction, ...]) -> Fraction:
        """Return the true value, with a number beyond every float standing in for infinity."""
        value = oracle.approximate(self.function.name, *args, bits=BITS)
        return value if isinstance(value, Fraction) else Fraction(2**4096 * int(np.sign(value)))

    def spacing(self, value: Fraction) -> Fraction:
        size = abs(self.round(value))
        below = math.nextafter(size, 0) if size > abs(value) else size
        return Fraction(float(self.format.ulp(below)))

    def tie(self, value: Fraction) -> Fraction:
        """Return the midpoint of the two floats around a value."""
        value = max(-Fraction(self.greatest) - 1, min(value, Fraction(self.greatest)))
        spacing = self.spacing(value)
        return (value // spacing + Fraction(1, 2)) * spacing

    def closeness(self, args: Coordinates) -> float:
        """Count the bits to which the value matches a tie."""
        value = self.value(args)
        distance = abs(value - self.tie(value))
        return max(int(abs(value) / distance).bit_length() - 1, 0) if distance else math.inf

    def floats(self, start: float, steps: list[int]) -> list[float]:
        """Return the floats that are some numbers of steps above `start`."""
        ranks = self.format.rank(start) + np.array(steps)
        return [float(x) for x in self.format.at_rank(ranks)]

    def crossing(
        self, level: Fraction, args: Coordinates, index: int, low: float, high: float
    ) -> list[Coordinates]:
        """Bisect one argument down to the two neighbours between which the value crosses `level`.

        Return no points unless the values at `low` and `high` lie on opposite sides of it.
        """

        def at(rank: int) -> Coordinates:
            return *args[:index], *self.floats(0, [rank]), *args[index + 1 :]

        left, right = self.format.rank([low, high]).tolist()
        first, last = self.value(at(left)) - level, self.value(at(right)) - level
        if first * last >= 0:
            return []
        while right - left > 1:
            middle = (left + right) // 2
            if (self.value(at(middle)) > level) == (first > 0):
                left = middle
            else:
                right = middle
        return [at(left), at(right)]

    def trimmed(self, level: Fraction, args: Coordinates) -> list[Coordinates]:
        """Close the gap to `level` with a small loc, which doubles the bits that x can match."""
        if "loc" not in self.function.arguments:
            return []
        reach = self.greatest if self.is_quantile else abs(args[0]) / 4
        return self.crossing(level, args, len(args) - 2, -reach, reach)

    def solve(self, level: Fraction, neighbours: list[Coordinates]) -> Fraction:
        """Refine a `crossing` in the first argument to a rational root, by the secant method."""
        (x0, *rest), (x1, *_) = neighbours
        a, b = Fraction(x0), Fraction(x1)
        for _ in range(6):
            miss_a, miss_b = (self.value((x, *rest)) - level for x in (a, b))
            if miss_a == miss_b:
                break
            a, b = b, (b - miss_b * (b - a) / (miss_b - miss_a)).limit_denominator(2**BITS)
        return b
