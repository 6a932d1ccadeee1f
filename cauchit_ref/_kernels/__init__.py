"""The compiled kernels, in the fastest build that this CPU runs. stages.pxi.in is the way in."""

from __future__ import annotations

import importlib
import os
from typing import TYPE_CHECKING, Any

import numpy as np

try:
    from .cpu import supported_builds
except ModuleNotFoundError:
    raise ImportError(
        "cauchit_ref's kernels are not built in this source tree: "
        "run `pip install -e .` in it, or import an installed copy from another directory"
    ) from None

from .driver import Kernel
from .functions import TABLE
from .ufuncs import Ufunc

if TYPE_CHECKING:
    from numpy.typing import NDArray


def choose_build() -> str:
    supported = supported_builds()
    name = os.environ.get("CAUCHIT_REF_ISA", "").strip().lower() or supported[-1]
    if name not in supported:
        raise ValueError(f"CAUCHIT_REF_ISA is {name!r}; this CPU runs {', '.join(supported)}")
    return name


ISA = choose_build()
BUILD = importlib.import_module(f".{ISA}", __name__)
FLOAT_PAIRS = importlib.import_module(".float_pairs", __name__).STAGES if BUILD.WIDTH == 8 else {}

FUNCTIONS = {
    row.name: Ufunc(Kernel(row, BUILD.STAGES[row.name], FLOAT_PAIRS.get(row.name))) for row in TABLE
}
# A ufunc is pickled as a module attribute of its own name, which is how Dask sends it to workers.
globals().update({function.ufunc.__name__: function.ufunc for function in FUNCTIONS.values()})


def stages(name: str, *arguments: NDArray[Any]) -> NDArray[np.uint8]:
    """The stage (1 to 4) that decides each element of equal-length arrays of one dtype.

    Exact values and NaN count as stage 1.
    """
    deciding = np.empty(len(arguments[0]), np.uint8)
    FUNCTIONS[name].kernel.evaluate(np.empty_like(arguments[0]), arguments, deciding)
    return deciding
