"""Signatures of rounding errors that are too large, or that a formula magnifies."""

from collections.abc import Callable
from itertools import product

import numpy as np

from ....catalog.formats import FLOAT32, FLOAT64, format_of
from ....catalog.function import LOC, Function
from ....catalog.points import Arguments, Floats, Mask
from ....catalog.tolerance import largest_term
from .symptoms import (
    GROSS,
    SEVERAL,
    Sample,
    Symptoms,
    grows_with,
    is_quantile,
    loc_and_scale,
    widened,
)

_Move = Callable[[Function, Arguments, int, float], Arguments]

_SINGLE_EPS = float(FLOAT32.info.eps)
# Of the formats that targets calculate in. The last two are long doubles, of x86 and of AArch64.
_EPS = float(FLOAT64.info.eps), _SINGLE_EPS, 2.0**-63, 2.0**-112


def _shifted(function: Function, args: Arguments, index: int, step: Floats | float) -> Arguments:
    """Move a variable so that its probability changes by a step, but not past an end."""
    argument, values = function.signature[index], args[index]
    if argument.is_probability:
        moved = (values + step).clip(0, 1)
    elif argument.is_logarithm:
        lowered = values + np.log1p(np.maximum(step * np.exp(-values), -1))
        moved = np.where(step > 0, np.logaddexp(values, np.log(step)), lowered).clip(max=0)
    else:
        loc, scale = loc_and_scale(function, args)
        z, t = (values - loc) / scale, np.pi * step
        turned = np.where(np.abs(z) > 1, (1 + t / z) / (1 / z - t), (z + t) / (1 - z * t))
        moved = np.where(z * t < 1, scale * turned, np.copysign(np.inf, step))
        # Beside a large loc, the floats are too far apart for so small a move.
        pairs = zip(function.arguments, args, strict=True)
        args = tuple(np.zeros_like(arg) if name == LOC.name else arg for name, arg in pairs)
    return *args[:index], moved, *args[index + 1 :]


def _shifted_by_z(function: Function, args: Arguments, index: int, step: float) -> Arguments:
    """Move a variable |z| times as far, as rounding the sine of the angle atan(z) does."""
    loc, scale = loc_and_scale(function, args)
    return _shifted(function, args, index, step * np.abs((args[index] - loc) / scale).clip(1, 1e30))


def _scaled(function: Function, args: Arguments, index: int, step: float) -> Arguments:
    """Change a variable by a share of itself, as x/scale - loc/scale in effect does."""
    moved = (args[index] * (1 + step)).clip(*function.signature[index].ends)
    return *args[:index], moved, *args[index + 1 :]


class Disturbance:
    """What a small error in the probability, or in the angle atan(z), does to the result.

    Most cancellations in these formulas come to that, whatever the function and its parameters.
    """

    def __init__(self, sample: Sample, step: float, move: _Move = _shifted) -> None:
        function, args = sample.function, sample.args
        self.spread = step * largest_term(function, args)
        """The largest change in the result."""
        self.passes_an_end = sample.nowhere()
        self._sample, self._nearest = sample, np.full(len(sample), np.inf)
        self._centre = loc_and_scale(function, args)[0] if is_quantile(function) else 0
        for index, signed in product(range(len(function.variables)), (-step, step)):
            moved = move(function, args, index, signed)
            value = function.kernel(*moved)
            self.spread = np.fmax(self.spread, np.abs(value - sample.expected))
            self.passes_an_end |= np.isin(moved[index], function.first.ends)
            self.passes_an_end |= moved[index] <= function.support_start
            self._nearest = np.fmin(self._nearest, np.abs(value - self._centre))
        if function.first.is_probability and step < (gap := float(FLOAT64.info.epsneg)):
            # No double near 1 can take so small a step, so scale down the effect of a larger one.
            change = np.abs(function.kernel(args[0] - gap, *args[1:]) - sample.expected)
            self.spread = np.fmax(self.spread, np.where(args[0] > 0.5, change * step / gap, 0))

    def bounds(self, slack: Floats | float) -> Mask:
        """Say which finite results it can account for. Past a pole they may have either sign."""
        sample = self._sample
        near_pole = np.abs(sample.got - self._centre) + slack >= self._nearest
        within = np.where(np.isinf(self.spread), near_pole, sample.miss <= self.spread + slack)
        return within & np.isfinite(sample.got)


def _slack(symptoms: Symptoms) -> Floats:
    """Return the error that the rest of a careful formula may add at each failure."""
    failures = symptoms.failures
    return np.nan_to_num(symptoms.function.max_ulp * symptoms.format.ulp(failures.size), posinf=0)


