from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

FLOATS: int
INTEGERS: int

def call(
    address: int, floats: Sequence[NDArray[Any]], integers: Sequence[int], out: NDArray[Any]
) -> None: ...
