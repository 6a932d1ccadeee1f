"""Calls a function on the arrays of torch or JAX, for its values or for its autodiff gradient."""

import importlib
import importlib.util
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import ModuleType
from typing import Any

import numpy as np

from ..catalog.points import Arguments, Floats
from ..errors import NoVerdictError

Call = Callable[..., Any]


class Library(ABC):
    """An array library with autodiff. Its methods take and return NumPy arrays."""

    name: str
    compiles = False
    """Whether each new shape costs a compilation."""

    def __init__(self) -> None:
        try:
            self.module: Any = importlib.import_module(self.name)
        except ModuleNotFoundError as error:
            raise NoVerdictError(
                f"{error.name} is not installed: pip install {self.name}"
            ) from None

    @abstractmethod
    def values(self, call: Call, args: Arguments) -> Any:
        """Return what an elementwise function gives."""

    @abstractmethod
    def forward_pass(self, call: Call, *arrays: Any) -> Any:
        """Call a function as if all its gradients were to be taken, and return only its value."""

    @abstractmethod
    def gradient(
        self, call: Call, args: Arguments, wanted: Sequence[int], incoming: Floats | None = None
    ) -> Any:
        """Take its derivatives in some arguments by reverse mode, and return the first of them.

        With an `incoming` gradient, it returns the product.
        """

    def numbers_as(self, dtype: np.dtype[Any]) -> AbstractContextManager[None]:
        """Let plain numbers keep the precision of a dtype, as one who works in it would."""
        return nullcontext()

    def flushing(self) -> AbstractContextManager[None]:
        """Treat subnormal numbers as zero, if it does not always."""
        return nullcontext()

    @abstractmethod
    def names(self) -> dict[str, Any]:
        """Return its functions, under the names that NumPy gives them."""

    def port(self, formulas: ModuleType) -> ModuleType:
        """Return a copy of a module that takes from this library what it imported from NumPy."""
        return port(formulas, self.names())


def port(formulas: ModuleType, names: dict[str, Any]) -> ModuleType:
    """Return a copy of a module that has these names in place of those it imported from NumPy."""
    spec = formulas.__spec__
    assert spec is not None
    assert spec.loader is not None
    spec.loader.exec_module(copy := importlib.util.module_from_spec(spec))
    vars(copy).update({name: names[name] for name in vars(copy) if name in np.__all__})
    return copy


class Torch(Library):
    """PyTorch, on the CPU."""

    name = "torch"

    def values(self, call: Call, args: Arguments) -> Any:
        return self._to_numpy(call(*self._tensors(args)))

    def forward_pass(self, call: Call, *arrays: Any) -> Any:
        with self.module.enable_grad():
            return call(*(each.requires_grad_().clone() for each in arrays))

    def gradient(
        self, call: Call, args: Arguments, wanted: Sequence[int], incoming: Floats | None = None
    ) -> Any:
        torch, tensors = self.module, self._tensors(args)
        leaves = [tensors[index].requires_grad_() for index in wanted]
        with torch.enable_grad():
            # The function may write to an argument, which a leaf forbids.
            result = call(*(each.clone() if each.requires_grad else each for each in tensors))
            if not isinstance(result, torch.Tensor):
                raise TypeError(f"it returned {type(result).__name__}, not a tensor")
            if not result.requires_grad:  # a model that used this result would see a gradient of 0
                return np.zeros(len(args[0]))
            loss = result
            if incoming is not None:
                loss = result * self._tensors((incoming,))[0]
                call(*(each / 2 for each in tensors))  # a model makes more calls before backward
            slopes = torch.autograd.grad(loss.sum(), leaves, materialize_grads=True)
        return self._to_numpy(slopes[0])

    @contextmanager
    def numbers_as(self, dtype: np.dtype[Any]) -> Iterator[None]:
        torch, usual = self.module, self.module.get_default_dtype()
        torch.set_default_dtype(torch.float64 if dtype == np.float64 else usual)
        try:
            yield
        finally:
            torch.set_default_dtype(usual)

    @contextmanager
    def flushing(self) -> Iterator[None]:
        was_flushing = sys.float_info.min / 2 == 0
        self.module.set_flush_denormal(True)
        try:
            yield
        finally:
            self.module.set_flush_denormal(was_flushing)

    def names(self) -> dict[str, Any]:
        return dict(vars(self.module))

    def _tensors(self, args: Arguments) -> list[Any]:
        # torch and NumPy cannot exchange bfloat16, so the narrow formats cross as float32.
        dtype = getattr(self.module, args[0].dtype.name)
        wide = np.promote_types(args[0].dtype, np.float32)
        return [self.module.from_numpy(arg.astype(wide)).to(dtype) for arg in args]

    def _to_numpy(self, result: Any) -> Any:
        torch = self.module
        if not isinstance(result, torch.Tensor):
            return result
        return (result.float() if result.dtype == torch.bfloat16 else result).numpy(force=True)


class Jax(Library):
    """JAX. A function runs one operation at a time, unless it applies `jax.jit` itself."""

    name, compiles = "jax", True
    _LENGTHS = (1, 2**15, 2**17)

    def values(self, call: Call, args: Arguments) -> Any:
        # JAX compiles anew for every shape, so each batch is padded to one of a few lengths.
        count = len(args[0])
        step = next((each for each in self._LENGTHS if count <= each), self._LENGTHS[-1])
        padded = [np.pad(arg, (0, -count % step), "edge") for arg in args]
        with self.module.enable_x64(True):
            result = np.asarray(call(*self.module.device_put(padded)))
        if result.shape != padded[0].shape and not result.size == count == 1:
            raise TypeError(f"it returned shape {result.shape} for {len(padded[0])} points")
        return result.ravel()[:count]

    def forward_pass(self, call: Call, *arrays: Any) -> Any:
        return self.module.vjp(call, *arrays)[0]

    def gradient(
        self, call: Call, args: Arguments, wanted: Sequence[int], incoming: Floats | None = None
    ) -> Any:
        def loss(*arrays: Any) -> Any:
            return (call(*arrays) if incoming is None else call(*arrays[:-1]) * arrays[-1]).sum()

        slopes = self.module.grad(loss, tuple(wanted))
        given = args if incoming is None else (*args, incoming)
        return self.values(lambda *arrays: slopes(*arrays)[0], given)

    def names(self) -> dict[str, Any]:
        return dict(vars(self.module.numpy))


LIBRARIES: dict[str, type[Library]] = {each.name: each for each in (Torch, Jax)}
"""The choices of `--arrays`."""


def library(name: str) -> Library:
    """Import the library of that name."""
    if name not in LIBRARIES:
        raise NoVerdictError(f"arrays must be {' or '.join(map(repr, LIBRARIES))}, not {name!r}")
    return LIBRARIES[name]()
