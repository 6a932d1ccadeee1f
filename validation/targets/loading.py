"""From a Python object, or the name of one, to a `PythonTarget`."""

import difflib
import importlib
import importlib.machinery
import importlib.util
import operator
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

from ..catalog import ENTRIES
from ..errors import NoVerdictError, excerpt
from . import distribution, formulas, offer
from .answering import describe
from .arrays import library
from .builtin import BUILT_IN, stable, textbook
from .python import PythonTarget


def of_object(source: object, arrays: str | None, name: str | None = None) -> PythonTarget:
    """Make a target of a mapping from names, a distribution, or a module or other object."""
    if isinstance(source, Mapping):
        name = name or ", ".join(map(_name_of, source.values()))
        return PythonTarget(name, offer.of_mapping(source), arrays)
    if arrays and source is stable:
        source = formulas.as_module(library(arrays).name)
    elif arrays and source is textbook:
        source = library(arrays).port(source)
    if _is_distribution(source):
        found = _of_distribution(source, arrays, name or _name_of(source))
        what_was_bound = " ".join(found.notes).removesuffix(".")
        offers = [offer.Offer({}, dict.fromkeys(ENTRIES, what_was_bound)), found]
    else:
        listed = getattr(source, "DISTRIBUTIONS", [])
        offers = [offer.of_namespace(source)]
        offers += [
            _of_distribution(each, arrays or offers[0].arrays, _name_of(each)) for each in listed
        ]
    return PythonTarget(name or _name_of(source), offer.join(offers), arrays)


def of_name(name: str, arrays: str | None) -> PythonTarget:
    """Import a built-in target, a file, a module or MODULE:NAME, or say in one line why not."""
    module, _, member = name.rpartition(":")
    if name in BUILT_IN:
        target = of_object(_import(name, is_built_in=True), arrays, name)
        target.advice = {}  # its user cannot change it
        return target
    if not module or Path(name).is_file() or Path(member).root:  # as in C:\file.py
        return of_object(_import(name), arrays)
    try:
        source = operator.attrgetter(member)(imported := _import(module))
    except AttributeError:
        close = difflib.get_close_matches(member, dir(imported), n=1)
        advice = f"; did you mean {close[0]}?" if close else ""
        raise NoVerdictError(f"{module} has no {excerpt(member)}{advice}") from None
    return of_object(source, arrays, member)


def _name_of(source: object) -> str:
    names = (getattr(source, attribute, None) for attribute in ("__name__", "name"))
    return next((name for name in names if isinstance(name, str)), type(source).__name__)


def _is_distribution(source: object) -> bool:
    if offer.defines_functions(source):
        return False
    if isinstance(source, ModuleType):  # where cdf may well be a slip for cauchy_cdf
        return "cauchy" in source.__name__.rpartition(".")[2] and distribution.has_methods(source)
    return callable(source) or distribution.has_methods(source)


def _of_distribution(source: object, arrays: str | None, name: str) -> offer.Offer:
    try:
        return distribution.offer(source, name.rpartition(".")[2], arrays)
    except NoVerdictError:
        raise
    except Exception as error:
        raise NoVerdictError(f"cannot make a distribution of {name}: {describe(error)}") from None


def _import(name: str, *, is_built_in: bool = False) -> ModuleType:
    try:
        if is_built_in:
            return importlib.import_module(f"{__package__}.builtin.{name}")
        if name.endswith(".py") or Path(name).is_file():
            return _import_file(Path(name).resolve())
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if is_built_in:
            raise NoVerdictError(f"{error.name} is not installed: pip install {name}") from None
        if f"{name}.".startswith(f"{error.name}."):
            module, _, member = name.rpartition(".")
            is_member = hasattr(sys.modules.get(module), member)
            raise NoVerdictError(
                f"{name!r} is not a Python file, an importable module or a built-in target"
                + (
                    f"; did you mean {module}:{member}?"
                    if is_member
                    else f" ({', '.join(BUILT_IN)})"
                )
            ) from None
        raise NoVerdictError(f"cannot load {name}: {describe(error)}") from None
    except (Exception, SystemExit) as error:
        other_kind = Path(name).is_file() and not name.endswith(".py")
        advice = "; for a file of values give --results, and for a program --command"
        cause = describe(error) + (advice if other_kind else "")
        raise NoVerdictError(f"cannot load {name}: {cause}") from None


def _import_file(path: Path) -> ModuleType:
    sys.path.insert(0, str(path.parent))  # as for a script
    # Under its own name, a process that it spawns can import it too.
    name = "cauchit_ref_target" if path.stem in sys.modules or "." in path.stem else path.stem
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec is not None
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module
