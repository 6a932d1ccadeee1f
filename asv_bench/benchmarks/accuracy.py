"""How right the functions are, and how often their fast stage is not enough."""

from typing import Any

import numpy as np

from .workloads import DTYPES, FUNCTIONS, Arrays, bind, every_binade, everyday, load

_INPUTS = {"everyday": everyday, "every binade": every_binade}


def _all_arguments(name: str, arrays: Arrays) -> Arrays:
    """Append loc 0 and scale 1, where the function has them and they are not its input."""
    if name.startswith("cauchit.") or name.endswith(".entropy"):
        return arrays
    parameters = (0, 1) if name.startswith("cauchy.") else (1,)
    return *arrays, *(np.full_like(arrays[0], value) for value in parameters)


class Error:
    """The largest error at 250 points, by the oracle. Correct rounding keeps it within 0.5."""

    params = (FUNCTIONS, DTYPES, list(_INPUTS))
    param_names = ("function", "dtype", "input")
    unit = "ULP"

    def setup(self, name: str, dtype: str, kind: str) -> None:
        arrays = _INPUTS[kind](name, dtype, 250)
        self.rows = np.column_stack([bind(name, arrays)(), *_all_arguments(name, arrays)]).tolist()
        self.ulp_error = load("oracle", "ulp_error")

    def track_largest(self, name: str, dtype: str, kind: str) -> Any:
        return max(self.ulp_error(name, *row, dtype=dtype) for row in self.rows)


class SlowStage:
    """The share of 2¹⁸ inputs that the vectorised stage leaves undecided."""

    params = (FUNCTIONS, DTYPES, list(_INPUTS))
    param_names = ("function", "dtype", "input")
    unit = "per million"

    def setup(self, name: str, dtype: str, kind: str) -> None:
        load(*name.split("."))
        self.stages = load("_kernels", "stages")

    def track_share(self, name: str, dtype: str, kind: str) -> float:
        arguments = _all_arguments(name, _INPUTS[kind](name, dtype, 2**18))
        return float(np.mean(self.stages(name, *arguments) > 1) * 1e6)
