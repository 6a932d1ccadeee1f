"""JAX's Cauchy distribution, and its sampler."""

import secrets

import jax
from jax.scipy.stats import cauchy

DISTRIBUTIONS = [cauchy]


def cauchy_sample(loc: jax.Array, scale: jax.Array) -> jax.Array:
    key = jax.random.key(secrets.randbits(63))
    return loc + scale * jax.random.cauchy(key, scale.shape, scale.dtype)
