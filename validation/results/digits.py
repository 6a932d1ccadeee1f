"""Whether a file's errors could come of writing its numbers with too few digits."""

from itertools import product

import numpy as np

from ..floats import Floats, Mask, ulp
from ..measuring.confirm import Confirmer
from ..measuring.evidence import Evidence, Rule
from .reader import ENOUGH_DIGITS, Sheet

ADVICE = (
    'Write inputs and values with 17: sprintf("%.17g", x) in R (write.csv keeps 15), "%.17g" in C'
    " and Python, x.toPrecision(17) in JavaScript."
)

_FEWEST_DIGITS_OF_AN_INPUT = 6  # shorter inputs were typed, not cut
_KEPT_BY_R_AND_EXCEL = 15
_MORE_THAN_ARE_TYPED = 100


def shortfall(sheet: Sheet) -> str | None:
    """Say which numbers of a sheet were written with too few digits, if any."""
    enough = ENOUGH_DIGITS[sheet.answers.values.dtype.name]
    if sheet.value_digits < enough:
        return f"values of at most {sheet.value_digits} significant digits"
    # Full values beside short inputs mean that the inputs are exact, unless a program cut them.
    cut = sheet.argument_digits == _KEPT_BY_R_AND_EXCEL < enough
    if cut and len(sheet.args[0]) >= _MORE_THAN_ARE_TYPED:
        return f"inputs of at most {sheet.argument_digits} significant digits"
    return None


def explain(rule: Rule, evidence: Evidence, sheet: Sheet) -> tuple[bool, bool]:
    """Say whether there are failures that lost digits could explain, and others."""
    suspects = rule.suspects(evidence) & rule.covers(evidence)
    if not suspects.any():
        return False, False
    evidence = evidence.select(suspects)
    plausible = np.zeros(len(evidence), bool)
    if shortfall(sheet):
        plausible = _plausible(rule, evidence, sheet) & ~evidence.raised
    oracle = Confirmer(rule.function, evidence)
    return (
        oracle.conviction(rule, plausible) is not None,
        oracle.conviction(rule, ~plausible) is not None,
    )


def _ends(values: Floats, digits: int) -> tuple[Floats, Floats]:
    """Return the least and greatest numbers that could have been written as these."""
    largest = float(np.finfo(values.dtype).max)
    wide = values.astype(np.float64)
    inner = wide.clip(-largest, largest)  # cutting the largest float short can overflow it
    half = 10 ** (np.floor(np.log10(np.abs(inner))) - digits + 1) / 2
    return np.fmin(wide, inner - half), np.fmax(wide, inner + half)


def _plausible(rule: Rule, evidence: Evidence, sheet: Sheet) -> Mask:
    function, dtype = rule.function, evidence.got.dtype.name
    choices = [[arg] for arg in evidence.args]
    if (digits := sheet.argument_digits) < ENOUGH_DIGITS[dtype]:
        if sheet.value_digits < ENOUGH_DIGITS[dtype]:
            digits = max(digits, sheet.value_digits, _FEWEST_DIGITS_OF_AN_INPUT)
        choices = [
            [arg, *(end.astype(dtype) for end in _ends(arg, digits))] for arg in evidence.args
        ]
    values = np.array([function.kernel(*corner) for corner in product(*choices)], np.float64)
    allowed = (rule.limit + 1) * (evidence.allowance if rule.max_ulp is None else 1)
    least, most = np.fmin.reduce(values), np.fmax.reduce(values)
    least, most = (
        np.where(np.isfinite(end), end + side * allowed * ulp(end, dtype), end)
        for side, end in ((-1, least), (1, most))
    )
    low, high = _ends(evidence.got, sheet.value_digits)
    either_nan = np.isnan(evidence.got) & np.isnan(values).any(axis=0)
    return np.asarray((high >= least) & (low <= most) | either_nan)
