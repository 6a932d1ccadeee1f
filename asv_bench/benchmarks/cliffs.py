"""Round arguments, which put results far nearer a tie than random ones ever come."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .harness import Timed
from .workloads import DTYPES, FUNCTIONS, Arrays, load, scalar_parameters

BELOW_ONE = 1 - 2.0**-53


def with_neighbours(values: Any, dtype: str, steps: int) -> NDArray[Any]:
    """Return the positive values, and so many floats on either side of each."""
    bits = np.array(values, dtype).view(f"i{np.dtype(dtype).itemsize}")
    near = np.add.outer(bits, np.arange(-steps, steps + 1, dtype=bits.dtype))
    return np.unique(near[near > 0]).view(dtype)


def round_arguments(name: str, dtype: str) -> Arrays:
    """Return all combinations of grids, small integers, powers of two and their neighbours."""
    info = np.finfo(dtype)
    digits, least, most = info.nmant + 1, info.minexp - info.nmant, info.maxexp - 1
    landmarks = [least, info.minexp, least // 2, -2 * digits, -digits, -1, 0, 1, digits, most]
    exponents = [*range(least, most, most // 30), *range(-2 * digits, 2 * digits), *landmarks]
    decades = int(np.log10(info.max))
    grids = [*np.linspace(0, 5, 101), *np.logspace(-decades, decades, 101)]
    many = with_neighbours([*np.ldexp(1.0, exponents), *range(1, 13)], dtype, 2)
    many = np.concatenate([many, np.array(grids, dtype)])
    few = with_neighbours([*np.ldexp(1.0, landmarks), 0.1, 3, 6, 10], dtype, 1)
    few = few[few < np.inf]
    signed = {"x": np.concatenate([many, -many]), "loc": np.concatenate([few, -few, few[:1] * 0])}
    if name.endswith(".entropy"):
        return (many[many > 0],)
    axes = [signed["x"], *(signed.get(key, few) for key in scalar_parameters(name))]
    if name.endswith(("change", "between")):
        axes.insert(1, signed["loc"])
        axes[0] = axes[0] if name.endswith("change") else axes[0][::64]
    return tuple(axis.ravel() for axis in np.meshgrid(*axes))


class Search:
    """How many of the round arguments are left to the oracle, at tens of microseconds each."""

    params = (FUNCTIONS, DTYPES)
    param_names = ("function", "dtype")
    unit = "elements"

    def setup(self, name: str, dtype: str) -> None:
        load(*name.split("."))
        self.stages = load("_kernels", "stages")

    def track_count(self, name: str, dtype: str) -> int:
        return int(np.count_nonzero(self.stages(name, *round_arguments(name, dtype)) == 4))


_STEPS = np.arange(2**10)
FAMILIES = {  # a function, and its x, loc and scale
    "signs in turn": ("logpdf_dx", (-1.0) ** _STEPS, 0.0, BELOW_ONE),
    "small integers": ("logpdf_dx", _STEPS % 11 - 5.0, 0.0, BELOW_ONE),
    "far in a tail": ("logsf_dscale", 1e16 + 2.0 * _STEPS, 0.0, BELOW_ONE),
    "beside a zero": ("logpdf_dscale", np.logspace(-300, 300, len(_STEPS)), 1.0, 1.0),
    "tiny distances": ("logpdf_dx", np.linspace(1e-40, 2e-40, len(_STEPS)), -1e-40, 2.0),
    "subnormal slopes": ("logpdf_dx", (2 * _STEPS + 1) * 9 * 5e-324, 0.0, 6.0),
}


class NearTies(Timed):
    """2¹⁰ float64 elements, many of which are all but a tie, or all but zero."""

    params = (list(FAMILIES),)
    param_names = ("family",)

    def prepare(self, family: str) -> Callable[[], object]:
        member, x, loc, scale = FAMILIES[family]
        function = load("cauchy", member)
        return lambda: function(x, loc=loc, scale=scale)
