"""Whether a file's errors could come of writing its numbers with too few digits."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ...catalog import FORMATS, JUDGED
from ...catalog.formats import format_of
from ...catalog.points import Floats
from ...errors import NoVerdictError
from ...spelling import WrittenDigits
from ...targets.protocol import Reply, Target
from .causes import TOO_FEW_DIGITS
from .errors import Evidence, Excuse
from .result import Result
from .rule import Rule

ADVICE = (
    'Write inputs and values with 17: sprintf("%.17g", x) in R (write.csv keeps 15), "%.17g" in C'
    " and Python, x.toPrecision(17) in JavaScript."
)

_FEWEST_DIGITS_OF_AN_INPUT = 6  # shorter inputs were typed, not cut
_KEPT_BY_R_AND_EXCEL = 15
_MORE_THAN_ARE_TYPED = 100


def excuse(target: Target, rule: Rule) -> Callable[[Evidence], NDArray[np.uint8]] | None:
    """Return a way to mark the errors that lost digits could explain, if any were lost."""
    written = target.written_digits(rule.function, rule.dtype)
    return (
        partial(_plausible, rule, written) if written and _shortfall(written, rule.dtype) else None
    )


def notes(target: Target, results: Sequence[Result]) -> tuple[str, ...]:
    """Say so if lost digits could explain some errors. If they could explain all, refuse."""
    failures = [(each, found) for each in results for found in each.findings if found.in_range]
    blurred = [
        shortfall
        for result, finding in failures
        if finding.cause == TOO_FEW_DIGITS.name
        if (written := target.written_digits(JUDGED[result.function], result.dtype))
        if (shortfall := _shortfall(written, result.dtype))
    ]
    if not blurred:
        return ()
    problem = f"{target.name} has {blurred[0]}, which could explain"
    if len(blurred) == len(failures):
        raise NoVerdictError(f"{problem} every error. {ADVICE}")
    return (f"{problem} some errors, but not all. {ADVICE}",)


def _shortfall(digits: WrittenDigits, dtype: str) -> str | None:
    """Say which numbers were written with too few digits, if any."""
    enough = FORMATS[dtype].digits
    if digits.has_rounded_input:
        return f"inputs too long for {dtype}, so each input was rounded to {dtype}"
    if places := _fixed_places(digits):
        return f"values with {places} digits after the point"
    if digits.values < enough:
        return f"values of at most {digits.values} significant digits"
    # Full values beside short inputs mean that the inputs are exact, unless a program cut them.
    if digits.arguments == _KEPT_BY_R_AND_EXCEL < enough and digits.rows >= _MORE_THAN_ARE_TYPED:
        return f"inputs of at most {digits.arguments} significant digits"
    return None


def _fixed_places(digits: WrittenDigits) -> int | None:
    """Return the digits after the point, if every value has as many, as "%.6f" writes them."""
    return next(iter(digits.places)) if len(digits.places) == 1 and digits.rows > 1 else None


def _ends(values: Floats, digits: int, places: int | None = None) -> tuple[Floats, Floats]:
    """Return the least and greatest numbers that could have been written as these."""
    largest = float(format_of(values).info.max)
    wide = values.astype(np.float64)
    inner = wide.clip(-largest, largest)  # cutting the largest float short can overflow it
    half = 10 ** (np.floor(np.log10(np.abs(inner))) - digits + 1) / 2
    half = np.maximum(half, 10.0**-places / 2) if places else half
    return np.fmin(wide, inner - half), np.fmax(wide, inner + half)


def _plausible(rule: Rule, written: WrittenDigits, evidence: Evidence) -> NDArray[np.uint8]:
    function, fmt = rule.function, format_of(evidence.got)
    choices = [[arg] for arg in evidence.args]
    if (digits := written.arguments) < fmt.digits:
        if written.values < fmt.digits:
            digits = max(digits, written.values, _FEWEST_DIGITS_OF_AN_INPUT)
        choices = [[arg, *(fmt.round(end) for end in _ends(arg, digits))] for arg in evidence.args]
    elif written.has_rounded_input:
        choices = [[np.nextafter(arg, end) for end in (-np.inf, np.inf)] for arg in evidence.args]
    values = np.array([function.kernel(*corner) for corner in product(*choices)], np.float64)
    allowed = (rule.limit + 1) * (evidence.allowance if rule.max_ulp is None else 1)
    least, most = np.fmin.reduce(values), np.fmax.reduce(values)
    least, most = (
        np.where(np.isfinite(end), end + side * allowed * fmt.ulp(end), end)
        for side, end in ((-1, least), (1, most))
    )
    low, high = _ends(evidence.got, written.values, _fixed_places(written))
    either_nan = np.isnan(evidence.got) & np.isnan(values).any(axis=0)
    is_plausible = ((high >= least) & (low <= most) | either_nan) & (evidence.reply == Reply.VALUE)
    return np.where(is_plausible, Excuse.TOO_FEW_DIGITS, Excuse.NONE).astype(np.uint8)
