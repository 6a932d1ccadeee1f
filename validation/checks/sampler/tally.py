"""Which draws are asked for, and the counts that are kept of them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cauchit_ref import cauchy

from ...catalog import Sampler
from ...catalog.formats import FLOAT64, FloatFormat
from ...catalog.points import Arguments, Floats
from .counting import count_cells
from .truth import STANDARD_CASE, Case, likeliest_value

CLOSE = 2.0**-32
"""No two uniforms of 32 bits give draws that are so close, unless they are equal."""
BATCH = 2**20
CLASSES = 16
"""For the test of neighbours, draws are put in so many classes of about equal probability."""

_CASES = (
    STANDARD_CASE,
    # Each number is exact in every format, and in the everyday scope.
    Case(0, 2.5),
    Case(3, 1.25),
    Case(-1.5, 0.375),
    Case(96, 640),
    Case(-(2**-7), 3 * 2**-11),
    Case(-200, 24),
    Case(0.5, 7),
    Case(0, 3 * 2**-6),
)

# A draw's size is |x − loc|/scale. Its cell is named by the exponent and first four bits.
_SHIFT = FLOAT64.precision - 1 - 4
_FIRST, _LAST = (FLOAT64.rank([2.0**-26, 2.0**26]) >> _SHIFT).tolist()
SIZES = FLOAT64.at_rank(np.arange(_FIRST, _LAST + 1) << _SHIFT)
"""Where each cell begins, except the first, which begins at 0."""
SIDES = (1, -1)
_CELLS = len(SIZES) + 1


@dataclass(frozen=True)
class Order:
    """Parameters, and the number of each element's case."""

    args: Arguments
    cases: NDArray[np.uint8]

    @property
    def is_standard(self) -> bool:
        """Whether all its elements have loc 0 and scale 1. Otherwise none has."""
        return not self.cases[0]


@dataclass
class Tally:
    """All that the tests need to know of the draws."""

    sampler: Sampler
    fmt: FloatFormat
    loc: float = 0
    """Where the support of a half-Cauchy starts."""
    stretch: float = 1
    """What the usual parameters are multiplied by."""
    cells: NDArray[np.int64] = field(
        default_factory=lambda: np.zeros((len(_CASES), len(SIDES), _CELLS), np.int64)
    )
    """The draws by case, side of loc and size."""
    strays: int = 0
    """How many were not finite, or outside the support."""
    first_stray: tuple[Case, float] | None = None
    repeats: int = 0
    """How many standard draws equal an earlier one of their block."""
    close_pairs: int = 0
    """How many standard draws in (−1, 1) lie within `CLOSE` of the next in their block."""
    classes: list[NDArray[np.uint8]] = field(default_factory=list)
    """The class of each standard draw, by batch."""

    @property
    def cases(self) -> list[Case]:
        """The standard case, and then the others."""
        is_folded, by = self.sampler.is_folded, self.stretch
        return [Case(self.loc if is_folded else by * c.loc, by * c.scale) for c in _CASES]

    @property
    def draws(self) -> NDArray[np.int64]:
        """How many each case has."""
        return np.asarray(self.cells.sum(axis=(1, 2)))

    @property
    def block(self) -> int:
        """Repeats are sought among so few draws at a time that a right sampler has few."""
        return min(BATCH, 1 << int(-np.log2(4 * likeliest_value(self.fmt))))

    @property
    def has_gaps(self) -> bool:
        """Whether the format is fine enough for `close_pairs` to be counted."""
        return self.fmt.name == "float64"

    @property
    def has_one_draw_a_call(self) -> bool:
        """Whether every standard draw but the first of its block is a repeat."""
        return bool(self.repeats == self.draws[0] - self.draws[0] // self.block)

    def standard_batch(self) -> Order:
        """Return a batch of the standard case, which takes no memory."""
        args = tuple(np.broadcast_to(column[0], BATCH) for column in self._columns())
        return Order(args, np.broadcast_to(np.uint8(0), BATCH))

    def mixed_batch(self, count: int = BATCH) -> Order:
        """Return a batch in which the other cases are shuffled."""
        shuffled = np.random.default_rng(0).integers(1, len(_CASES), count, np.uint8)
        return Order(tuple(column.take(shuffled) for column in self._columns()), shuffled)

    def add(self, batch: Order, draws: Floats) -> None:
        """Count the draws of one batch."""
        rounded = self.fmt.round(draws)
        draws = np.ascontiguousarray(rounded, np.float64)
        inside = (draws < np.inf) & (
            draws >= self.loc if self.sampler.is_folded else draws > -np.inf
        )
        self.strays += len(draws) - int(np.count_nonzero(inside))
        if self.strays and not self.first_stray:
            index = inside.argmin()
            self.first_stray = self.cases[batch.cases[index]], float(draws[index])

        locs, scales = np.array([[c.loc for c in self.cases], [c.scale for c in self.cases]], float)
        known, classes = self._class_of_cell(), np.empty(len(draws), np.uint8)
        count_cells(
            draws, batch.cases, locs, scales, _SHIFT, _FIRST - 1, self.cells, known, classes
        )
        if batch.is_standard:
            self.classes.append(classes)
            blocks = np.sort((draws if self.fmt.is_short else rounded).reshape(-1, self.block))
            self.repeats += int(np.count_nonzero(blocks[:, 1:] == blocks[:, :-1]))
            if self.has_gaps:
                lower = blocks[:, :-1][blocks[:, 1:] <= blocks[:, :-1] + CLOSE]
                self.close_pairs += int(np.count_nonzero(abs(lower) < 1))

    def _columns(self) -> list[Floats]:
        names = self.sampler.arguments
        return [self.fmt.round([getattr(case, name) for case in self.cases]) for name in names]

    def _class_of_cell(self) -> NDArray[np.uint8]:
        below = cauchy.cdf(np.outer(SIDES, [0, *SIZES]))
        shares = abs(2 * below - 1) if self.sampler.is_folded else below
        return np.asarray(CLASSES * shares).astype(np.uint8)
