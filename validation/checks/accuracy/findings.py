"""Reads the findings and the trusted ranges off the map."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise, product
from operator import itemgetter
from typing import Any

import numpy as np

from ...catalog import Function
from ...catalog.points import Floats, Mask, same
from ...targets.protocol import Reply
from ...targets.ways import USUAL, Way
from . import causes, cells
from .causes import Cause, Probe, Run, Sample
from .errormap import ErrorMap, Source, runs, soundness
from .errors import Evidence, describe, oddness
from .result import Finding, Stretch
from .rule import Rule

_MOST_RUNS = 8
_NEARBY = 2  # steps
_MOST_TRUSTED = 3
_WIDEST_GAP = 3  # binades without a point
_KINDS: dict[int, Any] = {Reply.UNSUPPORTED: "declined", Reply.RAISED: "raised"}
_DECLINING = "a target may leave out a function, a dtype or a parameter, but not some x"


def findings(errors: ErrorMap, points: Evidence, probe: Probe) -> tuple[Finding, ...]:
    """Report the failures that the verdict covers, the most urgent first, and then the rest."""
    rule, sources, ranked = errors.rule, list(errors.parts), []
    shown: dict[int, Floats] = {}
    for _, shares in groupby(_shares(rule, points, sources, probe), key=itemgetter(0)):
        earlier = {reply: sizes.copy() for reply, sizes in shown.items()}
        for _, cause, share in shares:
            share = share.select(rule.covers(share))
            if not len(share):
                continue
            steps, sizes, reply = cells.step_of(share.cell), rule.errors(share), share.reply[0]
            for offset in range(-_NEARBY, _NEARBY + 1):
                line = shown.setdefault(reply, np.zeros(cells.STEPS))
                np.maximum.at(line, (steps + offset).clip(0, cells.STEPS - 1), sizes)
            # A run goes on between its points.
            known, span = np.unique(steps), np.arange(steps.min(), steps.max())
            line[span] = np.where(line[span], line[span], line[known[np.searchsorted(known, span)]])
            # A fault of the axis is no news with parameters, nor in another way of calling.
            news = share.select(
                sizes > 2**_NEARBY * earlier[reply][steps] if reply in earlier else slice(None)
            )
            if len(news):
                ranked.append((_urgency(rule, cause, news), _finding(errors, cause, news)))
    found = [finding for _, finding in sorted(ranked, key=lambda pair: pair[0])]
    found = [each for n, each in enumerate(found) if not any(_repeats(each, f) for f in found[:n])]
    is_valid = cells.is_valid(points.cell)
    if len(others := points.select(points.is_failing & ~rule.covers(points) & is_valid)):
        found.append(replace(_finding(errors, Cause(None), others), in_range=False))
    return tuple(found)


def _shares(
    rule: Rule, points: Evidence, sources: list[Source], probe: Probe
) -> Iterator[tuple[tuple[Way, bool], Cause, Evidence]]:
    """Cut the failures of each way, on the axis and off it, into runs, and each run by cause."""
    points = points.select(rule.in_range(points))
    ways = np.array([source.way for source in sources])
    failing_ways = dict.fromkeys([USUAL, *ways[np.unique(points.source[points.is_failing])]])
    for family in product(failing_ways, (True, False)):
        way, is_on_axis = family
        is_member = (ways == way)[points.source] & (cells.is_on_axis(points.cell) == is_on_axis)
        members = points.select(is_member)
        passing = Sample(rule.function, members.select(~members.is_failing))
        for indices in runs(rule, members, members.is_failing, _MOST_RUNS):
            failures = Sample(rule.function, evidence := members.select(indices))
            run = Run(failures, failures, passing, probe)
            shares = [(Cause(None), evidence.reply == reply) for reply in _KINDS]
            if way == USUAL:
                shares += causes.explain(run)
            else:
                shares.append((causes.of_way(run, way), evidence.reply == Reply.VALUE))
            yield from ((family, cause, evidence.select(s)) for cause, s in shares if s.any())


def _urgency(rule: Rule, cause: Cause, failures: Evidence) -> tuple[Any, ...]:
    """Put refusals first, then the narrowest scope, the axis, and the largest error."""
    is_edge = cause.name in ("wrong endpoint", "no domain check")
    return (
        cause is causes.TOO_FEW_DIGITS,
        -int(failures.reply[0]),
        int(cells.scope_of(failures.cell).min()),
        is_edge,
        not cells.is_on_axis(failures.cell[0]),
        cause.name is None,
        not _is_gross(rule, failures).any(),
        oddness(rule.function, failures.args)[example_of(rule, failures)],
    )


def _repeats(finding: Finding, earlier: Finding) -> bool:
    """Say whether a finding only shows an earlier one again, with parameters."""
    own, other = finding.stretch, earlier.stretch
    if not (own and other and own.has_parameters and not other.has_parameters):
        return False
    overlaps = own.low <= other.high and other.low <= own.high
    is_named = finding.cause is not None or finding.kind != "inaccurate"
    return overlaps and is_named and (finding.kind, finding.cause) == (earlier.kind, earlier.cause)


def _is_gross(rule: Rule, failures: Evidence) -> Mask:
    """Say where a result has no right digit, even if the truth is subnormal and has few."""
    size = np.abs(failures.expected.astype(np.float64))
    digits = np.fmin(size / rule.format.ulp(size), 2.0**rule.format.precision)
    return np.asarray(rule.errors(failures) >= np.maximum(digits, 1) / 4)


def example_of(rule: Rule, failures: Evidence) -> np.intp:
    """Choose the roundest failure with no right digit, or else within two digits of the worst."""
    errors, among = rule.errors(failures), _is_gross(rule, failures)
    among = among if among.any() else errors >= errors.max() / 100
    return np.where(among, oddness(rule.function, failures.args), np.inf).argmin()


def stretch_of(function: Function, points: Evidence) -> Stretch | None:
    """Say where some points lie."""
    inside = points.select(cells.is_valid(points.cell))
    if not len(inside):
        return None
    where = function.position(inside.args)
    has_parameters = bool(function.variables) and not function.is_standard(inside.args).all()
    return Stretch(float(where.min()) + 0, float(where.max()) + 0, has_parameters)


def _finding(errors: ErrorMap, cause: Cause, failures: Evidence) -> Finding:
    rule, function, index = errors.rule, errors.rule.function, example_of(errors.rule, failures)
    source, reply = list(errors.parts)[failures.source[index]], failures.reply[index]
    sizes, example = rule.errors(failures), describe(function, failures, index)
    is_constant = same(failures.got, failures.got[0]).all() and not 0 < abs(example.got) < np.inf
    explanation = {Reply.UNSUPPORTED: _DECLINING, Reply.RAISED: errors.messages.get(source, "")}
    return Finding(
        kind=_KINDS.get(reply, "inaccurate"),
        stretch=stretch_of(function, failures),
        in_range=True,
        count=int(failures.failed.sum()),
        least_ulp=float(sizes.min()),
        worst=example
        if sizes[index] == sizes.max()
        else describe(function, failures, sizes.argmax()),
        example=example,
        region=source.region,
        way=source.way.words,
        returns=f"{example.got + 0:g}" if is_constant and reply == Reply.VALUE else "",
        cause=cause.name,
        explanation=explanation.get(reply, cause.explanation),
    )


def trusted(rule: Rule, points: Evidence) -> tuple[tuple[float, float], ...]:
    """Return the longest stretches of the axis in which the points tried vouch for the rest."""
    function = rule.function
    axis = points.select(cells.is_on_axis(points.cell) & function.in_domain(points.args))
    if function.joint_coordinate or not len(axis):
        return ()
    steps, x = cells.step_of(axis.cell), axis.args[0].astype(np.float64)
    tried, is_sound = soundness(rule, axis)
    low, high = (x[cells.best_of_each(steps, side * x)] for side in (-1, 1))
    visited = np.unique(steps)
    is_open = is_sound[visited]
    is_linked = is_open[:-1] & is_open[1:] & ~_is_gap(rule, visited, high[:-1], low[1:])
    stretches = [
        (tried[visited[start:stop]].sum(), float(low[start]) + 0, float(high[stop - 1]) + 0)
        for start, stop in pairwise([0, *np.flatnonzero(~is_linked) + 1, len(visited)])
        # Where the truth is always 0 there is nothing to get right.
        if is_open[start] and stop - start > 1
    ]
    long = [each for each in sorted(stretches)[-_MOST_TRUSTED:] if each[0] >= cells.ENOUGH_POINTS]
    return tuple(sorted((low, high) for _, low, high in long))


def _is_gap(rule: Rule, steps: cells.Indices, before: Floats, after: Floats) -> Mask:
    """Say between which steps several binades went untried, though they hold floats."""
    fmt = rule.format
    floats_between = fmt.rank(after).astype(float) - fmt.rank(before).astype(float)
    is_wide = (np.diff(steps) > _WIDEST_GAP + 1) & (floats_between > cells.ENOUGH_POINTS)
    return np.asarray(is_wide & (after > rule.function.support_start))
