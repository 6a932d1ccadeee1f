"""What a run left out. A pass claims only what was judged, and nothing judged is no verdict."""

from collections.abc import Collection, Iterator, Sequence

from ..catalog import JUDGED, Gradient
from ..errors import NoVerdictError
from ..targets.protocol import Target
from .accuracy.result import Result
from .request import Request
from .wording import count, names

_MOST_NAMES = 4


def require(
    target: Target, request: Request, results: Sequence[Result], expected: Collection[str]
) -> None:
    """Refuse a run that lacks a function asked for by name, or all.

    Functions that a baseline `expected` are left for the gate to fail.
    """
    found = {*expected, *(result.function for result in results if result.status != "unsupported")}
    missing = [name for name in request.named if name not in found]
    if found and not missing:
        return
    function = next(f for f, _ in request.asked if not missing or f.name in missing)
    if any(result.points for result in results if result.function == function.name):
        raise NoVerdictError(
            f"{target.name} has no input of {function.name} that the verdict covers"
        )
    dtype = f" in {request.only_dtype}" if request.only_dtype else ""
    if found:
        problem = f"{target.name} does not offer {', '.join(missing)}{dtype}"
    else:
        problem = f"{target.name} offers none of the functions and dtypes asked for"
    hint = target.how_to_offer(function)
    raise NoVerdictError(f"{problem}; {hint}" if hint else problem)


def rows_left_out(target: Target, results: Sequence[Result]) -> Iterator[str]:
    """Account for the rows of a results file that the verdict does not rest on."""
    asked = {(each.function, each.dtype): each for each in results}
    others = {subject: n for subject, n in target.own_subjects.items() if subject not in asked}
    rows = [(n, asked[subject]) for subject, n in target.own_subjects.items() if subject in asked]
    listed = ", ".join(f"{name} in {dtype}" for name, dtype in others)
    reasons = {
        f"the options leave out {listed}": sum(others.values()),
        'the value is "unsupported"': sum(n - result.points for n, result in rows),
        "it is beyond the verdict's range or scope, or waived": sum(
            r.points - r.covered for _, r in rows
        ),
    }
    return (f"Not judged, because {why}: {count(n, 'row')}." for why, n in reasons.items() if n)


def left_out(results: Sequence[Result]) -> list[str]:
    """Name what is missing from the functions that a target offers, and count the others."""
    judged = [result for result in results if result.status != "unsupported"]
    offered = {_whole(result) for result in judged}
    absent = {_whole(result) for result in results} - offered
    wanted = [result for result in results if _whole(result) in offered]
    # The verdict says so if it lacks a parameter, and then it has no gradient in it either.
    missing = [
        result
        for result in wanted
        if result.status == "unsupported" and not _is_in_fixed_parameter(result, judged)
    ]
    parts = [_briefly(missing, wanted)] if missing else []
    for fixed in dict.fromkeys(result.fixed_parameters for result in judged):
        if fixed:
            chosen = [result for result in judged if result.fixed_parameters == fixed]
            where = "" if len(chosen) == len(judged) else f" for {_briefly(chosen, judged)}"
            parts.append(f"{' and '.join(fixed)} other than the default{where}")
    if empty := list(dict.fromkeys(name for result in judged for name in result.empty_regions)):
        chosen = [result for result in judged if result.empty_regions]
        parts.append(f"regions without a row in {_briefly(chosen, results)}: {', '.join(empty)}")
    return [*parts, f"{count(len(absent), 'function')} that it does not offer"] if absent else parts


def _whole(result: Result) -> str:
    return JUDGED[result.function].part_of or result.function


def _is_in_fixed_parameter(result: Result, judged: Sequence[Result]) -> bool:
    function = JUDGED[result.function]
    return isinstance(function, Gradient) and any(
        each.function == function.part_of
        and function.arguments[function.index] in each.fixed_parameters
        for each in judged
    )


def _briefly(chosen: Sequence[Result], among: Sequence[Result]) -> str:
    """List dtypes first, and count the functions if there are many."""
    found = names(chosen, among)
    if len(found) <= _MOST_NAMES:
        return ", ".join(found)
    dtypes = [name for name in found if any(name == result.dtype for result in chosen)]
    functions = {result.function for result in chosen if result.dtype not in dtypes}
    examples = ", ".join([name for name in found if name not in dtypes][:_MOST_NAMES])
    return ", ".join([*dtypes, f"{count(len(functions), 'function')} ({examples}, ...)"])
