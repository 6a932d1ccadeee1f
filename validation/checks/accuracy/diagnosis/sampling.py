"""The few thousand points, out of a million, that the diagnosis reads."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ....catalog.points import Mask
from ..confirm import Confirmer
from ..evidence import Evidence, Rule
from ..survey import Survey
from .symptoms import Indices, Sample, Symptoms, everyday_points

_SAMPLE = 512  # of a region's failures, beside one of each kind
_WITHOUT_PROBE = 2**15  # an example can then come only from these
_ALONG_AXIS = 2**12


@dataclass(frozen=True)
class Trouble:
    """The failures of one region that are alike in being raised, and in being covered."""

    region: str
    oracle: Confirmer
    count: int
    sample: Evidence
    """The first point is the worst."""
    worst: int
    is_reported: bool
    """Failures beyond the verdict serve only as evidence, in a region that has some within it."""


def troubles(survey: Survey, rule: Rule, region: str, oracle: Confirmer) -> Iterator[Trouble]:
    """Confirm that a region fails, and sample its failures."""
    evidence, most = oracle.evidence, _SAMPLE if survey.probe else _WITHOUT_PROBE
    if not rule.may_exceed(evidence).any():
        return
    covered, failing = rule.covers(evidence), rule.exceeds(evidence)
    for kind in (evidence.raised, ~evidence.raised):
        is_reported = True
        for among in (kind & covered, kind & ~covered):
            if (worst := oracle.worst_failure(rule, among)) is not None:
                others = among & failing
                others[worst] = False
                sample = evidence.select(np.append(worst, _varied(evidence, others, most)))
                yield Trouble(region, oracle, 1 + int(others.sum()), sample, worst, is_reported)
                is_reported = False


def _varied(evidence: Evidence, among: Mask, most: int) -> Indices:
    """Thin some points, but keep one of each size of error at each size of the first argument."""
    indices = np.flatnonzero(among)
    if len(indices) <= most:
        return indices
    place = evidence.args[0][indices].astype(np.float64).view(np.uint64) >> 52  # sign and binade
    size = np.frexp(np.fmin(evidence.error[indices], 2.0**62))[1].clip(min=0) // 8
    one_each = np.full((2**12, 8), -1)
    one_each[place, size] = indices
    return np.union1d(one_each[one_each >= 0], indices[:: len(indices) // most])


def symptoms(
    survey: Survey, rule: Rule, regions: Mapping[str, Confirmer], line: Evidence, failures: Sample
) -> Symptoms:
    """Put beside some failures the samples of all points that signatures compare them with."""
    # Only the fixed points are spread evenly: the others crowd around the worst.
    counts = (survey.fixed_points.get(name, 0) for name in regions)
    parts = [
        each.evidence.select(slice(0, count, 1 + count // (2 * _SAMPLE)))
        for each, count in zip(regions.values(), counts, strict=True)
    ]
    pool = Sample(rule.function, Evidence.join(parts))
    axis = line.select(_varied(line, np.ones(len(line), bool), _ALONG_AXIS))
    usual, ordinary = (everyday_points(pool, standard=each) for each in (True, False))
    return Symptoms(
        rule, failures, line, Sample(rule.function, axis), usual, ordinary, survey.probe
    )
