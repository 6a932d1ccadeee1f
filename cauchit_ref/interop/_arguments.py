"""What no framework's arrays can be mixed with."""

from collections.abc import Sequence
from typing import Any

import numpy as np


def require_positional(name: str, kind: str, values: Sequence[Any], out: object) -> None:
    """Refuse what would be lost beside `kind` of array: `out`, a mask, or pairing by label."""
    if out is not None:
        raise TypeError(f"{name} takes no `out` with {kind}, since it could not be differentiated")
    if any(map(np.ma.is_masked, values)):
        raise TypeError(f"{name} cannot mix {kind} with masked values; fill them first")
    indexes = [value.index for value in values if hasattr(value, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise ValueError(
            f"{name} pairs {kind} by position, but its pandas arguments have different indexes; "
            "align them with .loc"
        )
