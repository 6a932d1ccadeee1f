"""Which points a target is asked about: the fixed ones, a sweep, and then around the worst."""

import math

import numpy as np

from ...catalog import FORMATS, Function, Region
from ...catalog.formats import format_of
from ...catalog.points import Arguments, select
from ...catalog.region import EVERY_INPUT
from ...targets.protocol import Reply, Target
from . import lengths, reference_sweep
from .evidence import Evidence, Rule, examine, screen
from .survey import Survey

POINTS = 2**20
"""The sweep of one function in one dtype, shared evenly between its regions."""

SEED = 1

_BATCH = 2**15  # stays in the cache, and within the timeout of a slow target
_BY_ORACLE = 1300  # points of a function, shared evenly between its regions
_LEADS = 4
_PIECES = 256


def search(target: Target, rule: Rule, dtype: str) -> Survey:
    """Gather evidence on one function."""
    function, survey = rule.function, Survey(rule.function, dtype)
    if not target.may_offer(function):
        return survey
    first, fixed = list(target.first_answers(function, dtype)), []
    if all(np.all(answers.replies == Reply.UNSUPPORTED) for _, _, answers in first):
        return survey
    for name, args, answers in first:
        fixed.append(survey.screen(name, args, answers))
        survey.mark_fixed(name, args)
    if not target.is_swept:
        return survey

    def ask(region: Region, points: Arguments) -> list[Evidence]:
        starts = range(0, len(points[0]), _BATCH)
        batches = [select(points, slice(start, start + _BATCH)) for start in starts]
        answered = zip(batches, target.evaluate(function, batches), strict=True)
        return [survey.screen(region.name, args, answers) for args, answers in answered]

    survey.probe = lambda asked, args: screen(asked, args, *target.evaluate(asked, [args]))
    if target.takes_arrays:
        lengths.vary(target, survey, fixed)
    answered = [
        region
        for region, evidence in zip(function.regions_in(dtype), fixed, strict=True)
        if not (region.costly or evidence.raised.all())
    ]
    budget = POINTS
    for region in (each for each in answered if each.listed):
        rest = select(region.points(dtype, POINTS), slice(region.size(FORMATS[dtype].info), None))
        budget -= sum(map(len, ask(region, rest))) // 2
    is_axis_done = FORMATS[dtype].is_short and len(function.variables) == 1
    swept = [each for each in answered if not (each.listed or (each.standard and is_axis_done))]
    for region in swept:
        ask(region, region.points(dtype, math.ceil(budget / len(swept)), seed=SEED))
        # Split the bit patterns around the worst few points, keep the worst pieces, repeat.
        leads = Evidence.join([_leads(rule, batch) for batch in survey.batches[region.name]])
        width = 2 ** (FORMATS[dtype].precision - 1)
        while width and len(leads := _leads(rule, leads)) and leads.error.max() < np.inf:
            nearby = _around(leads.args, width)
            leads = Evidence.join([leads, *ask(region, select(nearby, region.holds(nearby)))])
            width //= _PIECES
    return survey


def search_by_oracle(target: Target, function: Function, dtype: str, *, thinned: bool) -> Survey:
    """Gather evidence on the kernels: each region's fixed points, or an even sample of them."""
    survey, share = Survey(function, dtype), _BY_ORACLE / len(function.regions)
    for region in function.regions_in(dtype):
        args, check = region.points(dtype), examine
        if region.name == EVERY_INPUT:
            check = reference_sweep.examine_many
        elif thinned:
            args = select(args, slice(None, None, math.ceil(len(args[0]) / share)))
        (answers,) = target.evaluate(function, [args])
        survey.add(region.name, check(function, args, answers.values))
        survey.mark_fixed(region.name, args)
    return survey


def _leads(rule: Rule, evidence: Evidence) -> Evidence:
    """Keep the worst few of the points that are not correctly rounded."""
    errors = np.where(evidence.right, 0, rule.errors(evidence))
    worst = []
    for _ in range(min(_LEADS, int(np.count_nonzero(errors)))):
        worst.append(errors.argmax())
        errors[worst[-1]] = 0
    return evidence.select(np.array(worst, np.intp))


def _around(leads: Arguments, width: int) -> Arguments:
    """Spread the first argument evenly over `width` floats around each lead."""
    x, *others = leads
    step, half = width // _PIECES | 1, min(width, _PIECES) // 2
    offsets = step * np.array([*range(-half, 0), *range(1, half + 1)])
    fmt = format_of(x)
    last = fmt.rank(fmt.info.max)
    ranks = (fmt.rank(x).clip(width - last, last - width)[:, None] + offsets).ravel()
    return fmt.at_rank(ranks), *(np.repeat(other, len(offsets)) for other in others)
