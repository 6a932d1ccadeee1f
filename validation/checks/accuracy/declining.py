"""What a target declined. It may keep a parameter at its default, but not leave out some x."""

from collections.abc import Iterator, Mapping

import numpy as np

from ...catalog import STANDARD, Function
from ...catalog.points import Arguments, concatenate, extremeness, select
from ...targets.protocol import Answers, Reply
from .confirm import Confirmer
from .evidence import Evidence, Rule, screen
from .findings import Finding
from .survey import Survey

_RULE = "a target may leave out a function, a dtype or a parameter, but not some x"
_TRIED_ALONE = 32


def fixed_parameters(function: Function, answered: Evidence) -> tuple[str, ...]:
    """Return the parameters that have their defaults at every valid point that was answered."""
    valid = function.in_support(answered.args)
    columns = dict(zip(function.arguments, answered.args, strict=True))
    return tuple(
        name
        for name in function.parameters
        if not (valid & (columns[name] != STANDARD[name])).any()
    )


def unexcused(survey: Survey, fixed: tuple[str, ...]) -> dict[str, Evidence]:
    """Return the declined points that neither a fixed parameter nor the support excuses."""
    function, found = survey.function, {}
    for region, batches in survey.declined.items():
        args = concatenate(batches)
        owed = function.in_support(args)
        for name in fixed:
            owed &= args[function.arguments.index(name)] == STANDARD[name]
        if count := int(np.count_nonzero(owed)):
            no_values = Answers.without_values(count, Reply.RAISED)
            found[region] = screen(function, select(args, owed), no_values)
    return found


def findings(survey: Survey, rule: Rule, declined: Mapping[str, Evidence]) -> Iterator[Finding]:
    """Report each region in which the verdict covers a declined point, the emptiest first."""

    def answered(region: str) -> int:
        return survey.fixed_points.get(region, 1)

    for region in sorted(declined, key=answered):
        evidence = declined[region].select(rule.covers(declined[region]))
        if len(evidence):
            point = Confirmer(survey.function, evidence).point(_mildest(survey, evidence.args))
            yield Finding(region, "declined", True, len(evidence), point, point, None, _RULE, None)


def _mildest(survey: Survey, args: Arguments) -> int:
    """Prefer a point that is declined on its own, and not for the company that it kept."""
    order = np.argsort(extremeness(args), kind="stable")
    for index in order[:: 1 + len(order) // _TRIED_ALONE] if survey.probe else ():
        if survey.probe and not len(
            survey.probe(survey.function, select(args, slice(index, index + 1)))
        ):
            return int(index)
    return int(order[0])
