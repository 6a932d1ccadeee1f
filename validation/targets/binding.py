"""Which of a function's arguments a Python callable takes, and in which places."""

import inspect
import re
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from inspect import Parameter
from typing import Any

import numpy as np

from ..catalog import STANDARD, SYNONYMS, Function, Sampler
from ..catalog.points import Arguments, Mask, compact

_MEANINGS = {other: name for name in STANDARD for other in (name, *SYNONYMS[name])}
_SIZES = ("size", "sample_shape", "shape", "n")
_NO_SCALES = ("fwhm", "rate", "precision", "log_scale", "log_sigma")
_FLAG = re.compile("log|tail|lower|upper")
_DEFAULTS = {standard: name for name, standard in STANDARD.items()}
_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)


@dataclass(frozen=True)
class Binding:
    """A way to compute one function of the catalog."""

    apply: Callable[[dict[str, Any]], Any]
    """Takes all the function's arguments by name, as arrays of any library or plain numbers."""
    takes: frozenset[str]
    """The arguments that reach the implementation. It may also take a "loc" and a "size"."""
    text: str
    """The call, as its author would write it."""
    code: tuple[object, ...] = ()
    """The functions and classes that it runs, if it is written in Python."""
    is_distribution: bool = False
    aliases: tuple["Binding", ...] = ()
    """The same function under the other names that its class has for it."""
    notes: tuple[str, ...] = ()
    is_slow: bool = False
    """Whether it can afford only a few points of each batch."""
    apply_again: Callable[[dict[str, Any]], Any] | None = None
    """If `apply` makes an object, the same by one that has been used, and is not the newest."""

    @property
    def is_python(self) -> bool:
        """Whether it could change the arrays that it is given, or take numbers in their place."""
        return bool(self.code)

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
    optional: dict[str, str] = field(default_factory=dict)
    """The keywords that are passed only if they have a value."""
    notes: tuple[str, ...] = ()
    """Which places were taken for a parameter, though their names do not say so."""

    @property
    def names(self) -> frozenset[str]:
        """All that can be passed."""
        return frozenset([*self.positional, *self.keywords.values(), *self.optional.values()])

    def fill(self, call: Callable[..., Any], given: dict[str, Any], **more: Any) -> Any:
        """Make the call. A parameter without a value, such as a half-Cauchy's loc, is standard."""
        values = STANDARD | given
        keywords = {keyword: values[name] for keyword, name in self.keywords.items()}
        for keyword, name in self.optional.items():
            if name in given:
                keywords[keyword] = (given[name],) if "shape" in keyword else given[name]
        return call(*(values[name] for name in self.positional), **keywords, **more)

    def __str__(self) -> str:
        return ", ".join([*self.positional, *map("=".join, self.keywords.items())])


def bind(function: Function, call: Any, label: str, *, is_method: bool = False) -> Binding | None:
    """Fit a callable to a function, or return None if its signature does not allow that."""
    places = place(call, function.variables, function.parameters)
    if places is None:
        return None
    if is_method:
        # SciPy's methods hide their loc and size among `**kwds`, with the scale.
        is_hidden = "scale" in places.keywords and "scale" not in signature_of(call).parameters
        hidden = {"loc": "loc"} if is_hidden and "loc" not in places.names else {}
        if isinstance(function, Sampler):
            hidden |= size_place(call) or ({"size": "size"} if is_hidden else {})
        places = replace(places, optional=places.optional | hidden)
    text = f"{label}({places})"
    return Binding(
        partial(places.fill, call), places.names, text, (call,), is_method, notes=places.notes
    )


def size_place(sampler: Callable[..., Any]) -> dict[str, str]:
    """Return the keyword by which a sampler is told how many draws to make, if it has one."""
    keywords = [name for name in _SIZES if name in signature_of(sampler).parameters]
    return dict.fromkeys(keywords[:1], "size")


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
    signature = signature_of(call)
    given: dict[str, Any] = _recognised(signature, len(variables), parameters)
    free = [
        name
        for name, slot in signature.parameters.items()
        if slot.kind in _POSITIONAL and name not in given
        if not (_is_option(slot) or (given and slot.default is None))  # such as out=None
    ]
    unnamed = [name for name in parameters if name not in given.values()]
    spare = [
        name
        for name, meaning in given.items()
        if meaning not in parameters and signature.parameters[name].default is not Parameter.empty
    ]
    optional = {name: given[name] for name in spare if name.lower() in _MEANINGS}
    given = {name: meaning for name, meaning in given.items() if name not in spare}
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
    notes = (
        f'The argument "{name}" is taken for the {meaning}.'
        for name, meaning in bound.arguments.items()
        if meaning in parameters
        and name.lower() not in _MEANINGS
        and not isinstance(call, np.ufunc)
    )
    places = Places(bound.args, bound.kwargs, optional, tuple(notes))
    return places if places.names >= set(variables) else None


def _is_option(slot: Parameter) -> bool:
    is_flag = type(slot.default) is int and bool(_FLAG.search(slot.name))
    return is_flag or isinstance(slot.default, bool | str) or slot.name.lower() in _NO_SCALES


def _recognised(
    signature: inspect.Signature, variables: int, parameters: Sequence[str]
) -> dict[str, str]:
    """Return the places that are for loc or scale, by their name or else by a default of 0 or 1."""
    slots = list(signature.parameters.values()) if parameters else []
    found: dict[str, str] = {}
    # Our own names come first, and another is not taken from a variable that needs its place.
    for slot in sorted(slots, key=lambda slot: slot.name not in STANDARD):
        meaning = _MEANINGS.get(slot.name.lower())
        is_needed = len(slots) - len(found) <= variables and slot.name not in STANDARD
        if meaning and meaning not in found.values() and not is_needed:
            found[slot.name] = meaning
    others = [slot for slot in slots if slot.kind in _POSITIONAL and slot.name not in found]
    in_order = sum(slot.default is Parameter.empty for slot in others[variables:])
    for slot in others[variables:]:
        if in_order + len(found) >= len(STANDARD):
            break  # the rest are options, such as lower_tail=1
        if type(slot.default) in (int, float) and not _is_option(slot):
            meaning = _DEFAULTS.get(slot.default, "")
            if meaning and meaning not in found.values():
                found[slot.name] = meaning
    return found


def signature_of(call: Callable[..., Any]) -> inspect.Signature:
    """Return the signature of any callable."""
    if isinstance(call, np.vectorize):
        return signature_of(call.pyfunc)
    if isinstance(call, np.ufunc):  # it would take one more argument as its output
        inputs = [Parameter(f"x{i}", Parameter.POSITIONAL_ONLY) for i in range(call.nin)]
        return inspect.Signature(inputs)
    try:
        return inspect.signature(call)
    except ValueError:  # compiled functions may have no signature
        return inspect.Signature([Parameter("args", Parameter.VAR_POSITIONAL)])
