"""The numbers: a rule evaluated on the memory of tensors, with no thought of autograd."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ._rules import rule

_KERNEL_DTYPES = (torch.float32, torch.float64)


@np.errstate(all="ignore")  # torch returns NaN and inf without a warning.
def compute(name: str, dtype: torch.dtype, tensors: Sequence[Tensor]) -> Tensor:
    """Return the function `name` of the first tensors, times the rest, as a CPU tensor of `dtype`.

    The rest are weights: the gradients and tangents of the chain rule. Where one is 0 the result is
    0, even if the function is infinite or NaN, so a result that is not used spoils no gradient.
    """
    evaluate, partials = rule(name)
    arrays = [as_array(tensor) for tensor in tensors]
    values = np.asarray(evaluate(*arrays[: len(partials)]))
    if weights := arrays[len(partials) :]:
        values = _weighted(values, weights)
    if name.endswith(".sample"):
        _keep_in_range(values, dtype, positive=name == "halfcauchy.sample")
    result = torch.from_numpy(values)
    return result if result.dtype == dtype else result.to(dtype)


def as_array(tensor: Tensor) -> NDArray[Any]:
    """Return a float32 or float64 array, which for such a tensor on the CPU is not a copy."""
    if tensor.dtype not in _KERNEL_DTYPES:
        tensor = tensor.float() if tensor.is_floating_point() else tensor.cpu().double()
    return tensor.numpy(force=True)


def _weighted(values: NDArray[Any], weights: list[NDArray[Any]]) -> NDArray[Any]:
    for weight in weights:
        fits = weight.shape == values.shape and weight.itemsize <= values.itemsize
        values = np.asarray(np.multiply(values, weight, out=values if fits else None))
    # argmax finds a NaN if there is one, in a fraction of the time that isnan takes.
    if values.size and math.isnan(values.item(values.argmax())):
        for weight in weights:
            np.copyto(values, 0, where=weight == 0)
    return values


def _keep_in_range(draws: NDArray[Any], dtype: torch.dtype, positive: bool) -> None:
    """Stop a draw from overflowing `dtype`, and a positive one from vanishing in it."""
    limits = torch.finfo(dtype)
    np.minimum(draws, limits.max, out=draws)
    np.maximum(draws, limits.tiny * limits.eps if positive else limits.min, out=draws)
