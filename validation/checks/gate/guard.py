"""The gate's one rule: no failing point may be worse than its cell's record allows."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from ...catalog import Gradient
from ...catalog.intervals import CLOSE_PAIR
from ...catalog.joint import NEAR_LOC
from ...catalog.points import Mask
from ...catalog.tolerance import SCOPES
from ...targets.ways import USUAL
from ..accuracy import cells
from ..accuracy.errormap import FIXED, Batch, ErrorMap, Source, runs
from ..accuracy.errors import Evidence, Excuse, describe, shortfall
from ..accuracy.findings import example_of, stretch_of
from ..accuracy.result import Result
from ..accuracy.search import HOMING, SWEEP
from ..sampler.chance import has_grown
from ..sampler.measure import SamplerResult
from ..wording import size
from . import levels, luck
from .assessment import Assessment, Change
from .entry import DEPTHS, PARAMETERS, Entry, Key, at_step, digest, name_inputs
from .layers import PICKED, SAMPLED, Seen, kind_of, named
from .levels import SHAPE, SHORTFALL, ULP, Levels

_MOST_RUNS = 4
_LOSES_X = 2**20  # times the limit, where x is near loc or near the other end


@dataclass(frozen=True)
class Guard:
    """The entries that a baseline has on one function in one dtype."""

    entries: dict[Key, Entry]
    file: str
    """The name of the results file under test, if that is the target."""

    def assess(self, errors: ErrorMap, result: Result, own_inputs: Sequence[Batch]) -> Assessment:
        """Compare a map with its entry, if it has one."""
        run = _Run(errors, result, errors.points())
        entry = Entry(
            result.status,
            good_ulp=float(size(run.points.judged[run.is_good].max(initial=0.5))),
            largest={name: float(size(ulp)) for name, ulp in result.regions.items()},
            depth=DEPTHS[max(map(_depth_of, errors.parts))],
            defaults=errors.defaults,
            untried=(PARAMETERS,) if result.standard_only else (),
            file=self.file,
        )
        digests = {batch.source.region: digest(batch.args) for batch in own_inputs}
        assessment = Assessment(_key(result, digests, ()), entry, run.seen, run.judged)
        for key, old in self.entries.items():
            if old.largest and key == _key(result, digests, old.untried):
                changes = (*_lost_parameters(result, old), *run.setbacks(old), *run.gains(old))
                return replace(assessment, compared_with=key, changes=changes)
        return assessment

    def assess_sampler(self, result: SamplerResult) -> Assessment:
        """Compare the size of each test's fault with its entry's."""
        key, changes = Key(result.function, result.dtype), []
        sizes = {each.test: float(size(each.size)) if each.fault else 0 for each in result.tests}
        for test in (each for each in result.tests if each.fault):
            sizes |= {f"{test.test}: {part}": float(size(each)) for part, each in test.parts}
        entry = Entry(result.status, {}, 0, sizes, defaults=result.fixed_parameters)
        assessment = Assessment(key, entry)
        if not (old := self.entries.get(key)) or not old.largest:
            return assessment
        for test in result.tests:
            then, own = old.largest.get(test.test), (n for n in sizes if n.startswith(test.test))
            grown = [n for n in own if has_grown(old.largest.get(n, math.inf), sizes[n])]
            change = Change(*key[:2], "worse", (*grown, test.test)[0], how=test.fault)
            if test.fault and (not then or grown):
                changes.append(replace(change, kind="untried") if then is None else change)
            elif then and not test.fault:
                changes.append(replace(change, kind="better"))
        changes += _lost_parameters(result, old)
        return replace(assessment, compared_with=key, changes=tuple(changes))


def _key(result: Result, digests: Mapping[str, str], untried: Sequence[str]) -> Key:
    known = [each for region, each in digests.items() if region not in untried]
    return Key(result.function, result.dtype, name_inputs(known) if digests else "")


def _depth_of(source: Source) -> int:
    step = SWEEP if source.step == HOMING else source.step
    return DEPTHS.index(step) if step in DEPTHS else 0


def _bound_of(old: Entry, source: Source) -> float:
    return old.largest.get(at_step(source.region, source.step), math.inf)


def _lost_parameters(result: Result, old: Entry) -> Iterator[Change]:
    if lost := [name for name in result.fixed_parameters if name not in old.defaults]:
        how = f"it no longer takes {' or '.join(lost)}"
        yield Change(result.function, result.dtype, "lost", how=how)


@dataclass(frozen=True)
class _Run:
    """The points of a map, as the gate sees them."""

    errors: ErrorMap
    result: Result
    points: Evidence

    def _of_sources(self, values: Sequence[Any]) -> Any:
        """Spread a value for each source over its points."""
        return np.array(values)[self.points.source]

    @cached_property
    def is_good(self) -> Mask:
        """A record goes by the default verdict, whatever the run's is."""
        return self._in_range & (self.points.judged <= self.errors.rule.function.max_ulp)

    @cached_property
    def _in_range(self) -> Mask:
        return ~cells.is_beyond(self.points.cell)

    @cached_property
    def _levels(self) -> Levels:
        short = shortfall(self.errors.rule.function, self.points)
        both = levels.of_ulp(self.points.judged), levels.of_bits(short)
        return np.where(self._in_range & ~self.is_good, both, np.int16(0))

    @cached_property
    def _layers(self) -> dict[str, Mask]:
        function, kinds = self.errors.rule.function, list(map(kind_of, self.errors.parts))
        ordered = sorted({SAMPLED, *kinds}, key=lambda k: (k != SAMPLED, k != PICKED, k))
        shapes, layers = cells.shape_of(function, self.points.args), {}
        for (number, shape), kind in product(enumerate(cells.shapes(function)), ordered):
            among = self._in_range & (shapes == number)
            among &= self._of_sources([each == kind for each in kinds])
            if kind == SAMPLED or among.any():
                layers[named(shape, kind)] = among
        return layers

    @cached_property
    def seen(self) -> Seen:
        seen = Seen({}, {})
        for layer, among in self._layers.items():
            where, highest = self.points.cell[among], np.zeros(SHAPE, np.int16)
            for measure in (ULP, SHORTFALL):
                np.maximum.at(highest[measure].reshape(-1), where, self._levels[measure, among])
            counts = np.bincount(where, self.points.tried[among], highest[ULP].size)
            seen.levels[layer] = highest
            seen.counts[layer] = (
                counts.clip(max=cells.ENOUGH_POINTS).astype(np.int8).reshape(SHAPE[1:])
            )
        return seen

    @cached_property
    def judged(self) -> Mask:
        """The cells that the verdict covers in full."""
        judged, scope = np.zeros(SHAPE[1:], bool), list(SCOPES).index(self.errors.rule.scope)
        judged[np.arange(cells.BEYOND) % len(SCOPES) <= scope] = True
        judged.flat[self.points.cell[self._in_range & (self.points.excuse == Excuse.WAIVED)]] = (
            False
        )
        return judged

    def setbacks(self, old: Entry) -> Iterator[Change]:
        """Yield a change for each run of cells with an error beyond what the entry allows."""
        rule, points, sources = self.errors.rule, self.points, self.errors.parts
        allowed = np.zeros_like(self._levels)
        for layer, among in self._layers.items():
            by_cell = self.seen.allowed(old.rows, layer).reshape(2, -1)
            allowed[:, among] = by_cell[:, points.cell[among]]
        is_worse = levels.exceed(self._levels, allowed) & (points.judged > 2 * old.good_ulp)
        is_worse &= ~luck.is_old_noise(points, allowed[ULP])
        telltale = CLOSE_PAIR if rule.function.joint_coordinate else NEAR_LOC
        if old.largest.get(telltale, 0) > _LOSES_X * rule.function.max_ulp:
            is_worse[is_worse] = ~luck.comes_of_rounding_x(rule.function, points.select(is_worse))
        at_most = self._of_sources([_bound_of(old, source) for source in sources])
        is_plain = self._in_range & cells.is_valid(points.cell) & np.isfinite(points.args).all(0)
        is_worse |= is_plain & (points.judged > 2 * at_most)
        has_crossed = self._of_sources([self._has_crossed(old, s.region) for s in sources])
        # An older format's sweep had other points, and the largest error of a sample is luck.
        is_luck = old.is_converted & ~is_worse & (points.error <= 2 * rule.limit)
        is_luck &= self._of_sources([source.step != FIXED for source in sources])
        is_worse = (is_worse | has_crossed) & points.is_failing & rule.covers(points)

        counts = is_worse & ~is_luck & ~self._is_untried(old, is_worse)
        is_deeper = self._of_sources([_depth_of(s) > DEPTHS.index(old.depth) for s in sources])
        for family in (cells.is_on_axis(points.cell), ~cells.is_on_axis(points.cell)):
            members, shown = points.select(family), (counts if counts.any() else is_worse)[family]
            for run in runs(rule, members, shown, _MOST_RUNS):
                change = self._change(old, members.select(run))
                if counts.any():
                    yield replace(change, is_deeper=bool(is_deeper[counts].all()))
                else:
                    yield replace(change, kind="untried")

    def _is_untried(self, old: Entry, is_worse: Mask) -> Mask:
        """Say which points the run that made an entry could not have tried."""
        points, sources = self.points, self.errors.parts
        is_new: Mask = self._of_sources(
            [bool({s.region, s.step} & {*old.untried}) for s in sources]
        )
        is_new |= (PARAMETERS in old.untried) & ~cells.is_on_axis(points.cell)
        if old.is_converted and isinstance(self.errors.rule.function, Gradient):
            is_new |= np.isinf(points.args).any(axis=0)
        # Other ways of calling ask again about the points of every region, new ones too.
        is_usual = self._of_sources([source.way == USUAL for source in sources])
        is_new |= ~is_usual & np.isin(points.cell, points.cell[is_worse & is_new & is_usual])
        return is_new

    def _has_crossed(self, old: Entry, region: str) -> bool:
        """A region that was within --max-ulp at every point must stay so."""
        limit, then = self.errors.rule.max_ulp, old.largest.get(region, max(old.largest.values()))
        return limit is not None and then <= limit < self.result.regions.get(region, 0)

    def _change(self, old: Entry, worse: Evidence) -> Change:
        rule, index = self.errors.rule, example_of(self.errors.rule, worse)
        source = list(self.errors.parts)[worse.source[index]]
        point, cell = describe(rule.function, worse, index), worse.cell[index]
        shape = cells.shapes(rule.function)[cells.shape_of(rule.function, worse.args)[index]]
        rows = [
            row for k in (SAMPLED, kind_of(source)) for row in old.rows.get(named(shape, k), ())
        ]
        then = (
            [0, 0]
            if cells.is_beyond(cell)
            else levels.of_rows(rows).reshape(2, -1)[:, cell].tolist()
        )
        before = levels.in_ulp(then[ULP]) if then[ULP] else rule.function.max_ulp
        if (at_most := _bound_of(old, source)) < before:
            before, then[SHORTFALL] = max(at_most, rule.function.max_ulp), 0
        return Change(
            rule.name,
            rule.dtype,
            "worse",
            source.region,
            rule.limit if self._has_crossed(old, source.region) else before,
            point.judged_ulp if rule.max_ulp is None else point.ulp,
            point,
            stretch_of(rule.function, worse),
            source.way.words,
            self.errors.messages.get(source, "it is declined") if worse.reply[index] else "",
            then[SHORTFALL],
        )

    def gains(self, old: Entry) -> Iterator[Change]:
        """Yield one change if some cells are far better than their record."""
        result, shapes = self.result, cells.shapes(self.errors.rule.function)
        layers = [named(shape, SAMPLED) for shape in shapes]
        if old.is_converted and any(self.seen.levels[layer].any() for layer in layers):
            return
        for layer in layers:
            record, now = levels.of_rows(old.rows.get(layer, ())), self.seen.levels[layer]
            counts = self.seen.counts[layer]
            is_better = record > levels.allowed(levels.ceiling(now, counts), counts)
            better = is_better.any(axis=0) & self.judged & (counts > 0)
            if not better.any():
                continue
            before, after = (levels.in_ulp(each[ULP, better].max()) for each in (record, now))
            yield Change(
                result.function, result.dtype, "better", "", before, max(after, result.limit)
            )
            return
