"""Every float32 input of the kernels, against the `stable` formulas and, near a tie, the oracle.

Those formulas share nothing with the kernels, and in float64 each is within 16 ULP, of its largest
term if it is a sum. A kernel's result is right if all numbers within `_MARGIN` of the formula's
round to it. Every other point goes to the oracle, and so does the first of each binade.
"""

import numpy as np

from ...catalog import Function
from ...catalog.formats import format_of
from ...catalog.points import Arguments, Floats, Mask, same, select
from ...catalog.tolerance import largest_term
from ...targets.builtin import stable
from ...targets.protocol import Answers
from .evidence import Evidence, examine, screen
from .exhaustive import batches
from .survey import Sweep

_MARGIN = 2.0**-44  # 256 ULP of float64 or more, which leaves one point in 500,000 to the oracle
_ENOUGH_FAILURES = 16


def sweep(function: Function, start: int) -> Sweep:
    """Try the binade that starts at a bit pattern, stopping early if it is plainly wrong."""
    examined: list[Evidence] = []
    points = wrong = 0
    with np.errstate(all="ignore"):
        for args in batches(function, start):
            if not points:
                last = select(args, slice(-1, None))
                # Outside the support, and among the NaNs, the function is constant.
                constant = None
                if not function.in_support(last)[0]:
                    constant = examine(function, last, function.kernel(*last)).expected[0]
            got = function.kernel(*args)
            if constant is None:
                doubtful = _doubtful(function, args, got)
            else:
                doubtful = ~np.isnan(got) if np.isnan(constant) else _differs(got, constant)
            # The first of a binade may be 0, 1 or infinite, and unlike the rest.
            if not points:
                doubtful[0] = True
            points += len(got)
            indices = np.flatnonzero(doubtful)
            for first in range(0, len(indices), _ENOUGH_FAILURES):
                some = indices[first : first + _ENOUGH_FAILURES]
                examined.append(examine(function, select(args, some), got[some]))
                wrong += int(np.count_nonzero(~examined[-1].right))
                if wrong >= _ENOUGH_FAILURES:
                    points -= len(got) - 1 - int(some[-1])
                    return Sweep(points, points - wrong, wrong, Evidence.join(examined))
    return Sweep(points, points - wrong, wrong, Evidence.join(examined))


def examine_many(function: Function, args: Arguments, got: Floats) -> Evidence:
    """Do as `examine` for every input of a short format, but ask the oracle only in doubt."""
    fmt, wide = format_of(got), tuple(arg.astype(np.float64) for arg in args)
    value = getattr(stable, function.identifier)(*wide)
    margin = _margin(value, largest_term(function, wide))
    sure = same(got, fmt.round(value - margin)) & same(got, fmt.round(value + margin))
    answers = Answers(got[sure], np.zeros(np.count_nonzero(sure), np.uint8))
    doubts = examine(function, select(args, ~sure), got[~sure])
    return Evidence.join([screen(function, select(args, sure), answers), doubts])


def _margin(value: Floats, term: Floats) -> Floats:
    """A formula that overflows in float64 leaves no doubt in a narrower format."""
    return np.where(np.isfinite(value), _MARGIN * np.maximum(np.abs(value), term), 0)


def _differs(a: Floats, b: Floats) -> Mask:
    return np.not_equal(a.view(np.uint32), b.view(np.uint32))


def _doubtful(function: Function, args: Arguments, got: Floats) -> Mask:
    # The parameters are constant, and a term hardly changes over one batch.
    x, *parameters = args
    formula = getattr(stable, function.identifier)
    value = formula(x.astype(np.float64), *(each[:1].astype(np.float64) for each in parameters))
    term = largest_term(function, select(args, np.array([1, -1]))).max()
    margin = _margin(value, term)
    low, high = (value - margin).astype(got.dtype), (value + margin).astype(got.dtype)
    if function.unclamped:
        low, high = (np.minimum(end, np.nextafter(got.dtype.type(1), 0)) for end in (low, high))
    return _differs(got, low) | _differs(got, high)
