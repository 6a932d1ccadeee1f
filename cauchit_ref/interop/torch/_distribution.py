"""torch's Cauchy and half-Cauchy distributions with their numbers taken from the kernels."""

import math
import sys
from collections.abc import Sequence
from typing import Any, ClassVar, Self, TypeAlias

import torch
from numpy.typing import ArrayLike
from torch import Tensor, distributions
from torch.distributions.utils import broadcast_all

from ..._derivatives.rules import DerivativeRule
from ...distribution import SMALLEST_UNIFORM, require_flag
from ._autograd import are_plain, evaluate, is_tracing
from ._compute import as_array, is_within
from ._functions import as_tensor, is_number

Value: TypeAlias = Tensor | ArrayLike
Bounds: TypeAlias = tuple[float, float]

_NO_AXES = torch.Size()
_FINITE = (-sys.float_info.max, sys.float_info.max)
# Not the subnormal numbers, which equal 0 after torch.set_flush_denormal(True).
_POSITIVE = (sys.float_info.min, sys.float_info.max)


class _FromKernels(distributions.Distribution):
    """The methods that both classes share."""

    _family: ClassVar[str]
    _value_bounds: ClassVar[Bounds]
    _parameter_bounds: ClassVar[tuple[Bounds, ...]]

    @property
    def _kernel_parameters(self) -> tuple[Tensor, ...]:
        """The tensors that the family's functions take after x. The scale is the last."""
        raise NotImplementedError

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
        """Draw float64 quantiles of uniforms from the CPU generator, cast to the parameters' dtype.

        Examples
        --------
        >>> HalfCauchy(torch.ones(3, requires_grad=True)).rsample().requires_grad
        True
        """
        parameters = self._kernel_parameters
        shape = (*sample_shape, *self._batch_shape)
        uniforms = _uniforms(shape, "meta" if parameters[-1].is_meta else "cpu")
        sampler = DerivativeRule(f"{self._family}.sample")
        return evaluate(sampler, _widest(parameters), (uniforms, *parameters))

    def log_prob(self, value: Value) -> Tensor:
        """Return the log of the density at `value`.

        Examples
        --------
        >>> HalfCauchy(1.0).log_prob(torch.tensor(10.0))
        tensor(-5.0667)
        """
        return self._at("logpdf", value)

    def cdf(self, value: Value) -> Tensor:
        """Return P(X ≤ `value`).

        Examples
        --------
        >>> HalfCauchy(1.0).cdf(torch.tensor(1e-8))
        tensor(6.3662e-09)
        """
        return self._at("cdf", value)

    def sf(self, value: Value) -> Tensor:
        """Return P(X > `value`).

        Examples
        --------
        >>> Cauchy(0.0, 1.0).sf(torch.tensor(1e20))
        tensor(3.1831e-21)
        """
        return self._at("sf", value)

    def logcdf(self, value: Value) -> Tensor:
        """Return log P(X ≤ `value`).

        Examples
        --------
        >>> Cauchy(0.0, 1.0).logcdf(torch.tensor([-1e20, 1e20]))
        tensor([-4.7196e+01, -3.1831e-21])
        """
        return self._at("logcdf", value)

    def logsf(self, value: Value) -> Tensor:
        """Return log P(X > `value`).

        Examples
        --------
        >>> HalfCauchy(1.0).logsf(torch.tensor(1.0))
        tensor(-0.6931)
        """
        return self._at("logsf", value)

    def icdf(self, value: Value) -> Tensor:
        """Return the x with P(X ≤ x) = `value`.

        Examples
        --------
        >>> Cauchy(0.0, 2.0).icdf(torch.tensor([0, 0.75, 1]))
        tensor([-inf, 2., inf])
        """
        return self._at("ppf", value)

    def isf(self, value: Value) -> Tensor:
        """Return the x with P(X > x) = `value`.

        Examples
        --------
        >>> HalfCauchy(1.0).isf(torch.tensor(1e-20))
        tensor(6.3662e+19)
        """
        return self._at("isf", value)

    def entropy(self) -> Tensor:
        """Return the differential entropy.

        Examples
        --------
        >>> HalfCauchy(1.0).entropy()
        tensor(1.8379)
        """
        scale = self._kernel_parameters[-1]
        return evaluate(DerivativeRule(f"{self._family}.entropy"), scale.dtype, (scale,))

    def _at(self, member: str, value: Value) -> Tensor:
        name, parameters = f"{self._family}.{member}", self._kernel_parameters
        tensor, dtype = as_tensor(name, value), _widest(parameters)
        # Python's numbers keep all their digits, but do not widen the result.
        if tensor is value or not (is_number(value) or isinstance(value, (list, tuple))):
            dtype = torch.promote_types(dtype, tensor.dtype)
        if self._validate_args:
            if member in ("ppf", "isf"):
                _require("prob", tensor, (0, 1), "in [0, 1]")
            elif self._batch_shape or not _surely_within((tensor,), (self._value_bounds,)):
                self._validate_sample(tensor)
        return evaluate(DerivativeRule(name), dtype, (tensor, *parameters))

    def _finish(self, shape: torch.Size, validate_args: bool | None, signature: str) -> None:
        """Do what torch's constructors do once they have the parameters, in less time."""
        self._batch_shape, self._event_shape = shape, _NO_AXES
        if validate_args is not None:
            require_flag(validate_args, signature)
            self._validate_args = validate_args
        parameters = self._kernel_parameters
        if self._validate_args and not _surely_within(parameters, self._parameter_bounds):
            distributions.Distribution.__init__(self, shape)  # torch's own validation
            for name in self.arg_constraints:
                _require(name, getattr(self, name), _FINITE, "finite")
        else:
            super(distributions.Distribution, self).__init__()  # of a subclass's other bases


