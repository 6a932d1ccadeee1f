"""All that is known about one function in one dtype, before any judgement."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ...catalog import Function
from ...catalog.points import Arguments
from ...targets.protocol import Answers, Reply
from .evidence import Evidence, screen

EVERY_FLOAT32 = "every float32"

Probe = Callable[[Function, Arguments], Evidence]


@dataclass(frozen=True)
class Sweep:
    """The outcome of trying too many points to keep: counts, and the telling points."""

    points: int
    right: int
    failures: int
    kept: Evidence
    message: str = ""


@dataclass
class Survey:
    """Evidence by region, as it is gathered."""

    function: Function
    dtype: str
    batches: dict[str, list[Evidence]] = field(default_factory=dict)
    fixed_points: dict[str, int] = field(default_factory=dict)
    """How many were judged. They are each region's first batch."""
    digests: dict[str, str] = field(default_factory=dict)
    messages: dict[str, str] = field(default_factory=dict)
    unsupported: int = 0
    sweeps: list[Sweep] = field(default_factory=list)
    probe: Probe | None = None
    """A way to try more points, if that is cheap."""

    def screen(self, region: str, args: Arguments, answers: Answers) -> Evidence:
        """Screen a batch of answers and add it."""
        self.unsupported += int(np.count_nonzero(answers.replies == Reply.UNSUPPORTED))
        if answers.message:
            self.messages.setdefault(region, answers.message)
        return self.add(region, args, screen(self.function, args, answers))

    def add(self, region: str, args: Arguments, evidence: Evidence) -> Evidence:
        """Add a batch that has been screened."""
        if region not in self.digests:
            self.digests[region], self.fixed_points[region] = digest(args), len(evidence)
        self.batches.setdefault(region, []).append(evidence)
        return evidence

    def consolidate(self) -> tuple[Evidence, dict[str, Evidence]]:
        """Give up the batches for one array of all points, and a view of it for each region."""
        everything = Evidence.join([batch for each in self.batches.values() for batch in each])
        regions, start = {}, 0
        for name, batches in self.batches.items():
            if count := sum(map(len, batches)):
                regions[name] = everything.select(slice(start, start + count))
                start += count
        self.batches.clear()
        return everything, regions


def digest(args: Arguments) -> str:
    """Name a set of points, whatever their order and the signs of their zeros and NaNs."""
    table = np.where(np.isnan(args), np.nan, np.array(args) + 0).astype("<f8")
    return hashlib.sha256(table[:, np.lexsort(table)].tobytes()).hexdigest()[:12]
