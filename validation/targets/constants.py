"""The numbers in a target's own code, at which it may change branch."""

import contextlib
import gc
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from numbers import Real
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ..catalog.points import Floats

_MOST_OBJECTS, _MOST_IN_PYTHON = 10_000, 1024
_MOST_BYTES, _MOST_IN_A_FILE = 2**26, 2**15
_FRAMEWORKS = {"numpy", "torch", "jax", "jaxlib", "numba", *sys.stdlib_module_names}
_PLAUSIBLE_BINADES = 64  # most words of a file are instructions, which read as far larger numbers


def in_python(roots: Iterable[object]) -> Floats:
    """Return the sizes of the numbers that some functions or classes can reach, nearest first."""
    pending = deque(roots)
    homes = set(map(_module, pending))
    seen: dict[int, object] = {}  # it holds each object, so that no other takes its id
    numbers: list[float] = []
    while pending and len(seen) < _MOST_OBJECTS:
        item = pending.popleft()
        if item is None or type(item) is str or id(item) in seen:
            continue
        seen[id(item)] = item
        with contextlib.suppress(Exception):  # even to ask a user's object for its class may raise
            numbers += _numbers(item)
            module = _module(item) if isinstance(item, FunctionType | type) else ""
            if module in homes or module.partition(".")[0] not in _FRAMEWORKS:
                pending += islice(_reached(item), _MOST_IN_PYTHON)
    return _distinct_sizes(np.array(numbers))[:_MOST_IN_PYTHON]


def _module(item: object) -> str:
    return str(getattr(item, "__module__", ""))


def _numbers(item: Any) -> list[float]:
    if isinstance(item, Real):
        return [float(item)]
    is_array = hasattr(type(item), "shape") and hasattr(type(item), "tolist")
    return list(map(float, item.reshape(-1)[:_MOST_IN_PYTHON].tolist())) if is_array else []


def _reached(item: object) -> Iterator[object]:
    if isinstance(item, FunctionType):
        names = list(_names(item.__code__))
        used = [item.__globals__.get(name) for name in names]
        used += [cell.cell_contents for cell in item.__closure__ or ()]
        modules = set()
        for each in used:  # which grows, for a name such as package.module.LIMIT
            if isinstance(each, ModuleType) and each not in modules:
                modules.add(each)
                used += filter(lambda member: member is not None, map(vars(each).get, names))
        yield from (item.__code__, item.__defaults__, item.__kwdefaults__, vars(item), *used)
    elif isinstance(item, CodeType):
        yield from item.co_consts
    elif isinstance(item, type):
        yield from (*vars(item).values(), *item.__bases__)
    elif not isinstance(item, ModuleType):
        yield from gc.get_referents(item)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


@np.errstate(all="ignore")
def in_file(path: Path) -> Floats:
    """Return the sizes of what may be numbers in a shared library, the likeliest first."""
    data = np.fromfile(path, np.uint8, _MOST_BYTES)

    def read(dtype: str, offset: int) -> Any:
        return np.frombuffer(data, dtype, (len(data) - offset) // np.dtype(dtype).itemsize, offset)

    def readings() -> Iterator[Floats]:
        yield from (read("f8", 0), read("f4", 0))
        # A number inside an instruction has no alignment, and may be only a double's high word.
        yield from (read("f8", offset) for offset in range(1, 8))
        for offset in range(4):
            yield from (read("f4", offset), (read("u4", offset).astype("u8") << 32).view("f8"))

    found: Floats = np.empty(0)
    for words in readings():
        binades = np.abs(np.log2(np.abs(words)))
        plausible = np.flatnonzero(binades < _PLAUSIBLE_BINADES)
        found = _distinct_sizes(np.r_[found, words[plausible[np.argsort(binades[plausible])]]])
        if len(found) >= _MOST_IN_A_FILE:
            break
    return found[:_MOST_IN_A_FILE]


def _distinct_sizes(numbers: Floats) -> Floats:
    sizes = np.abs(numbers[np.isfinite(numbers) & (numbers != 0)])
    return np.asarray(sizes[np.sort(np.unique(sizes, return_index=True)[1])])
