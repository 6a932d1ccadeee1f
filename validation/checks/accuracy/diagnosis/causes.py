"""The likely cause of a finding. Each cause has a signature; without one, none is named."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....catalog import STANDARD, Function
from ....catalog.formats import Info, format_of
from ....catalog.points import Floats, Mask
from ..evidence import Evidence

_SEVERAL = 8


@dataclass(frozen=True)
class Symptoms:
    """The worst point of a region, and what else is known."""

    function: Function
    worst: Evidence
    failures: Evidence
    """Others of the region."""
    axis: Evidence
    """Sorted points at loc 0 and scale 1, from all regions."""
    everyday: Evidence

    @cached_property
    def info(self) -> Info:
        return format_of(self.worst.got).info

    @cached_property
    def on_axis(self) -> bool:
        return bool(len(self.axis) and self.function.is_standard(self.worst.args)[0])

    @cached_property
    def similar(self) -> Evidence:
        """Points that would show the same fault: on the same side, or else of the same region."""
        if not self.on_axis:
            return self.failures
        expected, mark = self.axis.expected, self.worst.expected[0]
        same_side = (np.signbit(expected) == np.signbit(mark)) & (
            (np.abs(expected) > 1) == (abs(mark) > 1)
        )
        return self.axis.select(same_side)

    def is_subnormal(self, values: Floats) -> Mask:
        return np.asarray((values != 0) & (np.abs(values) < self.info.tiny))


def _relative_error(evidence: Evidence) -> Floats:
    return np.asarray(np.abs(evidence.got.astype(np.float64) / evidence.expected - 1))


def _no_domain_check(symptoms: Symptoms) -> bool:
    return not symptoms.function.in_domain(symptoms.worst.args)[0]


def _wrong_endpoint(symptoms: Symptoms) -> bool:
    function, args = symptoms.function, symptoms.worst.args
    at_end = any(arg[0] in function.first.ends for arg in args[: len(function.variables)])
    at_edge = args[0][0] <= function.support_start
    return bool(at_end or at_edge) and symptoms.worst.error[0] > 2**10


def _explained_by(failures: Evidence, values: Floats) -> bool:
    """The errors are gross, and nearly all the answers are these values instead."""
    near = np.isclose(failures.got, values, rtol=1e-4, atol=0)
    return bool(near.mean() > 0.9 and np.median(_relative_error(failures)) > 0.01)


def _ignored_parameter(symptoms: Symptoms) -> bool:
    function, failures = symptoms.function, symptoms.failures
    for ignored in (*((name,) for name in function.parameters), function.parameters):
        args = [
            np.full_like(arg, STANDARD[name]) if name in ignored else arg
            for name, arg in zip(function.arguments, failures.args, strict=True)
        ]
        if _explained_by(failures, function.kernel(*args)):
            return True
    return False


def _scale_as_loc(symptoms: Symptoms) -> bool:
    """The everyday values of a half-Cauchy function are those of the standard one, shifted."""
    function, everyday = symptoms.function, symptoms.everyday
    if len(everyday) < _SEVERAL or function.arguments[1:] != ("scale",):
        return False
    x, scale = everyday.args
    if function.first.is_probability:
        return _explained_by(everyday, scale + function.kernel(x, 1))
    return _explained_by(everyday, function.kernel(x - scale, 1))


def _too_few_digits(symptoms: Symptoms) -> bool:
    """The error is small, and all everyday values are short decimals."""
    got, digits = symptoms.everyday.got[:200], symptoms.info.precision
    short = all(got.dtype.type(f"{value:.{digits}g}") == value for value in got.tolist())
    return short and len(set(got)) > 100 and bool(_relative_error(symptoms.worst)[0] < 1e-3)


def _lower_precision(symptoms: Symptoms) -> bool:
    if format_of(symptoms.worst.got).is_narrow:
        return False
    if (
        len(symptoms.everyday)
        and 2.0**-30 < np.median(_relative_error(symptoms.everyday)) < 2.0**-22
    ):
        return True
    got = symptoms.failures.got
    return bool(
        np.all(got == got.astype(np.float32))
        and len(np.unique(got)) >= _SEVERAL
        and _relative_error(symptoms.failures).max() < 2.0**-20
    )


def _flush_to_zero(symptoms: Symptoms) -> bool:
    worst, similar = symptoms.worst, symptoms.similar
    flushed = [np.where(symptoms.is_subnormal(arg), 0, arg) for arg in worst.args]
    reads_zero = any(symptoms.is_subnormal(arg)[0] for arg in worst.args) and np.isclose(
        worst.got[0], symptoms.function.kernel(*flushed)[0], atol=0
    )
    writes_zero = (
        symptoms.is_subnormal(worst.expected)[0]
        and worst.got[0] == 0
        and not symptoms.is_subnormal(similar.got).any()
    )
    roomy = 64 * symptoms.info.tiny
    normal = (np.abs(similar.args[0]) > roomy) & (np.abs(similar.expected) > roomy)
    same_fault = normal & (similar.got == worst.got[0]) & ~similar.right
    return bool((reads_zero or writes_zero) and not same_fault.any())


def _one_rounding(function: Function, evidence: Evidence) -> Floats:
    """Return the error that comes of rounding once a probability, or term, of size 1."""
    eps = float(format_of(evidence.got).info.eps)
    x, *parameters = evidence.args
    if function.first.is_probability:
        low, high = (function.kernel((x + d).clip(0, 1), *parameters) for d in (-eps, eps))
        return np.asarray(
            np.fmax(np.abs(high - evidence.expected), np.abs(low - evidence.expected))
        )
    if function.is_log_probability:
        return eps * np.exp(-evidence.expected.astype(np.float64))
    is_probability = function.direction or function.terms or len(function.variables) > 1
    return np.full(len(x), eps if is_probability else 0.0)


def _cancellation(symptoms: Symptoms) -> bool:
    """One rounding explains the worst error, and errors grow gradually as it says."""
    function, worst, similar = symptoms.function, symptoms.worst, symptoms.similar
    rounding = _one_rounding(function, worst)[0]
    # Only a function that magnifies the rounding, at a pole or in a log, can then give anything.
    lost_all = rounding > symptoms.info.eps and rounding >= min(abs(worst.expected[0]), 1) / 4
    if not (lost_all or abs(worst.got[0] - worst.expected[0]) <= 4 * rounding):
        return False
    similar = similar.select((similar.error > 16) & (_relative_error(similar) < 2.0**-8))
    ratio = np.abs(similar.got - similar.expected) / _one_rounding(function, similar)
    explained = (ratio > 1 / 64) & (ratio <= 4)
    gradual = len(np.unique(similar.got[explained])) >= _SEVERAL
    return bool(gradual and np.ptp(np.log2(similar.error[explained])) > 3)


def _overflow(symptoms: Symptoms) -> bool:
    """The result is 0, infinite or NaN, from a size at which a power overflows to the end."""

    def degenerate(evidence: Evidence) -> Mask:
        return np.asarray((evidence.got == 0) | ~np.isfinite(evidence.got))

    args = np.array(symptoms.worst.args, np.float64)
    sizes = np.abs(np.log2(np.abs(args[args != 0])))
    if not (degenerate(symptoms.worst)[0] and sizes.sum() >= symptoms.info.maxexp / 4 - 1):
        return False
    if len(symptoms.everyday) and degenerate(symptoms.everyday).all():  # so size is not the reason
        return False
    x, start = symptoms.similar.args[0], symptoms.worst.args[0][0]
    further = (x / start > 2) if abs(start) > 1 else (x / start < 0.5) & (x / start > 0)
    return not symptoms.on_axis or bool(degenerate(symptoms.similar)[further].all())


def _underflow(symptoms: Symptoms) -> bool:
    """The error is what moving a subnormal input to its neighbour would cause."""
    worst, (x, *parameters) = symptoms.worst, symptoms.worst.args
    step = symptoms.function.kernel(np.nextafter(x, 2 * x), *parameters) - worst.expected
    return bool(
        symptoms.is_subnormal(x)[0] and abs(worst.got - worst.expected)[0] <= 2 * abs(step[0])
    )


def _clamping(symptoms: Symptoms) -> bool:
    """Many different inputs give one value, which is the least or greatest of all."""
    if not symptoms.on_axis:
        return False
    similar, value = symptoms.similar, symptoms.worst.got[0]
    stuck = similar.expected[(similar.got == value) & ~similar.right]
    finite = similar.got[
        np.isfinite(similar.got) & np.isfinite(similar.args[0]) & np.isfinite(similar.expected)
    ]
    return (
        len(np.unique(stuck)) >= _SEVERAL
        and len(finite) > 0
        and value in (finite.min(), finite.max())
    )


_CAUSES: dict[str, tuple[Callable[[Symptoms], bool], str]] = {
    "no domain check": (_no_domain_check, "the result should be NaN or an error"),
    "scale taken as loc": (_scale_as_loc, "the arguments are (x, scale); pass it on as scale="),
    "wrong endpoint": (_wrong_endpoint, "the value at or past the end of the range is wrong"),
    "ignored parameter": (_ignored_parameter, "the values are those of loc 0 or scale 1"),
    "too few digits": (_too_few_digits, "values are cut short when printed; write 17 digits"),
    "lower precision": (_lower_precision, "the errors are those of float32 arithmetic"),
    "flush-to-zero": (_flush_to_zero, "subnormal numbers are treated as zero"),
    "cancellation": (_cancellation, "a rounding error outgrows the small quantity that matters"),
    "intermediate overflow": (_overflow, "a step overflows or underflows, but the result does not"),
    "intermediate underflow": (_underflow, "a subnormal step keeps too few digits"),
    "clamping": (_clamping, "the input or the result is clipped to a fixed bound"),
}


def diagnose(symptoms: Symptoms) -> tuple[str | None, str]:
    """Return the first cause whose signature fits, and what it means."""
    fitting = ((cause, meaning) for cause, (fits, meaning) in _CAUSES.items() if fits(symptoms))
    return next(fitting, (None, ""))