class Cauchy(_FromKernels, distributions.Cauchy):
    """``torch.distributions.Cauchy`` with correctly rounded values and accurate gradients.

    Parameters
    ----------
    loc, scale : float or Tensor
        The median, finite, and the half-width, positive and finite. A number becomes a tensor of
        the other's dtype, or of torch's default dtype.
    validate_args : bool or None
        Raise ``ValueError`` for a parameter, value or probability outside its range. None follows
        ``torch.distributions.Distribution.set_default_validate_args``.

    Examples
    --------
    >>> Cauchy(0.0, 1.0).cdf(torch.tensor(-1e10))
    tensor(3.1831e-11)
    """

    _family = "cauchy"
    _value_bounds = (-math.inf, math.inf)
    _parameter_bounds = (_FINITE, _POSITIVE)

    def __init__(
        self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None
    ) -> None:
        given = _real("loc", loc), _real("scale", scale)
        alike = are_plain(given) and given[0].shape == given[1].shape
        self.loc, self.scale = given if alike else broadcast_all(*given)
        self._finish(self.scale.shape, validate_args, "Cauchy(loc, scale)")

    @property
    def _kernel_parameters(self) -> tuple[Tensor, ...]:
        return self.loc, self.scale

    def expand(self, batch_shape: Sequence[int], _instance: Self | None = None) -> Self:
        """Broadcast to `batch_shape` without copying the parameters."""
        inherited: Any = super()  # torch leaves these two methods without annotations.
        instance = inherited._get_checked_instance(Cauchy, _instance)
        expanded: Self = inherited.expand(batch_shape, instance)
        return expanded


class HalfCauchy(_FromKernels, distributions.HalfCauchy):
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

    _family = "halfcauchy"
    _value_bounds = (0, math.inf)
    _parameter_bounds = (_POSITIVE,)

    def __init__(self, scale: Tensor | float, validate_args: bool | None = None) -> None:
        scale = _real("scale", scale)
        loc = torch.zeros_like(scale) if isinstance(scale, Tensor) else 0
        self.base_dist = Cauchy(loc, scale, validate_args=False)
        self.transforms = [distributions.AbsTransform()]
        self._finish(self.base_dist.batch_shape, validate_args, "HalfCauchy(scale), with no loc")

    @property
    def _kernel_parameters(self) -> tuple[Tensor, ...]:
        return (self.base_dist.scale,)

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

    def icdf(self, prob: Value) -> Tensor:
        """Return the x with P(X ≤ x) = `prob`, which is torch's name for it in this class."""
        return self._at("ppf", prob)

    def __repr__(self) -> str:
        scale = self.scale if self.scale.numel() == 1 else self.scale.size()
        return f"{type(self).__name__}(scale: {scale})"


def _real(name: str, parameter: Tensor | float) -> Any:
    if not isinstance(parameter, Tensor) or parameter.is_floating_point():
        return parameter
    if parameter.is_complex():
        raise ValueError(f"{name} must be real, but is {parameter}")
    return parameter * 1.0  # Integers take the default dtype.


def _widest(parameters: tuple[Tensor, ...]) -> torch.dtype:
    return torch.promote_types(parameters[0].dtype, parameters[-1].dtype)


def _uniforms(shape: tuple[int, ...], device: str) -> Tensor:
    """Return multiples of 2⁻⁵³ strictly inside (0, 1), as the NumPy class uses."""
    if torch.compiler.is_compiling():  # Inductor's rand has 24 bits in every dtype.
        uniforms = torch.randint(2**53, shape, dtype=torch.float64, device=device) * 2.0**-53
    else:
        uniforms = torch.rand(shape, dtype=torch.float64, device=device)
    return uniforms.clamp_min_(SMALLEST_UNIFORM)


def _surely_within(tensors: Sequence[Tensor], bounds: Sequence[Bounds]) -> bool:
    """Accept plain tensors in a fraction of the time that torch's validation takes."""
    if not are_plain(tensors):
        return False
    for tensor, (low, high) in zip(tensors, bounds, strict=True):
        if not (
            is_within(as_array(tensor), low, high) if tensor.ndim else low <= tensor.item() <= high
        ):
            return False
    return True


def _require(name: str, tensor: Tensor, bounds: Bounds, requirement: str) -> None:
    """Raise unless `tensor` lies within `bounds`. A tracer has no values to check."""
    if _surely_within((tensor,), (bounds,)) or is_tracing() or tensor.is_meta:
        return
    wide = tensor.detach().cpu().double()
    # The test of torch's own validation: unlike all(), it gives one answer under vmap.
    if not torch._is_all_true((bounds[0] <= wide) & (wide <= bounds[1])):
        raise ValueError(f"{name} must be {requirement}, but is {tensor!s}")
