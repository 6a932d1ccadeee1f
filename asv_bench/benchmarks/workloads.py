"""The functions that are timed, and the input that they are timed on."""

import ast
import re
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = tuple[NDArray[Any], ...]


def _public_names(module: str) -> list[str]:
    """Read `__all__` in this checkout, because asv needs the same list at every commit it times."""
    source = (Path(__file__).parents[2] / "cauchit_ref" / f"{module}.py").read_text("utf-8")
    (names,) = re.findall(r"^__all__ = (\[.*?\])", source, re.MULTILINE | re.DOTALL)
    return [f"{module}.{name}" for name in ast.literal_eval(names)]


FUNCTIONS = [*_public_names("cauchit"), *_public_names("cauchy"), *_public_names("halfcauchy")]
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
    """Return unsorted draws: uniform p or its log, and Cauchy or half-Cauchy η, x and scale."""
    rng = np.random.default_rng(size)
    if _takes_probability(name):
        return (rng.random(size).astype(dtype),)
    if _takes_log_probability(name):
        return (np.log(rng.random(size)).astype(dtype),)
    return _shaped(name, lambda: rng.standard_cauchy(size).astype(dtype))


def every_binade(name: str, dtype: str, size: int) -> Arrays:
    """Return random bit patterns from the whole finite domain, subnormals included."""
    rng, bits = np.random.default_rng(size), f"u{np.dtype(dtype).itemsize}"

    def below(limit: float) -> NDArray[Any]:
        return rng.integers(1, np.array(limit, dtype).view(bits), size).astype(bits).view(dtype)

    if _takes_probability(name):
        return (below(1),)
    if _takes_log_probability(name):
        return (-below(np.inf),)
    return _shaped(name, lambda: below(np.inf) * rng.choice([-1, 1], size).astype(dtype))


def scalar_parameters(name: str) -> dict[str, float]:
    """Return a loc and a scale, as far as the function takes them beside its input."""
    if name.startswith("cauchit.") or name.endswith(".entropy"):
        return {}
    return {"loc": 0.3, "scale": 1.7} if name.startswith("cauchy.") else {"scale": 1.7}


def laid_out(name: str, arrays: Arrays) -> dict[str, Callable[[], Any]]:
    """Return the call in each of the `LAYOUTS` that the function allows."""
    calls = {}
    if parameters := scalar_parameters(name):
        calls["loc"] = bind(name, arrays, **parameters)
        scales = np.random.default_rng(0).uniform(0.5, 4, arrays[0].size)
        calls["scales"] = bind(name, arrays, scale=scales.astype(arrays[0].dtype))
    return calls | {"strided": bind(name, tuple(np.repeat(array, 2)[::2] for array in arrays))}


def _takes_probability(name: str) -> bool:
    return name.partition(".")[2].startswith(("link", "deriv", "ppf", "isf"))


def _takes_log_probability(name: str) -> bool:
    return name.partition(".")[2].startswith("ilog")


def _arity(name: str) -> int:
    return 2 if name.endswith(("change", "between")) else 1


def _shaped(name: str, draw: Callable[[], NDArray[Any]]) -> Arrays:
    is_positive = name.startswith("halfcauchy.") or name.endswith(".entropy")
    arrays = [np.abs(draw()) if is_positive else draw() for _ in range(_arity(name))]
    return tuple(np.sort(arrays, axis=0) if name.endswith("between") else arrays)
