"""A target made of Python functions on arrays, called in this process."""

import copy
import importlib
import importlib.machinery
import importlib.util
import inspect
import numbers
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from ..catalog import CATALOG, Function, Gradient, lookup
from ..catalog.points import Arguments, Floats, select
from ..catalog.tolerance import in_range
from ..errors import NoVerdictError
from .arrays import Library, library
from .builtin import BUILT_IN, stable, textbook
from .protocol import Answers, Reply, Target

_MAX_RETRIES = 2000
"""Calls spent on finding the bad values in one refused batch."""

_FEW = 64
_SCALAR_ADVICE = " (it works on scalars, so wrap it in numpy.vectorize)"


class PythonTarget(Target):
    """The functions of a module, of any other object, or of a mapping from names."""

    is_thread_safe = False

    def __init__(self, source: object, arrays: str | None = None) -> None:
        self.name = _name_of(source)
        self.arrays = _declared_arrays(source, arrays)
        chosen = library(self.arrays) if self.arrays else None
        if chosen and (source is stable or source is textbook):
            source = chosen.port(source)
        if isinstance(source, Mapping):
            names = {function.identifier: name for name, function in CATALOG.items()}
            given = {lookup(names.get(key) or key).name: call for key, call in source.items()}
        else:
            given = {name: getattr(source, f.identifier, None) for name, f in CATALOG.items()}
        self._callers = {
            name: _Caller(CATALOG[name], call, chosen)
            for name, call in given.items()
            if call is not None
        }
        self._versions = _versions(source) if isinstance(source, ModuleType) else {}
        if chosen:
            self._versions[chosen.name] = str(chosen.module.__version__)

    def start(self) -> dict[str, str]:
        return self._versions

    def evaluate(self, function: Function, batches: Sequence[Arguments]) -> Iterator[Answers]:
        parent, index = (
            (function.parent, function.index) if isinstance(function, Gradient) else (function, 0)
        )
        caller = self._callers.get(parent.name)
        is_variable = index < len(function.variables)
        for args in batches:
            if not (
                caller
                and (caller.takes_parameters or (is_variable and function.is_standard(args).all()))
            ):
                yield Answers.without_values(len(args[0]), Reply.UNSUPPORTED)
            elif isinstance(function, Gradient):
                yield _answer_where_judged(function, caller.differentiated(index), args)
            else:
                yield _answer(function, caller, args)

    def how_to_offer(self, function: Function) -> str:
        return how_to_define(function)


def how_to_define(function: Function) -> str:
    """Give an example of what a Python target defines."""
    return f"it should define, say, {function.identifier}({', '.join(function.arguments)})"


def _declared_arrays(source: object, asked: str | None) -> str | None:
    """Return the library that was asked for, or else the one that the target names in `ARRAYS`."""
    declared: str | None = getattr(source, "ARRAYS", None)
    if asked and declared and asked != declared:
        raise NoVerdictError(f"this target takes the arrays of {declared}, not those of {asked}")
    return asked or declared


def _name_of(source: object) -> str:
    if isinstance(source, dict):
        return ", ".join(getattr(each, "__name__", "function") for each in source.values())
    return source.__name__ if isinstance(source, ModuleType | type) else type(source).__name__


class _Caller:
    """Calls a user's function with the arguments that it takes."""

    def __init__(
        self, function: Function, call: Callable[..., Any], arrays: Library | None
    ) -> None:
        self._arrays = arrays
        self._differentiated: int | None = None
        self._call, names, split = call, function.arguments, len(function.variables)
        for positional, keywords in ((len(names), ()), (split, function.parameters), (split, ())):
            if _accepts(call, positional, keywords):
                self._positional, self._keywords = positional, keywords
                self.takes_parameters = positional + len(keywords) == len(names)
                return
        raise NoVerdictError(f"{function.identifier} must be a function of ({', '.join(names)})")

    def differentiated(self, index: int) -> "_Caller":
        """Return a caller that gives the gradient in one argument instead of the value."""
        caller = copy.copy(self)
        caller._differentiated = index
        return caller

    def __call__(self, args: Arguments) -> Floats:
        if self._arrays is None:
            returned = self._apply(*(arg.copy() for arg in args))  # it may write to them
        elif self._differentiated is None:
            returned = self._arrays.values(self._apply, args)
        else:
            returned = self._arrays.gradient(self._apply, args, self._differentiated)
        values = np.array(returned)  # a copy, because it may reuse its buffer
        if values.dtype.kind not in "fiuO" or returned is None:
            raise TypeError(f"it returned {type(returned).__name__} ({values.dtype}), not floats")
        if values.shape != args[0].shape and not values.size == len(args[0]) == 1:
            raise TypeError(f"it returned shape {values.shape} for {len(args[0])} points")
        return values.ravel() if values.dtype.kind == "f" else values.ravel().astype(np.float64)

    def answers_as_scalars(self, args: Arguments, index: int) -> bool:
        """Say whether it gives a number for one point that is not in arrays."""
        try:
            return isinstance(self._apply(*(arg[index] for arg in args)), numbers.Real)
        except Exception:
            return False

    def _apply(self, *args: Any) -> Any:
        keywords = dict(zip(self._keywords, args[self._positional :], strict=False))
        with np.errstate(all="ignore"):
            return self._call(*args[: self._positional], **keywords)


