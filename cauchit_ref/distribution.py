"""The half-Cauchy distribution as an object, on NumPy arrays."""

from __future__ import annotations

import operator
import reprlib
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, ClassVar, Self, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import constraints, halfcauchy

Shape: TypeAlias = SupportsIndex | Iterable[SupportsIndex]
Seed: TypeAlias = "int | np.random.SeedSequence | np.random.BitGenerator | np.random.Generator"

# Generators return multiples of 2⁻⁵³ in [0, 1). A 0 is replaced by the middle of the first step,
# so every uniform lies strictly inside (0, 1) and every draw within 8.7e-17 to 5.8e15 scales.
SMALLEST_UNIFORM = 2.0**-54

_ONLY_NUMPY = "cauchit_ref.HalfCauchy works on NumPy arrays"
_NUMPYRO_CLASS = "cauchit_ref.interop.numpyro.HalfCauchy"
_OTHER_CLASSES = [
    ("torch", "Tensor", "for tensors use cauchit_ref.interop.torch.HalfCauchy"),
    ("jax.core", "Tracer", f"under JAX's transformations use {_NUMPYRO_CLASS}"),
    ("pytensor.graph.basic", "Variable", "for PyTensor variables use pymc.HalfCauchy"),
]


@dataclass(frozen=True, init=False, repr=False, eq=False)
class HalfCauchy:
    """The distribution of abs(Y) for Y ~ Cauchy(0, scale), with correctly rounded values.

    Names and shapes follow ``torch.distributions``. Instances are immutable.

    Parameters
    ----------
    scale : array_like
        Positive and finite. Its shape is the batch shape. An array is copied. If both the scale
        and a value have labels (pandas, xarray), they are paired by label.
    validate_args : bool
        Raise ``ValueError`` for a scale, value or probability outside its range. If false, the
        methods return what the functions of `cauchit_ref.halfcauchy` do.

    Examples
    --------
    >>> prior = HalfCauchy(2.5)
    >>> print(prior.cdf(2.5), prior.sf(1e20))
    0.5 1.5915494309189532e-20
    >>> HalfCauchy([0.5, 1.0, 2.0]).sample(1000, rng=0).shape
    (1000, 3)
    """

    _scale: float | NDArray[np.floating]
    _labelled_scale: Any  # the same numbers in the caller's pandas or xarray type, or None
    validate_args: bool

    arg_constraints: ClassVar[Mapping[str, constraints.Interval]] = MappingProxyType(
        {"scale": constraints.positive}
    )
    support: ClassVar[constraints.Interval] = constraints.nonnegative
    has_rsample: ClassVar[bool] = True
    event_shape: ClassVar[tuple[()]] = ()

    def __init__(self, scale: ArrayLike, validate_args: bool = True) -> None:
        require_flag(validate_args, "HalfCauchy(scale), with no loc")
        scale = _for_numpy(scale)
        owned = _own_scale(scale)
        labelled = _labelled_copy(scale, owned)
        vars(self).update(_scale=owned, _labelled_scale=labelled, validate_args=validate_args)
        if validate_args:
            constraints.positive.require("scale", self._scale)

    @classmethod
    def from_tail(cls, threshold: ArrayLike, probability: ArrayLike) -> Self:
        """Return the distribution with P(X > `threshold`) = `probability`.

        Examples
        --------
        >>> HalfCauchy.from_tail(10, 0.05)
        HalfCauchy(scale=0.7870170682461...)
        """
        threshold, probability = _for_numpy(threshold), _for_numpy(probability)
        constraints.positive.require("threshold", threshold)
        constraints.open_unit_interval.require("probability", probability)
        # sf(x; γ) = cdf(γ; x), so the scale is itself a quantile and is rounded only once.
        scale = halfcauchy.ppf(probability, scale=threshold)
        return cls(float(scale) if _is_weak(threshold) and _is_weak(probability) else scale)

    @property
    def scale(self) -> Any:
        """The scale, as a NumPy scalar or a read-only array."""
        return np.asarray(self._scale)[()]

    @property
    def batch_shape(self) -> tuple[int, ...]:
        """The shape of the scale."""
        return np.asarray(self._scale).shape

    @property
    def mean(self) -> Any:
        """+inf: the integral diverges."""
        return np.full_like(self._scale, np.inf)[()]

    variance = stddev = mean

    @property
    def mode(self) -> Any:
        """0, where the density is 2/(π·scale)."""
        return np.zeros_like(self._scale)[()]

    @property
    def median(self) -> Any:
        """The scale."""
        return self.scale

    def expand(self, batch_shape: Shape) -> Self:
        """Broadcast to `batch_shape` without copying the scale. A size of -1 keeps that axis.

        Examples
        --------
        >>> HalfCauchy([1.0, 2.0]).expand((3, -1)).batch_shape
        (3, 2)
        """
        sizes, own = _as_shape(batch_shape), self.batch_shape
        kept = (-1,) * (len(sizes) - len(own)) + own
        shape = [old if new == -1 else new for new, old in zip(sizes, kept, strict=False)]
        try:
            scale = np.broadcast_to(self._scale, shape)
        except ValueError:
            raise ValueError(f"cannot expand batch shape {own} to {sizes}") from None
        expanded = object.__new__(type(self))
        vars(expanded).update(vars(self), _scale=scale)
        return expanded

    def sample(self, sample_shape: Shape = (), rng: Seed | None = None) -> Any:
        """Draw the correctly rounded quantiles of uniforms from `rng`.

        Parameters
        ----------
        sample_shape : int or sequence of int
            The result has the shape ``sample_shape + batch_shape``.
        rng : int, numpy.random.Generator or None
            A seed, or a generator, which is advanced. None takes fresh entropy.

        Returns
        -------
        scalar or ndarray
            Computed in float64 and cast to the dtype of the scale.

        Examples
        --------
        >>> HalfCauchy(1).sample(3, rng=0)
        array([1.55924904, 0.45111404, 0.06445008])
        """
        if _is_instance(sample_shape, "jax", "Array") or _is_instance(rng, "jax", "Array"):
            raise TypeError(f"{_ONLY_NUMPY}; for a JAX key use {_NUMPYRO_CLASS}")
        draws = np.random.default_rng(rng).random(_as_shape(sample_shape) + self.batch_shape)
        if draws.min(initial=1) == 0:  # Looking takes a quarter of the time of writing.
            draws[draws == 0] = SMALLEST_UNIFORM
        halfcauchy.ppf(draws, scale=self._scale, out=draws)
        if self.scale.dtype == draws.dtype:  # Entering an errstate takes as long as 300 draws.
            return draws[()]
        with np.errstate(over="ignore", under="ignore"):
            return draws.astype(self.scale.dtype)[()]

    rsample = sample

    def pdf(self, value: ArrayLike) -> Any:
        """Return the density at `value`.

        Examples
        --------
        >>> print(HalfCauchy(1).pdf(10))
        0.0063031660630453595
        """
        return self._at(halfcauchy.pdf, "value", value, self.support)

    def log_prob(self, value: ArrayLike) -> Any:
        """Return the log of the density at `value`.

        Examples
        --------
        >>> print(HalfCauchy(1).log_prob(1e200))
        -921.4856199029077
        """
        return self._at(halfcauchy.logpdf, "value", value, self.support)

    def cdf(self, value: ArrayLike) -> Any:
        """Return P(X ≤ `value`).

        Examples
        --------
        >>> HalfCauchy(2).cdf([0, 2, np.inf])
        array([0. , 0.5, 1. ])
        """
        return self._at(halfcauchy.cdf, "value", value, self.support)

    def sf(self, value: ArrayLike) -> Any:
        """Return P(X > `value`).

        Examples
        --------
        >>> print(HalfCauchy(1).sf(10))
        0.06345103486110713
        """
        return self._at(halfcauchy.sf, "value", value, self.support)

    def logcdf(self, value: ArrayLike) -> Any:
        """Return log P(X ≤ `value`).

        Examples
        --------
        >>> print(HalfCauchy(1).logcdf(1e20))
        -6.366197723675813e-21
        """
        return self._at(halfcauchy.logcdf, "value", value, self.support)

    def logsf(self, value: ArrayLike) -> Any:
        """Return log P(X > `value`).

        Examples
        --------
        >>> print(HalfCauchy(1).logsf(1))
        -0.6931471805599453
        """
        return self._at(halfcauchy.logsf, "value", value, self.support)

    def icdf(self, probability: ArrayLike) -> Any:
        """Return the x with P(X ≤ x) = `probability`.

        Examples
        --------
        >>> HalfCauchy(2).icdf([0, 0.5, 1])
        array([ 0.,  2., inf])
        """
        return self._at(halfcauchy.ppf, "probability", probability, constraints.unit_interval)

    def isf(self, probability: ArrayLike) -> Any:
        """Return the x with P(X > x) = `probability`.

        Examples
        --------
        >>> print(HalfCauchy(1).isf(1e-20))
        6.3661977236758135e+19
        """
        return self._at(halfcauchy.isf, "probability", probability, constraints.unit_interval)

    def interval(self, confidence: ArrayLike) -> tuple[Any, Any]:
        """Return the ends of the interval that holds `confidence` and leaves equal tails.

        Examples
        --------
        >>> print(*HalfCauchy(1).interval(0.5))
        0.41421356237309503 2.414213562373095
        """
        confidence = _for_numpy(confidence)
        constraints.unit_interval.require("confidence", confidence)
        tail: Any = np.subtract(1, confidence) / 2
        if _is_weak(confidence):
            tail = float(tail)
        return self.icdf(tail), self.isf(tail)

    def entropy(self) -> Any:
        """Return the differential entropy, log(2π·scale).

        Examples
        --------
        >>> print(HalfCauchy(1).entropy())
        1.8378770664093456
        """
        return halfcauchy.entropy(scale=self._scale)

    def _at(self, function: Any, name: str, value: ArrayLike, allowed: constraints.Interval) -> Any:
        value = _for_numpy(value)
        if self.validate_args:
            allowed.require(name, value)
        return function(value, scale=self._scale_for(value))

    def _scale_for(self, value: ArrayLike) -> Any:
        """Return the scale, with its labels if `value` has labels to pair them with."""
        if self._labelled_scale is None or not _has_labels(value):
            return self._scale
        if self._labelled_scale.shape != self.batch_shape:
            raise ValueError(
                f"the scale's labels do not cover the expanded batch shape {self.batch_shape}: "
                "use the distribution before expand(), or pass an array to pair by position"
            )
        return self._labelled_scale

    def __reduce__(self) -> tuple[type[Self], tuple[ArrayLike, bool], dict[str, Any]]:
        # Through the constructor, since an unpickled array would be writable.
        labels = {"_labelled_scale": self._labelled_scale}
        return type(self), (self._scale, self.validate_args), labels

    def __repr__(self) -> str:
        scale = self._scale if _is_weak(self._scale) else self.scale
        unchecked = "" if self.validate_args else ", validate_args=False"
        return f"{type(self).__name__}(scale={scale!r}{unchecked})"


