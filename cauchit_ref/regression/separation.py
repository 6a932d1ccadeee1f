"""Complete and quasi-complete separation.

With failures negated, outcomes are separated if some direction b ≠ 0 has zᵢ·b ≥ 0 for every
observation. The likelihood then rises for ever along b. Otherwise it has a maximum. A maximum
usually proves that they overlap; where it does not, linear programming decides.
"""

from bisect import bisect_left

import numpy as np

from .design import Design
from .inputs import Floats, Names, listed
from .newton import derivatives, gram, whitener

_ROWS_PER_COLUMN = 10  # in the first program, and added in each round
_TIE = 1e-12  # a margin this near 0, times the condition of the columns, is rounding error
_ROUNDING = 1e-7  # of Σ sᵢ|zᵢ|: covers ties, and the square root of an eigenvalue's error
_SOLVER_TOLERANCE = 1e-9
_MAX_PRUNED = 12  # columns in an explanation that is worth shortening one program at a time


class SeparationError(ValueError):
    """The covariates separate successes from failures, so no estimate maximises the likelihood.

    Attributes
    ----------
    columns : tuple of str
        The columns responsible; empty if all the outcomes are equal.

    Examples
    --------
    >>> from cauchit_ref import SeparationError, fit
    >>> try:
    ...     fit({"age": [3, 1, 4, 2], "dose": [1, 2, 3, 4]}, [0, 0, 1, 1])
    ... except SeparationError as error:
    ...     print(error.columns)
    ('dose',)
    """

    def __init__(self, message: str, columns: Names = ()) -> None:
        super().__init__(message)
        self.columns = columns


def check_overlap(design: Design, params: Floats) -> None:
    """Raise a SeparationError if the outcomes are separated. It is quick at a maximum."""
    if _proves_overlap(design, params):
        return
    if design.intercept and np.ptp(design.likelihood.design[0]) == 0:
        outcome = "success" if design.likelihood.design[0, 0] > 0 else "failure"
        raise SeparationError(f"every outcome in y is a {outcome}, so the intercept is infinite")
    remaining = list(range(design.intercept, len(design.names)))
    culprits: list[int] = []
    while (direction := _separating_direction(design, remaining)) is not None:
        culprits += _fewest_columns(design, remaining, direction)
        remaining = [j for j in remaining if j not in culprits]
    if culprits:
        names = tuple(design.names[j] for j in sorted(culprits))
        raise SeparationError(
            f"successes and failures are separated, completely or but for ties, by {listed(names)}"
            ", so the likelihood has no maximum; drop or merge columns, or add data that overlap",
            names,
        )


def _proves_overlap(design: Design, params: Floats) -> bool:
    """Test whether the gradient Σ sᵢzᵢ is too short for any direction to separate.

    Every score sᵢ is positive. So for a separating b of length 1, the gradient is at least as long
    as Σ sᵢzᵢ·b ≥ √Σ (sᵢzᵢ·b)², whose square is at least the least eigenvalue of Σ sᵢ²zᵢzᵢᵀ.
    """
    likelihood = design.likelihood
    score = derivatives(likelihood.eta(params), likelihood.weights)[0]
    bound = np.linalg.norm(likelihood.design @ score) + _ROUNDING * (score @ design.lengths)
    return bool(np.linalg.eigvalsh(gram(likelihood.design, score**2))[0] > bound**2)


def _fewest_columns(design: Design, columns: list[int], direction: Floats) -> list[int]:
    """Drop the columns that a separating direction uses only because it can."""

    def separate(some: list[int]) -> bool:
        return _separating_direction(design, some) is not None

    share = np.abs(direction) * np.sqrt(np.diag(design.moments))
    ranked = sorted(columns, key=lambda j: -share[j])
    kept = ranked[: bisect_left(range(len(ranked)), True, key=lambda k: separate(ranked[:k]))]
    if len(kept) <= _MAX_PRUNED:
        for column in kept[-2::-1]:
            if separate(others := [j for j in kept if j != column]):
                kept = others
    return kept


def _separating_direction(design: Design, columns: list[int]) -> Floats | None:
    """Find a direction that separates with these columns and the intercept, if there is one.

    Maximise the sum of all the margins zᵢ·b over a box, with only some of them held to ≥ 0. If
    that leaves b = 0, the other constraints cannot help. If not, add rows that b gets wrong.
    """
    from scipy.optimize import linprog

    if not columns:
        return None
    free = [0] * design.intercept + columns
    vectors, lengths = design.likelihood.design, design.lengths
    # In this basis, margins on the surface of the box have a mean square of at least 1.
    basis = np.zeros((len(vectors), len(free)))
    basis[free] = whitener(design.moments[np.ix_(free, free)])
    tie = _TIE * np.linalg.norm(np.sqrt(np.diag(design.moments))[:, None] * basis, 2)
    total = vectors @ (1 / lengths) @ basis
    batch = _ROWS_PER_COLUMN * len(free)
    rows = np.arange(0, len(lengths), 1 + len(lengths) // batch)
    while True:
        constraints = (vectors[:, rows] / lengths[rows]).T @ basis
        solution = linprog(
            -total / np.sqrt(len(lengths)),
            A_ub=-constraints * (_SOLVER_TOLERANCE / tie),
            b_ub=np.zeros(len(rows)),
            bounds=(-1, 1),
            options={"presolve": False, "primal_feasibility_tolerance": _SOLVER_TOLERANCE},
        )
        if solution.x is None or solution.fun is None:
            raise RuntimeError(
                "cannot tell whether the outcomes are separated, as when they overlap by no "
                f"more than rounding error: {solution.message}"
            )
        if -solution.fun < 0.5:  # a separating direction scores at least 1
            return None
        direction = basis @ solution.x
        margins = direction @ vectors / lengths
        margins[rows] = 0
        wrong = np.flatnonzero(margins < -tie)
        if not wrong.size:
            return direction
        rows = np.append(rows, wrong[np.argsort(margins[wrong])[:batch]])