def _accepts(call: Callable[..., Any], positional: int, keywords: tuple[str, ...]) -> bool:
    if isinstance(call, np.ufunc):  # it would take one more argument as its output
        return call.nin == positional and not keywords
    try:
        inspect.signature(call).bind(*range(positional), **dict.fromkeys(keywords))
    except TypeError:
        return False
    except ValueError:  # compiled functions may have no signature
        return True
    return True


def _answer(function: Function, caller: _Caller, args: Arguments) -> Answers:
    try:
        return Answers(caller(args), np.zeros(len(args[0]), np.uint8))
    except NotImplementedError:
        return Answers.without_values(len(args[0]), Reply.UNSUPPORTED)
    except Exception:
        return _answer_in_parts(function, caller, args)


def _answer_where_judged(gradient: Gradient, caller: _Caller, args: Arguments) -> Answers:
    answers = Answers.without_values(len(args[0]), Reply.UNTRIED)
    judged = gradient.is_judged(args)
    if not judged.any():
        return answers
    part = _answer(gradient, caller, select(args, judged))
    answers.values[judged], answers.replies[judged] = part.values, part.replies
    return Answers(answers.values, answers.replies, part.message)


def _answer_in_parts(function: Function, caller: _Caller, args: Arguments) -> Answers:
    """Bisect a refused batch, to find the bad values and still judge the rest."""
    answers = Answers.without_values(len(args[0]), Reply.UNTRIED)
    supported, counted = function.in_support(args), in_range(function, args)
    message = ""
    for group, excused in (
        (supported & counted, False),
        (supported & ~counted, False),
        (~supported, True),
    ):
        pending, retries, found = [np.flatnonzero(group)] if group.any() else [], 0, False
        while pending:
            part, retries = pending.pop(), retries + 1
            try:
                answers.values[part] = caller(select(args, part))
                answers.replies[part] = Reply.VALUE
            except NotImplementedError:
                answers.replies[part] = Reply.UNSUPPORTED
            except Exception as error:
                if excused and (len(part) == 1 or len(part) > _FEW):
                    answers.replies[part] = Reply.RAISED
                elif len(part) > 1 and retries < _MAX_RETRIES:
                    pending += reversed(np.array_split(part, 2))
                elif len(part) == 1 or not found:  # it may refuse every array, and no one value
                    answers.replies[part[0]], found = Reply.RAISED, True
                    if not message:
                        scalar = caller.answers_as_scalars(args, part[0])
                        message = describe(error) + (_SCALAR_ADVICE if scalar else "")
    return Answers(answers.values, answers.replies, message)


def describe(error: BaseException) -> str:
    """Put an exception on one short line."""
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]


def load(name: str) -> ModuleType:
    """Import a built-in target, a Python file or a module, or say in one line why not."""
    warnings.simplefilter("ignore")  # extreme inputs are the point
    try:
        if name in BUILT_IN:
            return importlib.import_module(f"{__package__}.builtin.{name}")
        if name.endswith(".py") or Path(name).is_file():
            return _load_file(Path(name).resolve())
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


def _load_file(path: Path) -> ModuleType:
    sys.path.insert(0, str(path.parent))  # as for a script
    loader = importlib.machinery.SourceFileLoader("cauchit_ref_target", str(path))
    spec = importlib.util.spec_from_loader(loader.name, loader)
    assert spec is not None
    sys.modules[loader.name] = module = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _versions(module: ModuleType) -> dict[str, str]:
    """Return the version of each package that the module itself refers to."""
    origins = [
        value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        for value in (module, *vars(module).values())
    ]
    packages = sorted({origin.partition(".")[0] for origin in origins if isinstance(origin, str)})
    found = {name: getattr(sys.modules.get(name), "__version__", None) for name in packages}
    return {name: str(version) for name, version in found.items() if version}
