"""What a Python target defines."""

import difflib
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import ModuleType

from ..catalog import ENTRIES, STANDARD, Function, lookup
from ..errors import NoVerdictError
from .binding import Binding, bind

_BY_IDENTIFIER = {function.identifier: function for function in ENTRIES.values()}
_FAMILIES = {name.partition(".")[0] for name in ENTRIES}
_NEAR_MISS = 0.8  # of the characters of two names match


@dataclass(frozen=True)
class Offer:
    """The functions that a target can compute, and what its user should know about them."""

    bindings: dict[str, Binding]
    """By the name of the function."""
    advice: dict[str, str] = field(default_factory=dict)
    """How to offer each function."""
    notes: tuple[str, ...] = ()
    versions: dict[str, str] = field(default_factory=dict)
    arrays: str | None = None
    """The library whose arrays it takes, if it says."""
    unjudged: tuple[str, ...] = ()
    """What it can do that no function of ours covers."""


def of_mapping(calls: Mapping[str, object]) -> Offer:
    """Bind callables that are given under names such as cauchy.cdf or cauchy_cdf."""
    known = ENTRIES | _BY_IDENTIFIER
    return _of_names(
        {(known.get(name) or lookup(name)).identifier: call for name, call in calls.items()}
    )


def of_namespace(source: object) -> Offer:
    """Bind the attributes of a module or other object that have names such as cauchy_cdf."""
    own = getattr(source, "__dict__", {}) | {
        name: getattr(source, name, None) for name in _BY_IDENTIFIER
    }
    modules = (source, *own.values()) if isinstance(source, ModuleType) else ()
    arrays = getattr(source, "ARRAYS", None)
    return replace(_of_names(own), versions=versions(modules), arrays=arrays)


def join(offers: Sequence[Offer]) -> Offer:
    """Offer all that any of them does. The last has the last word."""
    return Offer(
        {name: binding for each in offers for name, binding in each.bindings.items()},
        {name: advice for each in offers for name, advice in each.advice.items()},
        tuple(note for each in offers for note in each.notes),
        {name: version for each in offers for name, version in each.versions.items()},
        next((each.arrays for each in offers if each.arrays), None),
        tuple(dict.fromkeys(part for each in offers for part in each.unjudged)),
    )


def defines_functions(source: object) -> bool:
    """Say whether it has an attribute with a name such as cauchy_cdf."""
    return any(hasattr(source, name) for name in _BY_IDENTIFIER)


def versions(values: Iterable[object]) -> dict[str, str]:
    """Return the version of each package that some modules, classes or functions come from."""
    origins = [
        value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        for value in values
    ]
    packages = sorted({origin.partition(".")[0] for origin in origins if isinstance(origin, str)})
    found = {name: getattr(sys.modules.get(name), "__version__", None) for name in packages}
    return {name: str(version) for name, version in found.items() if version}


def _of_names(defined: Mapping[str, object]) -> Offer:
    bindings = {
        function.name: _bind(function, defined[name])
        for name, function in _BY_IDENTIFIER.items()
        if defined.get(name) is not None
    }
    names = [name for name, value in defined.items() if callable(value) and name[:1] != "_"]
    unknown = [
        name for name in names if name not in _BY_IDENTIFIER and name.lower() not in _FAMILIES
    ]
    notes = [
        f"{name} is not judged, because no function has that name. Did you mean {meant}?"
        for name in unknown
        for meant in difflib.get_close_matches(name.lower(), _BY_IDENTIFIER, 1, _NEAR_MISS)
        if meant not in names
    ]
    # Taking no parameter is common, and the verdict says so. Taking only one may be a slip.
    notes += [
        f"{binding.text} is given no {name}, so it is judged only at {name} {STANDARD[name]:g}."
        for function, binding in ((ENTRIES[name], each) for name, each in bindings.items())
        for name in function.parameters
        if name not in binding.takes and binding.takes & set(function.parameters)
    ]
    notes += dict.fromkeys(note for binding in bindings.values() for note in binding.notes)
    advice = {name: _advice(f, unknown, names) for name, f in ENTRIES.items()}
    return Offer(bindings, advice, tuple(notes))


def _bind(function: Function, call: object) -> Binding:
    if binding := bind(function, call, function.identifier):
        return binding
    raise NoVerdictError(
        f"{function.identifier} must be a function of ({', '.join(function.arguments)})"
    )


def _advice(function: Function, unknown: list[str], names: list[str]) -> str:
    wanted = function.identifier
    if wanted in names:
        return f"its {wanted} raised NotImplementedError"
    advice = f"it should define, say, {wanted}({', '.join(function.arguments)})"
    nearest = difflib.get_close_matches(wanted, unknown, 1)
    nearest = nearest or difflib.get_close_matches(wanted, names, 1, cutoff=0.2)
    return f"{advice}; the nearest name that it defines is {nearest[0]}" if nearest else advice
