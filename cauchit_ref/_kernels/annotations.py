"""Types for the public functions. Only type checkers import this."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Out: TypeAlias = NDArray[np.floating[Any]] | None
# A scalar, an array or the caller's own container (pandas, xarray, Dask), as from any ufunc.
Result: TypeAlias = Any
