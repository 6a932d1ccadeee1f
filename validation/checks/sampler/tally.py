"""Which draws are asked for, and the counts that are kept of them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cauchit_ref import cauchy

from ...catalog import Sampler
from ...catalog.formats import FLOAT64, FloatFormat
from ...catalog.points import Arguments, Floats
from .truth import STANDARD_CASE, Case, likeliest_value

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
_CHUNK = 2**15  # stays in the cache


@dataclass(frozen=True)
class Batch:
    """Parameters, and the number of each element's case."""

    args: Arguments
    cases: NDArray[np.intp]

    @property
    def is_standard(self) -> bool:
        """Whether all its elements have loc 0 and scale 1. Otherwise none has."""
        return not self.cases[0]


@dataclass
class Tally:
    """All that the tests need to know of the draws."""

    sampler: Sampler
    fmt: FloatFormat
    cells: NDArray[np.int64] = field(
        default_factory=lambda: np.zeros((len(_CASES), len(SIDES), _CELLS), np.int64)
    )
    """The draws by case, side of loc and size."""
    strays: int = 0
    """How many were not finite, or outside the support."""
    first_stray: tuple[Case, float] | None = None
    repeats: int = 0
    """How many standard draws equal an earlier one of their block."""
    classes: list[NDArray[np.uint8]] = field(default_factory=list)
    """The class of each standard draw, by batch."""

    @property
    def cases(self) -> list[Case]:
        """The standard case, and then the others."""
        return [Case(0, case.scale) if self.sampler.is_folded else case for case in _CASES]

    @property
    def draws(self) -> NDArray[np.int64]:
        """How many each case has."""
        return np.asarray(self.cells.sum(axis=(1, 2)))

    @property
    def block(self) -> int:
        """Repeats are sought among so few draws at a time that a right sampler has few."""
        return min(BATCH, 1 << int(-np.log2(4 * likeliest_value(self.fmt))))

    def standard_batch(self) -> Batch:
        """Return a batch of the standard case, which takes no memory."""
        args = tuple(np.broadcast_to(column[0], BATCH) for column in self._columns())
        return Batch(args, np.broadcast_to(np.intp(0), BATCH))

    def mixed_batch(self) -> Batch:
        """Return a batch in which the other cases are shuffled."""
        shuffled = np.random.default_rng(0).integers(1, len(_CASES), BATCH)
        return Batch(tuple(column[shuffled] for column in self._columns()), shuffled)

    def add(self, batch: Batch, draws: Floats) -> None:
        """Count the draws of one batch."""
        draws = self.fmt.round(draws).astype(np.float64)
        inside = np.isfinite(draws) & (draws >= (0 if self.sampler.is_folded else -np.inf))
        self.strays += BATCH - int(np.count_nonzero(inside))
        if self.strays and not self.first_stray:
            index = inside.argmin()
            self.first_stray = self.cases[batch.cases[index]], float(draws[index])

        chunks = zip(batch.cases.reshape(-1, _CHUNK), draws.reshape(-1, _CHUNK), strict=True)
        places = [self._count(*chunk) for chunk in chunks]
        if batch.is_standard:
            self.classes.append(self._class_of_place()[np.concatenate(places)])
            blocks = np.sort(draws.reshape(-1, self.block))
            self.repeats += int(np.count_nonzero(blocks[:, 1:] == blocks[:, :-1]))

    def _columns(self) -> list[Floats]:
        names = self.sampler.arguments
        return [self.fmt.round([getattr(case, name) for case in self.cases]) for name in names]

    def _count(self, cases: NDArray[np.intp], draws: Floats) -> NDArray[np.intp]:
        """Add to `cells`, and return each draw's place in the flattened array."""
        locs, scales = np.array([(case.loc, case.scale) for case in self.cases]).T
        z = (draws - locs[cases]) / scales[cases]
        cells = (abs(z).view(np.int64) >> _SHIFT).clip(_FIRST - 1, _LAST) - (_FIRST - 1)
        places: NDArray[np.intp] = (cases * len(SIDES) + (z < 0)) * _CELLS + cells
        self.cells += np.bincount(places, minlength=self.cells.size).reshape(self.cells.shape)
        return places

    def _class_of_place(self) -> NDArray[np.uint8]:
        below = cauchy.cdf(np.outer(SIDES, [0, *SIZES])).ravel()
        shares = abs(2 * below - 1) if self.sampler.is_folded else below
        return np.asarray(CLASSES * shares).astype(np.uint8)
