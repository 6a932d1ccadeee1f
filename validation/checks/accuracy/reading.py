"""From the map of one function to its result."""

import numpy as np

from ...catalog.points import Floats, Mask
from ...catalog.region import EVERY_INPUT
from ...catalog.tolerance import SCOPES
from . import cells, plot
from .causes import Probe
from .errormap import ErrorMap
from .errors import Evidence, confirm, describe, oddness
from .findings import findings, trusted
from .result import Point, Result
from .rule import Rule
from .search import EVERY_FLOAT32

_RIVALS = 24
"""How many points the oracle is asked about when the estimates cannot tell which is the worst."""
_RIVALS_IN_A_REGION = 2
_CLEARLY_WORST = 2**12  # ULP, of which half a one makes no difference


def read(errors: ErrorMap, probe: Probe) -> Result:
    """Give the verdict on a map, with all that a report says of it."""
    rule, function, points = errors.rule, errors.rule.function, errors.points()
    covered, found = rule.covers(points), findings(errors, points, probe)
    failing = [finding.kind for finding in found if finding.in_range]
    is_valid = cells.is_valid(points.cell)
    counts = np.bincount(points.source, points.tried, len(errors.parts))
    every = sum(
        count
        for source, count in zip(errors.parts, counts, strict=True)
        if source.region in (EVERY_FLOAT32, EVERY_INPUT)
    )
    scopes = cells.scope_of(points.cell)
    by_scope = [_largest(rule, points, covered & (scopes == n)) for n in range(len(SCOPES))]
    return Result(
        rule.name,
        rule.dtype,
        failing[0] if failing else "passed" if covered.any() else "unsupported",
        rule.limit,
        points=int(counts.sum()),
        correctly_rounded=errors.correctly_rounded,
        unsupported=errors.unsupported,
        standard_only=bool(function.parameters) and errors.defaults == function.parameters,
        fixed_parameters=errors.defaults,
        covered=int(points.tried[covered].sum()),
        exhaustive=len(function.variables) <= 1 and bool(every >= 2**rule.format.bits),
        worst=_worst(rule, points, covered),
        judged_ulp=max(each or 0.0 for each in by_scope),
        everyday_ulp=by_scope[0],
        failing_scope=_failing_scope(points.select(covered & points.is_failing)),
        worst_beyond=_worst(rule, points, ~covered & is_valid),
        regions=_by_region(errors, points),
        findings=found,
        trusted=trusted(rule, points),
        profile=plot.profile(rule, points.select(covered)),
    )


def _rivals(rule: Rule, points: Evidence, errors: Floats, among: Mask, most: int) -> list[int]:
    """Return the points whose true error may be the largest."""
    (indices,) = np.nonzero(among)
    if not len(indices):
        return []
    indices = indices[errors[indices] >= (top := errors[indices].max()) - 1]
    if top == np.inf:
        order = (
            oddness(rule.function, points.select(indices).args) - points.is_failing[indices] * 1e9
        )
        return [int(indices[order.argmin()])]
    most = most if top < _CLEARLY_WORST else 1
    # Those of the largest estimate are taken from all over, since it says no more.
    tops = indices[errors[indices] == top]
    others = indices[errors[indices] < top]
    ranked = np.append(tops[:: 1 + len(tops) // most], others[np.argsort(-errors[others])])
    return list(map(int, ranked[:most]))


def _largest(rule: Rule, points: Evidence, among: Mask) -> float | None:
    if among.any() and not points.error[among].any():
        return 0.5  # all that correct rounding says
    rivals = _rivals(rule, points, rule.errors(points), among, _RIVALS)
    return max((rule.confirm(points, index) for index in rivals), default=None)


def _plain(rule: Rule, points: Evidence, among: Mask, most: int) -> tuple[float, int] | None:
    rivals = _rivals(rule, points, points.error, among, most)
    return max(((confirm(rule.function, points, i)[0], i) for i in rivals), default=None)


def _worst(rule: Rule, points: Evidence, among: Mask) -> Point | None:
    found = _plain(rule, points, among, _RIVALS)
    return found and describe(rule.function, points, found[1])


def _by_region(errors: ErrorMap, points: Evidence) -> dict[str, float]:
    regions, found = np.array([source.region for source in errors.parts]), {}
    for name in dict.fromkeys(regions[np.unique(points.source)].tolist()):
        among = (regions == name)[points.source]
        worst = _plain(errors.rule, points, among & (points.error > 0), _RIVALS_IN_A_REGION)
        found[name] = max(worst[0], 0.5) if worst else 0.5
    return found


def _failing_scope(failures: Evidence) -> str | None:
    return list(SCOPES)[cells.scope_of(failures.cell).min()] if len(failures) else None
