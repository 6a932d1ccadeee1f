"""Where a public function goes when one of its arguments is a JAX array or tracer.

One primitive serves them all: a derivative rule at its arguments, times any number of weights,
which are the tangents and cotangents of the chain rule. Its derivative is the same primitive with
one weight more. Where a weight is 0 the result is 0, so an unused infinity spoils no gradient.
A weight has the shape of the result, which leaves it to JAX to sum a cotangent back to its own.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir

from .._derivatives.rules import ONE, DerivativeRule
from .._kernels.xla import HANDLER
from ._arguments import require_positional

_TARGET = "cauchit_ref_evaluate"
_PRIMITIVE: Any = Primitive(_TARGET)


def call(name: str, *arguments: Any) -> Array:
    """Evaluate the function `name` at its arguments and then `out`, with JAX's dtypes."""
    *values, out = arguments
    require_positional(name, "a JAX array", values, out)
    values = [each if isinstance(each, Array | float | int) else np.array(each) for each in values]
    dtype = jax.dtypes.result_type(*values, float)
    is_weak = all(getattr(each, "weak_type", type(each) in (float, int)) for each in values)
    if not jnp.issubdtype(dtype, jnp.floating):
        raise TypeError(f"{name} takes real numbers, not {dtype}")
    with np.errstate(all="ignore"):  # NumPy converts what it can, since XLA's casts flush.
        values = [v if isinstance(v, Array) else np.asarray(v, _working(dtype)) for v in values]
    result: Array = _call(name, dtype, is_weak, *values)
    return result


@functools.partial(jax.jit, static_argnums=(0, 1, 2), inline=True)
def _call(name: str, dtype: Any, is_weak: bool, *values: Array) -> Any:
    arguments = [value.astype(_working(dtype)) for value in values]
    result = _PRIMITIVE.bind(*arguments, rule=DerivativeRule(name))
    return lax.convert_element_type_p.bind(
        result, new_dtype=dtype, weak_type=is_weak, sharding=None
    )


def _working(dtype: Any) -> Any:
    return np.float64 if dtype == np.float64 else np.float32


def _through_handler(rule: DerivativeRule, result: Any, *arguments: Array) -> Any:
    name, indices = (rule.kernel, ()) if rule.kernel else rule
    handler: Any = jax.ffi.ffi_call(_TARGET, result)
    return handler(*arguments, name=name, indices="".join(map(str, indices)))


def _through_callback(rule: DerivativeRule, result: Any, *arguments: Array) -> Any:
    """The numbers cross as words, since a callback's thread may have 64-bit types switched off."""

    @np.errstate(all="ignore")
    def on_host(*words: Array) -> Any:
        values = rule.evaluate(*(np.asarray(each).view(result.dtype) for each in words))
        return values.astype(result.dtype).view(np.uint32)

    words = jax.ShapeDtypeStruct((result.size * result.dtype.itemsize // 4,), np.uint32)
    values = jax.pure_callback(on_host, words, *(a.ravel().view(np.uint32) for a in arguments))
    return values.view(result.dtype).reshape(result.shape)


def _compute(through: Callable[..., Any], *operands: Array, rule: DerivativeRule) -> Any:
    arguments, weights = operands[: len(rule.partials)], operands[len(rule.partials) :]
    values: Any = 1.0
    if rule != ONE:
        result = jax.eval_shape(_sum, *arguments)
        spread = [a if a.size == 1 else jnp.broadcast_to(a, result.shape) for a in arguments]
        values = through(rule, result, *spread)
    for weight in weights:
        values = values * weight
    for weight in weights:
        values = jnp.where(weight == 0, 0, values)
    return values


def _sum(*operands: Any) -> Any:
    """It has the shape of the primitive's result, and is spread over devices as that is."""
    return functools.reduce(jnp.add, operands)


def _jvp(operands: Sequence[Array], tangents: Sequence[Any], *, rule: DerivativeRule) -> Any:
    result, arity = _PRIMITIVE.bind(*operands, rule=rule), len(rule.partials)
    places = range(len(operands))
    factors = defaultdict(list)  # The tangents of x and loc multiply the same slope.
    for place, tangent in enumerate(tangents):
        if isinstance(tangent, ad.Zero):
            continue
        if place >= arity:
            factors[rule, (*places[:place], *places[place + 1 :])].append(tangent)
        elif partial := rule.partials[place]:
            signed = -tangent if partial.negated else tangent
            factors[partial.rule, (*partial.of, *places[arity:])].append(signed)
    ones = jnp.ones_like(result)
    terms = [
        _PRIMITIVE.bind(*(operands[k] for k in taken), _sum(*signed) * ones, rule=slope)
        for (slope, taken), signed in factors.items()
    ]
    return result, _sum(*terms) if terms else jnp.zeros_like(result)


def _transpose(cotangent: Any, *operands: Any, rule: DerivativeRule) -> Any:
    """The primitive is linear in each weight, and is its own transpose there."""
    known = [each for each in operands if not ad.is_undefined_primal(each)]
    term = None if isinstance(cotangent, ad.Zero) else _PRIMITIVE.bind(*known, cotangent, rule=rule)
    return [term if ad.is_undefined_primal(each) else None for each in operands]


def _batch(operands: Sequence[Array], axes: Sequence[int | None], *, rule: DerivativeRule) -> Any:
    """Put the mapped axis in front of all the others, so that broadcasting does the mapping."""
    mapped = [
        each[None] if axis is None else jnp.moveaxis(each, axis, 0)
        for each, axis in zip(operands, axes, strict=True)
    ]
    rank = max(each.ndim for each in mapped)
    aligned = [jnp.expand_dims(each, range(1, 1 + rank - each.ndim)) for each in mapped]
    arity, ones = len(rule.partials), jnp.ones_like(_sum(*aligned))
    weights = [weight * ones for weight in aligned[arity:]]
    return _PRIMITIVE.bind(*aligned[:arity], *weights, rule=rule), 0


_compiled = jax.jit(_PRIMITIVE.bind, static_argnames="rule")


def _eagerly(*operands: Array, rule: DerivativeRule) -> Any:
    with jax.disable_jit(False):
        return _compiled(*operands, rule=rule)


def _lowering(through: Callable[..., Any]) -> Any:
    return mlir.lower_fun(functools.partial(_compute, through), multiple_results=False)


jax.ffi.register_ffi_target(_TARGET, HANDLER, platform="cpu")
mlir.register_lowering(_PRIMITIVE, _lowering(_through_handler), platform="cpu")
mlir.register_lowering(_PRIMITIVE, _lowering(_through_callback))
_PRIMITIVE.def_impl(_eagerly)
_PRIMITIVE.def_abstract_eval(lambda *avals, rule: jax.make_jaxpr(_sum)(*avals).out_avals[0])
ad.primitive_jvps[_PRIMITIVE] = _jvp
ad.primitive_transposes[_PRIMITIVE] = _transpose
batching.primitive_batchers[_PRIMITIVE] = _batch
