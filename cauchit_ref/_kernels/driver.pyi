from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .functions import KernelRow

class Kernel:
    name: str
    arity: int
    def __init__(self, row: KernelRow, stages: object, float_pairs: object) -> None: ...
    def evaluate(
        self,
        out: NDArray[Any],
        arguments: Sequence[NDArray[Any]],
        stages: NDArray[np.uint8] | None = None,
        failures: list[BaseException] | None = None,
    ) -> bool: ...
