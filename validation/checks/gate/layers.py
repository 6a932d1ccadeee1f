"""A record has layers, so that a fault of single points or of one way of calling hides no other.

The first layer is the points that are drawn at random. The second is those that are picked one by
one, and each way of calling has another. A layer records only what is worse than those before it.
Each shape of an interval has layers of its own.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...catalog.points import Mask
from ...catalog.tolerance import SCOPES
from ...targets.ways import USUAL
from ..accuracy.cells import ENOUGH_POINTS
from ..accuracy.errormap import Source
from . import levels
from .levels import SHAPE, STRETCHES, Counts, Levels, Ramp

SAMPLED, PICKED = "sampled", "picked"

Record = Mapping[str, tuple[Ramp, ...]]
"""The rows of each layer."""


def kind_of(source: Source) -> str:
    """Name the kind of layer to which some points belong."""
    if source.way != USUAL:
        return source.way.name
    return PICKED if source.is_picked else SAMPLED


def named(shape: str, kind: str) -> str:
    """Name a layer."""
    return f"{shape}: {kind}" if shape else kind


def beside(layer: str, kind: str) -> str:
    """Name the layer of the same shape and another kind."""
    return named(layer.rpartition(": ")[0], kind)


@dataclass(frozen=True)
class Seen:
    """The errors of a run, and how many points it tried, by layer. `SAMPLED` comes first."""

    levels: dict[str, Levels]
    counts: dict[str, Counts]

    def allowed(self, record: Record, layer: str) -> Levels:
        """Return the highest levels that a record allows a layer."""
        own = levels.allowed(levels.of_rows(record.get(layer, ())), self.counts[layer])
        if layer == beside(layer, SAMPLED):
            is_sparse = self.counts[layer] < ENOUGH_POINTS
            return np.maximum(own, is_sparse * self._on_the_axis(record, layer))
        return np.maximum(own, self._inherited(record, layer))

    def recorded(self, old: Record, among: Mask, *, may_lower: bool) -> Record:
        """Record the errors in some cells, and keep the old record elsewhere."""
        record = dict(old)
        for layer, now in self.levels.items():
            own = levels.of_rows(old.get(layer, ()))
            now = np.where(now > self._inherited(record, layer), now, 0)
            least = np.where(among, now if may_lower else np.maximum(now, own), own)
            most = np.maximum(least, among * levels.ceiling(now, self.counts[layer]))
            record[layer] = tuple(levels.to_rows(least, most))
        return record

    def tightened(self, old: Record, among: Mask) -> Record:
        """Lower some cells of a record to a run that passed it, but never so far that it fails."""
        before = {
            layer: levels.of_rows(rows) for layer, rows in old.items() if layer in self.levels
        }
        after = {
            layer: np.where(among, levels.lowered(own, self.levels[layer], self.counts[layer]), own)
            for layer, own in before.items()
        }

        def record() -> Record:
            changed = {k: each for k, each in after.items() if not np.array_equal(each, before[k])}
            return {**old, **{k: tuple(levels.to_rows(each, each)) for k, each in changed.items()}}

        lowest = record()
        for layer, now in self.levels.items():
            fails = (now > self.allowed(lowest, layer)) & among
            for stretch in (each for each in STRETCHES if fails[..., each].any()):
                for name, own in before.items():
                    after[name][..., stretch] = own[..., stretch]
        return record()

    def _inherited(self, record: Record, layer: str) -> Levels:
        sampled, picked = beside(layer, SAMPLED), beside(layer, PICKED)
        if layer == sampled:
            return np.zeros(SHAPE, np.int16)
        before = picked if layer != picked and picked in self.counts else sampled
        axis = np.maximum(*(self._on_the_axis(record, each) for each in (before, sampled)))
        return np.asarray(np.maximum(self.allowed(record, before), axis))

    def _on_the_axis(self, record: Record, layer: str) -> Levels:
        """A few points may find by luck what the axis shows, with any parameters."""
        axis = slice(len(SCOPES))  # its strips are pieces of one line
        line = levels.of_rows(record.get(layer, ()))[:, axis].max(axis=1, keepdims=True)
        return levels.allowed(line, self.counts[layer][axis].max(axis=0, keepdims=True))
