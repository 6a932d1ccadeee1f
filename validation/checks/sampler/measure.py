"""Ask a target for draws, and judge them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ...catalog import FORMATS, SAMPLERS
from ...catalog.points import Arguments, select
from ...catalog.tolerance import EVERYDAY
from ...errors import NoVerdictError
from ...targets import ways
from ...targets.protocol import Answers, Reply, Target, TargetLostError
from ..accuracy.result import Result, Status
from . import criteria, stretches
from .tally import Tally

_ROUNDS = 6
"""Each is a standard batch and a mixed one. A target that is not swept gets half as many."""
_DRAWS_IN_ANOTHER_WAY, _SINGLE_DRAWS = 2**17, 2**10
_OPENING = 64
"""So many draws tell whether a target offers a sampler, and whether its stream starts again."""


@dataclass(frozen=True)
class SamplerResult(Result):
    """One sampler in one dtype. Its `points` are draws, and it has no errors in ULP."""

    tests: tuple[criteria.Outcome, ...] = ()
    has_fixed_seed: bool = False
    """Whether each of its processes gives the same draws, so that another run shows no more."""
    tails: dict[str, list[tuple[float, float]]] = field(default_factory=dict, repr=False)
    """For plots: some probabilities of each tail, with its share of the draws over each."""


def measure(target: Target, name: str, dtype: str, scope: str) -> SamplerResult:
    """Judge one sampler in one dtype."""
    result = partial(SamplerResult, name, dtype, limit=0)
    tally = Tally(SAMPLERS[name], FORMATS[dtype])
    try:
        with np.errstate(all="ignore"):
            has_fixed_seed = _draw(target, tally)
            others = dict(_draw_otherwise(target, tally, scope)) if tally.draws[0] else {}
    except (TargetLostError, _RefusedError) as failure:
        return result(failure.status, detail=failure.detail)
    if not tally.draws[0]:
        return result("unsupported")
    tests, draws = criteria.judge(tally, others), int(tally.draws.sum())
    standard_only = not tally.draws[1:].any()
    return result(
        "inaccurate" if any(each.fault for each in tests) else "passed",
        points=draws,
        covered=draws,
        standard_only=standard_only,
        fixed_parameters=tally.sampler.parameters if standard_only else (),
        tests=tests,
        has_fixed_seed=has_fixed_seed,
        tails=stretches.tails(tally),
    )


class _RefusedError(Exception):
    """The sampler raised an error."""

    status: Status = "raised"

    def __init__(self, detail: str) -> None:
        self.detail = detail


def _draw(target: Target, tally: Tally) -> bool:
    """Fill the tally, and say whether the target has a fixed seed."""
    sampler, standard = tally.sampler, tally.standard_batch()
    opening: Arguments = select(standard.args, slice(_OPENING))
    (trial,) = target.evaluate(sampler, [opening])
    target.require_a_value(sampler, tally.fmt.name, [trial])
    if not _has_draws(trial):
        return False
    rounds = _ROUNDS if target.is_swept else math.ceil(_ROUNDS / 2)
    batches, openings = [standard, tally.mixed_batch()] * rounds, []
    # One call is one process, so a target that seeds itself when it starts gives one stream.
    replies = target.evaluate(sampler, [batch.args for batch in batches])
    for batch, answers in zip(batches, replies, strict=True):
        if not _has_draws(answers):
            continue
        tally.add(batch, answers.values)
        if batch.is_standard:
            first = answers.values[:_OPENING].tolist()
            if first in openings and len(set(first)) > 1:
                raise NoVerdictError(
                    f"{sampler.name} repeats the same draws at every call; seed its generator"
                    " once, outside the function"
                )
            openings.append(first)
    return trial.values.tolist() in openings


def _draw_otherwise(target: Target, usual: Tally, scope: str) -> Iterator[tuple[ways.Way, Tally]]:
    """Ask for a number of draws in each other way of calling."""
    sampler, fmt = usual.sampler, usual.fmt
    tried = [ways.ALIAS, ways.ONE, ways.REUSED, *(ways.SHIFTED if sampler.is_folded else ())]
    if not fmt.is_short:  # plain numbers cannot tell a sampler to stay within a short format
        tried += [ways.PLAIN, ways.SCALARS, *(ways.STRETCHED if scope != EVERYDAY else ())]
    for way in tried if target.takes_arrays and not target.is_reference else ():
        tally = Tally(sampler, fmt, way.loc, way.stretch)
        is_single = way in (ways.ONE, ways.SCALARS)
        batch = tally.mixed_batch(_SINGLE_DRAWS if is_single else _DRAWS_IN_ANOTHER_WAY)
        (answers,) = target.evaluate(sampler, [batch.args], way)
        if np.all(answers.replies == Reply.VALUE):
            tally.add(batch, answers.values)
            yield way, tally


def _has_draws(answers: Answers) -> bool:
    if (answers.replies == Reply.RAISED).any():
        raise _RefusedError(answers.message)
    return bool((answers.replies == Reply.VALUE).all())
