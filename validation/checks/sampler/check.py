"""The samplers' part of a report."""

import math
from dataclasses import dataclass
from functools import partial

from ...targets.protocol import Target
from ..check import Check, Detail, Figure, Section, Series, TableRow
from ..request import Request
from ..workers import Workers
from .measure import SamplerResult, measure

_DECADES = 6
_RATIOS = {"0": 0, "1/4": 0.25, "1/2": 0.5, "1": 1, "2": 2, "4": 4}


def check(target: Target, request: Request, workers: Workers) -> "Samplers":
    """Judge the samplers that were asked for."""
    pieces = [
        (f"{sampler.name} {dtype}", partial(measure, target, sampler.name, dtype))
        for sampler, dtype in request.samplers
    ]
    # One at a time, since each holds several large batches.
    return Samplers(tuple(result for piece in pieces for result in workers.run([piece])))


@dataclass(frozen=True)
class Samplers(Check):
    """The draws of each sampler in each dtype."""

    results: tuple[SamplerResult, ...]

    @property
    def passed(self) -> bool:
        return not any(result.failed for result in self.results)

    def summary(self) -> str:
        if not (names := self._names(self._shown(failed=not self.passed))):
            return ""
        return f"{'passes' if self.passed else 'fails'} the tests of {names}"

    def section(self, *, verbose: bool) -> Section:
        shown = [result for result in self.results if result.status != "unsupported"]
        powers = dict.fromkeys(_could_show(each) for each in shown if each.tests)
        return Section(
            "Samplers",
            ("sampler", "dtype", ">draws", "result"),
            [_row(each) for each in shown],
            list(powers),
            [_detail(each) for each in shown if each.failed or verbose or each.has_fixed_seed],
        )

    def _shown(self, *, failed: bool) -> list[SamplerResult]:
        return [each for each in self.results if (each.failed if failed else each.points)]

    @staticmethod
    def _names(results: list[SamplerResult]) -> str:
        return " and ".join(dict.fromkeys(each.function for each in results))


def _row(result: SamplerResult) -> TableRow:
    failed = ", ".join(each.test for each in result.tests if each.fault)
    cells = result.dtype, f"{result.points:,}", f"fails: {failed}" if failed else result.status
    return TableRow(result.function, cells, not result.failed)


def _could_show(result: SamplerResult) -> str:
    *some, last = dict.fromkeys(each.could_show for each in result.tests if each.could_show)
    return f"In {result.dtype}, so many draws could show {', '.join(some)}, or {last}."


def _detail(result: SamplerResult) -> Detail:
    facts = [(each.test, each.fault) for each in result.tests if each.fault]
    if result.detail:
        facts.append((result.status, result.detail))
    if result.has_fixed_seed:
        facts.append(("seed", "It repeats the same draws whenever it starts, so it has one stream."))
    title = f"{result.function} in {result.dtype}"
    return Detail(title, facts, figures=[_figure(title, result)] if result.tails else [])


def _figure(title: str, result: SamplerResult) -> Figure:
    def across(probability: float) -> float:
        return -math.log10(probability) / _DECADES

    def up(ratio: float) -> float:
        return 0.55 + 0.2 * math.log2(min(max(ratio, 0.2), 4.5)) if ratio else 0.02

    return Figure(
        title,
        "true probability of the tail",
        "draws in it ÷ the truth",
        {f"1e-{k}" if k else "1": k / _DECADES for k in range(_DECADES + 1)},
        {label: up(ratio) for label, ratio in _RATIOS.items()},
        [
            Series(label, [(across(probability), up(ratio)) for probability, ratio in points])
            for label, points in result.tails.items()
        ],
        band=(up(1), up(1)),
    )
