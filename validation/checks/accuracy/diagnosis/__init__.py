"""From the failures of one function to its findings: one for each cause in each region."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from ....catalog.points import concatenate
from .. import advice
from ..confirm import Confirmer
from ..evidence import Evidence, Rule
from ..findings import Finding, Point
from ..survey import EVERY_FLOAT32, Survey
from . import example, sampling
from .causes import Cause, classify
from .sampling import Trouble
from .symptoms import SEVERAL, Indices, Sample, Symptoms

_RAISED = Cause(None, "raised")


def findings(
    survey: Survey, rule: Rule, regions: Mapping[str, Confirmer], line: Evidence
) -> tuple[Finding, ...]:
    """Report errors raised and errors made, those with the most telling example first."""
    troubles = [each for item in regions.items() for each in sampling.troubles(survey, rule, *item)]
    if not troubles:
        return ()
    failures = Sample(rule.function, Evidence.join([each.sample for each in troubles]))
    source = np.repeat(np.arange(len(troubles)), [len(each.sample) for each in troubles])
    symptoms = sampling.symptoms(survey, rule, regions, line, failures)
    covered, shares = rule.covers(failures.evidence), _shares(symptoms)
    reported = np.array([each.is_reported for each in troubles])[source]
    groups = {
        (cause, in_range): indices
        for (cause, share), in_range in product(shares.items(), (True, False))
        if len(indices := share[reported[share] & (covered[share] == in_range)])
    }
    oracle, ranked = Confirmer(rule.function, failures.evidence), []
    for (cause, in_range), (point, rank, near) in _examples(symptoms, groups, oracle).items():
        fix, indices = advice.fix(rule, point, survey.dtype), groups[cause, in_range]
        for number in np.unique(source[indices]):
            trouble, own = troubles[number], indices[source[indices] == number]
            finding = Finding(
                trouble.region,
                "raised" if cause is _RAISED else "inaccurate",
                in_range,
                _count(survey, trouble, len(own)),
                _worst(rule, trouble, oracle, own, int(np.searchsorted(source, number))),
                point,
                cause.name,
                _message(survey, trouble.region) if cause is _RAISED else cause.explanation,
                fix,
            )
            order = not in_range, cause is not _RAISED, rank, number != source[near]
            ranked.append(((*order, -finding.worst.judged_ulp, -finding.count), finding))
    return tuple(finding for _, finding in sorted(ranked, key=lambda pair: pair[0]))


def _shares(symptoms: Symptoms) -> dict[Cause, Indices]:
    raised = symptoms.failures.evidence.raised
    answered = np.flatnonzero(~raised)
    causes = classify(replace(symptoms, failures=symptoms.failures.select(answered)))
    return {_RAISED: np.flatnonzero(raised)} | {c: answered[share] for c, share in causes.items()}


def _examples(
    symptoms: Symptoms, groups: dict[tuple[Cause, bool], Indices], oracle: Confirmer
) -> dict[tuple[Cause, bool], tuple[Point, example.Rank, int]]:
    """Give each group an example, its rank, and the index of the failure nearest to it."""
    rule, failures, chosen, leads = symptoms.rule, symptoms.failures, {}, []
    for (cause, in_range), indices in groups.items():
        group, rivals = failures.select(indices), []
        for _, here in group.sides():
            best, rank = example.choose(rule, group.select(here), is_pervasive=cause.is_pervasive)
            rivals.append((rank, int(indices[here][best])))
        rank, index = min(rivals)
        chosen[cause, in_range] = oracle.point(index), rank, index
        leads += [index for _, index in rivals if in_range]
    if not (symptoms.probe and leads):
        return chosen

    # Try round numbers around the best of each side, and diagnose them along with the rest.
    nearby = (
        example.rounder(rule.function, failures.select(np.array([i])).evidence.args) for i in leads
    )
    tried = symptoms.probe(rule.function, concatenate(nearby))
    tried = tried.select(rule.exceeds(tried) & rule.covers(tried))
    both = Sample(rule.function, Evidence.join([tried, failures.evidence]))
    for cause, share in _shares(replace(symptoms, failures=both)).items():
        if (cause, True) in chosen and len(new := share[share < len(tried)]):
            best, rank = example.choose(rule, both.select(new), is_pervasive=cause.is_pervasive)
            _, to_beat, near = chosen[cause, True]
            if rank < to_beat:
                point = Confirmer(rule.function, tried).point(int(new[best]))
                chosen[cause, True] = point, rank, near
    return chosen


def _worst(rule: Rule, trouble: Trouble, oracle: Confirmer, own: Indices, first: int) -> Point:
    if first in own:
        return trouble.oracle.point(trouble.worst)
    among = np.isin(np.arange(len(oracle.evidence)), own)
    return oracle.point(oracle.largest(among, judged=rule.max_ulp is None) or 0)


def _count(survey: Survey, trouble: Trouble, sampled: int) -> int:
    """Share out a region's failures among its causes as its sample is shared."""
    count = trouble.count
    if trouble.region == EVERY_FLOAT32 and not trouble.sample.raised[0]:
        count = max(count, sum(sweep.failures for sweep in survey.sweeps))
    if sampled < SEVERAL < len(trouble.sample):  # kept for being odd, so they stand for no others
        return sampled
    return count * sampled // len(trouble.sample)


def _message(survey: Survey, region: str) -> str:
    if region == EVERY_FLOAT32:
        return next((sweep.message for sweep in survey.sweeps if sweep.message), "")
    return survey.messages.get(region, "")
