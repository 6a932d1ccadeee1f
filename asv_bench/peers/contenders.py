"""Each library's way to compute a function, as a call with its input already in place."""

from collections.abc import Callable
from functools import cache, partial
from math import pi
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy import stats

from ..benchmarks.workloads import Arrays, bind
from .textbook import Expression, forms
from .timing import OURS, Call, race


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


def _numpy_call(expression: Expression, arrays: Arrays) -> Call:
    return partial(expression, np, *arrays)


def _torch_call(expression: Expression, arrays: Arrays) -> Call:
    import torch

    return partial(expression, torch, *map(torch.from_numpy, arrays))


@cache
def _jax_namespace() -> SimpleNamespace:
    """Return JAX's functions, accepting and ignoring ``out``: the compiler fuses them instead."""
    import jax

    config: Any = jax.config
    config.update("jax_enable_x64", True)
    config.update("jax_cpu_enable_async_dispatch", False)  # Saves a thread switch on one core.

    def ignoring_out(name: str) -> Callable[..., Any]:
        return lambda *arguments, out=None: getattr(jax.numpy, name)(*arguments)

    names = ("atan", "divide", "log", "sin", "square", "subtract", "tan")
    return SimpleNamespace(**{name: ignoring_out(name) for name in names})


def _jax_call(expression: Expression, arrays: Arrays) -> Call:
    import jax

    compiled = jax.jit(partial(expression, _jax_namespace()))
    resident = jax.device_put(arrays)
    return lambda: compiled(*resident).block_until_ready()


def everyone(name: str, arrays: Arrays) -> dict[str, Call]:
    """Return the calls of cauchit_ref and of every peer that has the function."""

    def fastest_form(call_of: Callable[[Expression, Arrays], Call]) -> Call:
        calls = {str(index): call_of(form, arrays) for index, form in enumerate(forms(name))}
        seconds = race(calls, rounds=2) if len(calls) > 1 else {"0": 0.0}
        return calls[min(seconds, key=seconds.__getitem__)]

    return {
        OURS: bind(name, arrays),
        "NumPy": fastest_form(_numpy_call),
        "SciPy": scipy_call(name, arrays),
        **_statsmodels_calls(name, arrays),
        "torch": fastest_form(_torch_call),
        "JAX": fastest_form(_jax_call),
    }
