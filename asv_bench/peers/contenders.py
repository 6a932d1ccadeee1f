"""Each library's way to compute a function, as a call with its input already in place."""

from collections.abc import Callable
from functools import cache, partial
from math import pi
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy import stats

from ..benchmarks.workloads import Arrays, bind
from .textbook import EXPRESSIONS
from .timing import OURS, Call


def _scipy_deriv2(p: Any) -> Any:
    eta = stats.cauchy.ppf(p)
    return 2 * pi**2 * eta * (1 + eta * eta)


_SCIPY_LINK: dict[str, Callable[..., Any]] = {
    "link": stats.cauchy.ppf,
    "inverse": stats.cauchy.cdf,
    "inverse_deriv": stats.cauchy.pdf,
    "inverse_deriv2": lambda eta: -2 * pi * eta * stats.cauchy.pdf(eta) ** 2,
    "deriv": lambda p: pi * (1 + stats.cauchy.ppf(p) ** 2),
    "deriv2": _scipy_deriv2,
    "change": lambda eta0, eta1: stats.cauchy.cdf(eta1) - stats.cauchy.cdf(eta0),
}


def scipy_call(name: str, arrays: Arrays) -> Call:
    """Return the call of ``scipy.stats``, or the shortest expression in such calls."""
    family, member = name.split(".")
    if family == "cauchit":
        return partial(_SCIPY_LINK[member], *arrays)
    method = getattr(getattr(stats, family), member)
    return partial(method, scale=arrays[0]) if member == "entropy" else partial(method, *arrays)


def _statsmodels_calls(name: str, arrays: Arrays) -> dict[str, Call]:
    from statsmodels.genmod.families.links import Cauchy

    family, member = name.split(".")
    if family != "cauchit" or member == "change":
        return {}
    link = Cauchy()
    return {"statsmodels": partial(link if member == "link" else getattr(link, member), *arrays)}


def _torch_call(name: str, arrays: Arrays) -> Call:
    import torch

    return partial(EXPRESSIONS[name], torch, *map(torch.from_numpy, arrays))


@cache
def _jax_namespace() -> SimpleNamespace:
    """Return JAX's functions, accepting and ignoring ``out``: the compiler fuses them instead."""
    import jax

    config: Any = jax.config
    config.update("jax_enable_x64", True)
    config.update("jax_cpu_enable_async_dispatch", False)  # Saves a thread switch on one core.

    def ignoring_out(name: str) -> Callable[..., Any]:
        return lambda *arguments, out=None: getattr(jax.numpy, name)(*arguments)

    names = ("atan", "divide", "log", "sin", "square", "tan")
    return SimpleNamespace(**{name: ignoring_out(name) for name in names})


def _jax_call(name: str, arrays: Arrays) -> Call:
    import jax

    compiled = jax.jit(partial(EXPRESSIONS[name], _jax_namespace()))
    resident = jax.device_put(arrays)
    return lambda: compiled(*resident).block_until_ready()


def everyone(name: str, arrays: Arrays) -> dict[str, Call]:
    """Return the calls of cauchit_ref and of every peer that has the function."""
    return {
        OURS: bind(name, arrays),
        "NumPy": partial(EXPRESSIONS[name], np, *arrays),
        "SciPy": scipy_call(name, arrays),
        **_statsmodels_calls(name, arrays),
        "torch": _torch_call(name, arrays),
        "JAX": _jax_call(name, arrays),
    }
