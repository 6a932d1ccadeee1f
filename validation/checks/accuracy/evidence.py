"""A target's answers, screened against the kernels a whole array at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cauchit_ref import oracle

from ...catalog import Function, tolerance
from ...catalog.formats import format_of
from ...catalog.points import Arguments, Floats, Mask, concatenate, same, select
from ...targets.protocol import Answers, Reply


@dataclass(frozen=True)
class Evidence:
    """Points that a target answered, with estimates of their errors."""

    args: Arguments
    got: Floats
    expected: Floats
    raised: Mask
    """Where it raised an error on valid input."""
    right: Mask
    """Where it is correctly rounded."""
    error: Floats
    """Plain ULP, to within `uncertainty`."""
    uncertainty: Floats
    allowance: Floats
    in_range: Mask
    """Where the default verdict applies."""

    def __len__(self) -> int:
        return len(self.got)

    def _columns(self) -> Arguments:
        return tuple(getattr(self, field.name) for field in fields(self)[1:])

    def select(self, which: Mask | NDArray[np.intp] | slice) -> "Evidence":
        """Keep some of the points."""
        columns: Any = select(self._columns(), which)
        return Evidence(select(self.args, which), *columns)

    @staticmethod
    def join(parts: Sequence["Evidence"]) -> "Evidence":
        """Put sets of points end to end."""
        if len(parts) == 1:
            return parts[0]
        columns: Any = concatenate(part._columns() for part in parts)
        return Evidence(concatenate(part.args for part in parts), *columns)


@dataclass(frozen=True)
class Rule:
    """The limit that each point is held to."""

    function: Function
    max_ulp: float | None = None
    scope: str = tolerance.ALL

    @property
    def limit(self) -> float:
        """The limit before any allowance."""
        return self.function.max_ulp if self.max_ulp is None else self.max_ulp

    def covers(self, evidence: Evidence) -> Mask:
        """Say which points can fail the target."""
        inside = tolerance.in_scope(self.function, evidence.args, self.scope)
        return inside & evidence.in_range if self.max_ulp is None else inside

    def errors(self, evidence: Evidence) -> Floats:
        """Estimate the errors that are compared with the limit."""
        if self.max_ulp is None and self.function.terms:
            return evidence.error / evidence.allowance
        return evidence.error

    def may_exceed(self, evidence: Evidence) -> Mask:
        """Say which points may exceed the limit. Only the oracle can say which do."""
        if self.limit == 0.5:
            return ~evidence.right
        return ~evidence.right & (evidence.error + evidence.uncertainty >= self._allowed(evidence))

    def exceeds(self, evidence: Evidence) -> Mask:
        """Say which points exceed the limit for certain."""
        if self.limit == 0.5:
            return ~evidence.right
        return evidence.error - np.minimum(evidence.uncertainty, 0.5) > self._allowed(evidence)

    def _allowed(self, evidence: Evidence) -> Floats | float:
        relaxed = self.max_ulp is None and self.function.terms
        return self.limit * evidence.allowance if relaxed else self.limit


def screen(function: Function, args: Arguments, answers: Answers) -> Evidence:
    """Compare answers with the kernels, leaving out the points that got none."""
    raised = answers.replies == Reply.RAISED
    if answers.replies.max(initial=0) > Reply.RAISED:
        kept = np.flatnonzero(answers.replies <= Reply.RAISED)
        args, answers, raised = select(args, kept), answers.select(kept), raised[kept]
    got, expected = format_of(args[0]).round(answers.values), function.kernel(*args)
    right = same(got, expected)
    if raised.any():
        excused = raised & ~function.in_support(args)
        got, right, raised = np.where(excused, expected, got), right | excused, raised & ~excused
    if function.unclamped:
        unclamped = function.unclamped(args[0].astype(np.float64))
        right |= (got == 1) & (format_of(got).round(unclamped) == 1)
    error, uncertainty = _distance(function, args, got, expected)
    finite = np.isfinite(expected)
    error = np.where(
        right, np.fmin(error, np.where(finite, 0.5, 0)), np.where(finite, error, np.inf)
    )
    np.fmin(error, np.inf, out=error)  # NaN for a number
    allowance = tolerance.allowance(function, args, expected)
    if len(zeros := np.flatnonzero((allowance == tolerance.MOST_ALLOWANCE) & ~right)):
        unit = format_of(got).ulp(tolerance.largest_term(function, select(args, zeros)))
        judged = np.abs(got[zeros] - expected[zeros]) / unit
        error[zeros] = np.fmin(judged * tolerance.MOST_ALLOWANCE, np.inf)
    in_range = tolerance.in_range(function, args)
    return Evidence(args, got, expected, raised, right, error, uncertainty, allowance, in_range)


def _distance(
    function: Function, args: Arguments, got: Floats, expected: Floats
) -> tuple[Floats, Floats]:
    fmt = format_of(got)
    if fmt.is_narrow:
        true, uncertainty = function.kernel(*(arg.astype(np.float64) for arg in args)), 2.0**-20
    else:
        true, uncertainty = expected, 0.5
    error = np.abs(got - true) / fmt.ulp(true)
    # Rounding may have carried the truth up to a power of two, whose ULP is twice its own.
    at_power_of_two = true.view(np.int64) << 12 == 0
    return error, np.where(at_power_of_two & (error < np.inf), error + uncertainty, uncertainty)


def examine(function: Function, args: Arguments, got: Floats) -> Evidence:
    """Compare the kernels' own answers with the oracle, point by point."""
    dtype, expected, errors = got.dtype.name, got.copy(), np.empty(len(got))
    for index, (value, *point) in enumerate(zip(*(a.tolist() for a in (got, *args)), strict=True)):
        errors[index] = oracle.ulp_error(function.name, value, *point, dtype=dtype)
        # The error alone cannot show a tie, the sign of a zero, or a probability of 1.
        if errors[index] >= 0.5 or value in (0, 1):
            expected[index] = oracle.rounded(function.name, *point, dtype=dtype)
    right = same(got, expected) & ((np.signbit(got) == np.signbit(expected)) | np.isnan(got))
    nowhere, zeros, ones = np.zeros(len(got), bool), np.zeros(len(got)), np.ones(len(got))
    return Evidence(args, got, expected, nowhere, right, errors, zeros, ones, ~nowhere)
