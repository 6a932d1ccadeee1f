import numpy as np
from numpy.typing import NDArray

from ...catalog.points import Floats

def count_cells(
    draws: Floats,
    cases: NDArray[np.uint8],
    locs: Floats,
    scales: Floats,
    shift: int,
    first: int,
    cells: NDArray[np.int64],
    class_of_cell: NDArray[np.uint8],
    classes: NDArray[np.uint8],
) -> None: ...
def count_pairs(classes: NDArray[np.uint8], lag: int, table: NDArray[np.int64]) -> None: ...
