"""SciPy. It returns float64 for float32 input, and the harness rounds that."""

from collections.abc import Callable
from typing import Any

from scipy import stats

from ...catalog import CATALOG
from ...catalog.points import Floats


def _method(name: str) -> Callable[..., Any]:
    family, _, member = name.partition(".")
    method, function = getattr(getattr(stats, family), member), CATALOG[name]

    def call(*args: Floats) -> Any:
        split = len(function.variables)
        return method(*args[:split], **dict(zip(function.parameters, args[split:], strict=True)))

    return call


globals().update({f.identifier: _method(name) for name, f in CATALOG.items() if f.parameters})
