"""Natural input on which a function's last sum cancels all 53 bits of its terms."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .harness import Timed
from .workloads import load

Call = tuple[str, dict[str, NDArray[Any]]]  # a function, and its arguments in order


def _truncation(rng: np.random.Generator, size: int) -> Call:
    """The lower end of a distribution that is truncated at 0."""
    loc, scale = rng.normal(size=size), rng.uniform(0.5, 4, size)
    p = load("cauchy", "cdf")(0.0, loc=loc, scale=scale)
    return "cauchy.ppf", {"p": p, "loc": loc, "scale": scale}


def _anchored_quantile(rng: np.random.Generator, size: int) -> Call:
    """A loc chosen to put a quantile at 0."""
    q, scale = rng.random(size), rng.uniform(0.5, 4, size)
    loc = -load("cauchy", "isf")(q, scale=scale)
    return "cauchy.isf", {"q": q, "loc": loc, "scale": scale}


def _unit_density(rng: np.random.Generator, size: int) -> Call:
    scale = rng.uniform(0.01, 0.3, size)
    x = np.sqrt(scale / np.pi - scale**2)
    return "cauchy.logpdf", {"x": x, "loc": np.zeros(size), "scale": scale}


def _unit_peak(rng: np.random.Generator, size: int) -> Call:
    x = rng.uniform(0, 1e-8, size)
    return "halfcauchy.logpdf", {"x": x, "scale": np.full(size, 2 / np.pi)}


def _zero_entropy(rng: np.random.Generator, size: int) -> Call:
    return "cauchy.entropy", {"scale": (1 + rng.integers(-99, 99, size) * 2.0**-52) / (4 * np.pi)}


FAMILIES = {
    "truncation at 0": _truncation,
    "quantile anchored at 0": _anchored_quantile,
    "density of 1": _unit_density,
    "peak density of 1": _unit_peak,
    "entropy near 0": _zero_entropy,
}


class Cancelling(Timed):
    """2¹⁰ float64 elements, nearly all of which need the 150 bits of stage 3."""

    params = (list(FAMILIES),)
    param_names = ("family",)

    def prepare(self, family: str) -> Callable[[], object]:
        name, arguments = FAMILIES[family](np.random.default_rng(0), 2**10)
        function = load(*name.split("."))
        parameters = {key: arguments.pop(key) for key in ("loc", "scale") if key in arguments}
        return lambda: function(*arguments.values(), **parameters)
