"""The causes. Each takes the failures that carry its signature; the rest get no cause."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ....catalog import Gradient
from ....catalog.points import Mask
from . import example, extremes, gradients, mistakes, rounding
from .symptoms import GROSS, Indices, Symptoms


@dataclass(frozen=True)
class Cause:
    """Why some points fail."""

    name: str | None
    explanation: str = ""
    is_pervasive: bool = False
    """Whether everyday input shows it best, and its large errors only distract."""


UNKNOWN = Cause(None)
_ROUNDING = Cause("accumulated rounding", "several small roundings add up to more than the limit")

CAUSES: dict[Callable[[Symptoms], Mask], Cause] = {
    mistakes.batch_dependence: Cause(
        "array length", "a result depends on the length of its array, or on the rest of it"
    ),
    mistakes.no_domain_check: Cause("no domain check", "the result should be NaN or an error"),
    mistakes.scale_as_loc: Cause(
        "scale taken as loc", "the arguments are (x, scale); pass it on as scale="
    ),
    mistakes.ignored_parameter: Cause(
        "ignored parameter", "the values are those of loc 0 or scale 1"
    ),
    mistakes.wrong_formula: Cause(
        "wrong formula", "everyday values are off by far more than rounding explains"
    ),
    rounding.too_few_digits: Cause(
        "too few digits", "values are cut short when printed; write 17 digits", is_pervasive=True
    ),
    rounding.lower_precision: Cause(
        "lower precision", "a step or a constant has only the digits of float32", is_pervasive=True
    ),
    rounding.inexact_constant: Cause(
        "inexact constant", "a constant such as pi is slightly off", is_pervasive=True
    ),
    rounding.ordinary_rounding: _ROUNDING,
    mistakes.wrong_endpoint: Cause(
        "wrong endpoint", "the value at or past the end of the range is wrong"
    ),
    rounding.cancellation: Cause(
        "cancellation", "a rounding error outgrows the small quantity that matters"
    ),
    mistakes.isolated_point: Cause(
        "single point", "one input is wrong and its neighbours are right, as where branches meet"
    ),
    extremes.flush_to_zero: Cause("flush-to-zero", "subnormal numbers are treated as zero"),
    rounding.exponential_of_logarithm: Cause(
        "exp of a logarithm", "exp, as in exp(logpdf), magnifies the rounding of a large logarithm"
    ),
    extremes.overflow: Cause(
        "intermediate overflow", "a step overflows or underflows, but the result does not"
    ),
    mistakes.truncated_series: Cause(
        "truncated series", "an approximation is used too far from where it is exact"
    ),
    extremes.clamping: Cause(
        "clamping", "the input or the result is clipped or padded to a fixed bound"
    ),
    extremes.underflow: Cause("intermediate underflow", "a subnormal step keeps too few digits"),
    rounding.accumulated_rounding: _ROUNDING,
}
"""Each signature and its cause, in the order in which they are tried."""


def classify(symptoms: Symptoms) -> dict[Cause, Indices]:
    """Share out the failures among the causes, as indices."""
    failures, shares = symptoms.failures, defaultdict[Cause, list[Indices]](list)
    left = np.ones(len(failures), bool)

    def give(cause: Cause, indices: Indices) -> Symptoms:
        shares[cause].append(indices)
        left[indices] = False
        return replace(symptoms, failures=failures.select(left))

    remaining = symptoms
    for cause, indices in _of_autodiff(symptoms):
        remaining = give(cause, indices)
    for signature, cause in CAUSES.items():
        if left.any() and (taken := signature(remaining)).any():
            remaining = give(cause, np.flatnonzero(left)[taken])
    give(UNKNOWN, np.flatnonzero(left))
    return {cause: np.concatenate(parts) for cause, parts in shares.items()}


def _of_autodiff(symptoms: Symptoms) -> Iterator[tuple[Cause, Indices]]:
    """Group a gradient's failures by their look, and probe around the best example of each."""
    function, failures, probe = symptoms.function, symptoms.failures, symptoms.probe
    if not (isinstance(function, Gradient) and probe):
        return
    traits = [
        np.isnan(failures.got),
        failures.is_degenerate,
        failures.relative > GROSS,
        failures.depth < 8,
        failures.on_axis,
        symptoms.rule.covers(failures.evidence),
    ]
    (looks,) = np.packbits(traits, axis=0)
    for look in np.unique(looks):
        alike = np.flatnonzero(looks == look)
        best, _ = example.choose(symptoms.rule, failures.select(alike), is_pervasive=False)
        if found := gradients.diagnose(function, failures.evidence.select(alike[[best]]), probe):
            yield Cause(*found), alike
