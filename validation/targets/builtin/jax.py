"""JAX's Cauchy distribution."""

from jax.scipy.stats import cauchy

DISTRIBUTIONS = [cauchy]
