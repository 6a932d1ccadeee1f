"""Time and memory of the public functions."""

from collections.abc import Callable

import numpy as np

from .harness import Timed, TimedAndWeighed
from .workloads import DTYPES, FUNCTIONS, LAYOUTS, bind, every_binade, everyday, laid_out


class Plain(Timed):
    """Everyday arrays with loc 0 and scale 1."""

    params = (FUNCTIONS, DTYPES, [16, 2**10, 2**14])
    param_names = ("function", "dtype", "size")

    def prepare(self, name: str, dtype: str, size: int) -> Callable[[], object]:
        return bind(name, everyday(name, dtype, size))


class Large(TimedAndWeighed):
    """2²⁰ everyday elements."""

    params = (FUNCTIONS, DTYPES)
    param_names = ("function", "dtype")

    def prepare(self, name: str, dtype: str) -> Callable[[], object]:
        return bind(name, everyday(name, dtype, 2**20))


class Scalar(Timed):
    """One Python float, or one NumPy float32."""

    params = (FUNCTIONS, DTYPES)
    param_names = ("function", "dtype")

    def prepare(self, name: str, dtype: str) -> Callable[[], object]:
        scalar = float if dtype == "float64" else np.float32
        return bind(name, tuple(scalar(array[0]) for array in everyday(name, dtype, 1)))


class Layout(Timed):
    """2¹⁴ elements with a loc, with an array of scales, or strided."""

    params = (["cauchy.logpdf", "cauchy.cdf", "cauchy.ppf"], DTYPES, LAYOUTS)
    param_names = ("function", "dtype", "layout")

    def prepare(self, name: str, dtype: str, layout: str) -> Callable[[], object]:
        return laid_out(name, everyday(name, dtype, 2**14))[layout]


class EveryBinade(Timed):
    """2¹⁴ elements spread over the whole finite domain."""

    params = (FUNCTIONS, DTYPES)
    param_names = ("function", "dtype")

    def prepare(self, name: str, dtype: str) -> Callable[[], object]:
        return bind(name, every_binade(name, dtype, 2**14))
