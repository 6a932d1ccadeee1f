"""Which points a target is asked about: the fixed ones, a sweep, and then around the worst."""

from collections.abc import Sequence

import numpy as np

from ..catalog import Region
from ..floats import Arguments, from_rank, select, to_rank
from ..targets.protocol import Target
from .evidence import Evidence, Rule, screen
from .survey import Survey

POINTS = 2**20
"""The sweep of one function in one dtype, shared evenly between its regions."""

_BATCH = 2**15  # stays in the cache, and within the timeout of a slow target
_LEADS = 4
_PIECES = 256


def search(target: Target, rule: Rule, dtype: str) -> Survey:
    """Gather evidence on one function."""
    function, survey = rule.function, Survey(rule.function, dtype)

    def ask(requests: Sequence[tuple[Region, Arguments]]) -> list[Evidence]:
        replies = target.evaluate(function, [args for _, args in requests])
        return [
            survey.ask(region.name, args, answers)
            for (region, args), answers in zip(requests, replies, strict=True)
        ]

    fixed = ask([(region, region.points(dtype)) for region in function.regions])
    if not target.takes_arrays:
        return survey
    survey.probe = lambda args: screen(function, args, *target.evaluate(function, [args]))
    answered = [
        region
        for region, evidence in zip(function.regions, fixed, strict=True)
        if not (region.listed or region.costly or evidence.raised.all())
    ]
    for region in answered:
        points = region.points(dtype, -(-POINTS // len(answered)), seed=1)
        starts = range(0, len(points[0]), _BATCH)
        ask([(region, select(points, slice(start, start + _BATCH))) for start in starts])
        # Split the bit patterns around the worst few points, keep the worst pieces, repeat.
        leads = Evidence.join([_leads(rule, batch) for batch in survey.batches[region.name]])
        width = 2 ** np.finfo(dtype).nmant
        while width and len(leads := _leads(rule, leads)) and leads.error.max() < np.inf:
            nearby = _around(leads.args, width)
            nearby = select(nearby, region.holds(nearby))
            if len(nearby[0]):
                leads = Evidence.join([leads, *ask([(region, nearby)])])
            width //= _PIECES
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
    last = to_rank(np.array([np.finfo(x.dtype).max]))[0]
    ranks = (to_rank(x).clip(width - last, last - width)[:, None] + offsets).ravel()
    return from_rank(ranks, x.dtype.name), *(np.repeat(other, len(offsets)) for other in others)
