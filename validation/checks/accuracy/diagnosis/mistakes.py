"""Signatures of code that would be wrong in exact arithmetic too."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ....catalog import STANDARD
from ....catalog.points import Floats, Mask, same, select
from .symptoms import GROSS, SEVERAL, Sample, Symptoms

_BATCH = 1024  # a multiple of every vector width
_MARGIN = 64


def no_domain_check(symptoms: Symptoms) -> Mask:
    return ~symptoms.function.in_domain(symptoms.failures.args)


def wrong_endpoint(symptoms: Symptoms) -> Mask:
    function, failures = symptoms.function, symptoms.failures
    variables = failures.args[: len(function.variables)]
    at_end = np.isin(variables, function.first.ends).any(axis=0)
    at_edge = failures.args[0] <= function.support_start
    return np.asarray((at_end | at_edge) & (failures.relative > GROSS))


def _computes(symptoms: Symptoms, mistake: Callable[[Sample], Floats]) -> Mask:
    """Take the failures whose values are those of a mistaken formula, if many are."""
    failures, ordinary = symptoms.failures, symptoms.ordinary
    blatant = ~failures.on_axis & (failures.relative > GROSS) & failures.is_everyday
    if not blatant.any():
        return failures.nowhere()
    if len(ordinary) >= SEVERAL and ordinary.matches(mistake(ordinary)).mean() > 0.9:
        return ~failures.on_axis
    # It may be a fast path that makes the mistake.
    taken = failures.matches(mistake(failures), 0) & ~failures.on_axis
    is_varied = len(np.unique(failures.got[taken & blatant])) >= SEVERAL
    return taken & (is_varied and taken[blatant].mean() > 0.5)


def ignored_parameter(symptoms: Symptoms) -> Mask:
    function = symptoms.function

    def without(ignored: tuple[str, ...], sample: Sample) -> Floats:
        pairs = zip(function.arguments, sample.args, strict=True)
        return np.asarray(function.kernel(*(STANDARD[n] if n in ignored else a for n, a in pairs)))

    taken = symptoms.failures.nowhere()
    if function.variables:
        for ignored in {*((name,) for name in function.parameters), function.parameters} - {()}:
            taken |= _computes(symptoms, partial(without, ignored))
    return taken


def scale_as_loc(symptoms: Symptoms) -> Mask:
    """The everyday values of a half-Cauchy function are those of the standard one, shifted."""
    function, usual, failures = symptoms.function, symptoms.usual, symptoms.failures
    if len(usual) < SEVERAL or function.arguments[1:] != ("scale",):
        return failures.nowhere()
    x = usual.args[0]
    shifts = function.kernel(x - 1, 1), function.kernel(x, 1) + 1
    return np.full(len(failures), any(usual.matches(each).mean() > 0.9 for each in shifts))


def wrong_formula(symptoms: Symptoms) -> Mask:
    """Much of the everyday input is grossly wrong, which leaves nothing else to be learnt."""
    failures = symptoms.failures
    for sample, affected in (
        (symptoms.usual, ~failures.nowhere()),
        (symptoms.ordinary, ~failures.on_axis),
    ):
        # Most of the narrowest formats' values are some percent off after one cancellation.
        wrong = sample.relative > max(GROSS, 64 * symptoms.eps)
        if wrong.sum() >= SEVERAL and wrong.mean() > 0.3:
            return affected
    return failures.nowhere()


def batch_dependence(symptoms: Symptoms) -> Mask:
    """Points that were far off are mended by asking again, in the middle of another array."""
    failures, rule = symptoms.failures, symptoms.rule
    errors, count = rule.errors(failures.evidence), len(failures)
    far_off = errors > 256 * rule.limit
    if not (symptoms.probe and far_off.any()):
        return failures.nowhere()
    asked = np.pad(np.arange(count), (_MARGIN, _MARGIN + -(count + 2 * _MARGIN) % _BATCH), "edge")
    again = symptoms.probe(symptoms.function, select(failures.evidence.args, asked))
    if len(again) < len(asked):
        return failures.nowhere()
    again = again.select(slice(_MARGIN, _MARGIN + count))
    changed = ~same(again.got, failures.evidence.got)
    mended = far_off & (256 * rule.errors(again) < errors)
    # Where a cancellation magnifies a last bit that varies, a few points are mended by luck.
    return changed if 2 * mended.sum() > (changed & far_off).sum() else failures.nowhere()


def isolated_point(symptoms: Symptoms) -> Mask:
    """One value on the axis is far off, and the floats next to it are right."""
    failures, rule, line = symptoms.failures, symptoms.rule, symptoms.line
    taken = failures.on_axis & (rule.errors(failures.evidence) > 64 * rule.limit)
    x, where = line.args[0], failures.evidence.args[0]
    if not (taken.any() and len(line)):
        return failures.nowhere()
    adjacent = failures.nowhere()
    for start, step in (
        (np.searchsorted(x, where, "left") - 1, -1),
        (np.searchsorted(x, where, "right"), 1),
    ):
        beside = [line.select((start + n * step).clip(0, len(x) - 1)) for n in range(SEVERAL)]
        taken &= np.all([rule.errors(each) < 16 * rule.limit for each in beside], axis=0)
        adjacent |= (
            np.abs(symptoms.format.rank(beside[0].args[0]) - symptoms.format.rank(where)) < 2
        )
    return np.isin(failures.z, failures.z[taken & (adjacent | np.isin(failures.z, (-1, 0, 1)))])


def truncated_series(symptoms: Symptoms) -> Mask:
    """The error falls as a power of |z| towards 0 or infinity, with none of rounding's noise."""
    failures = symptoms.failures
    taken = failures.nowhere()
    for _, here in failures.sides():
        usable = here & failures.on_axis & (failures.relative < 1)
        clear = usable & (symptoms.rule.errors(failures.evidence) > 4 * symptoms.rule.limit)
        depth, digits = failures.depth[clear], np.log2(failures.relative[clear])
        if len(np.unique(depth)) < SEVERAL or not np.ptp(digits) > 2 or np.ptp(depth) == np.inf:
            continue
        slope, start = np.polyfit(depth, digits, 1)
        if slope < -0.75 and np.quantile(np.abs(start + slope * depth - digits), 0.9) < 0.25:
            foreseen = 2 ** (start + slope * failures.depth) + symptoms.rule.limit * symptoms.eps
            taken |= (
                here & (failures.depth > depth.min() - 0.5) & (failures.relative < 4 * foreseen)
            )
    return taken
