"""What a run was asked to do."""

import math
import sys
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

from ..catalog import CATALOG, ENTRIES, FORMATS, SAMPLERS, Function, Subject, choose
from ..catalog.tolerance import ALL, SCOPES
from ..errors import NoVerdictError
from ..targets import TIMEOUT
from ..targets.formulas import LANGUAGES
from ..targets.protocol import Target

if sys.platform == "win32":
    from mslex import join
else:
    from shlex import join

_EXHAUSTIVE_DTYPE = "float32"


def is_exhaustible(function: Function, dtype: str) -> bool:
    """Say whether --exhaustive can try all inputs."""
    return dtype == _EXHAUSTIVE_DTYPE and len(function.variables) <= 1


@dataclass(frozen=True)
class Request:
    """The options of `certify`, checked."""

    functions: tuple[str, ...] | None
    dtype: str | None
    max_ulp: float | None
    exhaustive: bool
    baseline: str | Path | None
    save_baseline: str | Path | None
    timeout: float
    scope: str
    waivers: tuple[str, ...]
    language: str | None
    more_dtypes: tuple[str, ...] = ()
    """Those that the target brings, which are judged beside the default ones."""

    def __post_init__(self) -> None:
        if not self.asked:
            raise NoVerdictError("no function was asked for")
        if self.max_ulp is not None and not 0.5 <= self.max_ulp < math.inf:
            raise NoVerdictError(
                f"--max-ulp is {self.max_ulp:g}; use 0.5 (correct rounding) or more"
            )
        if self.scope not in SCOPES:
            raise NoVerdictError(f"--scope is {self.scope!r}; use {', '.join(SCOPES)}")
        if self.language not in (None, *LANGUAGES):
            raise NoVerdictError(f"--language is {self.language!r}; use {', '.join(LANGUAGES)}")
        if not self.timeout > 0:
            raise NoVerdictError(f"--timeout is {self.timeout:g}; use a positive number of seconds")
        if self.exhaustive and not any(
            is_exhaustible(function, dtype) or FORMATS[dtype].is_short
            for function, dtype in self.subjects
        ):
            raise NoVerdictError("--exhaustive is for float32 functions of one variable")

    @cached_property
    def only_dtype(self) -> str | None:
        """The one dtype that is judged, if there is only one."""
        return self.dtype or (_EXHAUSTIVE_DTYPE if self.exhaustive else None)

    @cached_property
    def asked(self) -> list[Subject]:
        """Each function and sampler in each dtype."""
        usual = choose(self.functions, self.only_dtype, ENTRIES)
        dtypes = [each for _, each in usual] + ([] if self.only_dtype else [*self.more_dtypes])
        functions = {function.name: function for function, _ in usual}
        return list(product(functions.values(), dict.fromkeys(dtypes)))

    @property
    def subjects(self) -> list[Subject]:
        """Those that have values."""
        return [(function, dtype) for function, dtype in self.asked if function.name in CATALOG]

    @property
    def samplers(self) -> list[Subject]:
        """Those that have draws."""
        return [(function, dtype) for function, dtype in self.asked if function.name in SAMPLERS]

    @property
    def named(self) -> list[str]:
        """The functions that were asked for by name, and not by a pattern."""
        known = {function.name for function, _ in self.asked}
        return [name for name in self.functions or () if name in known]

    @property
    def dtypes(self) -> list[str]:
        """The dtypes that are judged."""
        return list(dict.fromkeys(dtype for _, dtype in self.asked))

    def limit_for(self, target: Target) -> float | None:
        """Return the limit on every point, if there is one in place of the default rule."""
        return 0.5 if target.is_reference and self.max_ulp is None else self.max_ulp

    def language_for(self, target: Target) -> str | None:
        """Return the language of the fixes, if that is known."""
        return self.language or (target.language if target.language in LANGUAGES else None)

    def command_line(self, target: Target) -> str | None:
        """Return the command that repeats the run, if the target can be named in one."""
        options = [
            *(("--function", name) for name in self.functions or ()),
            ("--dtype", self.dtype),
            ("--max-ulp", self.max_ulp),
            ("--scope", None if self.scope == ALL else self.scope),
            *(("--waive", name) for name in self.waivers),
            ("--language", self.language),
            ("--baseline", self.baseline),
            ("--timeout", None if self.timeout == TIMEOUT else self.timeout),
        ]
        words = [str(word) for pair in options if pair[1] is not None for word in pair]
        words += ["--exhaustive"] if self.exhaustive else []
        return join(["cauchit-ref", "certify", *target.words, *words]) if target.words else None
