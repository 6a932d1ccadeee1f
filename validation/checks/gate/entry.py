"""What a baseline has on one function in one dtype."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...catalog.points import Arguments
from ..accuracy.errormap import FIXED
from ..accuracy.search import EVERY_FLOAT32, SWEEP
from .layers import Record

DEPTHS = (FIXED, SWEEP, EVERY_FLOAT32)
PARAMETERS = "parameters"
"""Among the kinds of point that an entry has not tried, all that lie off the axis."""


class Key(NamedTuple):
    """What an entry is about."""

    function: str
    dtype: str
    inputs: str = ""
    """For a results file, the digest of its inputs."""


@dataclass(frozen=True)
class Entry:
    """Bounds on the errors, and on what was tried."""

    status: str
    rows: Record = field(default_factory=dict)
    good_ulp: float = 0
    """The largest error that was within the limit."""
    largest: dict[str, float] = field(default_factory=dict)
    """The largest plain error of each region, or the size of each sampler test's fault."""
    depth: str = FIXED
    """The last of `DEPTHS` that the search came to."""
    defaults: tuple[str, ...] = ()
    """The parameters that the target kept at their defaults."""
    untried: tuple[str, ...] = ()
    """The regions and steps of the search of which it knows nothing."""
    file: str = ""
    """The name of the results file that it was made from."""

    @property
    def is_converted(self) -> bool:
        """Whether it comes from an older format, whose bounds are looser than today's."""
        return bool(set(self.untried) - {PARAMETERS})


def at_step(region: str, step: str) -> str:
    """Return the name under which `largest` may bound one step of the search in a region."""
    return f"{region}: {step}"


def digest(args: Arguments) -> str:
    """Name a set of points, whatever their order and the signs of their zeros and NaNs."""
    table = np.where(np.isnan(args), np.nan, np.array(args) + 0).astype("<f8")
    return hashlib.sha256(table[:, np.lexsort(table)].tobytes()).hexdigest()[:12]


def name_inputs(digests: Iterable[str]) -> str:
    """Name the inputs of a results file, given the digest of each region."""
    return hashlib.sha256(" ".join(sorted(digests)).encode()).hexdigest()[:12]
