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


def judge_samplers(target: Target, request: Request, workers: Workers) -> "Samplers":
    """Judge the samplers that were asked for."""
    pieces = [
        (f"{sampler.name} {dtype}", partial(measure, target, sampler.name, dtype, request.scope))
        for sampler, dtype in request.samplers
    ]
    return Samplers(tuple(workers.run(pieces)))


@dataclass(frozen=True)
class Samplers(Check):
    """The draws of each sampler in each dtype."""

    results: tuple[SamplerResult, ...] = ()

    @property
    def passed(self) -> bool:
        return not any(result.failed for result in self.results)

    def summary(self) -> str:
        named = [each.function for each in self._tried if each.failed or self.passed]
        verb = "passes" if self.passed else "fails"
        return f"{verb} the tests of {' and '.join(dict.fromkeys(named))}" if named else ""

    def section(self, *, verbose: bool) -> Section:
        passing = [each for each in self._tried if not each.failed]
        return Section(
            "Samplers",
            ("sampler", "dtype", ">draws", "fails in"),
            [_row(each, verbose=verbose) for each in self._tried],
            [_could_show(each) for each in (passing if verbose else passing[:1])],
            [_detail(each, verbose=verbose) for each in self._tried],
        )

    @property
    def _tried(self) -> list[SamplerResult]:
        return [result for result in self.results if result.status != "unsupported"]


def _row(result: SamplerResult, *, verbose: bool) -> TableRow:
    failed = ", ".join(each.test for each in result.tests if each.fault) or result.status
    cells = result.function, result.dtype, f"{result.points:,}", failed if result.failed else "ok"
    evidence = next((each.fault for each in result.tests if each.fault), result.detail)
    remark = evidence if verbose else ""
    return TableRow(f"{result.function} {result.dtype}", cells, not result.failed, remark)


def _could_show(result: SamplerResult) -> str:
    *some, last = (each.could_show for each in result.tests if each.could_show)
    return (
        f"The {result.dtype} draws of {result.function} could have shown {', '.join(some)}, or"
        f" {last}."
    )


def _detail(result: SamplerResult, *, verbose: bool) -> Detail:
    faults = [("fails", f"{each.test}: {each.fault}") for each in result.tests if each.fault]
    facts = faults if verbose else faults[:1]
    if result.detail:
        facts.append(("fails", f"{result.status}: {result.detail}"))
    if result.has_fixed_seed:
        facts.append(("seed", "It repeats the same draws in each run, so a rerun shows no more."))
    title = f"{result.function} {result.dtype}"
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
