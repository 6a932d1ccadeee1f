"""Every float32 input of a function of one variable, in independent pieces."""

from collections.abc import Iterator

import numpy as np

from ...catalog import STANDARD, Function
from ...catalog.points import Arguments, Mask, concatenate, same, select
from ...targets.protocol import Answers, Reply, Target
from .errormap import badness
from .evidence import Evidence, Rule, screen
from .survey import Sweep

PIECE = 2**23
"""One sign and one binade."""

PIECES = range(0, 2**32, PIECE)

DTYPE = "float32"

_BATCH = 2**17


def applies_to(function: Function, dtype: str) -> bool:
    """Say whether all inputs can be tried."""
    return dtype == DTYPE and len(function.variables) <= 1


def batches(function: Function, start: int) -> Iterator[Arguments]:
    """Yield the piece that starts at a bit pattern, at loc 0 and scale 1."""
    constants = [
        np.broadcast_to(np.float32(STANDARD[name]), _BATCH) for name in function.arguments[1:]
    ]
    counter = np.arange(_BATCH, dtype=np.uint32)
    for first in range(start, start + PIECE, _BATCH):
        yield (counter + first).view(np.float32), *constants


def sweep(target: Target, rule: Rule, start: int) -> Sweep:
    """Try one piece on a target."""
    function, message = rule.function, ""
    kept: list[Evidence] = []
    points = right = failures = 0
    declined: list[Arguments] = []
    with np.errstate(all="ignore"):
        for args in batches(function, start):
            (answers,) = target.evaluate(function, [args])
            message = message or answers.message
            unsupported = np.flatnonzero(answers.replies == Reply.UNSUPPORTED)
            declined.append(select(args, unsupported[:1]))
            rounded, wild = _triage(function, args, answers)
            if kept and rounded.all():  # screening even no points costs as much as the triage
                points, right = points + _BATCH, right + _BATCH
                continue
            others = np.flatnonzero(~(rounded | wild))
            if len(others) < _BATCH:
                args, answers = select(args, others), answers.select(others)
            evidence = screen(function, args, answers)
            points += _BATCH - len(others) + len(evidence)
            right += int(np.count_nonzero(rounded) + np.count_nonzero(evidence.right))
            failing = rule.exceeds(evidence) & rule.covers(evidence)
            failures += _BATCH if wild.any() and failing.all() else int(np.count_nonzero(failing))
            kept.append(_telling(rule, evidence))
        return Sweep(
            points,
            right,
            failures,
            _telling(rule, Evidence.join(kept)),
            message,
            (concatenate(declined),),
        )


def _triage(function: Function, args: Arguments, answers: Answers) -> tuple[Mask, Mask]:
    """Find the points that need no screening: those right, and most of a batch wholly wild.

    If every point is wrongly NaN or infinite, or wrongly not, the first and last speak for all.
    """
    nowhere = np.zeros(_BATCH, bool)
    if answers.replies.min() == Reply.RAISED == answers.replies.max():
        return ~function.in_support(args), nowhere
    got, expected = answers.values.astype(np.float32, copy=False), function.kernel(*args)
    answered = answers.replies == Reply.VALUE
    wild = answered & (np.isfinite(got) != np.isfinite(expected))
    if not wild.all():
        return same(got, expected) & answered, nowhere
    wild[[0, -1]] = False
    return nowhere, wild


def _telling(rule: Rule, evidence: Evidence) -> Evidence:
    """Keep the worst points, and the first and last failures, which bound the trusted range."""
    if not len(evidence):
        return evidence
    covered, doubtful = rule.covers(evidence), rule.may_exceed(evidence)
    chosen = [
        evidence.error.argmax(),
        np.where(covered, rule.errors(evidence), 0).argmax(),
        evidence.raised.argmax(),
        badness(rule.function, evidence).argmax(),
        doubtful.argmax(),
        len(evidence) - 1 - doubtful[::-1].argmax(),
    ]
    return evidence.select(np.unique(chosen))
