"""`certify` and `assert_accurate`."""

import math
import os
import platform
import shlex
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

import cauchit_ref
from cauchit_ref import _kernels

from . import atomic, pieces
from . import baseline as baselines
from . import results as results_file
from .errors import NoVerdictError
from .findings import Report, Result
from .inputs import Subject, choose
from .measuring.evidence import Rule
from .measuring.exhaustive import applies_to
from .measuring.judge import judge
from .selfcheck import documents
from .targets import TIMEOUT
from .targets.builtin import BUILT_IN, r
from .targets.command import CommandTarget
from .targets.isolated import IsolatedTarget
from .targets.protocol import Target
from .targets.python import PythonTarget

_MOST_THREADS = 3  # each may hold a process with torch in it


def certify(
    target: object = None,
    *,
    command: str | None = None,
    results: str | Path | None = None,
    functions: Iterable[str] | str | None = None,
    dtype: str | None = None,
    max_ulp: float | None = None,
    exhaustive: bool = False,
    baseline: str | Path | None = None,
    save_baseline: str | Path | None = None,
    timeout: float = TIMEOUT,
    executor: Executor | None = None,
    progress: pieces.Progress | None = None,
) -> Report:
    """Find how wrong an implementation is, where, why, and what fixes it.

    Parameters
    ----------
    target : str, pathlib.Path, mapping or object, optional
        A built-in name, a Python file or the name of a module, which runs in its own process.
        Or a mapping from function names to callables, or an object (such as a module) with
        attributes like ``halfcauchy_cdf``, which runs in this one. The default is ``"self"``.
    command : str, optional
        Instead of `target`, a shell command that speaks the line protocol.
    results : str or pathlib.Path, optional
        Instead of `target`, a CSV file of inputs and values.
    functions : str or iterable of str, optional
        Only these, such as ``"halfcauchy.cdf"``.
    dtype : {"float64", "float32"}, optional
        Only this.
    max_ulp : float, optional
        Hold every point to this limit, with no allowance. 0.5 demands correct rounding.
    exhaustive : bool
        Also try all 2**32 float32 inputs of each function of one variable.
    baseline : str or pathlib.Path, optional
        Compare with this file. The verdict then says only whether accuracy got worse.
    save_baseline : str or pathlib.Path, optional
        Record the errors in this file, however large they are. If it is also `baseline`, it is
        replaced only when accuracy is no worse.
    timeout : float
        Seconds that a target in its own process may take over one batch.
    executor : concurrent.futures.Executor, optional
        Where to run the pieces of work, such as Dask's ``client.get_executor()``.
    progress : callable, optional
        Called with a label, the pieces finished and their total.

    Returns
    -------
    Report

    Raises
    ------
    NoVerdictError
        If the request or a file is unusable, or the target cannot start or offers no function.

    Examples
    --------
    >>> from cauchit_ref.validation import certify
    >>> report = certify("textbook", functions="cauchit.inverse", dtype="float64")
    >>> report.passed
    False
    >>> finding = report.results[0].findings[0]
    >>> finding.region, finding.cause
    ('far lower tail', 'cancellation')
    """
    sources = {"": target, "--command": command, "--results": results}
    given = {option: source for option, source in sources.items() if source is not None}
    if len(given) > 1:
        raise NoVerdictError("give only one of a target, --command and --results")
    option, source = given.popitem() if given else ("", "self")
    if functions is not None:
        functions = [functions] if isinstance(functions, str) else list(functions)
    subjects = choose(functions, dtype or ("float32" if exhaustive else None))
    _check_request(subjects, max_ulp, timeout, exhaustive)
    recorded = None if baseline is None else baselines.load(Path(baseline))
    if save_baseline is not None:
        atomic.check_writable(Path(save_baseline))

    options = [
        *(("--function", name) for name in functions or ()),
        ("--dtype", dtype),
        ("--max-ulp", max_ulp),
        ("--baseline", baseline),
        ("--timeout", None if timeout == TIMEOUT else timeout),
    ]
    words = [option, source, *(word for pair in options if pair[1] is not None for word in pair)]
    words += ["--exhaustive"] * exhaustive
    line = shlex.join(["cauchit-ref", "certify", *filter(None, map(str, words))])
    repeat = line if isinstance(source, str | Path) else None
    report = Report(_describe(source), repeat, max_ulp, _versions(), _platform(), ())

    if results is not None:
        if exhaustive:
            raise NoVerdictError("--exhaustive needs a Python target, not a results file")
        report = _read(report, Path(results), subjects)
    else:
        job = pieces.Job(_open(source, option, timeout), max_ulp, bool(baseline or save_baseline))
        report = _run(report, job, subjects, executor, progress, exhaustive)

    if recorded is not None:
        comparison = baselines.compare(report.results, recorded, str(baseline))
        report = replace(report, comparison=comparison)
    elif all(result.status == "unsupported" for result in report.results):
        example = subjects[0][0]
        hint = f"; it should define, say, {example.identifier}({', '.join(example.arguments)})"
        if results is not None:
            hint = "; fill in its value column for at least one"
        elif option or source in list(BUILT_IN):
            hint = ""
        raise NoVerdictError(
            f"{report.target} offers none of the functions and dtypes asked for{hint}"
        )
    return report if save_baseline is None else _save(report, Path(save_baseline), baseline)


