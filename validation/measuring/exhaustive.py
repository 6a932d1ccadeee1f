"""Every float32 input of a function of one variable, in independent pieces."""

from collections.abc import Iterator

import numpy as np

from ..catalog import STANDARD, Function
from ..floats import Arguments, Mask, select
from ..targets.protocol import Answers, Reply, Target
from .evidence import Evidence, Rule, screen
from .survey import Sweep

PIECE = 2**23
"""One sign and one binade."""

PIECES = range(0, 2**32, PIECE)

_BATCH = 2**16


def applies_to(function: Function, dtype: str) -> bool:
    """Say whether all inputs can be tried."""
    return dtype == "float32" and len(function.variables) <= 1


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
    function, kept, message = rule.function, [], ""
    points = right = culprits = 0
    with np.errstate(all="ignore"):
        for args in batches(function, start):
            (answers,) = target.evaluate(function, [args])
            rounded = _certainly_right(function, args, answers)
            others = np.flatnonzero(~rounded)
            if len(others) < _BATCH:
                args, answers = select(args, others), answers.select(others)
            evidence = screen(function, args, answers)
            points += _BATCH - len(others) + len(evidence)
            right += _BATCH - len(others) + int(np.count_nonzero(evidence.right))
            culprits += int(np.count_nonzero(rule.culprits(evidence) & rule.covers(evidence)))
            kept.append(_telling(rule, evidence))
            message = message or answers.message
        return Sweep(points, right, culprits, _telling(rule, Evidence.join(kept)), message)


def _certainly_right(function: Function, args: Arguments, answers: Answers) -> Mask:
    """Most points are right, and one comparison spares them the full screening."""
    if answers.replies.min() == Reply.RAISED == answers.replies.max():
        return ~function.in_support(args)
    got, expected = answers.values.astype(np.float32, copy=False), function.kernel(*args)
    same = (got == expected) | np.isnan(got) & np.isnan(expected)
    return np.asarray(same & (answers.replies == Reply.VALUE))


def _telling(rule: Rule, evidence: Evidence) -> Evidence:
    """Keep the worst points, and the first and last failures, which bound the trusted range."""
    if not len(evidence):
        return evidence
    covered, suspects = rule.covers(evidence), rule.suspects(evidence)
    chosen = [
        evidence.error.argmax(),
        np.where(covered, rule.errors(evidence), 0).argmax(),
        evidence.raised.argmax(),
        suspects.argmax(),
        len(evidence) - 1 - suspects[::-1].argmax(),
    ]
    return evidence.select(np.unique(chosen))
