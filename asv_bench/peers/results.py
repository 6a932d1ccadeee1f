"""The timings, and their tables in Markdown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from tabulate import tabulate

from .contenders import OURS, STABLE, is_rational


@dataclass(frozen=True)
class Timing:
    """The seconds that each contender took for one call."""

    function: str
    dtype: str
    size: int
    case: str
    """The size and the parameters, in words."""
    seconds: dict[str, float]

    def speedup(self, contender: str | None = None) -> float | None:
        """Return a contender's time over ours, by default the fastest inexact peer's, if any."""
        timed = self.seconds.keys()
        rivals = timed & {contender} if contender else timed - {OURS, STABLE}
        return min((self.seconds[name] / self.seconds[OURS] for name in rivals), default=None)


def details(timings: Sequence[Timing]) -> str:
    """Return every time, in nanoseconds for one element."""
    rows = [
        {"Function": t.function, "dtype": t.dtype, "Case": t.case}
        | {"Over peer": t.speedup(), "Over stable": t.speedup(STABLE)}
        | {name: seconds / t.size * 1e9 for name, seconds in t.seconds.items()}
        for t in timings
    ]
    return tabulate(rows, "keys", "github", floatfmt=".2f")


def summary(timings: Sequence[Timing]) -> str:
    """Return a table for each dtype, with the mean and the least speed-up in each case."""
    tables = []
    for dtype in dict.fromkeys(t.dtype for t in timings):
        rows = []
        for case in dict.fromkeys(t.case for t in timings if t.dtype == dtype):
            group = [t for t in timings if (t.dtype, t.case) == (dtype, case)]
            ours = geometric_mean(t.seconds[OURS] / t.size * 1e9 for t in group)
            hard = [t.speedup() for t in group if not is_rational(t.function)]
            rational = [t.speedup() for t in group if is_rational(t.function)]
            accurate = [t.speedup(STABLE) for t in group]
            rows.append([case, f"{ours:.2f}", *map(_mean_and_least, (hard, rational, accurate))])
        headers = [dtype, "Our ns", "With atan, tan or log", "Rational", "Against `stable`"]
        tables.append(tabulate(rows, headers, "github", disable_numparse=True))
    return "\n\n".join(tables)


def overall(runs: Mapping[str, Sequence[Timing]]) -> str:
    """Return a row for each run that has timings, with the same two figures over all its arrays."""
    rows = []
    for label, timings in runs.items():
        speedups: dict[str, list[float | None]] = {}
        for t in sorted(timings, key=lambda t: is_rational(t.function)):
            column = f"{t.dtype}, {'rational' if is_rational(t.function) else 'atan, tan or log'}"
            speedups.setdefault(column, []).append(t.speedup() if t.size > 1 else None)
        if cells := {column: _mean_and_least(each, 2) for column, each in speedups.items()}:
            rows.append({"All arrays": label} | cells)
    return tabulate(rows, "keys", "github", disable_numparse=True)


def _mean_and_least(speedups: Sequence[float | None], digits: int = 1) -> str:
    known = [speedup for speedup in speedups if speedup]
    return f"{geometric_mean(known):.{digits}f}x ({min(known):.{digits}f}x)" if known else ""
