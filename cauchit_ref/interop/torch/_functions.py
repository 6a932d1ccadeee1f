"""The half-Cauchy kernels as differentiable functions of tensors of one dtype and device.

Differentiating the textbook formulas squares x, which overflows, and subtracts nearly equal
terms. Here, with r² = x² + γ², every derivative is instead a product of three quantities that do
neither and that vanish for x < 0:

    pdf     = (2/π)·γ/r²
    mirror  = (2/π)·x/r²      the pdf with x and γ exchanged
    balance = (x² − γ²)/r²    in [−1, 1]
"""

from math import inf, pi

import torch
from torch import Tensor

from ... import halfcauchy
from ._autograd import TensorFunction, differentiable, on_tensors

_pdf_kernel = on_tensors(halfcauchy.pdf)


def _mirror_value(x: Tensor, scale: Tensor) -> Tensor:
    # The kernel has no value where x is not a scale; the limit there is 0.
    return _pdf_kernel(scale, x).masked_fill_((x <= 0) | (x == inf), 0)


def _balance_value(x: Tensor, scale: Tensor) -> Tensor:
    """Work in units of max(x, γ), from x − γ, which is exact near the zero at x = γ."""
    finite = x.clamp(0, torch.finfo(x.dtype).max)
    gap = (finite - scale).div_(torch.maximum(finite, scale))
    squares = gap.mul_(gap.abs().neg_().add_(2))  # x + γ = 2 − |x − γ|
    return squares.div_(squares.abs().neg_().add_(2)).masked_fill_(x < 0, 0)  # and r² likewise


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
    _pdf_kernel, lambda x, scale: -_product_term(x, scale), _difference_term
)
_mirror: TensorFunction = differentiable(
    _mirror_value,
    lambda x, scale: -_difference_term(x, scale),
    lambda x, scale: -_product_term(x, scale),
)
_balance = differentiable(
    _balance_value,
    lambda x, scale: pi * scale * _product_term(x, scale),
    lambda x, scale: -pi * x * _product_term(x, scale),
)
# The derivative of log_prob in the scale.
_score = differentiable(
    lambda x, scale: _balance_value(x, scale).div_(scale),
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
