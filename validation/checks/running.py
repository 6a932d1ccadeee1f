"""Which checks a target gets, in the order in which a report shows them."""

from ..targets.protocol import Target
from . import coverage, examples
from .accuracy.advice import Adviser
from .accuracy.run import measure
from .accuracy.view import Accuracy
from .check import Check
from .gate import Gate, Measured
from .request import Request
from .sampler.check import judge_samplers
from .workers import Workers


def run_checks(
    target: Target, request: Request, workers: Workers, gate: Gate
) -> tuple[tuple[Check, ...], list[Measured]]:
    """Run them all, or raise `NoVerdictError` if the target lacks what was asked for."""
    checks: list[Check] = [examples.check(request)] if target.is_reference else []
    measured = measure(target, request, workers, gate)
    results = [result for result, _ in measured]
    advised = tuple(map(Adviser.of(target, request, results).advise, results))
    checks.append(Accuracy(request.limit_for(target), advised, request.language_for(target)))
    checks.append(samplers := judge_samplers(target, request, workers))
    for result in samplers.results:
        guard = gate.guard(result.function, result.dtype)
        measured.append((result, guard.assess_sampler(result) if guard and result.tests else None))

    results, expected = [result for result, _ in measured], gate.expected(measured)
    owed = [each.function for each in results if (each.function, each.dtype) in expected]
    coverage.require(target, request, results, owed)
    return (*checks, *gate.compare(measured)), measured
