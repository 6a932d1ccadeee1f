"""The same points again in arrays of other lengths, which may take other paths through a target."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ...catalog.draws import Draws
from ...catalog.formats import format_of
from ...catalog.points import same, select
from ...targets.protocol import Reply, Target
from .evidence import Evidence
from .survey import Survey

ONE, SHORT, LONG = "one element", "short arrays", "long array"
LONG_LENGTH = 2**20 + 4099  # no size of chunk, vector or thread divides it

_SHORT_LENGTHS = (2, 3, 5, 7, 9, 15, 17, 31, 33, 63, 127, 1001)
_ALONE_FROM_EACH_REGION = 4
_POOLED_FROM_EACH_REGION = 256


def vary(target: Target, survey: Survey, fixed: Sequence[Evidence]) -> None:
    """Ask again about fixed points, and add to the survey the answers that have changed."""
    function = survey.function
    usable = [each.select(each.in_range & ~each.raised) for each in fixed]
    alone = Evidence.join([_spread(each, _ALONE_FROM_EACH_REGION) for each in usable])
    _ask_again(target, survey, ONE, alone, list(np.arange(len(alone))[:, None]))

    # A target may refuse a whole array for one point outside the support.
    pool = Evidence.join([_spread(each, _POOLED_FROM_EACH_REGION) for each in usable])
    pool = pool.select(function.in_support(pool.args))
    if len(pool):
        order = np.argsort(Draws(LONG, len(pool), survey.dtype).uniform(), kind="stable")
        while math.gcd(len(order), 10) > 1:  # so that no chunk is a copy of another
            order = order[:-1]
        _ask_again(target, survey, SHORT, pool, list(_short_runs(order)))
        _ask_again(target, survey, LONG, pool, [np.resize(order, LONG_LENGTH)])


def _spread(evidence: Evidence, count: int) -> Evidence:
    """Keep some evenly spaced points, or all of a region that has only a few more."""
    if len(evidence) <= 4 * count:
        return evidence
    return evidence.select(np.linspace(0, len(evidence) - 1, count).astype(np.intp))


def _short_runs(order: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
    start = 0
    for length in _SHORT_LENGTHS:
        yield order.take(np.arange(start, start + length), mode="wrap")
        start += length


def _ask_again(
    target: Target, survey: Survey, name: str, known: Evidence, runs: list[NDArray[np.intp]]
) -> None:
    batches = [select(known.args, run) for run in runs]
    answered = zip(runs, batches, target.evaluate(survey.function, batches), strict=True)
    for run, args, answers in answered:
        unchanged = same(format_of(known.got).round(answers.values), known.got[run])
        changed = np.flatnonzero(~unchanged | (answers.replies != Reply.VALUE))
        if len(changed):
            survey.screen(name, select(args, changed), answers.select(changed))
