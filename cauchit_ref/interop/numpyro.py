"""Drop-ins for ``numpyro.distributions.Cauchy`` and ``HalfCauchy``."""

from importlib.util import find_spec
from typing import Any, ClassVar

if find_spec("numpyro") is None:
    raise ModuleNotFoundError(
        "cauchit_ref.interop.numpyro needs NumPyro: pip install numpyro", name="numpyro"
    )

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import ArrayLike
from numpyro import distributions

from .jax import call

__all__ = ["Cauchy", "HalfCauchy"]


class _FromKernels(distributions.Distribution):  # type: ignore[misc]
    """The methods that both classes share."""

    _family: ClassVar[str]
    _parameters: ClassVar[tuple[str, ...]]
    scale: ArrayLike

    def log_prob(self, value: ArrayLike) -> Array:
        """Return the log of the density at `value`."""
        if self._validate_args:  # Only for its warning: its mask would turn 0 and NaN into −inf.
            self._validate_sample(value)
        return self._at("logpdf", value)

    def cdf(self, value: ArrayLike) -> Array:
        """Return P(X ≤ `value`)."""
        return self._at("cdf", value)

    def sf(self, value: ArrayLike) -> Array:
        """Return P(X > `value`)."""
        return self._at("sf", value)

    def logcdf(self, value: ArrayLike) -> Array:
        """Return log P(X ≤ `value`)."""
        return self._at("logcdf", value)

    def logsf(self, value: ArrayLike) -> Array:
        """Return log P(X > `value`)."""
        return self._at("logsf", value)

    def icdf(self, q: ArrayLike) -> Array:
        """Return the x with P(X ≤ x) = `q`."""
        return self._at("ppf", q)

    def isf(self, q: ArrayLike) -> Array:
        """Return the x with P(X > x) = `q`."""
        return self._at("isf", q)

    def entropy(self) -> Array:
        """Return the differential entropy."""
        return jnp.broadcast_to(call(f"{self._family}.entropy", self.scale, None), self.batch_shape)

    def _at(self, member: str, value: ArrayLike) -> Array:
        parameters = [getattr(self, name) for name in self._parameters]
        return call(f"{self._family}.{member}", value, *parameters, None)


class Cauchy(_FromKernels, distributions.Cauchy):  # type: ignore[misc]
    """``numpyro.distributions.Cauchy`` with correctly rounded values and accurate gradients.

    Examples
    --------
    >>> print(Cauchy(0.0, 1.0).logcdf(jnp.float32(-1e10)))
    -24.17058
    """

    _family = "cauchy"
    _parameters = ("loc", "scale")

    def sample(self, key: Any, sample_shape: tuple[int, ...] = ()) -> Array:
        """Return finite draws, which are differentiable in loc and scale."""
        tail, is_upper = _random_tails(key, self.shape(sample_shape))
        sign = jnp.where(is_upper, -1.0, 1.0)
        draws = sign * call("cauchy.ppf", tail, sign * self.loc, self.scale, None)
        return jnp.clip(draws, np.finfo(draws.dtype).min, np.finfo(draws.dtype).max)


class HalfCauchy(_FromKernels, distributions.HalfCauchy):  # type: ignore[misc]
    """``numpyro.distributions.HalfCauchy`` with correctly rounded values and accurate gradients.

    Examples
    --------
    >>> print(HalfCauchy(1.0).log_prob(jnp.float32(1e20)))
    -92.554985
    """

    _family = "halfcauchy"
    _parameters = ("scale",)

    def sample(self, key: Any, sample_shape: tuple[int, ...] = ()) -> Array:
        """Return positive and finite draws, which are differentiable in the scale."""
        tail, is_upper = _random_tails(key, self.shape(sample_shape))
        upper = call("cauchy.isf", tail / 2, 0.0, self.scale, None)  # whose slope has a kernel
        draws = jnp.where(is_upper, upper, self.icdf(tail))
        return jnp.clip(draws, np.finfo(draws.dtype).tiny, np.finfo(draws.dtype).max)


def _random_tails(key: Array, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """Return uniform probabilities in (0, ½], and for each whether it is that of the upper tail.

    They have 63 random bits, so even in float32 both tails are finely spaced and reach 10¹⁸.
    """
    high, low = jax.random.bits(key, (2, *shape), jnp.uint32)
    steps = high.astype(float) + ((low >> 1).astype(float) + 0.5) * 2.0**-31
    return steps * 2.0**-33, low & 1 == 1
