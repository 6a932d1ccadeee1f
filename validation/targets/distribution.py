"""A distribution class or object as a target, in the styles of SciPy, torch, NumPyro and others."""

import inspect
import re
import secrets
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, wraps
from typing import Any

import numpy as np

from ..catalog import ENTRIES, SAMPLERS, STANDARD, Function, Sampler
from ..errors import NoVerdictError
from .arrays import LIBRARIES
from .binding import Binding, Places, bind, place, signature_of, size_place
from .offer import Offer, versions
from .python import PythonTarget

_FAMILIES = {name.partition(".")[0]: sampler.parameters for name, sampler in SAMPLERS.items()}
_OTHER_NAMES = {
    "pdf": ("prob", "density"),
    "logpdf": ("log_prob", "logp", "log_pdf"),
    "sf": ("ccdf", "survival_function"),
    "logcdf": ("log_cdf",),
    "logsf": ("logccdf", "log_survival_function", "log_sf"),
    "ppf": ("icdf", "quantile", "inv_cdf"),
    "isf": ("iccdf", "inverse_survival_function"),
    "ilogsf": ("ilogccdf",),
    "sample": ("rvs", "rsample"),
}
_BOUND = re.compile(r"[ab]|[lu]b|lo|hi|(.*_)?(low|high|upper|left|right|min|max|bound)(?!.*tail).*")
_ARRAYS_OF_PACKAGES = {"numpyro": "jax", "distrax": "jax"} | {name: name for name in LIBRARIES}


@dataclass(frozen=True)
class _Maker:
    """A way to get an object whose methods take only x."""

    source: object
    make: Callable[[dict[str, Any]], Any]
    takes: frozenset[str]
    text: str
    notes: tuple[str, ...] = ()


def has_methods(source: object) -> bool:
    """Say whether it has a method of a distribution, such as cdf or log_prob."""
    return any(_methods(source, family) for family in _FAMILIES)


def offer(source: Any, name: str, arrays: str | None) -> Offer:
    """Bind the methods of a distribution, or of what a function returns for loc and scale."""
    letters = re.sub("[^a-z]", "", name.lower())
    named = "halfcauchy" if "halfcauchy" in letters else letters if letters in _FAMILIES else None
    # Values tell the family only if the name does not, or a gross fault could pass for the other.
    offers = [_offer(source, name, family, arrays) for family in ([named] if named else _FAMILIES)]
    offers = [each for each in offers if each.bindings]
    if not offers:
        raise NoVerdictError(
            f"{name} cannot be bound as a distribution. It needs a method such as cdf or log_prob,"
            " and either that or its constructor must take loc and scale, or only scale."
            " A plain function needs a name such as cauchy_cdf, in a file or a mapping"
        )
    is_frozen = _is_frozen(source)
    if named and not is_frozen:
        return offers[0]
    if standard := next(filter(_is_standard, offers), None):
        return standard
    if "cauchy" in letters and not is_frozen:
        return offers[0]
    raise NoVerdictError(
        f"{name} is not a Cauchy or half-Cauchy distribution"
        + (" with loc 0 and scale 1; give its class instead" if is_frozen else "")
    )


def _offer(source: Any, name: str, family: str, arrays: str | None) -> Offer:
    if _methods_take_parameters(source):
        maker, example = None, source
    elif maker := _maker(source, name, _FAMILIES[family]):
        example = source if has_methods(source) else maker.make({})
    else:
        return Offer({})
    methods, arrays = _methods(example, family), arrays or _arrays(example)

    def bound(function: Function, method: str) -> Binding | None:
        if maker:
            return _through(maker, function, example, method, arrays)
        return bind(function, _eager(getattr(source, method)), f"{name}.{method}", is_method=True)

    bindings = {}
    for key, method in methods.items():
        binding, function = bound(ENTRIES[key], method), ENTRIES[key]
        # Without an argument it cannot answer for each element.
        if binding and binding.takes - {"size"}:
            others = (bound(function, each) for each in _alike(example, function, method))
            aliases = tuple(each for each in others if each and each.takes == binding.takes)
            bindings[key] = replace(binding, aliases=aliases)

    pairs = [(methods[key], _names(ENTRIES[key])[0]) for key in bindings]
    listed = (theirs if theirs == ours else f"{theirs} ({ours})" for theirs, ours in pairs)
    note = f"{maker.text if maker else name} is judged as {family}: {', '.join(listed)}."
    advice = {f.name: f"{name} has no method {' or '.join(_names(f))}" for f in _members(family)}
    advice |= {key: f"{each.text} raised NotImplementedError" for key, each in bindings.items()}
    guesses = maker.notes if maker else (n for each in bindings.values() for n in each.notes)
    calls = [source] if maker else [getattr(source, methods[key]) for key in bindings]
    bounds = {name: None for call in calls for name in _unused_bounds(call)}
    unjudged = (f"{' and '.join(bounds)} other than the default",) if bounds else ()
    notes = (note, *dict.fromkeys(guesses))
    return Offer(bindings, advice, notes, versions([example]), arrays, unjudged)


