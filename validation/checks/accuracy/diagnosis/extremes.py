"""Signatures of trouble at the ends of the range of floats, or at bounds that the code sets."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from ....catalog import FORMATS
from ....catalog.function import SCALE
from ....catalog.points import Floats, Mask
from .rounding import Disturbance
from .symptoms import GROSS, SEVERAL, Sample, Symptoms, is_quantile, loc_and_scale

_POWERS = np.array([1, 2, 3, 4])  # the second derivative of the inverse link has a fourth power
_CONSTANTS = 6  # the binades by which factors such as 2*pi^2 can move a step


def _steps(sample: Sample, powers: NDArray[np.int64] = _POWERS) -> Floats:
    """Return the base-2 logarithms of the steps that a formula may take, one row for each."""
    function, args = sample.function, sample.args
    loc, scale = loc_and_scale(function, args)
    s, variables = np.log2(scale), args[: len(function.variables)]
    rows = [*np.outer(powers, s), np.log2(np.abs(sample.expected)), np.log2(sample.size)]
    for x in variables:
        if is_quantile(function):
            z = np.where(np.isinf(sample.z), 2.0**12, np.log2(np.abs(sample.z)))
        else:
            z = np.where(x == loc, 0, np.log2(np.abs(x / 2 - loc / 2)) + 1 - s)
            rows += [np.log2(np.abs(each)) - s for each in (x, loc)]
        rows += [*np.outer(powers, z), *np.outer(powers, z + s), 2 * z + s]
    return np.where(np.isfinite(rows), rows, 0.0)


def _saturates(sample: Sample) -> Mask:
    """Say where the result is what it would be if a step had become 0 or infinite."""
    function, (x, *others) = sample.function, sample.args
    saturated = sample.is_degenerate.copy()
    if function.variables:
        for end in (*function.first.ends, loc_and_scale(function, sample.args)[0]):
            saturated |= sample.matches(function.kernel(np.full_like(x, end), *others), 0)
    return saturated & (sample.relative > 0)


def flush_to_zero(symptoms: Symptoms) -> Mask:
    """Wherever one quantity is subnormal it acts as 0, and nowhere else."""
    failures, tiny = symptoms.failures, float(symptoms.format.info.tiny)

    def quantities(sample: Sample) -> list[tuple[Floats, Mask]]:
        """Pair each quantity with the points at which the result is as if it were 0."""
        flushed = [np.where(np.abs(arg) < tiny, 0, arg) for arg in sample.args]
        least = np.min([np.where(arg == 0, np.inf, np.abs(arg)) for arg in sample.args], axis=0)
        return [
            (least, sample.matches(sample.function.kernel(*flushed)) | sample.is_degenerate),
            (np.abs(sample.expected), sample.got == 0),
            (2**-sample.depth, _saturates(sample)),
        ]

    taken, axis = failures.nowhere(), symptoms.axis
    if not (failures.is_degenerate | (quantities(failures)[0][0] < tiny)).any():
        return taken
    gross = (axis.relative > GROSS) & (axis.evidence.error > symptoms.rule.limit)
    for (small, vanishes), (along, vanishes_along) in zip(
        quantities(failures), quantities(axis), strict=True
    ):
        subnormal = (along > 0) & (along < tiny)
        normal = (along > 8 * tiny) & (along < tiny * 2.0**32)
        for side, here in failures.sides():
            near = axis.side == side
            if (
                (near & subnormal & gross & (along > tiny / 64)).any()
                and vanishes_along[near & subnormal].all()
                and (near & normal & ~gross & ~axis.is_degenerate).any()
                and not (near & normal & gross & vanishes_along).any()
            ):
                taken |= (here | ~failures.on_axis) & (small < 4 * tiny) & vanishes
    return taken


def overflow(symptoms: Symptoms) -> Mask:
    """The result saturates from a size at which a power leaves the range, and from there on."""
    failures, axis, info = symptoms.failures, symptoms.axis, symptoms.format.info
    taken = _saturates(failures)
    edges = np.concatenate([end / _POWERS for end in (info.maxexp, info.nmant - info.minexp)])
    for side, on_side in failures.sides():
        if not (here := on_side & taken & failures.on_axis).any():
            continue
        near = axis.select((axis.side == side) & np.isfinite(axis.depth))
        onset, sound = failures.depth[here].min(), (near.relative < GROSS) & ~near.is_degenerate
        before = near.depth[sound & (near.depth < onset)].max(initial=0)
        recovers = (sound & (near.depth > onset + 1) & ~_saturates(near)).any()
        at_an_edge = ((before - _CONSTANTS / 2 < edges) & (edges < onset + _CONSTANTS / 2)).any()
        if recovers or not at_an_edge:
            taken &= ~(on_side & (failures.depth >= onset))
    return np.asarray(
        taken & (np.abs(_steps(failures)).max(axis=0) >= info.maxexp - _CONSTANTS - 2)
    )


def underflow(symptoms: Symptoms) -> Mask:
    """The error is what rounding some subnormal step would cause."""
    failures, info = symptoms.failures, symptoms.format.info
    spare = info.nmant - info.minexp - np.abs(_steps(failures, _POWERS[:2]))  # the bits it keeps
    lost = np.where((spare > -_CONSTANTS) & (spare < info.nmant + 2), 2**-spare, 0)
    error = np.fmin(failures.relative, failures.miss)  # a logarithm turns it absolute
    ratio = np.maximum(failures.relative, failures.miss * (failures.size > 1)) / lost
    fits = (error <= 2.0**_CONSTANTS * lost) & (ratio > 2.0**-16)
    fits &= np.isfinite(failures.got)
    # A fault that starts before the step is subnormal has another cause.
    too_soon = ~fits.any(axis=0) & (spare > info.nmant + _CONSTANTS) & (spare < 2 * info.nmant)
    too_soon &= failures.evidence.error > 4 * symptoms.function.max_ulp
    return np.asarray(fits[8 * too_soon.sum(axis=1) < fits.sum(axis=1)].any(axis=0))


def clamping(symptoms: Symptoms) -> Mask:
    """Towards an end of the line the result stops at one value, though it should go on."""
    failures, axis = symptoms.failures, symptoms.axis
    axis = axis.select(np.isfinite(axis.depth) & np.isfinite(axis.expected) & (axis.expected != 0))
    taken = _floored_scale(failures)
    for (side, here), sign in product(failures.sides(), (-1, 1)):
        near = axis.select((axis.side == side) & (np.sign(axis.z) == sign) & ~np.isnan(axis.got))
        outwards = near.select(np.argsort(near.depth))
        if (first := _start_of_plateau(outwards)) is None:
            continue
        bound, (before, onset) = outwards.got[first], outwards.depth[first - 1 : first + 1]
        is_degenerate, beyond = outwards.is_degenerate[first], here & (np.sign(failures.z) == sign)
        if not (failures.got == bound).any():
            continue  # an earlier cause has explained the plateau
        if is_degenerate and onset - before > 4:
            continue  # too few points to tell it from a cancellation
        # The other end may have too few floats to show the same bound for what it is.
        mirrored = (np.abs(failures.got) == abs(bound)) | (failures.got == 1 - bound)
        taken |= (beyond | mirrored) & (failures.depth >= before) & ~np.isnan(failures.got)
        if not is_degenerate:  # a small number may have been added instead
            crossing = outwards.depth[np.abs(outwards.expected - bound).argmin()]
            disturbance = Disturbance(failures, 2.0 ** (1 - crossing))
            is_padded = disturbance.bounds(0) & (failures.miss > disturbance.spread / 64)
            taken |= failures.got == bound
            taken |= beyond & (is_padded | (failures.depth > crossing - 4))
    return taken


def _floored_scale(failures: Sample) -> Mask:
    """Say where the values are those of one larger scale, a power of ten or a format's epsilon."""
    function, (*others, scale) = failures.function, failures.args
    gross = failures.evidence.in_range & (failures.relative > GROSS) & (scale < 1)
    if function.arguments[-1] != SCALE.name or len(np.unique(scale[gross])) < SEVERAL:
        return failures.nowhere()
    power_of_ten = 10 ** np.ceil(np.log10(scale[gross].max()))
    for floor in (power_of_ten, *(2.0 ** (1 - each.precision) for each in FORMATS.values())):
        floored = failures.matches(function.kernel(*others, np.maximum(scale, floor)))
        if floored[gross].mean() > 0.9:
            return floored & (scale < floor)
    return failures.nowhere()


def _start_of_plateau(outwards: Sample) -> int | None:
    """Return the index from which nearly all of some sorted points have one wrong value."""
    values, counts = np.unique(outwards.got[outwards.relative > 0], return_counts=True)
    if not len(values):
        return None
    stuck = np.flatnonzero(outwards.got == values[counts.argmax()])
    is_long = len(np.unique(outwards.expected[stuck])) >= SEVERAL
    reaches_the_end = len(stuck) >= 0.9 * (len(outwards) - stuck[0])
    return int(stuck[0]) if is_long and reaches_the_end and stuck[0] else None
