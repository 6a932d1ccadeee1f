from typing import Any

import numpy as np

from .driver import Kernel

class Ufunc:
    kernel: Kernel
    ufunc: np.ufunc
    def __init__(self, kernel: Kernel) -> None: ...
    def __call__(self, *arguments: object) -> Any: ...
