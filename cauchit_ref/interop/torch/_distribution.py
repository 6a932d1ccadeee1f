"""torch's half-Cauchy distribution with its numbers taken from the kernels."""

import math
from collections.abc import Sequence
from typing import Any, Self

import torch
from torch import Tensor
from torch.distributions import constraints

from ...distribution import SMALLEST_UNIFORM, require_flag
from . import _functions
from ._autograd import TensorFunction

_FLOAT16_RANGE = (2.0**-24, 65504.0)


class HalfCauchy(torch.distributions.HalfCauchy):
    """``torch.distributions.HalfCauchy`` with correctly rounded values and accurate gradients.

    Parameters
    ----------
    scale : float or Tensor
        Positive and finite. A number becomes a tensor of torch's default dtype.
    validate_args : bool or None
        Raise ``ValueError`` for a scale, value or probability outside its range. None follows
        ``torch.distributions.Distribution.set_default_validate_args``.

    Examples
    --------
    >>> prior = HalfCauchy(1.0)
    >>> prior.icdf(torch.tensor(1.0)), prior.log_prob(torch.tensor(1e20))
    (tensor(inf), tensor(-92.5550))
    """

    def __init__(self, scale: Tensor | float, validate_args: bool | None = None) -> None:
        if validate_args is not None:
            require_flag(validate_args, "HalfCauchy(scale), with no loc")
        if isinstance(scale, Tensor) and not scale.is_floating_point():
            if scale.is_complex():
                raise ValueError(f"scale must be real, but is {scale}")
            scale = scale * 1.0  # Integers take the default dtype.
        super().__init__(scale, validate_args)
        if self._validate_args:
            _require("scale", self.scale, self.scale < math.inf, "finite")

    def expand(self, batch_shape: Sequence[int], _instance: Self | None = None) -> Self:
        """Broadcast to `batch_shape` without copying the scale.

        Examples
        --------
        >>> HalfCauchy(1.0).expand((3,)).batch_shape
        torch.Size([3])
        """
        inherited: Any = super()  # torch leaves these two methods without annotations.
        instance = inherited._get_checked_instance(HalfCauchy, _instance)
        expanded: Self = inherited.expand(batch_shape, instance)
        return expanded

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        """Return the draws of `rsample`, without a gradient.

        Examples
        --------
        >>> HalfCauchy(torch.ones(3)).sample((2,)).shape
        torch.Size([2, 3])
        """
        with torch.no_grad():
            return self.rsample(sample_shape).detach()

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        """Draw float64 quantiles of uniforms from the CPU generator, cast to the scale's dtype.

        Examples
        --------
        >>> HalfCauchy(torch.ones(3, requires_grad=True)).rsample().requires_grad
        True
        """
        shape = self._extended_shape(tuple(sample_shape))
        uniform = torch.rand(shape, dtype=torch.float64, device="cpu").clamp_min_(SMALLEST_UNIFORM)
        draws = _functions.icdf(uniform, self.scale.cpu().double())
        if self.scale.dtype == torch.float16:
            draws = draws.clamp(*_FLOAT16_RANGE)  # One draw in 100,000 would overflow at scale 1.
        return draws.to(self.scale.dtype).to(self.scale.device)

    def log_prob(self, value: Tensor | float) -> Tensor:
        """Return the log of the density at `value`.

        Examples
        --------
        >>> HalfCauchy(1.0).log_prob(torch.tensor(10.0))
        tensor(-5.0667)
        """
        return self._evaluate(_functions.log_prob, self._in_support(value))

    def cdf(self, value: Tensor | float) -> Tensor:
        """Return P(X ≤ `value`).

        Examples
        --------
        >>> HalfCauchy(1.0).cdf(torch.tensor(1e-8))
        tensor(6.3662e-09)
        """
        return self._evaluate(_functions.cdf, self._in_support(value))

    def icdf(self, prob: Tensor | float) -> Tensor:
        """Return the x with P(X ≤ x) = `prob`.

        Examples
        --------
        >>> HalfCauchy(2.0).icdf(torch.tensor([0, 0.5, 1]))
        tensor([0., 2., inf])
        """
        prob = self._as_tensor(prob)
        if self._validate_args:
            unit_interval: Any = constraints.unit_interval
            _require("prob", prob, unit_interval.check(prob), "in [0, 1]")
        return self._evaluate(_functions.icdf, prob)

    def entropy(self) -> Tensor:
        """Return the differential entropy, log(2π·scale).

        Examples
        --------
        >>> HalfCauchy(1.0).entropy()
        tensor(1.8379)
        """
        return self._evaluate(_functions.entropy)

    def _as_tensor(self, value: Tensor | float) -> Tensor:
        if isinstance(value, Tensor):
            return value
        return torch.as_tensor(value, dtype=self.scale.dtype, device=self.scale.device)

    def _in_support(self, value: Tensor | float) -> Tensor:
        value = self._as_tensor(value)
        if self._validate_args:
            self._validate_sample(value)
        return value

    def _evaluate(self, function: TensorFunction, *values: Tensor) -> Tensor:
        """Call `function` in the widest dtype of its arguments, and in float32 at least."""
        dtype, device = self.scale.dtype, self.scale.device
        for value in values:
            dtype = torch.promote_types(dtype, value.dtype)
            device = device if value.is_cpu else value.device
        working = torch.promote_types(dtype, torch.float32)
        return function(*(tensor.to(device, working) for tensor in (*values, self.scale))).to(dtype)

    def __repr__(self) -> str:
        scale = self.scale if self.scale.numel() == 1 else self.scale.size()
        return f"{type(self).__name__}(scale: {scale})"


def _require(name: str, value: Tensor, valid: Tensor, requirement: str) -> None:
    # The test of torch's own validation: unlike all(), it gives one answer under vmap.
    if not torch._is_all_true(valid):
        raise ValueError(f"{name} must be {requirement}, but is {value}")
