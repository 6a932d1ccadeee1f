"""Answers to a batch from a function on arrays, which may refuse the batch for one point in it."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from ..catalog import STANDARD, Function
from ..catalog.formats import format_of
from ..catalog.points import Arguments, Floats, Mask, select
from ..catalog.tolerance import in_range
from ..errors import NoVerdictError, printable
from .protocol import Answers, Reply

Compute = Callable[[Arguments], Floats]

_MAX_RETRIES = 2000
"""Calls spent on finding the bad values among the points of one kind."""

_FEW = 64
_ASKED_ALONE = 8

SCALAR_ADVICE = (
    "If it takes only scalars, wrap it in numpy.vectorize(f, otypes=[float]) in a file like that"
    " of `cauchit-ref adapter python`"
)


def answer(function: Function, compute: Compute, args: Arguments) -> Answers:
    """Ask about all the points at once, and in parts if that is refused."""
    try:
        return Answers.of(compute(args))
    except Exception:
        return _answer_in_parts(function, compute, args)


def answer_each(compute: Compute, args: Arguments, calls: Iterable[NDArray[np.intp]]) -> Answers:
    """Make just these calls. An error counts against all the points of its call."""
    answers = Answers.without_values(len(args[0]), Reply.UNTRIED)
    errors = [_attempt(compute, args, points, answers) for points in calls]
    return Answers(answers.values, answers.replies, next(filter(None, errors), ""))


def _attempt(compute: Compute, args: Arguments, points: NDArray[np.intp], answers: Answers) -> str:
    """Fill in the answers of one call, and return its error, if it raises one."""
    try:
        answers.values[points] = compute(select(args, points))
        answers.replies[points] = Reply.VALUE
    except NotImplementedError:
        answers.replies[points] = Reply.UNSUPPORTED
    except Exception as error:
        answers.replies[points] = Reply.RAISED
        return describe(error)
    return ""


def _answer_in_parts(function: Function, compute: Compute, args: Arguments) -> Answers:
    answers, messages = Answers.without_values(len(args[0]), Reply.UNTRIED), []
    supported = function.in_support(args)
    for kind in _kinds(function, args, supported):
        messages += _bisect(compute, args, kind, answers, excused=not supported[kind[0]])
    # What it took in parts it must take at once, or bisecting would hide a limit on the length.
    taken = np.flatnonzero(answers.replies == Reply.VALUE)
    if len(taken) > 1 and (error := _error(compute, select(args, taken))):
        if _error(compute, select(args, taken[[0, 0]])):
            raise NoVerdictError(f"{function.name} takes no array ({error}). {SCALAR_ADVICE}")
        answers.values[taken], answers.replies[taken] = np.nan, Reply.RAISED
        messages.insert(0, f"{error} (for {len(taken):,} points at once, but not for fewer)")
    return Answers(answers.values, answers.replies, messages[0] if messages else "")


def _error(compute: Compute, args: Arguments) -> str:
    try:
        compute(args)
    except NotImplementedError:
        return ""
    except Exception as error:
        return describe(error)
    return ""


def describe(error: BaseException) -> str:
    """Put an exception on one short line."""
    return printable(" ".join(f"{type(error).__name__}: {error}".split())[:300])


def _kinds(function: Function, args: Arguments, supported: Mask) -> Iterator[NDArray[np.intp]]:
    """Group the points that a function may decline or refuse together, the most important first."""
    named = dict(zip(function.arguments, args, strict=True))
    moved = [named[name] != STANDARD[name] for name in function.parameters]
    # Refusals that can be waived must not use up the retries of other points.
    is_tiny = np.any([(arg != 0) & (abs(arg) < format_of(arg).info.tiny) for arg in args], axis=0)
    marks = [~supported, ~in_range(function, args), *moved, function.is_at_an_end(args), is_tiny]
    kinds = np.packbits(marks, axis=0)[0]
    return (np.flatnonzero(kinds == kind) for kind in np.unique(kinds))


def _bisect(
    compute: Compute, args: Arguments, points: NDArray[np.intp], answers: Answers, *, excused: bool
) -> list[str]:
    """Fill in the answers at some points, and return the errors that single points raised."""
    pending, retries, messages = [points], 0, []
    while pending:
        part, retries = pending.pop(), retries + 1
        error = _attempt(compute, args, part, answers)
        if error and not excused and len(part) == 1:
            messages.append(error)
        elif (
            len(part) > 1
            and not (excused and len(part) > _FEW)
            and (error or _is_mixed(compute, args, part, answers))
        ):
            answers.replies[part] = Reply.UNTRIED
            pending += reversed(np.array_split(part, 2)) if retries < _MAX_RETRIES else ()
    return messages


def _is_mixed(compute: Compute, args: Arguments, part: NDArray[np.intp], answers: Answers) -> bool:
    """Say whether some points were declined only for the company that they kept."""
    if answers.replies[part[0]] != Reply.UNSUPPORTED:
        return False
    some = part[np.linspace(0, len(part) - 1, min(len(part), _ASKED_ALONE)).astype(np.intp)]
    return bool(np.any(answer_each(compute, args, some[:, None]).replies == Reply.VALUE))
