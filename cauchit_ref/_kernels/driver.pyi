from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .block import Formula

def use_build(capsule: object) -> None: ...

class Kernel:
    name: str
    arity: int
    def __init__(
        self,
        name: str,
        formula: Formula,
        folded: bool,
        arguments: tuple[str, ...],
        *,
        domain: tuple[float, float],
        support: float,
        values: Mapping[float, float],
    ) -> None: ...
    def evaluate(
        self,
        out: NDArray[Any],
        arguments: Sequence[NDArray[Any]],
        stages: NDArray[np.uint8] | None = None,
    ) -> bool: ...