def require_flag(validate_args: object, signature: str) -> None:
    """Refuse a number in the place of `validate_args`, as SciPy's (loc, scale) would put there."""
    if not isinstance(validate_args, (bool, np.bool_)):
        raise TypeError(
            f"validate_args must be True or False, not {reprlib.repr(validate_args)}; "
            f"the parameters are {signature}"
        )


def _for_numpy(value: ArrayLike) -> ArrayLike:
    """Refuse what would lose its gradient. A JAX array outside a transformation has none."""
    if isinstance(value, (float, int, np.ndarray, np.generic)):
        return value
    for module, kind, advice in _OTHER_CLASSES:
        if _is_instance(value, module, kind):
            raise TypeError(f"{_ONLY_NUMPY}; {advice}")
    return np.asarray(value) if _is_instance(value, "jax", "Array") else value


def _is_instance(value: object, module: str, kind: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), kind, ()))


def _has_labels(value: object) -> bool:
    return hasattr(value, "loc")  # how pandas and xarray look up by label


def _labelled_copy(scale: Any, owned: Any) -> Any:
    return scale.astype(owned.dtype).copy() if _has_labels(scale) else None


def _is_weak(value: object) -> bool:
    """Tell whether `value` is a Python number, which takes the dtype of the array that it meets."""
    return isinstance(value, float | int) and not isinstance(value, np.generic)


def _own_scale(scale: Any) -> float | NDArray[np.floating]:
    """Return `scale` as a Python float, or as a read-only copy in the dtype of its results."""
    if _is_weak(scale):
        return float(scale)
    given = np.asarray(scale)
    if not np.can_cast(given.dtype, np.float64) or np.ma.is_masked(scale):
        raise ValueError(
            f"scale must be real numbers of at most 64 bits, none masked, not {reprlib.repr(scale)}"
        )
    is_single = given.dtype.kind == "f" and given.itemsize <= 4
    owned: NDArray[np.floating] = given.astype(np.float32 if is_single else np.float64)
    owned.flags.writeable = False
    return owned


def _as_shape(shape: Any) -> tuple[int, ...]:
    return tuple(map(operator.index, shape if np.iterable(shape) else (shape,)))
