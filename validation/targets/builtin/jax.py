"""JAX's Cauchy distribution, and its sampler."""

import secrets

import jax
from jax.scipy.stats import cauchy

DISTRIBUTIONS = [cauchy]


def cauchy_sample(loc: jax.Array, scale: jax.Array) -> jax.Array:
    draws: jax.Array = _draw(secrets.randbits(63), loc, scale)
    return draws


@jax.jit
def _draw(seed: int, loc: jax.Array, scale: jax.Array) -> jax.Array:
    return loc + scale * jax.random.cauchy(jax.random.key(seed), scale.shape, scale.dtype)
