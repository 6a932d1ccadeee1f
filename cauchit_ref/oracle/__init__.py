"""The true value of every function, to any precision, with certainty.

Each function is evaluated from its textbook definition, as an interval that contains the truth.
The precision rises until the whole interval gives the same answer. No result depends on the
mpmath or decimal context, on the CPU's rounding mode or flush-to-zero, or on the thread.

``name`` is one of `NAMES`, such as ``"halfcauchy.cdf"``. ``args`` are all of the function's
arguments in order: ``(x, loc, scale)``, ``(x, scale)``, ``(a, b, loc, scale)`` and so on.
A *number* is a float, an integer, a ``Fraction``, a ``Decimal``, an ``mpf``, a long double or any
other real with an exact value. None passes through a double on its way in.
"""

import decimal
import math
from fractions import Fraction
from functools import partial
from typing import SupportsFloat

from .arguments import exactly
from .ball import ONE, ZERO, Ball
from .certain import at_both_ends, bind, settle, tight
from .definitions import DEFINITIONS
from .elementary import Elementary
from .formats import FLOAT64, format_of

__all__ = ["NAMES", "approximate", "condition", "digits", "nearest", "rounded", "ulp_error"]

NAMES = tuple(DEFINITIONS)

_MAX_DIGITS = 100_000
_MAX_BITS = 400_000


def rounded(name: str, *args: SupportsFloat, dtype: str = "float64") -> float:
    """The exact value, rounded once to nearest with ties to even.

    Parameters
    ----------
    name : str
        The function.
    *args : number
        Its arguments, which are first rounded to `dtype`.
    dtype : {"float64", "float32", "float16", "bfloat16"}

    Returns
    -------
    float
        NaN outside the domain. ``cauchit.inverse`` stays below 1 at every finite argument.

    Examples
    --------
    >>> from cauchit_ref import oracle
    >>> oracle.rounded("cauchy.cdf", -1e60, 0.0, 1.0)
    3.183098861837907e-61
    """
    fmt = format_of(dtype)
    if (call := bind(name, args, fmt)) is None:
        return math.nan
    definition, exact = call
    code = settle(lambda m: at_both_ends(fmt.encode, definition.formula(m, *exact)), 96)
    if name == "cauchit.inverse" and not exact[0].is_infinite:
        code = min(code, fmt.encode(1, 1) - 1)  # at the other end it never underflows to 0
    return fmt.to_float(code)


def digits(name: str, *args: SupportsFloat, digits: int = 30) -> decimal.Decimal:
    """The exact value, rounded once to a number of significant decimal digits.

    Parameters
    ----------
    name : str
        The function.
    *args : number
        Its arguments, taken exactly: the float 0.95 is not ``Fraction("0.95")``.
    digits : int
        From 1 to 100,000.

    Returns
    -------
    decimal.Decimal
        Shorter than `digits` only if it is exact. NaN outside the domain.

    Raises
    ------
    OverflowError
        At a finite log probability below −100,000.

    Examples
    --------
    >>> from cauchit_ref import oracle
    >>> oracle.digits("cauchit.inverse", 1.5, digits=20)
    Decimal('0.81283295818900118381')
    >>> oracle.digits("cauchit.inverse", 1.0)
    Decimal('0.75')
    """
    if not 1 <= digits <= _MAX_DIGITS:
        raise ValueError(f"digits must be from 1 to {_MAX_DIGITS:,}, not {digits}")
    if (call := bind(name, args)) is None:
        return decimal.Decimal("NaN")
    definition, exact = call
    # Every field is given, or it would come from the user's DefaultContext. With no traps, a
    # division by zero gives the infinity that we want.
    context = decimal.Context(
        digits, decimal.ROUND_HALF_EVEN, decimal.MIN_EMIN, decimal.MAX_EMAX, 1, 0, [], []
    )
    return settle(
        lambda m: at_both_ends(context.divide, definition.formula(m, *exact)), digits * 10 // 3 + 24
    )


def approximate(name: str, *args: SupportsFloat, bits: int = 200) -> Fraction | float:
    """The exact value, to within a relative error of ``2**-bits``.

    Parameters
    ----------
    name : str
        The function.
    *args : number
        Its arguments, taken exactly: the float 0.95 is not ``Fraction("0.95")``.
    bits : int
        From 1 to 400,000.

    Returns
    -------
    fractions.Fraction or float
        Exact where the value is rational. A float only for an infinity or NaN.

    Raises
    ------
    OverflowError
        At a finite log probability below −100,000.

    Examples
    --------
    >>> from cauchit_ref import oracle
    >>> oracle.approximate("cauchit.change", -0.5, 2.0)
    Fraction(1, 2)
    """
    if not 1 <= bits <= _MAX_BITS:
        raise ValueError(f"bits must be from 1 to {_MAX_BITS:,}, not {bits}")
    if (call := bind(name, args)) is None:
        return math.nan
    definition, exact = call
    value = settle(lambda m: tight(definition.formula(m, *exact), bits), bits + 8)
    if value.is_infinite:
        return -math.inf if value.is_negative else math.inf
    return Fraction(value.centre, value.denominator)


