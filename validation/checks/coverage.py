"""What a run left out. A pass claims only what was judged, and nothing judged is no verdict."""

from collections.abc import Collection, Sequence

from ..errors import NoVerdictError
from ..targets.protocol import Target
from .accuracy.findings import Result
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


def left_out(results: Sequence[Result]) -> list[str]:
    """Name what was asked for but not offered: functions, dtypes, parameters and regions."""
    judged = [result for result in results if result.status != "unsupported"]
    missing = [result for result in results if result.status == "unsupported"]
    parts = [_briefly(missing, results)] if missing else []
    for fixed in dict.fromkeys(result.fixed_parameters for result in judged):
        if fixed:
            chosen = [result for result in judged if result.fixed_parameters == fixed]
            where = "" if len(chosen) == len(judged) else f" for {_briefly(chosen, judged)}"
            parts.append(f"{' and '.join(fixed)} other than the default{where}")
    if empty := list(dict.fromkeys(name for result in judged for name in result.empty_regions)):
        chosen = [result for result in judged if result.empty_regions]
        parts.append(f"regions without a row in {_briefly(chosen, results)}: {', '.join(empty)}")
    return parts


def _briefly(chosen: Sequence[Result], among: Sequence[Result]) -> str:
    """List dtypes first, and count the functions if there are many."""
    found = names(chosen, among)
    if len(found) <= _MOST_NAMES:
        return ", ".join(found)
    dtypes = [name for name in found if any(name == result.dtype for result in chosen)]
    functions = {result.function for result in chosen if result.dtype not in dtypes}
    examples = ", ".join([name for name in found if name not in dtypes][:_MOST_NAMES])
    return ", ".join([*dtypes, f"{count(len(functions), 'function')} ({examples}, ...)"])
