"""The one operator behind every function of tensors, as autograd and the tracers see it.

`evaluate(rule, dtype, tensors)` is the function `rule` times any number of weights (see `compute`).
Its derivative in either mode is the same operator with one weight more, so every order exists.

torch has no public way to ask who is watching a call, hence the private names here.
"""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from ..._derivatives.rules import DerivativeRule
from ._compute import compute, compute_gradients, underlying

_C: Any = torch._C
_PRE_DISPATCH = _C.DispatchKey.PreDispatch
_PLAIN_TYPES = (Tensor, torch.nn.Parameter)
_requires_grad = operator.attrgetter("requires_grad")
# torch 2.16 has no TorchScript tracer.
_is_jit_tracing = getattr(getattr(torch, "jit", None), "is_tracing", lambda: False)


def evaluate(rule: DerivativeRule, dtype: torch.dtype, tensors: Sequence[Tensor]) -> Tensor:
    """Return `compute` of the same arguments, on the tensors' device, and differentiable."""
    result: Tensor
    if not are_plain(tensors):
        device = _device(tensors)  # A gradient finds its way back through `to`.
        moved = [t.to(device) if t.requires_grad and t.device != device else t for t in tensors]
        result = _OPERATOR(rule.name, dtype, moved, rule.indices)
    elif torch.is_grad_enabled() and any(map(_requires_grad, tensors)):
        result = _apply_in_reverse_mode(rule, dtype, *tensors)
    else:
        result = compute(rule, dtype, tensors)
    return result


def is_tracing() -> bool:
    """Tell whether operations are being recorded or faked, so that no value may be looked at."""
    return bool(
        torch.compiler.is_compiling()
        or _C._len_torch_dispatch_stack()
        or _C._dispatch_tls_is_dispatch_key_included(_PRE_DISPATCH)
        or _is_jit_tracing()
    )


def are_plain(tensors: Sequence[Tensor]) -> bool:
    """Tell whether these are ordinary CPU tensors that nothing but reverse mode is watching.

    They can skip the dispatcher, which takes far longer than a small kernel.
    """
    if is_tracing() or _C._are_functorch_transforms_active() or forward_ad._current_level >= 0:
        return False
    for tensor in tensors:
        # The wrappers that vmap and grad put around a tensor have no storage.
        if not (type(tensor) in _PLAIN_TYPES and tensor.is_cpu and _C._has_storage(tensor)):
            return False
    return True


def uncompiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Keep ``torch.compile`` from tracing `function` anew for each name, when it is called back.

    ``torch.compiler.disable`` imports the compiler, which takes a second, so it waits until then.
    """

    def call(*arguments: Any) -> Any:
        if torch.compiler.is_dynamo_compiling():
            return torch.compiler.disable(function)(*arguments)
        return function(*arguments)

    return call


@uncompiled
def _backward(ctx: Any, gradient: Tensor | None) -> tuple[Tensor | None, ...]:
    # The engine sums each term to the shape of its tensor, and then casts it.
    seeds = [gradient if needed else None for needed in ctx.needs_input_grad[2:]]
    dtype = torch.promote_types(ctx.dtype, torch.float32)
    return None, None, *_chain_rule(ctx.rule, dtype, ctx.saved_tensors, seeds)


def _chain_rule(
    rule: DerivativeRule,
    dtype: torch.dtype,
    tensors: Sequence[Tensor],
    seeds: Sequence[Tensor | None],
) -> list[Tensor | None]:
    """Return, for each tensor, its seed times the derivative in it, or None if either is absent."""
    partials = underlying(rule).partials
    arguments, weights = tensors[: len(partials)], tensors[len(partials) :]
    terms: list[Tensor | None] = []
    for partial, seed in zip(partials, seeds, strict=False):
        if partial is None or seed is None:
            terms.append(None)
        else:
            term = evaluate(
                partial.rule, dtype, [*[arguments[k] for k in partial.of], *weights, seed]
            )
            terms.append(-term if partial.negated else term)
    for place, seed in enumerate(seeds[len(partials) :]):
        others = [*arguments, *weights[:place], *weights[place + 1 :]]
        terms.append(None if seed is None else evaluate(rule, dtype, [*others, seed]))
    return terms


def _has_weights(ctx: Any) -> bool:
    return len(ctx.needs_input_grad) - 2 > len(underlying(ctx.rule).partials)


class _ReverseMode(torch.autograd.Function):
    """The short cut for plain tensors."""

    @staticmethod
    def forward(ctx: Any, rule: DerivativeRule, dtype: torch.dtype, *tensors: Tensor) -> Tensor:
        ctx.rule, ctx.dtype = rule, dtype
        ctx.save_for_backward(*tensors)
        return compute(rule, dtype, tensors)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Any:
        needed = ctx.needs_input_grad[2:]
        if not are_plain((gradient,)) or torch.is_grad_enabled() or _has_weights(ctx):
            return _backward(ctx, gradient)
        return None, None, *compute_gradients(ctx.rule, ctx.saved_tensors, gradient, needed)


class _EveryMode(torch.autograd.Function):
    @staticmethod
    def forward(rule: DerivativeRule, dtype: torch.dtype, *tensors: Tensor) -> Tensor:
        with _C._AutoDispatchBelowAutograd():
            result: Tensor = _OPERATOR(rule.name, dtype, list(tensors), rule.indices)
        return result

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        ctx.rule, ctx.dtype, *tensors = inputs
        ctx.shape = output.shape
        ctx.save_for_backward(*tensors)
        ctx.save_for_forward(*tensors)
        ctx.set_materialize_grads(False)

    backward = staticmethod(_backward)

    @staticmethod
    def jvp(ctx: Any, *tangents: Tensor | None) -> Any:
        # torch turns forward mode off here, so jacfwd(jacfwd(f)) would silently be 0. Turn it on
        # for the outer levels, and take this level's tangents off the tensors instead.
        with forward_ad._set_fwd_grad_enabled(True):
            tensors = [forward_ad.unpack_dual(each, level=0).primal for each in ctx.saved_tensors]
            terms = _chain_rule(ctx.rule, ctx.dtype, tensors, tangents[2:])
            zero = tensors[0].new_zeros(ctx.shape, dtype=ctx.dtype, device=_device(tensors))
            return functools.reduce(operator.add, (t for t in terms if t is not None), zero)

    @staticmethod
    def vmap(_: Any, axes: Any, rule: DerivativeRule, dtype: torch.dtype, *tensors: Tensor) -> Any:
        batched = list(zip(tensors, axes[2:], strict=True))
        rank = max(tensor.ndim - (axis is not None) for tensor, axis in batched)
        return evaluate(rule, dtype, [_batch_first(*each, rank) for each in batched]), 0


# Function.apply first deals with torch.func's wrappers, which plain tensors do not have.
_apply_in_reverse_mode: Any = super(torch.autograd.Function, _ReverseMode).apply


def _batch_first(tensor: Tensor, axis: int | None, rank: int) -> Tensor:
    """Put the mapped axis in front of `rank` others, so that broadcasting does the mapping."""
    if axis is None:
        return tensor
    return tensor.movedim(axis, 0)[(slice(None), *[None] * (rank + 1 - tensor.ndim))]


def _device(tensors: Sequence[Tensor]) -> torch.device:
    for tensor in tensors:
        if not tensor.is_cpu:
            return tensor.device
    return tensors[0].device


def _with_autograd(rule: DerivativeRule, dtype: torch.dtype, tensors: list[Tensor]) -> Any:
    return _EveryMode.apply(rule, dtype, *tensors)  # type: ignore[no-untyped-call]


def _with_data(rule: DerivativeRule, dtype: torch.dtype, tensors: list[Tensor]) -> Tensor:
    return compute(rule, dtype, tensors).contiguous().to(_device(tensors))


def _without_data(rule: DerivativeRule, dtype: torch.dtype, tensors: list[Tensor]) -> Tensor:
    shape = torch.broadcast_tensors(*tensors)[0].shape
    return torch.empty(shape, dtype=dtype, device=_device(tensors))


def _with_batched_weights(rule: DerivativeRule, dtype: torch.dtype, tensors: list[Tensor]) -> Any:
    """Serve `is_grads_batched` and `vectorize=True`, whose older vmap takes no rule from us."""
    arity = len(underlying(rule).partials)
    weight: Any = math.prod(tensors[arity:])
    if not arity:
        return weight.to(dtype)
    values = evaluate(rule, dtype, tensors[:arity])
    return (weight * torch.where((weight == 0) & ~values.isfinite(), 0, values)).to(dtype)


def _of_schema(implementation: Callable[..., Any]) -> Callable[..., Any]:
    """An operator cannot take a `DerivativeRule`, so it takes the two fields."""

    def call(name: str, dtype: torch.dtype, tensors: list[Tensor], indices: Any = ()) -> Any:
        return implementation(DerivativeRule(name, tuple(indices)), dtype, tensors)

    return call


_LIBRARY = torch.library.Library("cauchit_ref", "DEF")
_LIBRARY.define(
    "evaluate(str name, ScalarType dtype, Tensor[] tensors, int[] indices=[]) -> Tensor"
)
_LIBRARY.impl("evaluate", _of_schema(_with_data), "CompositeExplicitAutograd")
_LIBRARY.impl("evaluate", _of_schema(_with_autograd), "Autograd")
_LIBRARY.impl("evaluate", _of_schema(_with_autograd), "FuncTorchDynamicLayerFrontMode")
_LIBRARY.impl("evaluate", _of_schema(_with_batched_weights), "Batched")
torch.library.register_fake("cauchit_ref::evaluate", _of_schema(_without_data), lib=_LIBRARY)
_OPERATOR = torch.ops.cauchit_ref.evaluate.default
