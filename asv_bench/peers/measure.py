"""The measurements, one generator of timings for each section of the page."""

import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product
from math import inf, nan
from typing import Any

import numpy as np
from scipy import stats

from ..benchmarks import workloads
from ..benchmarks.workloads import bind, everyday, load
from . import contenders, cores
from .timing import OURS, SAMPLER, Call, Timing, race

_AWKWARD_SIZE = 2**14
_AWKWARD_INPUTS: dict[str, Callable[[str, str, int], workloads.Arrays]] = {
    "every binade": workloads.every_binade,
    "0": partial(workloads.full_of, [0.0]),
    "±1": partial(workloads.full_of, [-1.0, 1.0]),
    "±inf": partial(workloads.full_of, [-inf, inf]),
    "NaN": partial(workloads.full_of, [nan]),
}
_THREADED_SIZE = 2**23
_TORCH_SIZES = (1, 1000, 10**6)


@dataclass(frozen=True)
class Plan:
    """What to measure."""

    functions: Sequence[str]
    dtypes: Sequence[str]
    sizes: Sequence[int]
    rounds: int


def arrays(plan: Plan) -> Iterator[Timing]:
    for dtype, name, size in product(plan.dtypes, plan.functions, plan.sizes):
        calls = contenders.everyone(name, everyday(name, dtype, size))
        yield Timing(name, dtype, size, race(calls, plan.rounds))


def layouts(plan: Plan) -> Iterator[Timing]:
    for dtype, name, size in product(plan.dtypes, plan.functions, plan.sizes):
        plain = everyday(name, dtype, size)
        calls = {OURS: bind(name, plain), **workloads.laid_out(name, plain)}
        yield Timing(name, dtype, size, race(calls, plan.rounds))


def awkward(plan: Plan) -> Iterator[Timing]:
    for dtype, name, case in product(plan.dtypes, plan.functions, _AWKWARD_INPUTS):
        given = _AWKWARD_INPUTS[case](name, dtype, _AWKWARD_SIZE)
        calls = {OURS: bind(name, given), "SciPy": contenders.scipy_call(name, given)}
        with np.errstate(all="ignore"):
            seconds = race(calls, plan.rounds)
        yield Timing(name, dtype, _AWKWARD_SIZE, seconds, case)


def scalars(plan: Plan) -> Iterator[Timing]:
    for name in plan.functions:
        given = tuple(array.item() for array in everyday(name, "float64", 1))
        calls = {OURS: bind(name, given), "SciPy": contenders.scipy_call(name, given)}
        yield Timing(name, "float64", 1, race(calls, plan.rounds))


@lru_cache(maxsize=1)
def _threaded_call(name: str, dtype: str) -> Call:
    return bind(name, everyday(name, dtype, _THREADED_SIZE))


def _elapsed(name: str, dtype: str) -> float:
    return min(timeit.repeat(_threaded_call(name, dtype), number=1, repeat=2))


def threads(plan: Plan) -> Iterator[Timing]:
    if len(cores.AVAILABLE) < 2:
        return
    with cores.confined_process(2) as two, cores.confined_process(1) as one:
        for dtype, name in product(plan.dtypes, plan.functions):
            turns = [
                [process.submit(_elapsed, name, dtype).result() for process in (two, one)]
                for _ in range(plan.rounds)
            ]
            on_two, on_one = np.min(turns, axis=0).tolist()
            yield Timing(name, dtype, _THREADED_SIZE, {OURS: on_two, "one core": on_one})


def imports(plan: Plan) -> Iterator[Timing]:
    code = (
        "from time import perf_counter as now; start = now(); import numpy; middle = now();"
        "import cauchit_ref; print(now() - middle, middle - start)"
    )
    turns = [subprocess.check_output([sys.executable, "-c", code]) for _ in range(plan.rounds)]
    ours, numpy = np.min([list(map(float, turn.split())) for turn in turns], axis=0).tolist()
    yield Timing("import cauchit_ref", "", 1, {OURS: ours, "NumPy": numpy})


def sampler(plan: Plan) -> Iterator[Timing]:
    rng, prior = np.random.default_rng(0), load("distribution", "HalfCauchy")(1.0)

    def folded(size: int) -> Any:
        draws = rng.standard_cauchy(size)
        return np.abs(draws, out=draws)

    for size in plan.sizes:
        calls = {
            OURS: partial(prior.sample, size, rng),
            "NumPy": partial(folded, size),
            "SciPy": partial(stats.halfcauchy.rvs, size=size, random_state=rng),
            "uniforms": partial(rng.random, size),
        }
        seconds = race(calls, plan.rounds)
        floor = seconds.pop("uniforms")
        yield Timing(SAMPLER, "float64", size, seconds, floor=floor)


def _arrays_and_sampler(plan: Plan) -> list[Timing]:
    return [*arrays(plan), *sampler(plan)]


def avx2(plan: Plan) -> Iterator[Timing]:
    """On a CPU with AVX-512, time everyone as if it had none."""
    if load("_kernels", "ISA") != "avx512":
        return
    features = np.show_config(mode="dicts")["SIMD Extensions"]["found"]
    with cores.confined_process(
        1,
        CAUCHIT_REF_ISA="avx2",
        NPY_DISABLE_CPU_FEATURES=" ".join(
            f for f in features if f.startswith(("AVX512", "X86_V4"))
        ),
        ATEN_CPU_CAPABILITY="avx2",
        MKL_ENABLE_INSTRUCTIONS="AVX2",
        XLA_FLAGS="--xla_cpu_max_isa=AVX2",
    ) as process:
        yield from process.submit(_arrays_and_sampler, plan).result()


def drop_in(plan: Plan) -> Iterator[Timing]:
    import torch

    classes = {OURS: load("interop.torch", "HalfCauchy"), "torch": torch.distributions.HalfCauchy}

    def step(distribution: Any, method: str, value: Any, scale: Any, case: str) -> None:
        result = getattr(distribution(scale), method)(value.shape if method == "rsample" else value)
        if case == "forward and backward":
            result.sum().backward()
            value.grad = scale.grad = None

    methods = {"log_prob": "logpdf", "cdf": "cdf", "icdf": "ppf", "rsample": "ppf"}
    for dtype, method, size in product(plan.dtypes, methods, _TORCH_SIZES):
        (given,) = everyday(f"halfcauchy.{methods[method]}", dtype, size)
        value = torch.from_numpy(given).requires_grad_()
        scale = torch.tensor(2.5, dtype=value.dtype, requires_grad=True)
        for case in ("forward", "forward and backward"):
            calls = {
                name: partial(step, distribution, method, value, scale, case)
                for name, distribution in classes.items()
            }
            yield Timing(method, dtype, size, race(calls, plan.rounds), case)


SECTIONS: dict[str, Callable[[Plan], Iterator[Timing]]] = {
    section.__name__: section
    for section in (arrays, avx2, layouts, awkward, scalars, threads, imports, sampler, drop_in)
}
