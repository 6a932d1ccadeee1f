"""`certify` and `assert_accurate`."""

import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from . import waivers
from .catalog.tolerance import ALL
from .checks import coverage
from .checks.accuracy import digits
from .checks.gate import Gate
from .checks.request import Request
from .checks.running import run_checks
from .checks.workers import Progress, workers_for
from .errors import NoVerdictError
from .report import Report, environment
from .targets import TIMEOUT
from .targets.opening import open_target


class NotSavedError(NoVerdictError):
    """The run came to its `report`, but the baseline could not be written."""

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message)
        self.report = report


def certify(
    target: object = None,
    *,
    command: str | None = None,
    results: str | Path | None = None,
    library: str | Path | None = None,
    bind: Sequence[str] | str = (),
    functions: Iterable[str] | str | None = None,
    dtype: str | None = None,
    max_ulp: float | None = None,
    scope: str = ALL,
    waive: Iterable[str] | str = (),
    exhaustive: bool = False,
    thorough: bool = False,
    arrays: str | None = None,
    language: str | None = None,
    baseline: str | Path | None = None,
    save_baseline: str | Path | None = None,
    timeout: float = TIMEOUT,
    verbose: bool = False,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Report:
    """Find how wrong an implementation is, where, why, and what fixes it.

    Parameters
    ----------
    target : str, pathlib.Path, mapping or object, optional
        A built-in name, a Python file, the name of a module or ``"MODULE:NAME"``, which runs in
        its own process. Or a distribution class or object, a mapping from function names to
        callables, or an object (such as a module) with attributes like ``halfcauchy_cdf``, which
        runs in this one. The default is ``"self"``.
    command : str, optional
        Instead of `target`, a shell command that speaks the line protocol.
    results : str or pathlib.Path, optional
        Instead of `target`, a CSV file of inputs and values.
    library : str or pathlib.Path, optional
        Instead of `target`, a shared library, which is loaded in its own process.
    bind : str or sequence of str
        Its functions, each written like ``"cauchy.cdf=gsl_cdf_cauchy_P(x, scale)"``.
    functions : str or iterable of str, optional
        Only these, such as ``"halfcauchy.cdf"``, or those that match a pattern such as
        ``"cauchy.*"``. A function that is named in full must be offered.
    dtype : {"float64", "float32", "float16", "bfloat16"}, optional
        Only this. By default, the first two.
    max_ulp : float, optional
        Hold every point to this limit, with no allowance. 0.5 demands correct rounding.
    scope : {"all", "tails", "everyday"}
        The inputs that the verdict covers.
    waive : {"subnormals", "ends"} or iterable of them
        Leave out the points that need subnormal numbers, or an error or NaN at the ends.
    exhaustive : bool
        Also try all 2**32 float32 inputs of each function of one variable.
    thorough : bool
        Give a command the sweep and the homing, which a Python target always gets.
    arrays : {"torch", "jax"}, optional
        Call a Python target with this library's arrays, and judge its autodiff gradients too.
    language : {"c", "java", "jax", "js", "julia", "python", "r", "rust", "torch"}, optional
        That of the report's fixes. By default it is the target's, if that is known.
    baseline : str or pathlib.Path, optional
        Compare with this file. The verdict then says only whether accuracy got worse.
    save_baseline : str or pathlib.Path, optional
        Record the errors in this file, however large they are, keeping its other entries. If it
        is also `baseline`, it is changed only when accuracy is no worse.
    timeout : float
        Seconds that a target in its own process may take over one batch.
    verbose : bool
        Whether the report's text gives every finding.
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
        If only saving the baseline failed, the error has the report as its ``report``.

    Examples
    --------
    >>> from cauchit_ref.validation import certify
    >>> report = certify("textbook", functions="cauchit.inverse", dtype="float64")
    >>> report.passed
    False
    >>> finding = report.results[0].findings[0]
    >>> finding.cause, finding.example.args, finding.example.got
    ('cancellation', (-1e+16,), 0.0)
    """
    started = time.monotonic()
    names = (functions,) if isinstance(functions, str) else functions
    request = Request(
        None if names is None else tuple(names),
        dtype,
        max_ulp,
        exhaustive,
        baseline,
        save_baseline,
        timeout,
        scope,
        waivers.choose(waive),
        language,
    )
    tested = open_target(
        target,
        command=command,
        results=results,
        library=library,
        bind=bind,
        thorough=thorough,
        named=request.named,
        dtype=request.only_dtype,
        timeout=timeout,
        arrays=arrays,
    )

    gate = Gate(request, tested)
    with closing(tested), workers_for(tested, executor, progress) as workers:
        versions = tested.start()
        request = replace(request, more_dtypes=tuple(dtype for _, dtype in tested.own_subjects))
        checks, measured = run_checks(tested, request, workers, gate)

    found = [result for result, _ in measured]
    report = Report(
        tested.name,
        request.command_line(tested),
        request.limit_for(tested),
        environment.versions() | versions,
        environment.machine(),
        checks,
        (*tested.notes, *coverage.rows_left_out(tested, found), *digits.notes(tested, found)),
        scope,
        request.waivers,
        verbose,
        time.monotonic() - started,
        tested.unjudged,
    )
    try:
        saved = gate.save(measured, passed=report.passed)
    except NoVerdictError as error:
        raise NotSavedError(str(error), report) from None
    return replace(report, notes=(*report.notes, *saved))


def assert_accurate(name: str, func: Callable[..., Any], **options: Any) -> None:
    """Fail a test, with the full report, unless a function is accurate.

    Parameters
    ----------
    name : str
        Which function it implements, such as ``"halfcauchy.cdf"``.
    func : callable
        Takes the arguments in order, as 1-d arrays. If it takes only x, it is judged at loc 0 and
        scale 1.
    **options
        Those of `certify`, such as `dtype`, `max_ulp`, `scope`, `arrays` and `baseline`.

    Examples
    --------
    >>> import numpy as np
    >>> from cauchit_ref.validation import assert_accurate
    >>> assert_accurate("halfcauchy.pdf", lambda x: (x >= 0) * 2 / np.pi / (1 + x**2))
    Traceback (most recent call last):
    AssertionError: ...intermediate overflow...
    """
    __tracebackhide__ = True
    report = certify({name: func}, functions=name, **options)
    if not report.passed:
        raise AssertionError(f"{name} is not accurate\n\n{report}")
