"""The speed targets, and how the timings stand against them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from .timing import OURS, SAMPLER, Timing

Results = Mapping[str, Sequence[Timing]]
_Ratios = Sequence[tuple[float, str]]


@dataclass(frozen=True)
class Verdict:
    work: str
    target: str
    measured: str
    met: bool


def is_rational(function: str) -> bool:
    """Tell whether a function needs no atan, tan or log."""
    return function.endswith((".pdf", ".inverse_deriv", ".inverse_deriv2"))


def count(size: int) -> str:
    """Spell a number of elements: 16384 as 2¹⁴, 1000 as 1,000."""
    if size < 1024 or size.bit_count() > 1:
        return f"{size:,}"
    return "2" + str(size.bit_length() - 1).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def _speedups(timings: Sequence[Timing], peer: str | None = None) -> _Ratios:
    return [(timing.speedup(peer), _label(timing)) for timing in timings]


def _label(timing: Timing, case: str = "") -> str:
    parts = (f"`{timing.function}`", timing.dtype, count(timing.size), case or timing.case)
    return ", ".join(part for part in parts if part not in ("", "1"))


def _each(work: str, ratios: _Ratios, bound: float, *, at_most: bool = False) -> Iterator[Verdict]:
    if ratios:
        missed = sum(ratio > bound if at_most else ratio < bound for ratio, _ in ratios)
        worst, where = max(ratios) if at_most else min(ratios)
        tally = f"; {missed} of {len(ratios)} miss" if missed else ""
        target = f"each {'≤' if at_most else '≥'} {bound:g}x"
        yield Verdict(work, target, f"worst {worst:.2f}x ({where}){tally}", not missed)


def _mean(work: str, timings: Sequence[Timing], bound: float) -> Iterator[Verdict]:
    for size in sorted({timing.size for timing in timings}):
        mean = geometric_mean(timing.speedup() for timing in timings if timing.size == size)
        target = f"geometric mean ≥ {bound:g}x"
        yield Verdict(f"{work}, {count(size)} elements", target, f"{mean:.2f}x", mean >= bound)


def _one_core(measured: Sequence[Timing], note: str = "") -> Iterator[Verdict]:
    functions = [timing for timing in measured if timing.function != SAMPLER]
    for dtype, mean, each, rational in (("float64", 3, 2, 1), ("float32", 1.5, 0.7, 0.7)):
        timings = [timing for timing in functions if timing.dtype == dtype]
        hard = [timing for timing in timings if not is_rational(timing.function)]
        easy = [timing for timing in timings if is_rational(timing.function)]
        work = f"{note}{dtype} with atan, tan or log / fastest peer"
        yield from _mean(work, hard, mean)
        yield from _each(work, _speedups(hard), each)
        work = f"{note}{dtype} pdf and derivatives of the inverse / NumPy"
        yield from _each(work, _speedups(easy, "NumPy"), rational)
    draws = [timing for timing in measured if timing.function == SAMPLER]
    yield from _each(f"{note}sampler / faster of NumPy and SciPy", _speedups(draws), 3)


def judge(results: Results) -> Iterator[Verdict]:
    """Yield a verdict on each target that was measured."""
    yield from _one_core([*results.get("arrays", ()), *results.get("sampler", ())])
    costs = [
        (timing.speedup(case), _label(timing, case))
        for timing in results.get("layouts", ())
        for case in timing.seconds
        if case != OURS
    ]
    yield from _each("time with loc, scales or strides / plain time", costs, 1.5, at_most=True)
    for section, work, bound in (
        ("awkward", "every binade, 0, ±1, inf or NaN / SciPy", 1),
        ("scalars", "one Python scalar / SciPy", 30),
        ("threads", "two cores / our one core", 1.6),
    ):
        yield from _each(work, _speedups(results.get(section, ())), bound)
    for timing in results.get("imports", ()):
        taken = timing.seconds[OURS] * 1e3
        yield Verdict("`import cauchit_ref` after NumPy", "≤ 30 ms", f"{taken:.1f} ms", taken <= 30)
    yield from _one_core(results.get("avx2", ()), "all held to AVX2: ")
