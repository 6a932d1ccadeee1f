"""The functions that are timed, and the input that they are timed on."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = tuple[NDArray[Any], ...]

# Not taken from the catalog, which older commits lack. A test keeps the two lists equal.
_LINK = ("link", "inverse", "inverse_deriv", "inverse_deriv2", "deriv", "deriv2", "change")
_DISTRIBUTION = ("pdf", "logpdf", "cdf", "sf", "logcdf", "logsf", "ppf", "isf", "entropy")
FUNCTIONS = [
    *(f"cauchit.{member}" for member in _LINK),
    *(f"{family}.{member}" for family in ("cauchy", "halfcauchy") for member in _DISTRIBUTION),
]
DTYPES = ["float64", "float32"]
LAYOUTS = ["loc", "scales", "strided"]


def load(module: str, attribute: str) -> Any:
    """Return an attribute of a module of cauchit_ref; asv skips a commit that has neither."""
    path = f"cauchit_ref.{module}"
    try:
        found = getattr(import_module(path), attribute, None)
    except ModuleNotFoundError as error:
        if not f"{path}.".startswith(f"{error.name}."):
            raise  # The module is there but broken, and that must not pass for a skip.
        found = None
    if found is None:
        raise NotImplementedError(f"this commit has no {path}.{attribute}")
    return found


def bind(name: str, arguments: tuple[Any, ...], **parameters: Any) -> Callable[[], Any]:
    """Return the call of a public function as a user writes it."""
    function = load(*name.split("."))
    if name.endswith(".entropy"):
        return partial(function, scale=arguments[0])
    return partial(function, *arguments, **parameters)


def everyday(name: str, dtype: str, size: int) -> Arrays:
    """Return unsorted draws: uniform p, and Cauchy or half-Cauchy η, x and scale."""
    rng = np.random.default_rng(size)
    if _takes_probability(name):
        return (rng.random(size).astype(dtype),)
    return _shaped(name, lambda: rng.standard_cauchy(size).astype(dtype))


def every_binade(name: str, dtype: str, size: int) -> Arrays:
    """Return random bit patterns from the whole finite domain, subnormals included."""
    rng, bits = np.random.default_rng(size), f"u{np.dtype(dtype).itemsize}"

    def below(limit: float) -> NDArray[Any]:
        return rng.integers(1, np.array(limit, dtype).view(bits), size).astype(bits).view(dtype)

    if _takes_probability(name):
        return (below(1),)
    return _shaped(name, lambda: below(np.inf) * rng.choice([-1, 1], size).astype(dtype))


def full_of(values: list[float], name: str, dtype: str, size: int) -> Arrays:
    """Return `values` in random order, whether or not they lie in the domain."""
    rng = np.random.default_rng(size)
    return tuple(rng.choice(values, size).astype(dtype) for _ in range(_arity(name)))


def laid_out(name: str, arrays: Arrays) -> dict[str, Callable[[], Any]]:
    """Return the call in each of the `LAYOUTS` that the function allows."""
    calls = {}
    if not name.startswith("cauchit.") and not name.endswith(".entropy"):
        if name.startswith("cauchy."):
            calls["loc"] = bind(name, arrays, loc=0.3, scale=1.7)
        scales = np.random.default_rng(0).uniform(0.5, 4, arrays[0].size)
        calls["scales"] = bind(name, arrays, scale=scales.astype(arrays[0].dtype))
    return calls | {"strided": bind(name, tuple(np.repeat(array, 2)[::2] for array in arrays))}


def _takes_probability(name: str) -> bool:
    return name.endswith((".link", ".deriv", ".deriv2", ".ppf", ".isf"))


def _arity(name: str) -> int:
    return 2 if name == "cauchit.change" else 1


def _shaped(name: str, draw: Callable[[], NDArray[Any]]) -> Arrays:
    if name.startswith("halfcauchy.") or name.endswith(".entropy"):
        return (np.abs(draw()),)
    return tuple(draw() for _ in range(_arity(name)))
