"""Whether a file's errors could come of writing its numbers with too few digits."""

from itertools import product

import numpy as np

from ...catalog import FORMATS
from ...catalog.formats import format_of
from ...catalog.points import Floats, Mask
from ...errors import NoVerdictError
from ...spelling import WrittenDigits
from ...targets.protocol import Target
from ..request import Request
from .confirm import Confirmer
from .evidence import Evidence, Rule, screen

ADVICE = (
    'Write inputs and values with 17: sprintf("%.17g", x) in R (write.csv keeps 15), "%.17g" in C'
    " and Python, x.toPrecision(17) in JavaScript."
)

_FEWEST_DIGITS_OF_AN_INPUT = 6  # shorter inputs were typed, not cut
_KEPT_BY_R_AND_EXCEL = 15
_MORE_THAN_ARE_TYPED = 100


@np.errstate(all="ignore")
def notes(target: Target, request: Request) -> tuple[str, ...]:
    """Say so if lost digits could explain some errors. If they could explain all, refuse."""
    written = {(f.name, dtype): target.written_digits(f, dtype) for f, dtype in request.subjects}
    if not any(digits and _shortfall(digits, dtype) for (_, dtype), digits in written.items()):
        return ()
    blurred, wrong = [], False
    for function, dtype in request.subjects:
        if digits := written[function.name, dtype]:
            for _, args, answers in target.first_answers(function, dtype):
                evidence = screen(function, args, answers)
                explained, unexplained = _explain(
                    Rule(function, request.max_ulp, request.scope), evidence, digits
                )
                blurred += [_shortfall(digits, dtype)] if explained else []
                wrong |= unexplained
    if not blurred:
        return ()
    problem = f"{target.name} has {blurred[0]}, which could explain"
    if not wrong:
        raise NoVerdictError(f"{problem} every error. {ADVICE}")
    return (f"{problem} some errors, but not all. {ADVICE}",)


def _shortfall(digits: WrittenDigits, dtype: str) -> str | None:
    """Say which numbers were written with too few digits, if any."""
    enough = FORMATS[dtype].digits
    if digits.has_rounded_input:
        return f"inputs too long for {dtype}, so each input was rounded to {dtype}"
    if digits.values < enough:
        return f"values of at most {digits.values} significant digits"
    # Full values beside short inputs mean that the inputs are exact, unless a program cut them.
    if digits.arguments == _KEPT_BY_R_AND_EXCEL < enough and digits.rows >= _MORE_THAN_ARE_TYPED:
        return f"inputs of at most {digits.arguments} significant digits"
    return None


def _explain(rule: Rule, evidence: Evidence, digits: WrittenDigits) -> tuple[bool, bool]:
    """Say whether there are failures that lost digits could explain, and others."""
    doubtful = rule.may_exceed(evidence) & rule.covers(evidence)
    if not doubtful.any():
        return False, False
    evidence = evidence.select(doubtful)
    plausible = np.zeros(len(evidence), bool)
    if _shortfall(digits, evidence.got.dtype.name):
        plausible = _plausible(rule, evidence, digits) & ~evidence.raised
    oracle = Confirmer(rule.function, evidence)
    return (
        oracle.worst_failure(rule, plausible) is not None,
        oracle.worst_failure(rule, ~plausible) is not None,
    )


def _ends(values: Floats, digits: int) -> tuple[Floats, Floats]:
    """Return the least and greatest numbers that could have been written as these."""
    largest = float(format_of(values).info.max)
    wide = values.astype(np.float64)
    inner = wide.clip(-largest, largest)  # cutting the largest float short can overflow it
    half = 10 ** (np.floor(np.log10(np.abs(inner))) - digits + 1) / 2
    return np.fmin(wide, inner - half), np.fmax(wide, inner + half)


def _plausible(rule: Rule, evidence: Evidence, written: WrittenDigits) -> Mask:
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
    low, high = _ends(evidence.got, written.values)
    either_nan = np.isnan(evidence.got) & np.isnan(values).any(axis=0)
    return np.asarray((high >= least) & (low <= most) | either_nan)
