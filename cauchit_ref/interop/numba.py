"""The public functions inside Numba's compiled code, as calls to `cauchit_ref.cython_api`.

Numba finds `register` through the entry point in pyproject.toml. Nothing else imports this module.
"""

import inspect
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from llvmlite.binding import add_symbol
from numba import types
from numba.core.errors import TypingError
from numba.extending import get_cython_function_address, overload

import cauchit_ref

from .._kernels.functions import TABLE, KernelRow


def register() -> None:
    """Name every entry now, since code that Numba loads from its cache is not typed again."""
    for row in TABLE:
        for entry in row.entries.values():
            add_symbol(entry, get_cython_function_address("cauchit_ref.cython_api", entry))
        _overload(row)


def _overload(row: KernelRow) -> None:
    function = attrgetter(row.name)(cauchit_ref)

    def implement(*args: Any, **keywords: Any) -> Callable[..., float]:
        signature = inspect.signature(function)
        given = signature.bind(*args, **keywords).arguments
        if given.pop("out", types.none) != types.none or not all(
            isinstance(kind, types.Float | types.Integer | types.Boolean) for kind in given.values()
        ):
            raise TypingError(
                f"inside Numba, {row.name} takes real scalars and no `out`: "
                "call it in a loop, or from numba.vectorize"
            )
        single = set(given.values()) == {types.float32}
        real, entry = (types.float32, "float") if single else (types.float64, "double")
        external = types.ExternalFunction(row.entries[entry], real(*[real] * len(row.arguments)))
        # Numba wants each parameter by name, and supports none that is keyword-only.
        declared = ", ".join(
            name if parameter.default is parameter.empty else f"{name}={parameter.default}"
            for name, parameter in signature.parameters.items()
        )
        passed = ", ".join(f"real({name})" for name in signature.parameters if name != "out")
        source = f"lambda {declared}: external({passed})"
        call: Callable[..., float] = eval(source, {"external": external, "real": real})
        return call

    overload(function, strict=False)(implement)