def _alike(source: Any, function: Function, method: str) -> list[str]:
    """Return its other names for a method. One that needs more arguments means something else."""

    def needs(name: str) -> int:
        slots = _parameters(getattr(source, name)).values()
        return sum(s.default is s.empty and "VAR" not in s.kind.name for s in slots)

    others = (name for name in _names(function) if name != method and _has(source, function, name))
    return [name for name in others if needs(name) <= needs(method)]


def _unused_bounds(call: Any) -> list[str]:
    """Name the optional arguments by which it seems to be truncated."""
    optional = (n for n, slot in _parameters(call).items() if slot.default is not slot.empty)
    return list(filter(_BOUND.fullmatch, optional))


def _methods_take_parameters(source: Any) -> bool:
    """Say whether it is like scipy.stats.cauchy, a module, or a class of static methods."""
    if isinstance(source, type):
        if any(_needs_instance(source, method) for method in _methods(source, "cauchy").values()):
            return False
    elif hasattr(source, "scale"):
        return False
    for family in _FAMILIES:
        bindings = [
            bind(ENTRIES[key], getattr(source, method), method)
            for key, method in _methods(source, family).items()
            if ENTRIES[key].variables
        ]
        if bindings and all(binding and "scale" in binding.takes for binding in bindings):
            return True
    return False


def _needs_instance(source: type, method: str) -> bool:
    if "self" in _parameters(getattr(source, method)):
        return True
    # PyMC's classes have no instances, and do not mark their methods as static.
    has_instances = inspect.isfunction(inspect.getattr_static(source, "__init__"))
    member = inspect.getattr_static(source, method)
    is_static = isinstance(member, staticmethod | classmethod)
    return has_instances and not is_static and inspect.isfunction(inspect.unwrap(member))


def _is_frozen(source: Any) -> bool:
    """Say whether it is an object whose loc and scale have been set."""
    is_object = has_methods(source) and not isinstance(source, type)
    return is_object and not _methods_take_parameters(source)


def _maker(source: Any, name: str, parameters: tuple[str, ...]) -> _Maker | None:
    is_frozen = _is_frozen(source)
    # Of the libraries with operators, only SciPy is known to take arrays in them.
    has_operators = hasattr(source, "__mul__") and hasattr(source, "iccdf")
    if has_operators and (is_frozen or "scale" not in inspect.signature(source).parameters):
        standard = source if is_frozen else source()  # as from scipy.stats.make_distribution

        def transform(given: dict[str, Any]) -> Any:
            scaled = standard * given["scale"]
            return scaled + given["loc"] if "loc" in given else scaled

        text = f"({name}{'' if is_frozen else '()'} * {' + '.join(reversed(parameters))})"
        return _Maker(source, transform, frozenset(STANDARD), text)
    if is_frozen:
        return _Maker(source, lambda given: source, frozenset(), name)
    places = place(source, (), parameters)
    if places is None:
        return None
    make = partial(places.fill, source)
    return _Maker(source, make, places.names, f"{name}({places})", places.notes)


