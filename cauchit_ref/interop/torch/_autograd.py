"""Makes an elementwise function with known partial derivatives a citizen of torch's autograd."""

import functools
import inspect
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd import forward_ad

TensorFunction = Callable[..., Tensor]

# torch leaves these without annotations.
_unpack_dual: Callable[[Tensor], forward_ad.UnpackedDualTensor] = forward_ad.unpack_dual
_never_compiled: Callable[[TensorFunction], TensorFunction] = torch.compiler.disable


def on_tensors(kernel: Callable[..., Any]) -> TensorFunction:
    """Adapt a kernel to tensors on one device, the scale last. On the CPU nothing is copied."""

    def evaluate(*tensors: Tensor) -> Tensor:
        *values, scale = (tensor.numpy(force=True) for tensor in tensors)
        with np.errstate(all="ignore"):  # torch returns NaN and inf without a warning.
            result = kernel(*values, scale=scale)
        return torch.from_numpy(np.asarray(result)).to(tensors[0].device)

    return evaluate


def differentiable(evaluate: TensorFunction, *partials: TensorFunction) -> TensorFunction:
    """Return `evaluate`, differentiated by `partials`, one for each argument.

    Autograd never looks inside `evaluate`. It does differentiate the partials, so derivatives of
    every order exist, in reverse mode, forward mode and under ``torch.func``.
    """

    class HalfCauchyFunction(torch.autograd.Function):
        @staticmethod
        def forward(*arguments: Tensor) -> Tensor:
            return evaluate(*arguments)

        @staticmethod
        def setup_context(ctx: Any, inputs: tuple[Tensor, ...], output: Tensor) -> None:
            ctx.save_for_backward(*inputs)
            ctx.save_for_forward(*inputs)
            # A zero tangent for a constant would turn an infinite partial into NaN.
            ctx.set_materialize_grads(False)

        @staticmethod
        def backward(ctx: Any, gradient: Tensor | None) -> tuple[Tensor | None, ...]:
            # The engine sums each result over the axes along which its argument was broadcast.
            arguments = ctx.saved_tensors
            return tuple(
                gradient * partial(*arguments) if needed and gradient is not None else None
                for partial, needed in zip(partials, ctx.needs_input_grad, strict=True)
            )

        @staticmethod
        def jvp(ctx: Any, *tangents: Tensor | None) -> Tensor:
            # torch turns forward mode off here, so jacfwd(jacfwd(f)) would silently be 0. Turn it
            # on for the outer levels, and take this level's tangents off the arguments instead.
            with forward_ad._set_fwd_grad_enabled(True):
                arguments = [_unpack_dual(saved).primal for saved in ctx.saved_tensors]
                terms = (
                    tangent * partial(*arguments)
                    for partial, tangent in zip(partials, tangents, strict=True)
                    if tangent is not None
                )
                return functools.reduce(operator.add, terms)

        @staticmethod
        def vmap(_: Any, axes: tuple[int | None, ...], *arguments: Tensor) -> tuple[Tensor, int]:
            batched = list(zip(arguments, axes, strict=True))
            rank = max(tensor.ndim - (axis is not None) for tensor, axis in batched)
            return apply(*(_batch_first(tensor, axis, rank) for tensor, axis in batched)), 0

    # apply() inspects this signature on every call, which takes longer than a small kernel.
    forward: Any = HalfCauchyFunction.forward
    forward.__signature__ = inspect.signature(forward)
    # torch.compile would try to trace the kernels as if they were NumPy expressions.
    apply = _never_compiled(HalfCauchyFunction.apply)
    return apply


def _batch_first(tensor: Tensor, axis: int | None, rank: int) -> Tensor:
    """Put the mapped axis in front of `rank` others, so that broadcasting does the mapping."""
    if axis is None:
        return tensor
    return tensor.movedim(axis, 0)[(slice(None), *[None] * (rank + 1 - tensor.ndim))]
