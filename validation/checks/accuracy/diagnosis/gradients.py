"""The likely cause of a wrong gradient. Each signature is found by trying points near the worst."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....catalog.formats import format_of
from ....catalog.gradients import Gradient
from ....catalog.points import Arguments, Floats, Mask
from ..evidence import Evidence, Rule
from ..survey import Probe

_GROSS = 2.0**-7  # a relative error that no rounding explains
_ORDINARY = 0.3  # a valid value of every argument, and an exact point of none
_STEPS = 256


@dataclass(frozen=True)
class _Symptoms:
    gradient: Gradient
    worst: Evidence
    probe: Probe

    @cached_property
    def value(self) -> Evidence:
        """The function's own value at the worst point."""
        return self.probe(self.gradient.parent, self.worst.args)

    @cached_property
    def approach(self) -> Evidence:
        """Points from ordinary arguments to a little past the worst, evenly spaced in logarithm."""
        share = np.linspace(0, 1.125, _STEPS + 1)[1:]
        sizes = [
            np.abs(arg, dtype=float) ** share * _ORDINARY ** (1 - share) for arg in self.worst.args
        ]
        return self.ask(*map(np.copysign, sizes, self.worst.args))

    def ask(self, *args: Floats) -> Evidence:
        return self.probe(self.gradient, tuple(map(format_of(self.worst.got).round, args)))

    def starts_at_an_extreme(self, wrong: Mask) -> bool:
        """Say whether a fault first appears where a fourth power of the arguments can overflow."""
        first = self.approach.select(np.flatnonzero(wrong)[:1]) if wrong.any() else self.worst
        return _spread(first.args) >= format_of(first.got).info.maxexp / 4 - 1


def _spread(args: Arguments) -> float:
    """Return the binades between the largest and the smallest of 1 and a point's arguments."""
    return float(np.ptp([0, *(np.log2(abs(float(arg[0]))) for arg in args if arg[0])]))


def _is_gross(evidence: Evidence) -> Mask:
    binades = format_of(evidence.got).precision - 1
    return evidence.error / evidence.allowance > max(_GROSS * 2.0**binades, 16)


def _detached(symptoms: _Symptoms) -> bool:
    return symptoms.worst.got[0] == 0 and not symptoms.approach.got.any() and not _kink(symptoms)


def _kink(symptoms: _Symptoms) -> bool:
    """The gradient is a wrong number at one point, and about right just beside it."""
    worst, (x, *others) = symptoms.worst, symptoms.worst.args
    if not (np.isfinite(worst.got[0]) and _is_gross(worst)[0]):
        return False
    takes_scale = symptoms.gradient.parameters and not symptoms.gradient.first.is_probability
    unit = max(abs(float(x[0])), float(worst.args[-1][0]) if takes_scale else 0) or 1
    steps = np.array([-8, -4, -2, 2, 4, 8]) * float(format_of(x).info.eps) * unit
    beside = symptoms.ask(x + steps, *(np.repeat(other, len(steps)) for other in others))
    return len(beside) > 0 and not _is_gross(beside).any()


def _unused_branch(symptoms: _Symptoms) -> bool:
    """The gradient is NaN where the value is not, and too soon for an overflow."""
    return (
        np.isnan(symptoms.worst.got[0])
        and not _is_gross(symptoms.value).any()
        and not symptoms.starts_at_an_extreme(np.isnan(symptoms.approach.got))
    )


def _wrong_value(symptoms: _Symptoms) -> bool:
    return bool(Rule(symptoms.gradient.parent).exceeds(symptoms.value).any())


def _backward_overflow(symptoms: _Symptoms) -> bool:
    failing = Rule(symptoms.gradient).exceeds(symptoms.approach)
    turns_gross = _is_gross(symptoms.worst)[0] or _is_gross(symptoms.approach).any()
    return bool(turns_gross) and symptoms.starts_at_an_extreme(failing)


def _backward_cancellation(symptoms: _Symptoms) -> bool:
    """On the way to the worst point the errors grow gradually."""
    approach = symptoms.approach
    errors = approach.error[Rule(symptoms.gradient).exceeds(approach) & ~_is_gross(approach)]
    return len(errors) >= 4 and bool(np.ptp(np.log2(errors)) > 3)


_CAUSES: dict[str, tuple[Callable[[_Symptoms], bool], str]] = {
    "kink": (_kink, "abs, min, max or a clamp changes branch at this exact point; use where"),
    "no gradient": (_detached, "the result is cut off from this argument, as by detach"),
    "unused branch": (
        _unused_branch,
        "NaN, as 0 times the infinite slope of a branch that `where` did not choose",
    ),
    "wrong value": (_wrong_value, "the function's value is wrong here too, so mend that first"),
    "backward overflow": (
        _backward_overflow,
        "a step of the backward pass overflows or underflows, but the gradient does not",
    ),
    "backward cancellation": (
        _backward_cancellation,
        "autodiff adds up terms that nearly cancel, or magnifies a rounding error",
    ),
}


def diagnose(gradient: Gradient, worst: Evidence, probe: Probe) -> tuple[str, str] | None:
    """Return the first cause whose signature fits, and what it means."""
    symptoms = _Symptoms(gradient, worst, probe)
    return next(((cause, text) for cause, (fits, text) in _CAUSES.items() if fits(symptoms)), None)