def cancellation(symptoms: Symptoms) -> Mask:
    """Errors grow as one rounding of a probability predicts, in the format that the target uses."""
    failures, slack = symptoms.failures, _slack(symptoms)
    taken = _cancelled(failures, symptoms.eps, slack, _shifted)
    # Only a limit with no allowance fails a sum whose terms are accurate.
    taken |= (failures.evidence.allowance > 2) & (failures.miss < slack / 2)
    if not taken[moved := ~failures.on_axis].all():
        taken[moved] |= _cancelled(failures.select(moved), symptoms.eps, slack[moved], _scaled)
        taken[moved] |= _expanded_square(failures.select(moved), symptoms.eps)
    others: list[tuple[float, _Move]] = [(eps, _shifted) for eps in _EPS if eps != symptoms.eps]
    if not is_quantile(symptoms.function):
        others.append((symptoms.eps, _shifted_by_z))
    for eps, move in others:
        if (left := ~taken).any():
            taken[left] = _cancelled(failures.select(left), eps, slack[left], move)
    return taken


def _cancelled(failures: Sample, eps: float, slack: Floats, move: _Move) -> Mask:
    disturbance = Disturbance(failures, 4 * eps, move)
    spread, bounded, is_lost = (
        disturbance.spread,
        disturbance.bounds(slack),
        disturbance.passes_an_end,
    )
    gradual = bounded & ~is_lost & (spread > 0) & (spread < 4 * failures.size)
    gradual &= np.abs(failures.got) > float(format_of(failures.evidence.got).info.tiny)

    def grows(witnesses: Mask) -> bool:
        miss, foreseen, size = (each[witnesses] for each in (failures.miss, spread, failures.size))
        is_varied = len(np.unique(failures.got[witnesses])) >= SEVERAL
        return is_varied and grows_with(miss / size, foreseen / size, least_share=2.0**-9)

    taken, elsewhere = failures.nowhere(), failures.nowhere()
    for _, here in failures.sides():
        # Beyond the verdict's range, subnormal steps make errors of every size.
        witnesses = here & (
            failures.on_axis if failures.on_axis.any() else failures.evidence.in_range
        )
        if grows(witnesses & gradual):
            # A formula that is not finite once its probability is lost is so from the first loss.
            not_finite = here & is_lost & ~np.isfinite(failures.got)
            at_once = (not_finite & (failures.depth < 10 - np.log2(eps))).any()
            taken |= here & bounded | not_finite & at_once
        elif grows(here & gradual & failures.evidence.in_range):
            taken |= here & bounded & ~is_lost
        else:
            elsewhere |= here & bounded & (failures.miss > spread / 64)
    # A side with too few failures to show growth shares the cause if their size is right.
    is_residue = (failures.expected == 0) & ~is_lost  # what is left of an exact zero
    return np.asarray(taken | elsewhere & (taken.any() | is_residue))


def _expanded_square(failures: Sample, eps: float) -> Mask:
    """Errors are those of rounding the terms of x^2 - 2*x*loc + loc^2."""
    loc, scale = loc_and_scale(failures.function, failures.args)
    foreseen = 8 * eps * (loc / scale / np.hypot(1, failures.z)) ** 2
    bounded = (failures.relative <= foreseen) | (foreseen > 1)
    gradual = bounded & (foreseen < 1) & (failures.relative > 0) & failures.evidence.in_range
    grows = grows_with(failures.relative[gradual], foreseen[gradual], least_share=2.0**-9)
    return np.asarray(bounded & grows)


def lower_precision(symptoms: Symptoms) -> Mask:
    """Errors are the size of float32's on everyday input, or results are float32 numbers."""
    failures, function = symptoms.failures, symptoms.function
    if symptoms.format.is_narrow:
        return failures.nowhere()
    near = failures.relative < 16 * _SINGLE_EPS
    is_single: Mask = near & (failures.got == FLOAT32.round(failures.got))
    affected = failures.nowhere()
    for sample, where in ((symptoms.usual, ~affected), (symptoms.ordinary, ~failures.on_axis)):
        if len(sample) >= SEVERAL and _is_of_single_size(sample.relative):
            affected |= where
    if not affected.any():
        # The few digits that a cancellation leaves fit a float32 too.
        witnesses = failures.select(is_single)
        too_large = witnesses.miss > Disturbance(witnesses, 64 * symptoms.eps).spread
        return is_single if len(np.unique(witnesses.got[too_large])) >= SEVERAL else affected
    exact, rounded = failures.args, widened(tuple(map(FLOAT32.round, failures.args)))
    taken, split = near.copy(), len(function.variables)
    for variables, parameters in product((exact, rounded), repeat=2):
        converted = function.kernel(*variables[:split], *parameters[split:])
        shift = np.abs(converted - failures.expected)
        taken |= (failures.miss < 2 * shift) & (shift < failures.size)
        for values in (converted, FLOAT32.round(converted).astype(np.float64)):
            # A conversion accounts for gross errors only if the target seldom escapes them.
            is_gross = ~(np.abs(values - failures.expected) < GROSS * failures.size)
            matching = failures.matches(values, 16 * _SINGLE_EPS)
            if SEVERAL * (is_gross & near).sum() <= (is_gross & matching).sum():
                taken |= matching
    return affected & taken


def _is_of_single_size(relative: Floats) -> bool:
    """A float32 pi or 1/pi as a factor is off by about 2^-25; other steps vary more widely."""
    low, median, high = np.quantile(relative, [0.25, 0.5, 0.75])
    least, most = (2.0**-26, 2.0**-23) if high < 1.01 * low else (2.0**-33, 2.0**-21)
    return bool(least < median < most)


