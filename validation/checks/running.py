"""Which checks a target gets, in the order in which a report shows them."""

from ..targets.protocol import Target
from . import coverage, examples, laws
from .accuracy import pieces
from .accuracy.outcome import Accuracy
from .check import Check
from .gate import Gate
from .request import Request
from .sampler.check import judge_samplers
from .workers import Workers


def run_checks(target: Target, request: Request, workers: Workers, gate: Gate) -> tuple[Check, ...]:
    """Run them all, or raise `NoVerdictError` if the target lacks what was asked for."""
    checks: list[Check] = []
    if target.is_reference:
        checks += [examples.check(request), laws.check(request)]
    measured = pieces.measure(target, request, workers, gate.recorded)
    checks.append(Accuracy(request.limit_for(target), measured, autodiff=bool(target.arrays)))
    checks.append(judge_samplers(target, request, workers))

    results = [result for check in checks for result in check.results]
    expected = [each.function for each in results if (each.function, each.dtype) in gate.recorded]
    coverage.require(target, request, results, expected)
    return (*checks, *gate.compare(results))
