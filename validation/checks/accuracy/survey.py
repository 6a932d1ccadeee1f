"""All that is known about one function in one dtype, before any judgement."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ...catalog import Function
from ...catalog.points import Arguments, select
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
    declined: tuple[Arguments, ...] = ()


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
    declined: dict[str, list[Arguments]] = field(default_factory=dict)
    """The unsupported points of each region."""
    sweeps: list[Sweep] = field(default_factory=list)
    probe: Probe | None = None
    """A way to try more points, if that is cheap."""

    def screen(self, region: str, args: Arguments, answers: Answers) -> Evidence:
        """Screen a batch of answers and add it."""
        if len(unsupported := np.flatnonzero(answers.replies == Reply.UNSUPPORTED)):
            self.unsupported += len(unsupported)
            self.declined.setdefault(region, []).append(select(args, unsupported))
        if answers.message:
            self.messages.setdefault(region, answers.message)
        return self.add(region, screen(self.function, args, answers))

    def add(self, region: str, evidence: Evidence) -> Evidence:
        """Add a batch that has been screened."""
        self.batches.setdefault(region, []).append(evidence)
        return evidence

    def mark_fixed(self, region: str, args: Arguments) -> None:
        """Note that the region's first batch, which asked for these points, is its fixed one."""
        self.digests[region], self.fixed_points[region] = digest(args), len(self.batches[region][0])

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
