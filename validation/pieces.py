"""The work of a run, cut into independent pieces for any `concurrent.futures` executor.

Pieces take names and return plain data, so that they can cross to another machine.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from typing import Any

import numpy as np

from .catalog import CATALOG
from .findings import Result
from .inputs import Subject
from .measuring import exhaustive
from .measuring.evidence import Rule
from .measuring.judge import judge
from .measuring.search import search
from .measuring.survey import Sweep
from .memory import reuse_freed_blocks
from .selfcheck import float32, points
from .targets.protocol import Target, TargetLostError

Progress = Callable[[str, int, int], None]
"""Is told what is being done, and how many of how many pieces are finished."""

_BINADES_PER_PIECE = 4


@dataclass(frozen=True)
class Job:
    """What to do with each function."""

    target: Target | None
    """None for the library itself."""
    max_ulp: float | None
    all_fixed_points: bool

    def measure(self, name: str, dtype: str, sweeps: Sequence[Sweep] = ()) -> Result:
        """Search one function and judge it."""
        reuse_freed_blocks()
        rule = Rule(CATALOG[name], self.max_ulp)
        try:
            with np.errstate(all="ignore"):
                if self.target:
                    survey = search(self.target, rule, dtype)
                else:
                    survey = points.survey(rule.function, dtype, self.all_fixed_points)
                survey.sweeps += sweeps
                return judge(survey, rule)
        except TargetLostError as lost:
            return self.lost(name, dtype, lost)

    def sweep(self, name: str, starts: range) -> list[Sweep]:
        """Try every float32 in some binades."""
        reuse_freed_blocks()
        if self.target:
            rule = Rule(CATALOG[name], self.max_ulp)
            return [exhaustive.sweep(self.target, rule, start) for start in starts]
        return [float32.sweep(CATALOG[name], start) for start in starts]

    def lost(self, name: str, dtype: str, lost: TargetLostError) -> Result:
        """Return the result of a function that took its process down."""
        limit = Rule(CATALOG[name], self.max_ulp).limit
        return Result(name, dtype, lost.status, limit, lost.detail)


def run(
    job: Job, subjects: list[Subject], executor: Executor, progress: Progress, *, every_input: bool
) -> tuple[Result, ...]:
    """Measure every function, and then if asked try all float32 inputs of one at a time."""

    def gather(labels: list[str], work: Callable[..., Any], calls: list[tuple[Any, ...]]) -> Any:
        futures: list[Future[Any]] = [executor.submit(work, *call) for call in calls]
        try:
            for done, (label, future) in enumerate(zip(labels, futures, strict=True)):
                progress(label, done, len(futures))
                future.result()
            return [future.result() for future in futures]
        finally:
            for future in futures:
                future.cancel()

    def sweep(name: str, label: str) -> Result:
        step = _BINADES_PER_PIECE
        calls = [
            (name, exhaustive.PIECES[i : i + step]) for i in range(0, len(exhaustive.PIECES), step)
        ]
        try:
            pieces = gather([label] * len(calls), job.sweep, calls)
        except TargetLostError as lost:
            return job.lost(name, "float32", lost)
        sweeps = [each for piece in pieces for each in piece]
        return executor.submit(job.measure, name, "float32", sweeps).result()

    calls = [(function.name, dtype) for function, dtype in subjects]
    results: list[Result] = gather([" ".join(call) for call in calls], job.measure, calls)
    wanted = [
        index
        for index, subject in enumerate(subjects)
        if every_input and results[index].points and exhaustive.applies_to(*subject)
    ]
    for number, index in enumerate(wanted, 1):
        name = results[index].function
        results[index] = sweep(name, f"{name}, every float32 ({number} of {len(wanted)})")
    return tuple(results)