def assert_accurate(
    name: str,
    func: Callable[..., Any],
    *,
    dtype: str | None = None,
    max_ulp: float | None = None,
) -> None:
    """Fail a test, with the full report, unless a function is accurate.

    Parameters
    ----------
    name : str
        Which function it implements, such as ``"halfcauchy.cdf"``.
    func : callable
        Takes the arguments in order, as 1-d arrays. If it takes only x, it is judged at loc 0 and
        scale 1.
    dtype : {"float64", "float32"}, optional
        Only this. By default, both.
    max_ulp : float, optional
        As for `certify`.

    Examples
    --------
    >>> import numpy as np
    >>> from cauchit_ref.validation import assert_accurate
    >>> assert_accurate("halfcauchy.pdf", lambda x: (x >= 0) * 2 / np.pi / (1 + x**2))
    Traceback (most recent call last):
    AssertionError: ...intermediate overflow...
    """
    __tracebackhide__ = True
    report = certify({name: func}, functions=name, dtype=dtype, max_ulp=max_ulp)
    if not report.passed:
        raise AssertionError(f"{name} is not accurate\n\n{report}")


def _check_request(
    subjects: list[Subject], max_ulp: float | None, timeout: float, exhaustive: bool
) -> None:
    if not subjects:
        raise NoVerdictError("no function was asked for")
    if max_ulp is not None and not 0.5 <= max_ulp < math.inf:
        raise NoVerdictError(f"--max-ulp is {max_ulp:g}; use 0.5 (correct rounding) or more")
    if not timeout > 0:
        raise NoVerdictError(f"--timeout is {timeout:g}; use a positive number of seconds")
    if exhaustive and not any(applies_to(*subject) for subject in subjects):
        raise NoVerdictError("--exhaustive is for float32 functions of one variable")


def _open(source: object, option: str, timeout: float) -> Target | None:
    if option == "--command":
        return CommandTarget(str(source), timeout)
    if not isinstance(source, str | Path):
        return PythonTarget(source)
    if source == "self":
        return None
    return r.target(timeout) if source == "r" else IsolatedTarget(str(source), timeout)


def _read(report: Report, path: Path, subjects: list[Subject]) -> Report:
    with np.errstate(all="ignore"):
        surveys, notes = results_file.survey(path, subjects, report.max_ulp)
        judged = tuple(judge(each, Rule(each.function, report.max_ulp)) for each in surveys)
    return replace(report, results=judged, notes=notes)


def _run(
    report: Report,
    job: pieces.Job,
    subjects: list[Subject],
    executor: Executor | None,
    progress: pieces.Progress | None,
    exhaustive: bool,
) -> Report:
    target = job.target
    if exhaustive and target and not target.takes_arrays:
        raise NoVerdictError("--exhaustive needs a Python target: the line protocol is too slow")
    # A caller's own functions may not be thread-safe, and the oracle alone gains nothing.
    alone = isinstance(target, PythonTarget) or not (target or exhaustive)
    threads = ThreadPoolExecutor(1 if alone else min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        versions = target.start() if target else {}
        job = job if target else replace(job, max_ulp=0.5)
        measured: tuple[Result, ...] = pieces.run(
            job,
            subjects,
            executor or threads,
            progress or (lambda *_: None),
            every_input=exhaustive,
        )
    finally:
        if target:
            target.close()
        threads.shutdown(wait=False, cancel_futures=True)
    report = replace(report, results=measured, versions=report.versions | versions)
    if target:
        return report
    names, dtypes = {f.name for f, _ in subjects}, list(dict.fromkeys(d for _, d in subjects))
    examples, laws = documents.examples(names, dtypes), documents.laws(names, dtypes)
    return replace(report, max_ulp=0.5, examples=examples, laws=laws)


def _save(report: Report, path: Path, baseline: str | Path | None) -> Report:
    if not any(result.fixed for result in report.results):
        note = f"Nothing was judged, so {path} was not written."
    elif baseline and not report.passed and path.exists() and path.samefile(baseline):
        # Otherwise running the failed job again would pass it.
        note = f"{path} was kept. To accept worse accuracy, save it without --baseline."
    else:
        baselines.save(report.results, path)
        return report
    return replace(report, notes=(*report.notes, note))


def _describe(source: object) -> str:
    if isinstance(source, str | Path):
        return str(source)
    if isinstance(source, dict):
        return ", ".join(getattr(each, "__name__", "function") for each in source.values())
    return source.__name__ if isinstance(source, ModuleType | type) else type(source).__name__


def _versions() -> dict[str, str]:
    packages = {name: metadata.version(name) for name in ("numpy", "mpmath", "scipy")}
    return {"cauchit_ref": cauchit_ref.__version__, "python": platform.python_version(), **packages}


def _platform() -> dict[str, str]:
    return {
        "system": platform.system(),
        "machine": platform.machine(),
        "libc": " ".join(platform.libc_ver()).strip(),
        "kernels": _kernels.ISA,
    }
