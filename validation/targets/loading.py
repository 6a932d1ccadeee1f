"""From a Python object, or the name of one, to a `PythonTarget`."""

import importlib
import importlib.machinery
import importlib.util
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

from ..errors import NoVerdictError
from . import offer
from .answering import describe
from .arrays import library
from .builtin import BUILT_IN, stable, textbook
from .python import PythonTarget


def of_object(source: object, arrays: str | None) -> PythonTarget:
    """Make a target of a mapping from names, or of a module or other object."""
    if isinstance(source, Mapping):
        name = ", ".join(getattr(each, "__name__", "function") for each in source.values())
        return PythonTarget(name, offer.of_mapping(source), arrays)
    name = source.__name__ if isinstance(source, ModuleType | type) else type(source).__name__
    if arrays and (source is stable or source is textbook):
        source = library(arrays).port(source)
    return PythonTarget(name, offer.of_namespace(source), arrays)


def of_name(name: str, arrays: str | None) -> PythonTarget:
    """Import a built-in target, a Python file or a module, or say in one line why not."""
    return of_object(_import(name), arrays)


def _import(name: str) -> ModuleType:
    try:
        if name in BUILT_IN:
            return importlib.import_module(f"{__package__}.builtin.{name}")
        if name.endswith(".py") or Path(name).is_file():
            return _import_file(Path(name).resolve())
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if name in BUILT_IN:
            raise NoVerdictError(f"{error.name} is not installed: pip install {name}") from None
        if f"{name}.".startswith(f"{error.name}."):
            raise NoVerdictError(
                f"{name!r} is not a Python file, an importable module or a built-in target"
                f" ({', '.join(BUILT_IN)})"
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
