"""Our functions beside JAX's own under jit, and NUTS with our classes and NumPyro's, in Markdown.

    taskset -c 0 python -m asv_bench.studies.jax_speed

A time is CPU time for one pass of a compiled loop, as a function runs in a sampler or an optimiser,
or for one call from Python. It is the best of interleaved runs.
The gradient is that of the sum, in x, loc and scale.
"""

import argparse
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import jax
import jax.scipy.stats
import numpy as np
import numpyro
from numpyro.infer import NUTS

from asv_bench.peers.timing import race
from cauchit_ref import cauchy
from cauchit_ref.interop import numpyro as drop_ins

MEMBERS = ["cdf", "sf", "logcdf", "logsf", "ppf", "isf", "logpdf", "pdf"]
PASSES = {1: 1000, 1000: 100, 1_000_000: 2}  # by size


def looped(function: Callable[..., Any], passes: int, *arguments: Any) -> Callable[[], object]:
    """Each pass takes a loc and a scale of its own, so XLA can lift no work out of the loop."""

    @jax.jit
    def loop(x: Any, locs: Any, scales: Any) -> Any:
        def step(_: Any, parameters: Any) -> Any:
            return function(*jax.lax.optimization_barrier((x, *parameters))), None

        first = jax.tree.map(jax.numpy.zeros_like, jax.eval_shape(function, x, locs[0], scales[0]))
        return jax.lax.scan(step, first, (locs, scales))[0]

    x, *parameters = arguments
    on_device = jax.device_put([x, *(np.full(passes, each, x.dtype) for each in parameters)])
    return lambda: jax.block_until_ready(loop(*on_device))


def alone(function: Callable[..., Any], _: int, *arguments: Any) -> Callable[[], object]:
    """One call from Python, with JAX's dispatch."""
    compiled = jax.jit(function)
    on_device = jax.device_put([np.asarray(each, arguments[0].dtype) for each in arguments])
    return lambda: jax.block_until_ready(compiled(*on_device))


def compare(way: Any, member: str, dtype: str, size: int, with_gradient: bool, rounds: int) -> str:
    def step(module: Any, x: Any, loc: Any, scale: Any) -> Any:
        def values(x: Any, loc: Any, scale: Any) -> Any:
            return getattr(module, member)(x, loc=loc, scale=scale)

        total = jax.value_and_grad(lambda *each: values(*each).sum(), (0, 1, 2))
        return (total if with_gradient else values)(x, loc, scale)

    rng, passes = np.random.default_rng(0), PASSES[size] if way is looped else 1
    x = rng.random(size) if member in ("ppf", "isf") else 0.3 + 2.5 * rng.standard_cauchy(size)
    calls = {
        library: way(partial(step, module), passes, x.astype(dtype), 0.3, 2.5)
        for library, module in {"ours": cauchy, "JAX": jax.scipy.stats.cauchy}.items()
    }
    ours, theirs = race(calls, rounds).values()
    return f"{ours / passes * 1e6:,.{2 if size < 10**6 else 0}f} µs, {theirs / ours:.2f}x"


def print_functions(way: Any, rounds: int) -> None:
    sizes = [f"{size:,}" for size in PASSES]
    print("| Function | dtype |", " | ".join(sizes + [f"{n}, gradient" for n in sizes]), "|")
    print("|---" * (2 + 2 * len(sizes)) + "|")
    for member, dtype in product(MEMBERS, ["float32", "float64"]):
        with jax.enable_x64(dtype == "float64"):
            cells = [
                compare(way, member, dtype, n, g, rounds) for g in (False, True) for n in PASSES
            ]
        print(f"| `{member}` | {dtype} |", " | ".join(cells), "|", flush=True)


def eight_schools(library: Any) -> None:
    effects = np.array([28.0, 8, -3, 7, -1, 1, 18, 12])
    errors = np.array([15.0, 10, 16, 11, 9, 11, 10, 18])
    mu = numpyro.sample("mu", numpyro.distributions.Normal(0, 5))
    tau = numpyro.sample("tau", library.HalfCauchy(5.0))
    with numpyro.plate("schools", len(effects)):
        z = numpyro.sample("z", numpyro.distributions.Normal())
        numpyro.sample("y", numpyro.distributions.Normal(mu + tau * z, errors), obs=effects)


def compiled_chain(library: Any) -> Callable[[], int]:
    """Return a function that runs 1,000 draws of NUTS, and counts their leapfrog steps."""
    kernel = NUTS(partial(eight_schools, library))
    start = kernel.init(jax.random.key(0), 300, None, (), {})

    def draw(state: Any, _: Any) -> Any:
        state = kernel.sample(state, (), {})
        return state, state.num_steps

    chain = jax.jit(lambda state: jax.lax.scan(draw, state, length=1000))
    warm = chain(start)[0]
    return lambda: int(chain(warm)[1].sum())


def print_nuts(rounds: int) -> None:
    print("| dtype | cauchit_ref | NumPyro | Our time over NumPyro's |\n|---|---|---|---|")
    for dtype in ("float32", "float64"):
        with jax.enable_x64(dtype == "float64"):
            chains = {m.__name__: compiled_chain(m) for m in (drop_ins, numpyro.distributions)}
            ours, theirs = (time / chains[name]() for name, time in race(chains, rounds).items())
        print(f"| {dtype} | {ours * 1e6:.2f} µs | {theirs * 1e6:.2f} µs | {ours / theirs:.2f} |")


if __name__ == "__main__":
    tables = {
        "loop": partial(print_functions, looped),
        "call": partial(print_functions, alone),
        "nuts": print_nuts,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", choices=tables, help="only this one")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    for table in [options.table] if options.table else tables:
        tables[table](options.rounds)
        print()
