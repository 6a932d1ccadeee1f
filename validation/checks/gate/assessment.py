"""How one function stands against its entry, and what a run may change in that."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from ...catalog.points import Mask
from ..accuracy.result import Point, Stretch
from .entry import DEPTHS, Entry, Key
from .layers import Seen
from .levels import SHAPE


@dataclass(frozen=True)
class Change:
    """A difference from the baseline. An "untried" fault may have been there all along."""

    function: str
    dtype: str
    kind: Literal["worse", "lost", "new", "untried", "better"]
    region: str = ""
    """The region or step of the search that shows it, or the sampler's test."""
    before: float = 0
    after: float = 0
    """The error in ULP."""
    point: Point | None = None
    """An input that shows it."""
    stretch: Stretch | None = None
    way: str = ""
    how: str = ""
    """What is wrong now, where the errors do not say it."""
    was_short: int = 0
    """The recorded level of the shortfall at the point."""
    is_deeper: bool = False
    """Whether only a longer search than the baseline's finds it."""


@dataclass(frozen=True)
class Assessment:
    """What a run found of one function in one dtype."""

    key: Key
    now: Entry
    """Without its rows, which `updated` adds."""
    seen: Seen = field(default_factory=lambda: Seen({}, {}))
    judged: Mask = field(default_factory=lambda: np.ones(SHAPE[1:], bool))
    """The cells that the verdict covers in full."""
    compared_with: Key | None = None
    changes: tuple[Change, ...] = ()

    def updated(self, old: Entry | None, *, only_tighten: bool) -> Entry:
        """Return the entry to save. It differs from the old only in what was judged in full."""
        now, seen, everywhere = self.now, self.seen, np.ones_like(self.judged)
        is_shallow = bool(old and DEPTHS.index(now.depth) < DEPTHS.index(old.depth))
        is_whole = self.judged.all() and not is_shallow
        if not (old and old.largest) or (is_whole and not only_tighten):
            return replace(now, rows=seen.recorded({}, everywhere, may_lower=True))
        if not only_tighten:
            return replace(old, rows=seen.recorded(old.rows, self.judged, may_lower=not is_shallow))
        if is_shallow or any(change.kind == "untried" for change in self.changes):
            return old
        if not is_whole:
            return replace(old, rows=seen.tightened(old.rows, self.judged))
        # A region that is new was held to the largest error of the others.
        held = max(old.largest.values()) if seen.levels else math.inf
        largest = {name: min(ulp, old.largest.get(name, held)) for name, ulp in now.largest.items()}
        is_accurate = not any(each.any() for each in seen.levels.values())
        return replace(
            now,
            rows=seen.tightened(old.rows, everywhere),
            good_ulp=min(old.good_ulp, now.good_ulp) if is_accurate else old.good_ulp,
            largest=old.largest | largest,
            untried=tuple(name for name in old.untried if name in now.untried),
        )
