"""The half-Cauchy kernels as differentiable functions of tensors of one dtype and device.

Differentiating the textbook formulas squares x, which overflows, and subtracts nearly equal
terms. Here, with r² = x² + γ², every derivative is instead a product of three quantities that do
neither and that vanish for x < 0:

    pdf     = (2/π)·γ/r²
    mirror  = (2/π)·x/r²      the pdf with x and γ exchanged
    balance = (x² − γ²)/r²    in [−1, 1]
"""

from math import inf, pi
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ... import halfcauchy
from ._autograd import TensorFunction, differentiable, on_tensors

_Array = NDArray[Any]


def _zeroed(values: _Array, where: _Array) -> _Array:
    values = np.asarray(values)
    np.copyto(values, 0, where=where)
    return values


def _mirror_kernel(x: _Array, scale: _Array) -> _Array:
    # The pdf has no value where x is not a scale; the limit there is 0.
    return _zeroed(halfcauchy.pdf(scale, scale=x), (x <= 0) | (x == inf))


def _balance_kernel(x: _Array, scale: _Array) -> _Array:
    """Work in units of max(x, γ), from x − γ, which is exact near the zero at x = γ."""
    finite = np.minimum(x, np.finfo(x.dtype).max)
    result = finite - scale
    result /= np.maximum(finite, scale)
    result *= 2 - abs(result)  # In these units x + γ = 2 − |x − γ|,
    result /= 2 - abs(result)  # and r² = 2 − |x² − γ²|.
    return _zeroed(result, x < 0)


def _product_term(x: Tensor, scale: Tensor) -> Tensor:
    """Return (4/π)·xγ/r⁴."""
    return pi * _pdf(x, scale) * _mirror(x, scale)


def _difference_term(x: Tensor, scale: Tensor) -> Tensor:
    """Return (2/π)·(x² − γ²)/r⁴, using pdf² + mirror² = (2/π)²/r²."""
    weight, pdf, mirror = _balance(x, scale) * (pi / 2), _pdf(x, scale), _mirror(x, scale)
    return weight * pdf * pdf + weight * mirror * mirror


def _score_by_scale(x: Tensor, scale: Tensor) -> Tensor:
    """Return −1/γ² − 2(x² − γ²)/r⁴, dividing last so that an overflow is not inf − inf."""
    share = torch.atan2(x, scale).sin().square()  # x²/r²
    return (1 - share * (6 - 4 * share)).masked_fill(x < 0, 0) / scale / scale


def _standard_quantile(p: Tensor) -> Tensor:
    return icdf(p, p.new_ones(()))


_pdf: TensorFunction = differentiable(
    on_tensors(halfcauchy.pdf), lambda x, scale: -_product_term(x, scale), _difference_term
)
_mirror: TensorFunction = differentiable(
    on_tensors(_mirror_kernel),
    lambda x, scale: -_difference_term(x, scale),
    lambda x, scale: -_product_term(x, scale),
)
_balance = differentiable(
    on_tensors(_balance_kernel),
    lambda x, scale: pi * scale * _product_term(x, scale),
    lambda x, scale: -pi * x * _product_term(x, scale),
)
# The derivative of log_prob in the scale.
_score = differentiable(
    on_tensors(lambda x, scale: _balance_kernel(x, scale) / scale),
    lambda x, scale: pi * _product_term(x, scale),
    _score_by_scale,
)

log_prob = differentiable(
    on_tensors(halfcauchy.logpdf), lambda x, scale: -pi * _mirror(x, scale), _score
)
cdf = differentiable(on_tensors(halfcauchy.cdf), _pdf, lambda x, scale: -_mirror(x, scale))
icdf: TensorFunction = differentiable(
    on_tensors(halfcauchy.ppf),
    lambda p, scale: (pi / 2) * (1 + _standard_quantile(p).square()) * scale,
    lambda p, scale: _standard_quantile(p),
)
entropy = differentiable(on_tensors(halfcauchy.entropy), torch.reciprocal)