def too_few_digits(symptoms: Symptoms) -> Mask:
    """All everyday values are short decimals, and the errors are within their last place."""
    failures, fmt = symptoms.failures, symptoms.format
    values = np.unique(symptoms.usual.got)
    values = values[np.isfinite(values)][:: 1 + len(values) // 64]
    most = int(fmt.info.precision)

    def fewest(style: str) -> float:
        for digits in range(2, most + 1):
            if all(fmt.round(float(f"{value:.{digits}{style}}")) == value for value in values):
                return digits
        return np.inf

    if len(values) < 4 * SEVERAL or not most > 3:
        return failures.nowhere()
    last_place = np.fmax(10.0 ** (1 - fewest("g")) * failures.size, 10.0 ** -fewest("f"))
    return failures.miss <= np.where(last_place > 0, last_place + _slack(symptoms), 0)


def inexact_constant(symptoms: Symptoms) -> Mask:
    """Everyday errors are one small multiple of what a change of pi or log(pi) would cause."""
    usual, failures, function = symptoms.usual, symptoms.failures, symptoms.function
    if len(usual) < SEVERAL or not symptoms.eps < np.median(usual.relative) < GROSS:
        return failures.nowhere()
    errors = usual.got - usual.expected
    shapes = [usual.expected, np.ones(len(usual))]
    if function.variables:
        # A wrong pi stretches the probability, or the angle, about 0, 1/2 or 1.
        step = 2.0**-20
        moved = function.kernel(*_shifted(function, usual.args, 0, step))
        slope = (moved - function.kernel(*usual.args)) / step
        half = np.arctan(usual.z) / np.pi
        shapes += [slope * (half + centre) for centre in (0, 0.5, -0.5)]
        shapes += [slope * (half - np.sign(half) / 2)]
    for shape in shapes:
        low, factor, high = np.nanquantile(errors / shape, [0.15, 0.5, 0.85])
        if high - low < abs(factor) / 2 and abs(factor) < GROSS:
            slack = 4 * abs(factor) * failures.size + _slack(symptoms)
            if shape is shapes[0] or shape is shapes[1]:
                return np.asarray(failures.miss <= slack + 2 * abs(factor) * (shape is shapes[1]))
            disturbance = Disturbance(failures, 2 * abs(factor) + 4 * symptoms.eps)
            is_lost: Mask = disturbance.passes_an_end & np.isnan(failures.got)
            return disturbance.bounds(slack) | is_lost
    return failures.nowhere()


def exponential_of_logarithm(symptoms: Symptoms) -> Mask:
    """Errors in ULP grow as the logarithm of the value does, and stay about that size."""

    def foreseen(sample: Sample) -> Floats:
        _, scale = loc_and_scale(sample.function, sample.args)
        return np.asarray(np.abs(np.log(np.abs(sample.expected))) + 2 * np.abs(np.log(scale)))

    failures, axis = symptoms.failures, symptoms.axis
    tiny, taken = float(symptoms.format.info.tiny), failures.nowhere()
    normal = (np.abs(axis.expected) > tiny) & np.isfinite(axis.expected) & ~axis.is_degenerate
    witnesses = axis.select(normal & (foreseen(axis) > 2))
    for _, here in witnesses.sides():
        errors, logarithms = witnesses.evidence.error[here] + 0.25, foreseen(witnesses)[here]
        if logarithms.max() < 16:  # too narrow a range to tell growth from noise
            continue
        bounded = errors < 8 * logarithms
        if bounded.mean() > 0.9 and grows_with(
            errors[bounded], logarithms[bounded], least_share=1 / 16
        ):
            taken = failures.evidence.error < 8 * foreseen(failures) + symptoms.function.max_ulp
    return taken & ~failures.is_degenerate


def ordinary_rounding(symptoms: Symptoms) -> Mask:
    """Errors are those of careful code, which fail only a limit below the default."""
    return symptoms.failures.evidence.error <= symptoms.function.max_ulp - 0.5


def accumulated_rounding(symptoms: Symptoms) -> Mask:
    """Errors are the tail of those that the target makes all around, and not far past the limit."""

    def errors(sample: Sample) -> Floats:
        return sample.evidence.error / sample.evidence.allowance

    failures, axis, careful = symptoms.failures, symptoms.axis, symptoms.function.max_ulp
    common = np.concatenate([[0], errors(axis), errors(symptoms.ordinary)])
    noise = np.quantile(common[common < careful], 0.98) + 0.5
    slight = errors(failures) <= min(3 * careful, 6 * noise)
    for _, here in failures.sides():
        if len(z := failures.z[slight & here & failures.on_axis]) >= SEVERAL:
            between = axis.select((z.min() <= axis.z) & (axis.z <= z.max()))
            if len(between) >= SEVERAL and np.mean(errors(between) >= careful) > 0.5:
                slight &= ~here
    return np.asarray(slight)
