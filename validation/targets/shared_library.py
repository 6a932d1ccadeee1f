"""The functions of a shared library as a target."""

import ctypes
import os
import platform
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cauchit_ref._kernels import foreign

from ..catalog import ENTRIES, Function, lookup
from ..catalog.formats import format_of
from ..catalog.points import Floats, compact
from ..errors import NoVerdictError, excerpt
from ..spelling import parse
from . import constants
from .binding import Binding
from .offer import Offer
from .python import PythonTarget

_BIND = re.compile(r"\s*([\w.]+)\s*=\s*(?:(double|float)\s+)?(\w+)\s*\((.*)\)\s*", re.A)
_INTEGER = re.compile(r"int\s+([+-]?\d{1,9})", re.A)
_TYPES: dict[str, np.dtype[Any]] = {"double": np.dtype(np.float64), "float": np.dtype(np.float32)}
_EXAMPLE = "cauchy.cdf=gsl_cdf_cauchy_P(x, scale)"
_MACHINES_FOR_INTEGERS = ("x86_64", "amd64", "aarch64", "arm64")  # whose ABIs `foreign` knows
# LOAD_WITH_ALTERED_SEARCH_PATH: a DLL and those that it needs are found as in any other program.
_BESIDE_IT_AND_ON_THE_PATH = 8


@dataclass(frozen=True)
class Prototype:
    """One `--bind`."""

    function: str
    symbol: str
    type: str
    arguments: tuple[str | float | int, ...]
    """Names of the function's arguments, and constants."""
    text: str


def parse_binds(binds: Sequence[str]) -> list[Prototype]:
    """Read each `NAME=SYMBOL(ARG, ...)`."""
    if not binds:
        raise NoVerdictError(f'--library needs --bind, as in --bind "{_EXAMPLE}"')
    prototypes: dict[tuple[str, str], Prototype] = {}
    for text in binds:
        try:
            prototype = _parse(text)
        except ValueError as error:
            raise NoVerdictError(f"--bind {excerpt(text, 100)}: {error}") from None
        if prototypes.setdefault((prototype.function, prototype.type), prototype) is not prototype:
            raise NoVerdictError(f"--bind is given twice for {prototype.function}")
    return list(prototypes.values())


def _parse(text: str) -> Prototype:
    if not (match := _BIND.fullmatch(text)):
        raise ValueError(f"it should be NAME=SYMBOL(ARG, ...), as in {_EXAMPLE}")
    name, type_, symbol = match[1], match[2] or "double", match[3]
    function, words = ENTRIES.get(name) or lookup(name), [w.strip() for w in match[4].split(",")]
    arguments = tuple(_argument(function, word) for word in words)
    integers = sum(isinstance(each, int) for each in arguments)
    if missing := [variable for variable in function.variables if variable not in arguments]:
        raise ValueError(f"it does not pass {missing[0]}")
    if len(arguments) - integers > foreign.FLOATS or integers > foreign.INTEGERS:
        raise ValueError(f"the limit is {foreign.FLOATS} floats and {foreign.INTEGERS} integers")
    if integers and platform.machine().lower() not in _MACHINES_FOR_INTEGERS:
        raise ValueError(f"an int cannot be passed on {platform.machine()}")
    typed = (word if _INTEGER.fullmatch(word) else f"{type_} {word}" for word in words)
    return Prototype(name, symbol, type_, arguments, f"{type_} {symbol}({', '.join(typed)})")


def _argument(function: Function, word: str) -> str | float | int:
    if integer := _INTEGER.fullmatch(word):
        return int(integer[1])
    try:
        return word if word in function.arguments else parse(word)
    except ValueError:
        raise ValueError(
            f"{excerpt(word)} is not an argument of {function.name}"
            f"({', '.join(function.arguments)}), a number, or an integer such as 'int 1'"
        ) from None


def load(file: str, prototypes: Sequence[Prototype]) -> PythonTarget:
    """Load a library into this process, from a path or from where the system keeps them."""
    where = str(Path(file).resolve()) if Path(file).is_file() else file
    try:
        library = ctypes.CDLL(where, winmode=_BESIDE_IT_AND_ON_THE_PATH)
    except OSError as error:
        raise NoVerdictError(f"cannot load the library {file}: {error}") from None
    bindings = {
        name: _binding(library, file, [each for each in prototypes if each.function == name])
        for name in dict.fromkeys(each.function for each in prototypes)
    }
    advice = {
        name: f'add --bind "{name}=SYMBOL({", ".join(function.arguments)})"'
        for name, function in ENTRIES.items()
    }
    advice |= dict.fromkeys(bindings, "a function of floats is not judged in a wider dtype")
    listed = "; ".join(f"{name} is {binding.text}" for name, binding in bindings.items())
    target = PythonTarget(file, Offer(bindings, advice, (f"In {file}, {listed}.",)))
    target.language = "c"
    target.constants = constants.in_file(_file_of(library[prototypes[0].symbol]))
    return target


def _file_of(function: Any) -> Path:
    """Ask the loader where it found a function."""
    if sys.platform == "win32":
        import win32api

        module, from_address = ctypes.c_void_p(), 4  # GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS
        ctypes.windll.kernel32.GetModuleHandleExW(from_address, function, ctypes.byref(module))
        return Path(win32api.GetModuleFileNameW(module.value))
    found = (ctypes.c_char_p * 4)()  # a Dl_info, which starts with the path
    ctypes.CDLL(None).dladdr(function, found)
    return Path(os.fsdecode(found[0] or b""))


def _binding(library: ctypes.CDLL, file: str, prototypes: list[Prototype]) -> Binding:
    function, addresses = ENTRIES[prototypes[0].function], {}
    for each in sorted(prototypes, key=lambda each: _TYPES[each.type].itemsize):
        try:
            addresses[each] = ctypes.cast(library[each.symbol], ctypes.c_void_p).value or 0
        except AttributeError:
            raise NoVerdictError(f"{file} has no symbol {each.symbol}") from None

    def apply(given: dict[str, Floats]) -> Floats:
        first = given[function.arguments[0]]
        named: dict[str | float, Floats] = {name: compact(arg) for name, arg in given.items()}
        for prototype, address in addresses.items():  # the narrowest that can hold the arguments
            if (dtype := _TYPES[prototype.type]).itemsize >= first.itemsize:
                out = np.empty(len(first), dtype)
                arguments = [
                    each
                    if isinstance(each, int)
                    else np.broadcast_to(np.asarray(named.get(each, each), dtype), len(out))
                    for each in prototype.arguments
                ]
                foreign.call(address, arguments, out)
                return format_of(first).round(out)
        raise NotImplementedError

    takes = frozenset(
        name for name in function.arguments if all(name in p.arguments for p in prototypes)
    )
    return Binding(apply, takes, " and ".join(each.text for each in prototypes))
