"""The textbook expressions at their fastest, written once for NumPy, torch and JAX.

Each allocates one array and then works in place. It has loc 0 and scale 1 built in, multiplies
instead of dividing by a constant, and tests neither the domain nor the support.
"""

from collections.abc import Callable
from math import log, pi
from typing import Any

Expression = Callable[..., Any]
"""Takes a namespace of functions with an ``out`` keyword, then the arrays."""


def _atan(factor: float, offset: float = 0) -> Expression:
    def expression(xp: Any, x: Any) -> Any:
        y = xp.atan(x)
        y *= factor
        if offset:
            y += offset
        return y

    return expression


def _tan(factor: float, offset: float = 0) -> Expression:
    def expression(xp: Any, p: Any) -> Any:
        y = p * factor
        if offset:
            y += offset
        return xp.tan(y, out=y)

    return expression


def _log_of(inner: Expression) -> Expression:
    def expression(xp: Any, x: Any) -> Any:
        y = inner(xp, x)
        return xp.log(y, out=y)

    return expression


def _pdf(peak: float) -> Expression:
    def expression(xp: Any, x: Any) -> Any:
        y = xp.square(x)
        y += 1
        return xp.divide(peak, y, out=y)

    return expression


def _logpdf(peak: float) -> Expression:
    def expression(xp: Any, x: Any) -> Any:
        y = xp.square(x)
        y += 1
        y = xp.log(y, out=y)
        return xp.subtract(log(peak), y, out=y)

    return expression


def _entropy(width: float) -> Expression:
    def expression(xp: Any, scale: Any) -> Any:
        y = xp.log(scale)
        y += log(width)
        return y

    return expression


_link = _tan(pi, -pi / 2)


def _inverse_deriv2(xp: Any, eta: Any) -> Any:
    y = xp.square(eta)
    y += 1
    y *= y
    y *= -pi / 2
    return xp.divide(eta, y, out=y)


def _deriv_by_tan(xp: Any, p: Any) -> Any:
    y = _link(xp, p)
    y *= y
    y += 1
    y *= pi
    return y


def _deriv(xp: Any, p: Any) -> Any:
    y = p * pi
    y = xp.sin(y, out=y)
    y *= y
    return xp.divide(pi, y, out=y)


def _deriv2(xp: Any, p: Any) -> Any:
    tan = _link(xp, p)
    y = xp.square(tan)
    y += 1
    y *= tan
    y *= 2 * pi**2
    return y


def _change(xp: Any, eta0: Any, eta1: Any) -> Any:
    y = xp.atan(eta1)
    y -= xp.atan(eta0)
    y *= 1 / pi
    return y


def _distribution(family: str, width: float, **others: Expression) -> dict[str, Expression]:
    pdf = _pdf(4 / width)
    members = others | {
        "pdf": pdf,
        "logpdf": _log_of(pdf),
        "logcdf": _log_of(others["cdf"]),
        "logsf": _log_of(others["sf"]),
        "entropy": _entropy(width),
    }
    return {f"{family}.{name}": expression for name, expression in members.items()}


_EXPRESSIONS: dict[str, Expression] = {
    "cauchit.link": _link,
    "cauchit.inverse": _atan(1 / pi, 0.5),
    "cauchit.inverse_deriv": _pdf(1 / pi),
    "cauchit.inverse_deriv2": _inverse_deriv2,
    "cauchit.deriv": _deriv,
    "cauchit.deriv2": _deriv2,
    "cauchit.change": _change,
    **_distribution(
        "cauchy",
        4 * pi,
        cdf=_atan(1 / pi, 0.5),
        sf=_atan(-1 / pi, 0.5),
        ppf=_link,
        isf=_tan(-pi, pi / 2),
    ),
    **_distribution(
        "halfcauchy",
        2 * pi,
        cdf=_atan(2 / pi),
        sf=_atan(-2 / pi, 1),
        ppf=_tan(pi / 2),
        isf=_tan(-pi / 2, pi / 2),
    ),
}
_ALTERNATIVES = {
    "cauchit.deriv": [_deriv_by_tan],
    "cauchy.logpdf": [_logpdf(1 / pi)],
    "halfcauchy.logpdf": [_logpdf(2 / pi)],
}


def forms(name: str) -> list[Expression]:
    """Return the ways to write a function. Which is fastest depends on the library."""
    return [_EXPRESSIONS[name], *_ALTERNATIVES.get(name, [])]
