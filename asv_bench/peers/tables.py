"""The timings as Markdown."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from .targets import Results, count, judge
from .timing import OURS, Timing

Cells = Mapping[str, str]


def _table(rows: Iterable[Cells]) -> str:
    """Lay out rows of {column: cell}, aligned so that they read well in a terminal too."""
    rows = list(rows)
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, *([row.get(column, "") for column in columns] for row in rows)]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def _by_function(timings: Iterable[Timing], cells: Callable[[Timing], Cells]) -> str:
    """Lay out one row for each function, with the cells of all its timings."""
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for timing in timings:
        rows[timing.function] |= cells(timing)
    return _table({"Function": f"`{name}`", **row} for name, row in rows.items())


def _ratio(speedup: float) -> str:
    text = f"{speedup:.{2 if speedup < 10 else 0}f}x"
    return f"**{text}**" if speedup < 1 else text


def _per_element(timing: Timing) -> dict[str, str]:
    times = {name: f"{timing.nanoseconds(name):.2f}" for name in timing.seconds}
    return times | {"Ratio": _ratio(timing.speedup())}


def _arrays(timings: Sequence[Timing]) -> Iterator[str]:
    yield "Nanoseconds for one element, and the fastest peer's time over ours."
    for dtype, size in dict.fromkeys((timing.dtype, timing.size) for timing in timings):
        yield f"### {dtype}, {count(size)} elements"
        yield _by_function((t for t in timings if (t.dtype, t.size) == (dtype, size)), _per_element)


def _avx2(timings: Sequence[Timing]) -> Iterator[str]:
    yield (
        "NumPy has vector atan and tan only with AVX-512, so the ratios depend on the CPU. Here"
        " cauchit_ref, NumPy, torch and JAX are all held to AVX2 on the same core: the fastest"
        " peer's time over ours, and in brackets our nanoseconds for one element and that peer."
    )
    yield _by_function(
        timings,
        lambda t: {
            f"{t.dtype}, {count(t.size)}": (
                f"{_ratio(t.speedup())} ({t.nanoseconds():.2f}, {t.fastest_peer})"
            )
        },
    )


def _each_dtype(timings: Sequence[Timing], cells: Callable[[Timing], Cells]) -> Iterator[str]:
    for dtype in dict.fromkeys(timing.dtype for timing in timings):
        yield f"### {dtype}"
        yield _by_function((timing for timing in timings if timing.dtype == dtype), cells)


def _layouts(timings: Sequence[Timing]) -> Iterator[str]:
    yield (
        "Our time over that of our plain call, so less is better: with `loc=0.3, scale=1.7`, with"
        " an array of scales, and on every second element of an array."
    )
    yield from _each_dtype(
        timings,
        lambda timing: {
            f"{case}, {count(timing.size)}": f"{timing.speedup(case):.2f}x"
            for case in timing.seconds
            if case != OURS
        },
    )


def _awkward(timings: Sequence[Timing]) -> Iterator[str]:
    yield (
        f"SciPy's time over ours on the same {count(timings[0].size)} elements, and in brackets our"
        " nanoseconds for one. The special values go to every function, in its domain or not."
    )
    yield from _each_dtype(
        timings, lambda t: {t.case: f"{_ratio(t.speedup())} ({t.nanoseconds():.1f})"}
    )


def _scalars(timings: Sequence[Timing]) -> Iterator[str]:
    yield "Microseconds for one call with a Python float."
    yield _by_function(
        timings,
        lambda timing: (
            {name: f"{seconds * 1e6:.2f}" for name, seconds in timing.seconds.items()}
            | {"Ratio": _ratio(timing.speedup())}
        ),
    )


def _threads(timings: Sequence[Timing]) -> Iterator[str]:
    yield (
        f"Elapsed nanoseconds for one of {count(timings[0].size)} elements, in two processes that"
        " take turns. They include the page faults of a fresh result."
    )
    yield _by_function(
        timings,
        lambda timing: {
            f"{timing.dtype}, one core": f"{timing.nanoseconds('one core'):.2f}",
            f"{timing.dtype}, two": f"{timing.nanoseconds():.2f}",
            f"{timing.dtype}, ratio": _ratio(timing.speedup()),
        },
    )


def _sampler(timings: Sequence[Timing]) -> Iterator[str]:
    yield (
        "Nanoseconds for one draw of `HalfCauchy(1).sample`, NumPy's `abs(standard_cauchy)` and"
        " SciPy's `halfcauchy.rvs`, all from one PCG64 generator."
    )
    yield _table(
        {
            "Draws": count(timing.size),
            "The uniform alone": f"{timing.floor / timing.size * 1e9:.2f}",
            **_per_element(timing),
        }
        for timing in timings
    )


def _drop_in(timings: Sequence[Timing]) -> Iterator[str]:
    yield (
        "Microseconds to construct the distribution, with validation, and call one method: ours /"
        " torch's own class, then torch's time over ours. Value and scale both require gradients."
    )
    rows: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    for timing in timings:
        times = " / ".join(f"{seconds * 1e6:,.0f}" for seconds in timing.seconds.values())
        row = rows[f"`{timing.function}`", timing.dtype, timing.case]
        row[f"n = {count(timing.size)}"] = f"{times}, {_ratio(timing.speedup())}"
    yield _table(
        dict(zip(("Method", "dtype", "Pass"), key, strict=True)) | rows[key] for key in rows
    )


_SECTIONS = {
    "arrays": ("Arrays on one core", _arrays),
    "avx2": ("Without AVX-512", _avx2),
    "layouts": ("Parameters and strides", _layouts),
    "awkward": ("Extreme and special input", _awkward),
    "scalars": ("Scalars", _scalars),
    "threads": ("Two cores", _threads),
    "sampler": ("Sampler", _sampler),
    "drop_in": ("PyTorch drop-in", _drop_in),
}


def summary(results: Results) -> str:
    """Return the table of targets."""
    rows = [
        {
            "Work": v.work,
            "Target": v.target,
            "Measured": v.measured,
            "Met": "yes" if v.met else "**no**",
        }
        for v in judge(results)
    ]
    return _table(rows) if rows else ""


def details(results: Results) -> str:
    """Return a section for each kind of timing."""
    blocks: list[str] = []
    for section, (title, describe) in _SECTIONS.items():
        if timings := results.get(section):
            blocks += [f"## {title}", *describe(timings)]
    return "\n\n".join(blocks)
