"""The likelihood in standard units, in which the origin and scale of a column do not matter."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .. import cauchit, cauchy
from .inputs import Floats, Names, default_names, listed
from .likelihood import Likelihood
from .newton import gram, whitener
from .observations import Observations

_SAMPLE = 2000  # rows that decide a column's centre and spread
_MAX_SPREAD = 1e100  # beyond this, or its reciprocal, variances leave the range of float64
_MAX_DISTANCE = 1e15  # spreads from the centre; beyond this one row rounds the others away
_ROUNDING = 1e-6  # of a sum of weights, which may have been float32
_COLLINEAR = 1e-13  # an eigenvalue of a matrix with unit diagonal: 500 times its rounding error


@dataclass(frozen=True)
class Design:
    """A likelihood of full rank, and the way back to the user's units.

    Centres and spreads are medians, and `moments` counts every observation at unit length,
    so that outliers cannot make the rest of the data look constant or collinear.
    """

    likelihood: Likelihood
    names: Names
    intercept: bool
    lengths: Floats  # of each observation's vector
    moments: Floats  # mean outer product of those vectors at unit length
    transform: Floats  # the user's params are transform @ params + origin
    origin: Floats
    rows: NDArray[np.intp]  # the row of X that each observation comes from
    signs: Floats  # −1 for failures

    @classmethod
    def build(cls, data: Observations, intercept: bool) -> "Design":
        """Standardise the columns, and refuse any that do not identify their coefficient."""
        names = data.names or default_names(data.covariates.shape[1])
        size, used = len(names) + intercept, np.count_nonzero(data.weights)
        if size == 0:
            raise ValueError("nothing to fit: X has no columns, and intercept is False")
        if used < size:
            raise ValueError(f"{size} parameters need at least as many rows, but there are {used}")
        total = data.weights.sum()
        if total < used and total < size * (1 + _ROUNDING):
            raise ValueError(
                f"the weights add up to {total:.6g}, but they count rows, so they must add up to "
                f"more than the {size} parameters; if they are relative, rescale them to the size "
                f"of the sample, as in weights * {used} / weights.sum()"
            )

        counts = data.weights * np.array([data.successes, data.trials - data.successes])
        rows, failed = np.nonzero(counts.T)
        sign = np.where(failed, -1.0, 1.0)
        design = np.empty((size, len(rows)))
        for start in range(0, len(rows), _SAMPLE):  # a transpose is faster in blocks
            block = slice(start, start + _SAMPLE)
            design[intercept:, block] = data.covariates[rows[block]].T
        transform, origin, offset = np.eye(size), np.zeros(size), data.offset[rows]
        for j, name in enumerate(names, start=intercept):
            centre, spread = _standardise(design[j], name, intercept)
            transform[0, j] = -centre / spread
            transform[j, j] = 1 / spread
        if intercept:
            design[0] = 1
            origin[0] = -_median(offset)
            offset += origin[0]
        design *= sign

        lengths = np.sqrt(np.einsum("ji,ji->i", design, design))
        lengths[lengths == 0] = 1
        moments = gram(design, lengths**-2) / len(rows)
        _check_rank(moments, names)
        names = ("intercept",) * intercept + names
        likelihood = Likelihood(design, counts[failed, rows], offset * sign)
        return cls(likelihood, names, intercept, lengths, moments, transform, origin, rows, sign)

    @cached_property
    def metric(self) -> Floats:
        """The matrix under which a move of length 1 changes a typical η by about 1."""
        return self.moments * _median(self.lengths) ** 2

    def to_user(self, params: Floats) -> Floats:
        """Return params in the user's units."""
        return self.transform @ params + self.origin

    def covariance_root(self, eta: Floats) -> Floats:
        """Return R such that R @ R.T inverts the expected information, in the user's units."""
        likelihood, density = self.likelihood, cauchit.inverse_deriv(eta)
        weights = likelihood.weights * (density / cauchy.cdf(eta)) * (density / cauchy.sf(eta))
        # Forming the information squares the condition of the columns. A second pass, in the basis
        # that the first has nearly whitened, wins those digits back.
        rough = whitener(gram(likelihood.design, weights))
        second = sum(
            gram(rough.T @ likelihood.design[:, rows], weights[rows])
            for rows in likelihood.blocks()
        )
        return self.transform @ rough @ whitener(np.asarray(second))

    def by_row(self, eta: Floats) -> Floats:
        """Convert the η of each observation to the η of each row of X that is used."""
        return (eta * self.signs)[np.diff(self.rows, prepend=-1) > 0]


def _median(values: Floats) -> float:
    """Return a middle value of an evenly spaced sample."""
    sample = np.sort(values[:: 1 + len(values) // _SAMPLE])
    return float(sample[(len(sample) - 1) // 2])


def _standardise(column: Floats, name: str, intercept: bool) -> tuple[float, float]:
    """Centre and scale a column in place; return the centre and the spread."""
    low, high = float(column.min()), float(column.max())
    # 0.1 + 0.2 and 0.3 are one constant: a slope on their difference would fit rounding error.
    if intercept and high - low <= 4 * np.finfo(float).eps * abs(high):
        raise ValueError(
            f"column {name!r} is constant, so it duplicates the intercept; "
            "drop it, or pass intercept=False"
        )
    if low == high == 0:
        raise ValueError(f"column {name!r} is 0 in every row that is used; drop it")
    extreme = max(low, high, key=abs)
    if not 1 / _MAX_SPREAD <= abs(extreme) <= _MAX_SPREAD:
        raise ValueError(
            f"column {name!r} reaches {extreme:g}; change its units so that its largest "
            f"magnitude is between {1 / _MAX_SPREAD:g} and {_MAX_SPREAD:g}"
        )
    centre = _median(column) if intercept else 0.0
    column -= centre
    spread = _median(np.abs(column[column != 0]))
    if max(high - centre, centre - low) > _MAX_DISTANCE * spread:
        raise ValueError(
            f"column {name!r} reaches {extreme:g}, over {_MAX_DISTANCE:g} times its typical "
            f"spread of {spread:g}; drop that row if it marks a missing value, or take logs"
        )
    column /= spread
    return centre, spread


def _check_rank(moments: Floats, names: Names) -> None:
    scale = np.sqrt(np.diag(moments))
    values, vectors = np.linalg.eigh(moments / np.outer(scale, scale))
    null = vectors[-len(names) :, values < _COLLINEAR * values[-1]]
    if null.size:
        involved = [name for name, row in zip(names, null, strict=True) if row @ row > 1e-10]
        raise ValueError(
            f"columns {listed(involved)} are collinear, or too nearly so to tell apart; "
            f"drop {null.shape[1]} of them (a category needs one indicator fewer than its levels), "
            "or centre a variable before taking its powers"
        )
