"""From answers to errors: the kernels estimate them all, and the oracle confirms those reported."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...catalog import Function, thresholds, tolerance
from ...catalog.formats import FloatFormat, format_of
from ...catalog.points import Arguments, Floats, Mask, concatenate, point, same, select
from ...targets.protocol import Answers, Reply
from .cells import Indices
from .result import Point


class Excuse(IntEnum):
    """Why an error may not be the target's fault."""

    NONE = 0
    TOO_FEW_DIGITS = 1
    WAIVED = 2


class Gross(IntEnum):
    """The results that no ratio to the truth describes, in order. All exceed any `shortfall`."""

    INFINITE = 3000
    ZERO = 3100
    WRONG_SIGN = 3200
    NAN = 3300
    RAISED = 3400
    DECLINED = 3500
    # Only older baselines are as vague as these two.
    ALL_BUT_WRONG_SIGN = 3600
    ANYTHING = 3700


@dataclass(frozen=True)
class Evidence:
    """Points that a target was asked about, with estimates of their errors."""

    args: Arguments
    cell: Indices
    got: Floats
    expected: Floats
    reply: NDArray[np.uint8]
    error: Floats
    """In plain ULP. It is 0 exactly where the answer is the expected one."""
    allowance: Floats
    excuse: NDArray[np.uint8]
    failed: NDArray[np.int_]
    """How many failing points it stands for. That is at least 1 if it fails itself."""
    tried: NDArray[np.int_]
    """How many points it stands for, which is 0 if another stands for it."""
    source: NDArray[np.int_]
    """Its index into the sources of its map."""

    @classmethod
    def of(
        cls, args: Arguments, cell: Indices, answers: Answers, expected: Floats, error: Floats
    ) -> "Evidence":
        """Start with no allowance, and with no point excused or failing."""
        zeros, ones = (np.broadcast_to(each, len(cell)) for each in (0, 1))
        columns = answers.values, expected, answers.replies, error, np.broadcast_to(1.0, len(cell))
        return cls(args, cell, *columns, np.zeros(len(cell), np.uint8), zeros, ones, zeros)

    def __len__(self) -> int:
        return len(self.cell)

    @property
    def format(self) -> FloatFormat:
        return format_of(self.got)

    @property
    def judged(self) -> Floats:
        """The errors as the default verdict counts them."""
        return self.error / self.allowance

    @property
    def is_failing(self) -> Mask:
        return self.failed > 0

    def _columns(self) -> Arguments:
        return tuple(getattr(self, field.name) for field in fields(self)[1:])

    def select(self, which: Mask | Indices | slice) -> "Evidence":
        """Keep some of the points."""
        columns: Any = select((*self.args, *self._columns()), which)
        return Evidence(columns[: len(self.args)], *columns[len(self.args) :])

    @staticmethod
    def join(parts: Sequence["Evidence"]) -> "Evidence":
        """Put sets of points end to end."""
        columns: Any = concatenate(part._columns() for part in parts)
        return Evidence(concatenate(part.args for part in parts), *columns)


def screen(function: Function, args: Arguments, cell: Indices, answers: Answers) -> Evidence:
    """Compare answers with the kernels. To raise an error outside the support is to be right."""
    fmt, replies = format_of(args[0]), answers.replies
    got, expected = fmt.round(answers.values), function.kernel(*args)
    if replies.any():
        excused = (replies != Reply.VALUE) & ~function.in_support(args)
        got, replies = np.where(excused, expected, got), np.where(excused, 0, replies)
    (wrong,) = np.nonzero(~same(got, expected))
    if function.unclamped:
        may_be_one = fmt.round(function.unclamped(args[0][wrong].astype(np.float64))) == 1
        wrong = wrong[~(may_be_one & (got[wrong] == 1))]
    error, there = np.zeros(len(got)), select(args, wrong if len(wrong) < len(got) else slice(None))
    true = function.kernel(*widened(there)) if fmt.is_narrow else expected[wrong]
    miss = np.where(np.isfinite(expected[wrong]), np.abs(got[wrong] - true), np.inf)
    error[wrong] = np.fmin(miss / fmt.ulp(true), np.inf)
    evidence = Evidence.of(args, cell, Answers(got, replies), expected, error)
    if not function.terms:
        return evidence
    allowance, near = np.ones(len(got)), wrong if function.kernel_ulp == 0.5 else slice(None)
    allowance[near] = tolerance.allowance(function, select(args, near), expected[near])
    # Where a sum cancels to 0, the plain error may be no float.
    lost = allowance[wrong] == tolerance.MOST_ALLOWANCE
    unit = fmt.ulp(tolerance.largest_term(function, select(there, lost)))
    error[wrong[lost]] = np.fmin(miss[lost] / unit * tolerance.MOST_ALLOWANCE, np.inf)
    return replace(evidence, allowance=allowance)


