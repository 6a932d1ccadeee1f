"""The numbers: a rule evaluated on the memory of tensors, with no thought of autograd."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..._derivatives.rules import ONE, DerivativeRule

_NUMPY_DTYPE = {torch.float32: np.float32, torch.float64: np.float64}

# A draw is a quantile that is kept within the range of its dtype.
_QUANTILE_OF = {
    DerivativeRule(f"{each}.sample"): DerivativeRule(f"{each}.ppf")
    for each in ("cauchy", "halfcauchy")
}


def underlying(rule: DerivativeRule) -> DerivativeRule:
    """Return the rule that has the values and derivatives of `rule`, which may be a sampler."""
    return _QUANTILE_OF.get(rule, rule)


@np.errstate(all="ignore")  # torch returns NaN and inf without a warning.
def compute(rule: DerivativeRule, dtype: torch.dtype, tensors: Sequence[Tensor]) -> Tensor:
    """Return `rule` of the first tensors, times the rest, as a CPU tensor of `dtype`.

    The rest are weights: the gradients and tangents of the chain rule. Where one is 0 the result is
    0, even if the function is infinite or NaN, so a result that is not used spoils no gradient.
    """
    function, arrays = underlying(rule), list(map(as_array, tensors))
    arity = len(function.partials)
    values = np.asarray(function.evaluate(*arrays[:arity]))
    for weight in arrays[arity:]:
        values = _times(values, weight)
    if function is not rule:
        bounds = _range_of_draws(rule.name, dtype)
        if not is_within(values, *bounds):
            values.clip(*bounds, out=values)
    if dtype in _NUMPY_DTYPE:
        return torch.from_numpy(values.astype(_NUMPY_DTYPE[dtype], copy=False))
    return torch.from_numpy(values).to(dtype)


@np.errstate(all="ignore")
def compute_gradients(
    rule: DerivativeRule, arguments: Sequence[Tensor], gradient: Tensor, needed: Sequence[bool]
) -> list[Tensor | None]:
    """Return `gradient` times each derivative that is needed: a whole backward pass in one call."""
    arrays, weight = list(map(as_array, arguments)), as_array(gradient)
    terms: list[Tensor | None] = []
    evaluated = None
    for partial, is_needed in zip(underlying(rule).partials, needed, strict=True):
        if partial is None or not is_needed:
            terms.append(None)
        elif partial.rule is ONE:
            terms.append(gradient)
        else:
            if partial[:2] != evaluated:  # The derivative in loc is minus that in x.
                values = np.asarray(partial.rule.evaluate(*[arrays[k] for k in partial.of]))
                values, evaluated = _times(values, weight), partial[:2]
            terms.append(torch.from_numpy(np.asarray(-values) if partial.negated else values))
    return terms


def as_array(tensor: Tensor) -> Any:
    """Return a float32 or float64 array, which for such a tensor on the CPU is not a copy.

    A tensor without axes gives a NumPy scalar, which is quicker to make and for a kernel to read.
    """
    if tensor.dtype not in _NUMPY_DTYPE:
        tensor = tensor.float() if tensor.is_floating_point() else tensor.cpu().double()
    return tensor.numpy(force=True) if tensor.ndim else _NUMPY_DTYPE[tensor.dtype](tensor.item())


def is_within(array: NDArray[Any], low: float, high: float) -> bool:
    """Tell whether every element lies in [low, high]. argmin is quick, and finds a NaN if any."""
    if array.size <= 1:
        return not array.size or low <= array.item() <= high
    if not low <= array.item(array.argmin()):
        return False
    return high == math.inf or array.item(array.argmax()) <= high


def _times(values: NDArray[Any], weight: NDArray[Any]) -> NDArray[Any]:
    """Return the product, which is 0 wherever `weight` is. It may overwrite `values`."""
    in_place = weight.shape == values.shape and weight.itemsize <= values.itemsize
    if in_place and weight.size and not any(weight.strides) and (factor := weight.item(0)):
        # A sum sends one number back to all its terms, so none of them is unused.
        return values if factor == 1 else np.multiply(values, factor, out=values)
    if in_place:
        values *= weight
    else:
        values = np.asarray(values * weight)
    if values.size and math.isnan(values.item(values.argmin())):
        np.copyto(values, 0, where=weight == 0)
    return values


def _range_of_draws(name: str, dtype: torch.dtype) -> tuple[float, float]:
    """These stop a draw from overflowing `dtype`, and a positive one from vanishing."""
    limits = torch.finfo(dtype)
    if name != "halfcauchy.sample":
        return limits.min, limits.max
    is_flushing = math.ulp(0.0) == 0 and dtype != torch.float16  # which is widened for arithmetic
    return limits.tiny if is_flushing else limits.tiny * limits.eps, limits.max
