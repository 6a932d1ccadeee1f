from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

FLOATS: int
INTEGERS: int

def call(address: int, arguments: Sequence[NDArray[Any] | int], out: NDArray[Any]) -> None: ...
