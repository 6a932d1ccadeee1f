"""Each library's way to compute a function, as a call with its input already in place."""

import re
from collections.abc import Callable
from functools import partial
from math import pi
from types import ModuleType
from typing import Any

import jax
import numpy as np
import torch
from scipy import stats
from statsmodels.genmod.families.links import Cauchy

from cauchit_ref.validation.catalog import CATALOG, STANDARD
from cauchit_ref.validation.targets.builtin import stable, textbook

from ..benchmarks.workloads import Arrays, bind
from .timing import Call
from .tuning import source

OURS, STABLE = "cauchit_ref", "stable"

# The textbook uses a cosine here, and a library may have a faster tangent.
_BY_TAN = {"cauchit.deriv": lambda p: pi * (1 + textbook.cauchit_link(p) ** 2)}


def is_rational(name: str) -> bool:
    """Say whether the textbook formula is plain arithmetic, with no atan, tan or log."""
    function = CATALOG[name]
    formula = getattr(textbook, function.identifier, None)
    arity = len(function.arguments)
    return bool(formula and not re.search("tan|cos|log", source(formula, arity, in_place=False)))


def _tuned(formula: Callable[..., Any], arrays: Arrays, *parameters: float) -> dict[str, Call]:
    def on(library: ModuleType, *, in_place: bool = True) -> Any:
        names = dict(vars(library))
        exec(source(formula, len(arrays), *parameters, in_place=in_place), names)
        return names["tuned"]

    compiled, resident = jax.jit(on(jax.numpy, in_place=False)), jax.device_put(arrays)
    return {
        "NumPy": partial(on(np), *arrays),
        "torch": partial(on(torch), *map(torch.from_numpy, arrays)),
        "JAX": lambda: compiled(*resident).block_until_ready(),
    }


def packaged(name: str, arguments: tuple[Any, ...], **parameters: float) -> dict[str, Call]:
    """Return our call, and that of SciPy or statsmodels if either has the function."""
    family, member = name.split(".")
    calls = {OURS: bind(name, arguments, **parameters)}
    if family == "cauchit":
        if method := getattr(Cauchy(), "__call__" if member == "link" else member, None):
            calls["statsmodels"] = partial(method, *arguments)
    elif method := getattr(getattr(stats, family), member, None):
        by_name = partial(method, scale=arguments[0])
        calls["SciPy"] = (
            by_name if member == "entropy" else partial(method, *arguments, **parameters)
        )
    return calls


def everyone(name: str, arrays: Arrays, **parameters: float) -> dict[str, Call]:
    """Return our call, the `stable` formula's, and that of every peer that has the function."""
    function = CATALOG[name]
    rest = [(STANDARD | parameters)[key] for key in function.arguments[len(arrays) :]]
    calls = packaged(name, arrays, **parameters)
    calls[STABLE] = partial(getattr(stable, function.identifier), *arrays, *rest)
    if formula := getattr(textbook, function.identifier, None):
        calls |= _tuned(formula, arrays, *rest)
    if formula := _BY_TAN.get(name):
        calls |= {f"{peer} by tan": call for peer, call in _tuned(formula, arrays).items()}
    return calls
