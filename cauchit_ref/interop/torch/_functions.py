"""Where a public function goes when one of its arguments is a tensor."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..._derivatives.rules import DerivativeRule
from .._arguments import require_positional
from ._autograd import evaluate, uncompiled

_NUMBERS = (float, int, torch.SymFloat, torch.SymInt)  # torch.compile passes the last two


@uncompiled
def call(name: str, *arguments: Any) -> Tensor:
    """Evaluate the function `name` at its arguments and then `out`, with NumPy's dtypes."""
    *values, out = arguments
    require_positional(name, "a tensor", values, out)
    typed = [value if is_number(value) else as_tensor(name, value) for value in values]
    dtype = torch.float32
    for value in typed:
        if not is_number(value) and (value.dtype == torch.float64 or not value.is_floating_point()):
            dtype = torch.float64
    tensors = [
        torch.as_tensor(value, dtype=dtype, device="cpu") if is_number(value) else value.to(dtype)
        for value in typed
    ]
    return evaluate(DerivativeRule(name), dtype, tensors)


def is_number(value: object) -> bool:
    """Tell whether `value` is a Python number, which takes the dtype of the tensors."""
    return isinstance(value, _NUMBERS) and not isinstance(value, np.generic)


def as_tensor(name: str, value: Any) -> Tensor:
    """Return `value` as a real tensor, losing no digit. A list counts as float64."""
    if isinstance(value, Tensor) and value.is_floating_point():
        return value
    if isinstance(value, (list, tuple)) or is_number(value):
        if _holds_a_tensor(value):
            raise TypeError(f"{name} would lose the gradients of listed tensors; use torch.stack")
        return torch.tensor(value, dtype=torch.float64, device="cpu")
    if not isinstance(value, Tensor):
        if np.ma.is_masked(value):
            raise TypeError(f"{name} cannot mix a tensor with masked values; fill them first")
        array = np.asarray(value)  # torch takes neither negative strides nor swapped bytes.
        value = torch.from_numpy(array.astype(array.dtype.newbyteorder("="), order="C"))
    if value.is_complex():
        raise TypeError(f"{name} takes real numbers, not {value.dtype}")
    tensor: Tensor = value
    return tensor


def _holds_a_tensor(value: object) -> bool:
    if isinstance(value, (list, tuple)):
        return any(_holds_a_tensor(item) for item in value)
    return isinstance(value, Tensor)
