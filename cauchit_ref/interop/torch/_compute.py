"""The numbers: a rule evaluated on the memory of tensors, with no thought of autograd."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ._rules import rule

_NUMPY_DTYPE = {torch.float32: np.float32, torch.float64: np.float64}


@np.errstate(all="ignore")  # torch returns NaN and inf without a warning.
def compute(name: str, dtype: torch.dtype, tensors: Sequence[Tensor]) -> Tensor:
    """Return the function `name` of the first tensors, times the rest, as a CPU tensor of `dtype`.

    The rest are weights: the gradients and tangents of the chain rule. Where one is 0 the result is
    0, even if the function is infinite or NaN, so a result that is not used spoils no gradient.
    """
    evaluate, partials = rule(name)
    arrays = list(map(as_array, tensors))
    values = np.asarray(evaluate(*arrays[: len(partials)]))
    for weight in arrays[len(partials) :]:
        values = _times(values, weight)
    if name.endswith(".sample"):
        _keep_in_range(values, dtype, positive=name == "halfcauchy.sample")
    if dtype in _NUMPY_DTYPE:
        return torch.from_numpy(values.astype(_NUMPY_DTYPE[dtype], copy=False))
    return torch.from_numpy(values).to(dtype)


@np.errstate(all="ignore")
def compute_gradients(
    name: str, arguments: Sequence[Tensor], gradient: Tensor, needed: Sequence[bool]
) -> list[Tensor | None]:
    """Return `gradient` times each derivative that is needed: a whole backward pass in one call."""
    arrays, weight = list(map(as_array, arguments)), as_array(gradient)
    terms: list[Tensor | None] = []
    evaluated = None
    for partial, is_needed in zip(rule(name).partials, needed, strict=True):
        if partial is None or not is_needed:
            terms.append(None)
            continue
        if partial[:2] != evaluated:  # The derivative in loc is minus that in x.
            values = np.asarray(rule(partial.name).evaluate(*arrays[partial.arguments]))
            values, evaluated = _times(values, weight), partial[:2]
        terms.append(torch.from_numpy(np.asarray(-values) if partial.negated else values))
    return terms


def as_array(tensor: Tensor) -> NDArray[Any]:
    """Return a float32 or float64 array, which for such a tensor on the CPU is not a copy."""
    if tensor.dtype not in _NUMPY_DTYPE:
        tensor = tensor.float() if tensor.is_floating_point() else tensor.cpu().double()
    return tensor.numpy(force=True)


def is_within(array: NDArray[Any], low: float, high: float) -> bool:
    """Tell whether every element lies in [low, high]. argmin is quick, and finds a NaN if any."""
    if not array.size:
        return True
    if not low <= array.item(array.argmin()):
        return False
    return high == math.inf or array.item(array.argmax()) <= high


def _times(values: NDArray[Any], weight: NDArray[Any]) -> NDArray[Any]:
    if weight.shape == values.shape and weight.itemsize <= values.itemsize:
        values *= weight
    else:
        values = np.asarray(values * weight)
    if values.size and math.isnan(values.item(values.argmin())):
        np.copyto(values, 0, where=weight == 0)
    return values


def _keep_in_range(draws: NDArray[Any], dtype: torch.dtype, positive: bool) -> None:
    """Stop a draw from overflowing `dtype`, and a positive one from vanishing in it."""
    limits = torch.finfo(dtype)
    bounds = limits.tiny * limits.eps if positive else limits.min, limits.max
    if not is_within(draws, *bounds):
        draws.clip(*bounds, out=draws)
