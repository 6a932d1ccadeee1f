"""The worked examples and the laws of the two source documents, checked on the library."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cauchit_ref import oracle

from .. import golden
from ..catalog import CATALOG
from ..findings import Example, Law
from ..floats import Floats, Mask, ulp


def examples(names: Collection[str], dtypes: Collection[str]) -> tuple[Example, ...]:
    """Compute the golden rows of some functions. Rows without a function come only with all."""
    rows = [
        row
        for row in golden.load()
        if row.function in names or (not row.function and len(names) == len(CATALOG))
    ]
    return tuple(_example(row, dtypes) for row in rows)


def _example(row: golden.Row, dtypes: Collection[str]) -> Example:
    computed, agrees = None, True
    if row.function:
        kernel, true = CATALOG[row.function].kernel, Fraction(row.true)
        computed = float(kernel(*row.args))
        agrees = computed == oracle.nearest(true)
        narrow = np.array(row.args, np.float32)
        if "float32" in dtypes and tuple(narrow.tolist()) == row.args:
            agrees &= float(kernel(*narrow)) == oracle.nearest(true, "float32")
    erratum = row.note if row.status == "erratum" else None
    return Example(row.document, row.example, row.printed, str(row.true), erratum, computed, agrees)


Kernel = Callable[[Floats], Floats]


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
    return ulp(values, values.dtype.name)


def _sums_to_one(a: Floats, b: Floats) -> Mask:
    """Each is within half an ULP, or a whole one where the inverse link stays below 1."""
    small, large = np.minimum(a, b), np.maximum(a, b)
    slack = np.where(small < _spacing(large) / 2, 1, 0.5) * _spacing(large) + _spacing(small) / 2
    return np.asarray(np.abs((1 - large) - small) <= slack)


def _round_trip(x: Floats, there: Kernel, back: Kernel) -> Mask:
    """The floats on either side of the rounded value enclose the true one, so they enclose x."""
    p = there(x)
    return (back(np.nextafter(p, 0)) <= x) & (x <= back(np.nextafter(p, 1)))


def _monotone(direction: int) -> Callable[[Floats, Kernel], Mask]:
    def holds(x: Floats, f: Kernel) -> Mask:
        here = direction * f(x)
        following = np.concatenate([here[1:], here[-1:]])
        return ~(direction * f(np.nextafter(x, np.inf)) < here) & ~(following < here)

    return holds


def _tail(a: Floats, inverse: Kernel) -> Mask:
    # NumPy's own atan, quotients and pi are good to a few ULP between them.
    tail = inverse(-a)
    return np.asarray(np.abs(tail - np.arctan(1 / a.astype(float)) / np.pi) <= 6 * _spacing(tail))


def _folded(x: Floats, half: Kernel, whole: Kernel) -> Mask:
    """Doubling is exact unless the Cauchy value was rounded as a subnormal."""
    info, single = np.finfo(x.dtype), whole(x)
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
        _Identity("monotone", "each cdf, sf, log of them and quantile", (name,), _monotone(sign))
        for name, function in CATALOG.items()
        if (sign := function.direction)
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


def laws(names: Collection[str], dtypes: Collection[str]) -> tuple[Law, ...]:
    """Check, as far as rounding lets them hold, the laws that involve only these functions."""
    checked: dict[str, Law] = {}
    for identity in _IDENTITIES:
        for dtype in dtypes if all(name in names for name in identity.functions) else ():
            points, broken_at = _check(identity, dtype)
            so_far = checked.get(identity.statement, Law(identity.name, identity.statement, 0))
            checked[identity.statement] = Law(
                so_far.name, so_far.statement, so_far.points + points, so_far.broken_at or broken_at
            )
    return tuple(checked.values())


def _check(identity: _Identity, dtype: str) -> tuple[int, str | None]:
    def at_standard(name: str) -> Kernel:
        return lambda x: CATALOG[name].kernel(*CATALOG[name].with_standard(x))

    function = CATALOG[identity.functions[0]]
    x = np.unique(np.concatenate([r.points(dtype)[0] for r in function.regions if r.standard]))
    with np.errstate(all="ignore"):
        x = x[identity.applies(x) & function.in_support(function.with_standard(x))]
        broken = x[~identity.holds(x, *map(at_standard, identity.functions))]
    return len(x), f"{function.name}({broken[0]!s}) in {dtype}" if len(broken) else None
