"""The laws of the two source documents, checked on the library."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..catalog import CATALOG, Function
from ..catalog.formats import format_of
from ..catalog.points import Floats, Mask
from .accuracy.findings import Law
from .accuracy.shape import steps_back
from .check import Check, Section, TableRow
from .request import Request

Curve = Callable[[Floats], Floats]
"""A function at loc 0 and scale 1."""


@dataclass(frozen=True)
class _Identity:
    name: str
    statement: str
    functions: tuple[str, ...]
    """The first supplies the points."""
    holds: Callable[..., Mask]
    """Takes x, then each function at loc 0 and scale 1."""
    applies: Callable[[Floats], Mask] = np.isfinite


def _spacing(values: Floats) -> Floats:
    return format_of(values).ulp(values)


def _sums_to_one(a: Floats, b: Floats) -> Mask:
    """Each is within half an ULP, or a whole one where the inverse link stays below 1."""
    small, large = np.minimum(a, b), np.maximum(a, b)
    slack = np.where(small < _spacing(large) / 2, 1, 0.5) * _spacing(large) + _spacing(small) / 2
    return np.asarray(np.abs((1 - large) - small) <= slack)


def _round_trip(x: Floats, there: Curve, back: Curve) -> Mask:
    """The floats on either side of the rounded value enclose the true one, so they enclose x."""
    p = there(x)
    return (back(np.nextafter(p, 0)) <= x) & (x <= back(np.nextafter(p, 1)))


def _monotone(function: Function) -> Callable[[Floats, Curve], Mask]:
    def holds(x: Floats, f: Curve) -> Mask:
        with_next = np.column_stack([x, np.nextafter(x, np.inf)]).ravel()
        back = steps_back(function, with_next, f(with_next))
        return np.asarray(~back.reshape(-1, 2).any(axis=1))

    return holds


def _tail(a: Floats, inverse: Curve) -> Mask:
    # NumPy's own atan, quotients and pi are good to a few ULP between them.
    tail = inverse(-a)
    return np.asarray(np.abs(tail - np.arctan(1 / a.astype(float)) / np.pi) <= 6 * _spacing(tail))


def _folded(x: Floats, half: Curve, whole: Curve) -> Mask:
    """Doubling is exact unless the Cauchy value was rounded as a subnormal."""
    info, single = format_of(x).info, whole(x)
    slack = np.where(single <= info.tiny, info.smallest_subnormal, 0)
    return np.asarray(np.abs(half(x) - 2 * single) <= slack)


def _positive(x: Floats) -> Mask:
    return (x > 0) & (x < np.inf)


_INVERSE = ("cauchit.inverse",)
_IDENTITIES = (
    _Identity(
        "symmetry",
        "inverse(-eta) = 1 - inverse(eta)",
        _INVERSE,
        lambda x, f: _sums_to_one(f(x), f(-x)),
    ),
    _Identity(
        "symmetry",
        "link(1 - p) = -link(p)",
        ("cauchit.link",),
        lambda p, f: f(1 - p) == -f(p),
        lambda p: p >= 0.5,
    ),
    *(
        _Identity(
            "monotone", "each cdf, sf, log of them and quantile", (name,), _monotone(function)
        )
        for name, function in CATALOG.items()
        if function.direction
    ),
    _Identity("round trip", "link(inverse(eta)) = eta", (*_INVERSE, "cauchit.link"), _round_trip),
    _Identity(
        "round trip",
        "half-Cauchy ppf(cdf(x)) = x",
        ("halfcauchy.cdf", "halfcauchy.ppf"),
        _round_trip,
    ),
    _Identity(
        "strictly inside",
        "0 < inverse(eta) < 1 for finite eta",
        _INVERSE,
        lambda x, f: (f(x) > 0) & (f(x) < 1),
    ),
    _Identity("tails", "inverse(-a) = atan(1/a)/pi", _INVERSE, _tail, _positive),
    _Identity(
        "tails",
        "inverse(a) = 1 - sf(a)",
        (*_INVERSE, "cauchy.sf"),
        lambda a, f, sf: _sums_to_one(f(a), sf(a)),
        _positive,
    ),
    *(
        _Identity(
            "folding",
            f"half-Cauchy {name} = 2 * Cauchy {name}",
            (f"halfcauchy.{name}", f"cauchy.{name}"),
            _folded,
        )
        for name in ("pdf", "sf")
    ),
    _Identity(
        "folding",
        "half-Cauchy cdf(x) = change(-x, x)",
        ("halfcauchy.cdf", "cauchit.change"),
        lambda x, cdf, _: cdf(x) == CATALOG["cauchit.change"].kernel(-x, x),
    ),
)


@dataclass(frozen=True)
class Laws(Check):
    """The library must obey each."""

    laws: tuple[Law, ...]

    @property
    def passed(self) -> bool:
        return not any(law.broken_at for law in self.laws)

    def summary(self) -> str:
        return "" if self.passed else "breaks a law"

    def section(self, *, verbose: bool) -> Section:
        rows = [
            TableRow(
                law.statement,
                (law.name, law.statement, f"{law.points:,}", "FAIL" if law.broken_at else "holds"),
                not law.broken_at,
                f"fails at {law.broken_at}" if law.broken_at else "",
            )
            for law in self.laws
        ]
        return Section("Laws", ("law", "", ">points", ""), rows)

    def data(self) -> dict[str, Any]:
        return {"laws": self.laws}


def check(request: Request) -> Laws:
    """Check, as far as rounding lets them hold, the laws that involve only these functions."""
    names = {function.name for function, _ in request.subjects}
    checked: dict[str, Law] = {}
    for identity in _IDENTITIES:
        for dtype in request.dtypes if all(name in names for name in identity.functions) else ():
            points, broken_at = _try(identity, dtype)
            so_far = checked.get(identity.statement, Law(identity.name, identity.statement, 0))
            checked[identity.statement] = Law(
                so_far.name, so_far.statement, so_far.points + points, so_far.broken_at or broken_at
            )
    return Laws(tuple(checked.values()))


def _try(identity: _Identity, dtype: str) -> tuple[int, str | None]:
    def at_standard(name: str) -> Curve:
        return lambda x: CATALOG[name].kernel(*CATALOG[name].with_standard(x))

    function = CATALOG[identity.functions[0]]
    x = np.unique(np.concatenate([r.points(dtype)[0] for r in function.regions if r.standard]))
    with np.errstate(all="ignore"):
        x = x[identity.applies(x) & function.in_support(function.with_standard(x))]
        broken = x[~identity.holds(x, *map(at_standard, identity.functions))]
    return len(x), f"{function.name}({broken[0]!s}) in {dtype}" if len(broken) else None