def widened(args: Arguments) -> Arguments:
    """Convert arrays to float64."""
    return tuple(arg.astype(np.float64, copy=False) for arg in args)


def has_no_digit(evidence: Evidence) -> Mask:
    """Say where a result is off by a quarter or so, of the largest term if it is a sum."""
    return evidence.judged >= 2.0 ** (evidence.format.precision - 2)


def shortfall(function: Function, evidence: Evidence) -> Floats:
    """Order the results that have no right digit, among which the error in ULP saturates.

    It is the number of binades by which a result is too small, or by which its error in ULP
    overflows, or else one of `Gross`.
    """
    got, true = widened((evidence.got, evidence.expected))
    binades = np.log2(np.minimum(np.abs(true), np.finfo(np.float64).max)) - np.log2(np.abs(got))
    in_ulp = np.log2(np.abs(got)) - np.log2(evidence.format.ulp(true))
    binades = np.fmax(binades, in_ulp - np.finfo(np.float64).maxexp)
    # Once one term of a sum is wrong, the other decides by luck what sign and size it has.
    is_telling = function.is_standard(evidence.args) | (function.terms is None)
    kinds = {
        Gross.DECLINED: evidence.reply == Reply.UNSUPPORTED,
        Gross.RAISED: evidence.reply == Reply.RAISED,
        Gross.NAN: np.isnan(got),
        Gross.WRONG_SIGN: is_telling & (np.sign(got) * np.sign(true) < 0),
        Gross.ZERO: is_telling & (got == 0) & ~np.isnan(true),
        Gross.INFINITE: np.isinf(got) & ~np.isnan(true),
    }
    levels = np.select(list(kinds.values()), list(kinds), np.fmax(binades, 0) * is_telling)
    return np.where(has_no_digit(evidence), levels, 0)


def oddness(function: Function, args: Arguments) -> Floats:
    """Order points by the digits that their arguments need, and then by their binades from 1."""
    fmt, digits, binades = format_of(args[0]), np.zeros(len(args[0])), np.zeros(len(args[0]))
    for argument, values in zip(function.signature, widened(args), strict=True):
        digits += thresholds.digits(values, argument.ends, fmt)
        sizes = np.minimum(values, 1 - values) if argument.is_probability else values
        binades += np.fmin(np.abs(np.log2(np.abs(np.where(sizes == 0, 1, sizes)))), 2**11)
    return np.asarray(digits * 2**13 + binades + np.signbit(args[0]) / 2**10)


def confirm(function: Function, evidence: Evidence, index: int | np.intp) -> tuple[float, float]:
    """Ask the oracle for a point's error in plain ULP, and as the default verdict counts it."""
    args, got = point(evidence.args, index), float(evidence.got[index])
    plain = function.ulp_error(got, args, evidence.format.name)
    allowance = float(evidence.allowance[index])
    if allowance == tolerance.MOST_ALLOWANCE:  # the truth is as good as 0, so the estimate is exact
        return plain, float(evidence.error[index]) / allowance
    if plain < math.inf or not is_near_overflow(evidence.select(slice(index, index + 1)))[0]:
        return plain, plain / allowance
    true = function.approximate(args, bits=80)
    is_finite = isinstance(true, Fraction)
    return plain, evidence.format.error_at_overflow(got, Fraction(true)) if is_finite else math.inf


def is_near_overflow(evidence: Evidence) -> Mask:
    """Say where an infinite error may come of a near miss."""
    got, expected = widened((evidence.got, evidence.expected))
    sizes = np.minimum(np.abs(got), np.abs(expected))
    return np.asarray((sizes >= float(evidence.format.info.max) / 2) & (got * expected > 0))


def describe(function: Function, evidence: Evidence, index: int | np.intp) -> Point:
    """Ask the oracle for all that a report says of a point."""
    args, errors = point(evidence.args, index), confirm(function, evidence, index)
    expected = function.rounded(args, evidence.format.name)
    return Point(args, float(evidence.got[index]), expected, *errors, function.condition(args))