def ulp_error(name: str, got: SupportsFloat, *args: SupportsFloat, dtype: str = "float64") -> float:
    """The distance from `got` to the exact value, in units of the spacing of `dtype` there.

    Parameters
    ----------
    name : str
        The function.
    got : number
        The result to judge, taken exactly. The sign of a zero is ignored.
    *args : number
        The arguments, which are first rounded to `dtype`.
    dtype : {"float64", "float32", "float16", "bfloat16"}

    Returns
    -------
    float
        Rounded up, so that it exceeds 0.5 whenever another float is nearer, however slightly.
        If `got` or the rounded value is not finite, 0 when they agree and infinity when not.
        Where ``cauchit.inverse`` would round to 1, the float below 1 counts as 1.

    Examples
    --------
    >>> from cauchit_ref import oracle
    >>> round(oracle.ulp_error("cauchit.inverse", 0.03172551743055352, -10.0), 2)
    7.4
    """
    fmt, given = format_of(dtype), exactly(got)
    call = bind(name, args, fmt)
    if call is None or given is None:
        return 0.0 if call is None and given is None else math.inf
    definition, exact = call
    is_clamped = name == "cauchit.inverse" and not exact[0].is_infinite

    def attempt(m: Elementary) -> float:
        value = definition.formula(m, *exact)
        code = at_both_ends(fmt.encode, value)
        if given.is_infinite or fmt.is_infinite(code):
            return 0.0 if given.equals(fmt.decode(code)) else math.inf
        is_held = is_clamped and code == fmt.encode(1, 1) and given.equals(fmt.decode(code - 1))
        exponent = at_both_ends(fmt.ulp_exponent, value)
        per_ulp = Ball(1 << max(-exponent, 0), 1 << max(exponent, 0))
        error = abs((ONE if is_held else given) - value) * per_ulp
        return FLOAT64.to_float(at_both_ends(partial(FLOAT64.encode, away=True), error))

    return settle(attempt, 128)


def condition(name: str, *args: SupportsFloat) -> float:
    """The condition number |x f'(x) / f(x)|: how much f magnifies a relative error in x.

    Parameters
    ----------
    name : str
        The function.
    *args : number
        Its arguments, taken exactly. x is the first; for an interval both ends count, and their
        terms add.

    Returns
    -------
    float
        Infinite at a zero crossing. NaN if x or the value is not finite, or the ratio is 0/0.

    Examples
    --------
    >>> from cauchit_ref import oracle
    >>> f"{oracle.condition('halfcauchy.ppf', 1 - 2**-53, 1.0):.2g}"
    '9e+15'
    """
    try:
        call = bind(name, args)
    except OverflowError:  # the quantile is a multiple of e^±logp
        return -nearest(args[0])
    if call is None:
        return math.nan
    definition, exact = call
    if any(x.is_infinite for x in exact):
        return math.nan
    # A central difference, with a relative step 2^64 times finer than any feature of f: the
    # narrowest are 1 − p, which is at least p's last place, and the ratio of the smallest argument
    # to the largest.
    length = min(exact[0].centre.bit_length(), exact[0].denominator.bit_length())
    sizes = [0, *(x.centre.bit_length() - x.denominator.bit_length() for x in exact)]
    step_bits = 64 + max(length, 53) + max(sizes) - min(sizes)

    def attempt(m: Elementary, step: Ball) -> float:
        def nudged(i: int, factor: Ball) -> Ball:
            return definition.formula(m, *exact[:i], exact[i] * factor, *exact[i + 1 :])

        value = definition.formula(m, *exact)
        if value.is_infinite:
            return math.nan
        ends = 2 if definition.arguments[1:2] in (("eta1",), ("b",)) else 1
        varied = [i for i in range(ends) if not exact[i].is_zero]
        rise = sum((abs(nudged(i, 1 + step) - nudged(i, 1 - step)) for i in varied), ZERO)
        if value.is_zero:
            return math.nan if rise.is_zero else math.inf
        ratio = rise / (2 * step * abs(value))
        if FLOAT64.encode(ratio.centre + ratio.radius, ratio.denominator) == 0:
            return 0.0
        return FLOAT64.to_float(FLOAT64.encode(tight(ratio, 64).centre, ratio.denominator))

    def with_step(bits: int) -> float:
        return settle(partial(attempt, step=Ball(1, 1 << bits)), bits + 96)

    # A stationary point leaves only the difference's own error, which falls with the step.
    found = with_step(step_bits)
    return 0.0 if 0 < found < 2.0**-64 and with_step(step_bits + 1) < found / 2 else found


def nearest(value: SupportsFloat, dtype: str = "float64") -> float:
    """A number, rounded once to nearest with ties to even.

    Parameters
    ----------
    value : number
    dtype : {"float64", "float32", "float16", "bfloat16"}

    Returns
    -------
    float
        An infinity on overflow, and a zero with the sign of `value` on underflow.

    Examples
    --------
    >>> from fractions import Fraction
    >>> from cauchit_ref import oracle
    >>> oracle.nearest(Fraction("0.9999"), "float32")
    0.9998999834060669
    """
    fmt = format_of(dtype)
    if (exact := exactly(value)) is None:
        return math.nan
    return fmt.to_float(fmt.encode(exact.centre, exact.denominator))
