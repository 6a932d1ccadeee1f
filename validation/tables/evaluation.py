"""Everything about one function at one point."""

from dataclasses import dataclass
from decimal import Decimal

from cauchit_ref import oracle

from ..catalog import FORMATS, STANDARD, Function, choose, lookup
from ..errors import NoVerdictError
from ..spelling import spell

MAX_DIGITS = 10_000


@dataclass(frozen=True)
class Evaluation:
    """The answer of `evaluate`.

    Attributes
    ----------
    function, dtype : str
    args : dict
        Every argument by name, as the number of `dtype` that was used.
    true : decimal.Decimal
        The true value. It has fewer digits than were asked for only if it is exact.
    nearest : float
        The correctly rounded value.
    condition : float
        |x f'(x) / f(x)|, or NaN where that is not defined.
    got, ulp_error : float or None
        The value to judge, rounded to `dtype`, and its distance from the true value in ULP.
    """

    function: str
    dtype: str
    args: dict[str, float]
    true: Decimal
    nearest: float
    condition: float
    got: float | None = None
    ulp_error: float | None = None


def evaluate(
    name: str,
    *x: float,
    loc: float | None = None,
    scale: float | None = None,
    dtype: str = "float64",
    digits: int = 30,
    got: float | None = None,
) -> Evaluation:
    """Evaluate a function at one point, with certain digits, and judge a value there.

    Parameters
    ----------
    name : str
        The function, such as ``"halfcauchy.cdf"``.
    *x : float
        One number, or two for an interval. An entropy takes its scale here or as `scale`.
    loc, scale : float, optional
        The parameters, by default 0 and 1.
    dtype : {"float64", "float32", "float16", "bfloat16"}
        The arguments and `got` are first rounded to it.
    digits : int
        How many significant digits of the true value, up to 10,000.
    got : float, optional
        A value whose error to measure.

    Returns
    -------
    Evaluation

    Raises
    ------
    ValueError
        If the name is unknown, or the arguments do not fit the function or its domain.

    Examples
    --------
    >>> from cauchit_ref.validation import evaluate
    >>> answer = evaluate("cauchit.inverse", -10, digits=20, got=0.03172551743055352)
    >>> answer.true, round(answer.ulp_error, 1)
    (Decimal('0.031725517430553569515'), 7.4)
    """
    [(function, dtype)] = choose([lookup(name).name], dtype)
    if not 1 <= digits <= MAX_DIGITS:
        raise NoVerdictError(f"digits must be from 1 to {MAX_DIGITS:,}, not {digits}")
    point = FORMATS[dtype].round(_in_order(function, x, {"loc": loc, "scale": scale}))
    got = None if got is None else float(FORMATS[dtype].round(got))
    args = point.tolist()
    named = dict(zip(function.arguments, args, strict=True))
    if not function.in_domain(tuple(point[:, None]))[0]:
        raise NoVerdictError(
            f"{spell_call(name, named)} is outside the domain in {dtype}: {function.domain}"
        )
    nearest = oracle.rounded(name, *args, dtype=dtype)
    try:
        true = oracle.digits(name, *args, digits=digits)
    except OverflowError as error:
        raise NoVerdictError(f"{error}; the nearest {dtype} is {spell(nearest)}") from None
    return Evaluation(
        name,
        dtype,
        named,
        true,
        nearest,
        oracle.condition(name, *args),
        got,
        None if got is None else oracle.ulp_error(name, got, *args, dtype=dtype),
    )


def spell_call(name: str, args: dict[str, float]) -> str:
    return f"{name}({', '.join(f'{key}={spell(value)}' for key, value in args.items())})"


def _in_order(
    function: Function, x: tuple[float, ...], options: dict[str, float | None]
) -> list[float]:
    given = {key: value for key, value in options.items() if value is not None}
    signature = f"{function.name}({', '.join(function.arguments)})"
    if unknown := [key for key in given if key not in function.parameters]:
        raise NoVerdictError(f"{signature} has no {' or '.join(unknown)}")
    if not function.variables and len(x) == 1 and not given:
        return [*x]
    if len(x) != len(function.variables):
        if not function.variables:
            raise NoVerdictError(f"{signature} takes its scale once, as a number or by name")
        wanted = ("one number", "two numbers")[len(function.variables) - 1]
        by_name = " and ".join(function.parameters) if len(x) > 1 else ""
        advice = f"; give {by_name} by name" if by_name else ""
        raise NoVerdictError(f"{signature} takes {wanted}, but got {len(x)}{advice}")
    return [*x, *(given.get(key, STANDARD[key]) for key in function.parameters)]
