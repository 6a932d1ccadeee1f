from collections.abc import Callable
from typing import Any

def call_unflushed(function: Callable[..., Any], *arguments: object) -> Any: ...
