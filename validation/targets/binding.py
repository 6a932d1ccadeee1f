"""Which of a function's arguments a Python callable takes, and in which places."""

import inspect
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import Parameter
from typing import Any

import numpy as np

from ..catalog import STANDARD, Function
from ..catalog.points import Arguments, Mask, compact

_SYNONYMS = {"location": "loc", "mu": "loc", "sigma": "scale"}
_DEFAULTS = {standard: name for name, standard in STANDARD.items()}
_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)


@dataclass(frozen=True)
class Binding:
    """A way to compute one function of the catalog."""

    apply: Callable[..., Any]
    """Takes all the function's arguments in order, as arrays of any library."""
    takes: frozenset[str]
    """The arguments that reach the implementation."""
    text: str
    """The call, as its author would write it."""
    may_write: bool = True
    """Whether it could change the arrays that it is given."""

    def can_answer(self, function: Function, args: Arguments) -> Mask:
        """Say at which points each parameter that it does not take is at its default."""
        answerable = np.ones(len(args[0]), bool)
        for name, values in zip(function.arguments, args, strict=True):
            if name not in self.takes and np.any(compact(values) != STANDARD[name]):
                answerable &= values == STANDARD[name]
        return answerable


@dataclass(frozen=True)
class Places:
    """The names of the arguments that go by position and by keyword."""

    positional: tuple[str, ...]
    keywords: dict[str, str]

    @property
    def names(self) -> frozenset[str]:
        """All that are passed."""
        return frozenset([*self.positional, *self.keywords.values()])

    def fill(self, call: Callable[..., Any], values: dict[str, Any]) -> Any:
        """Make the call. A parameter without a value, such as a half-Cauchy's loc, is standard."""
        values = STANDARD | values
        keywords = {keyword: values[name] for keyword, name in self.keywords.items()}
        return call(*(values[name] for name in self.positional), **keywords)

    def __str__(self) -> str:
        return ", ".join([*self.positional, *map("=".join, self.keywords.items())])


def bind(function: Function, call: Any, label: str) -> Binding | None:
    """Fit a callable to a function, or return None if its signature does not allow that."""
    places = place(call, function.variables, function.parameters)
    if places is None:
        return None

    def apply(*args: Any) -> Any:
        return places.fill(call, dict(zip(function.arguments, args, strict=True)))

    return Binding(apply, places.names, f"{label}({places})")


def place(
    call: Callable[..., Any], variables: Sequence[str], parameters: Sequence[str]
) -> Places | None:
    """Find a place in a call for every variable, and for as many parameters as it takes.

    A parameter goes by name wherever that stands. The rest fill the other places in order.

    >>> print(place(lambda x, loc=0, scale=1: 0, ["x"], ["scale"]))
    x, scale=scale
    >>> print(place(lambda scale, t, centre: 0, ["x"], ["loc", "scale"]))
    scale, x, loc
    """
    if not callable(call):
        return None
    signature = _signature(call)
    given: dict[str, Any] = _recognised(signature, len(variables), parameters)
    free = [
        name
        for name, slot in signature.parameters.items()
        if slot.kind in _POSITIONAL and name not in given
        if not (given and isinstance(slot.default, bool | None))  # an option, such as out=None
    ]
    unnamed = [name for name in parameters if name not in given.values()]
    given = {
        name: meaning
        for name, meaning in given.items()
        if meaning in parameters or signature.parameters[name].default is Parameter.empty
    }
    waiting = [*variables, *unnamed]
    if len(waiting) > len(free):
        collectors = {slot.kind: name for name, slot in signature.parameters.items()}
        # A bare `*args, **kwargs` is a wrapper, which may hide any names.
        if Parameter.VAR_KEYWORD in collectors and len(free) >= len(variables):
            given[collectors[Parameter.VAR_KEYWORD]] = {name: name for name in unnamed}
        elif Parameter.VAR_POSITIONAL in collectors:
            given[collectors[Parameter.VAR_POSITIONAL]] = tuple(waiting[len(free) :])
            given |= zip(free, waiting, strict=False)
        waiting = list(variables)  # one unnamed place for two parameters could be either
    bound = inspect.BoundArguments(
        signature, OrderedDict(given | dict(zip(free, waiting, strict=False)))
    )
    try:
        signature.bind(*bound.args, **bound.kwargs)
    except TypeError:
        return None
    places = Places(bound.args, bound.kwargs)
    return places if places.names >= set(variables) else None


def _recognised(
    signature: inspect.Signature, variables: int, parameters: Sequence[str]
) -> dict[str, str]:
    """Return the places that are for loc or scale, by their name or else by a default of 0 or 1."""
    slots = list(signature.parameters.values()) if parameters else []
    found: dict[str, str] = {}
    for slot in slots:
        meaning = _SYNONYMS.get(slot.name, slot.name)
        if meaning in STANDARD and meaning not in found.values():
            found[slot.name] = meaning
    others = [slot for slot in slots if slot.kind in _POSITIONAL and slot.name not in found]
    in_order = sum(slot.default is Parameter.empty for slot in others[variables:])
    for slot in others[variables:]:
        if in_order + len(found) >= len(STANDARD):
            break  # the rest are options, such as lower_tail=1
        if type(slot.default) in (int, float):
            meaning = _DEFAULTS.get(slot.default, "")
            if meaning and meaning not in found.values():
                found[slot.name] = meaning
    return found


def _signature(call: Callable[..., Any]) -> inspect.Signature:
    if isinstance(call, np.vectorize):
        return _signature(call.pyfunc)
    if isinstance(call, np.ufunc):  # it would take one more argument as its output
        inputs = [Parameter(f"x{i}", Parameter.POSITIONAL_ONLY) for i in range(call.nin)]
        return inspect.Signature(inputs)
    try:
        return inspect.signature(call)
    except ValueError:  # compiled functions may have no signature
        return inspect.Signature([Parameter("args", Parameter.VAR_POSITIONAL)])