def _through(
    maker: _Maker, function: Function, example: object, method: str, arrays: str | None
) -> Binding:
    unbound = getattr(example, method)
    sizes = size_place(unbound) if isinstance(function, Sampler) else {}
    places = Places(function.variables, {}, sizes)
    keys = {"key", "seed"} & {*_parameters(unbound)} if arrays == "jax" else ()

    def ask(made: Any, given: dict[str, Any]) -> Any:
        seeds = {key: sys.modules["jax"].random.PRNGKey(secrets.randbits(63)) for key in keys}
        found = getattr(made, method)
        return places.fill(found, given, **seeds) if callable(found) else found

    def apply(given: dict[str, Any]) -> Any:
        return ask(maker.make(given), given)

    def apply_again(given: dict[str, Any]) -> Any:
        halves = {name: value if name == "size" else value / 2 for name, value in given.items()}
        made, zero = maker.make(given), 0 * given[function.arguments[0]]
        for name, other in _methods(made, function.name.partition(".")[0]).items():
            if name != function.name and (variables := ENTRIES[name].variables):
                with suppress(Exception):  # it is judged on its own
                    getattr(made, other)(*[zero + ENTRIES[name].first.typical] * len(variables))
        ask(made, halves)
        apply(halves)
        return ask(made, given)

    text, code = f"{maker.text}.{method}({places})", (unbound, maker.source, example)
    # For a narrow interval SciPy's cdf(x, y) integrates, with thousands of points for each.
    is_slow = len(function.variables) == 2 and method not in _names(function)
    takes = maker.takes | places.names
    return Binding(apply, takes, text, code, True, is_slow=is_slow, apply_again=apply_again)


def _names(function: Function) -> tuple[str, ...]:
    member = function.name.partition(".")[2]
    return member, *_OTHER_NAMES.get(member, ())


def _members(family: str) -> list[Function]:
    return [function for name, function in ENTRIES.items() if name.startswith(f"{family}.")]


def _methods(source: Any, family: str) -> dict[str, str]:
    """Return the name of its method for each function that it has."""
    # SciPy's random variables take a second end, as in cdf(x, y).
    of_two_ends = {
        f"{family}.{member}": method
        for member, method in (("between", "cdf"), ("logbetween", "logcdf"))
        if list(_parameters(getattr(source, method, None)))[-3:] == ["x", "y", "method"]
    }
    return of_two_ends | {
        function.name: method
        for function in _members(family)
        for method in reversed(_names(function))  # so that our own name wins
        if _has(source, function, method)
    }


def _has(source: Any, function: Function, name: str) -> bool:
    """A value with no variable, as an entropy is, may also be a property."""
    found = getattr(source, name, None)
    may_be_a_value = not (function.variables or isinstance(function, Sampler))
    return found is not None if may_be_a_value else callable(found)


def _parameters(call: Any) -> Mapping[str, inspect.Parameter]:
    return signature_of(call).parameters if callable(call) else {}


def _eager(call: Any) -> Any:
    """Make a function that builds a symbolic graph, as PyMC's do, give numbers."""
    if not str(getattr(call, "__module__", "")).startswith("pymc."):
        return call
    symbol = sys.modules["pytensor.tensor"].as_tensor_variable
    return wraps(call)(lambda *args: call(*map(symbol, args)).eval())


def _arrays(source: Any) -> str | None:
    """Tell the array library from the names of the modules that define it."""
    classes = inspect.getmro(source if isinstance(source, type) else type(source))
    modules = [source.__name__] if inspect.ismodule(source) else [c.__module__ for c in classes]
    parts = (part for module in modules for part in module.split("."))
    return next((_ARRAYS_OF_PACKAGES[part] for part in parts if part in _ARRAYS_OF_PACKAGES), None)


def _is_standard(found: Offer) -> bool:
    """Say whether any of its functions has roughly the right values at loc 0 and scale 1."""
    target = PythonTarget("", found)
    for function in (ENTRIES[name] for name in found.bindings if ENTRIES[name].variables):
        x = np.array([0.25, 0.875])
        args = function.with_standard(*(x + k for k in range(len(function.variables))))
        if function.in_domain(args).all():
            (answers,) = target.evaluate(function, [args])
            if np.allclose(answers.values, function.kernel(*args), rtol=1e-5, atol=0):
                return True
    return False
