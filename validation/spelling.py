"""How numbers are written and read in files, in the line protocol and on the command line."""

import contextlib
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal

import numpy as np

from .catalog import FORMATS
from .catalog.points import Arguments, Floats
from .errors import excerpt

_DECIMAL = re.compile(r"[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d{1,9})?|inf(inity)?)", re.I | re.A)
# Microsoft's printf writes -nan(ind), and its older one, which MinGW uses, -1.#IND and 1.#INF.
_NAN = re.compile(r"[+-]?(nan(\(\w*\))?|1\.#(ind|qnan|snan)0*(e\+0+)?)", re.I | re.A)
_OLD_INFINITY = re.compile(r"[+-]?1\.#inf0*(e\+0+)?", re.I | re.A)
_HEX = re.compile(r"[+-]?0x([\da-f]+(\.[\da-f]*)?|\.[\da-f]+)(p[+-]?\d{1,9})?", re.I | re.A)
_SIGNIFICAND = re.compile(r"^[+-]?0*(?:(\.)0*)?([\d.]*)", re.M)
_DIGITS = FORMATS["float64"].digits
_PLACES = re.compile(r"^[+-]?(?=[\d.])\d*\.?(\d*)([ex])?", re.M)
_LONG = re.compile(rf"^[+-]?[0.]*+[\d.]{{{_DIGITS + 2},}}(?:e[+-]?\d{{1,3}})?$", re.M)
_WORDS = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}


def spell(value: float, digits: int = _DIGITS) -> str:
    """Write a number in the one way that C, JavaScript, R, Java and Rust all read exactly.

    >>> spell(0.1), spell(2.5), spell(-math.inf)
    ('0.10000000000000001', '2.5', '-Infinity')
    """
    text = f"{value:.{digits}g}"
    return _WORDS.get(text, text)


def spell_rows(template: str, args: Arguments, number: Callable[[float], str] = spell) -> str:
    """Fill the `{}` of a line with each point in turn."""

    def column(arg: Floats) -> Iterable[str]:
        # Parameters repeat, so spell each bit pattern once.
        distinct, places = np.unique(arg.view(f"u{arg.itemsize}"), return_inverse=True)
        texts = list(map(number, distinct.view(arg.dtype).tolist()))
        return map(texts.__getitem__, places.tolist())

    return "".join(map(template.format, *map(column, args)))


def spell_hex(value: float) -> str:
    """Write a number as a hexadecimal float, without trailing zeros.

    >>> spell_hex(2.5), spell_hex(math.nan)
    ('0x1.4p+1', 'NaN')
    """
    text = float(value).hex()
    return _WORDS.get(text, re.sub(r"\.?0*p", "p", text))


def parse(text: str, dtype: str = "float64") -> float:
    """Read a decimal or hexadecimal number, an infinity or NaN, rounded to `dtype`.

    >>> parse("0x1.4p+1"), parse("-Inf"), parse("0.1", "float32")
    (2.5, -inf, 0.10000000149011612)
    """
    text = text.strip()
    if _DECIMAL.fullmatch(text):
        value = float(text)
    elif _NAN.fullmatch(text):
        value = -math.nan if text.startswith("-") else math.nan
    elif _OLD_INFINITY.fullmatch(text):
        value = -math.inf if text.startswith("-") else math.inf
    elif _HEX.fullmatch(text):
        try:
            value = float.fromhex(text)
        except OverflowError:
            value = -math.inf if text.startswith("-") else math.inf
    else:
        raise ValueError(f"{excerpt(text)} is not a number")
    fmt = FORMATS[dtype]
    if not fmt.is_narrow:
        return value
    if (math.frexp(value)[0] * 2 ** (fmt.precision + 1)).is_integer() and value:
        # Perhaps a tie that only the first rounding made: step towards the text.
        side = _side(text, value)
        value = math.nextafter(value, side * math.inf) if side else value
    return float(fmt.round(value))


class NotANumberError(ValueError):
    """The text at `index` of a column is not a number."""

    def __init__(self, index: int) -> None:
        self.index = index


def parse_column(texts: list[str], dtype: str) -> Floats:
    """`parse` many numbers, at the speed of `float` when they are all plain decimals."""
    values, remaining = np.empty(len(texts), FORMATS[dtype].dtype), list(range(len(texts)))
    joined = "".join(texts)
    if joined.isascii() and "_" not in joined:  # `float` is more lenient than `parse`
        with contextlib.suppress(ValueError), np.errstate(all="ignore"):
            fmt, wide = FORMATS[dtype], np.fromiter(map(float, texts), np.float64, len(texts))
            values[:] = fmt.round(wide)
            perhaps_ties = (values != wide) & (
                np.frexp(wide)[0] * 2 ** (fmt.precision + 1) % 1 == 0
            )
            remaining = np.flatnonzero(perhaps_ties).tolist()
    for index in remaining:
        try:
            values[index] = parse(texts[index], dtype)
        except ValueError:
            raise NotANumberError(index) from None
    return values


@dataclass
class WrittenDigits:
    """The most significant digits that some inputs and values were written with."""

    arguments: int = 0
    values: int = 0
    rows: int = 0
    places: frozenset[int | None] = frozenset()
    """The numbers of digits after the point in the values. None stands for an exponent."""
    has_rounded_input: bool = False
    """Whether an input has digits that no float64 has, so that reading it changed it."""

    def include(self, texts: list[str], *, are_values: bool) -> None:
        """Take account of some more numbers, in lower case."""
        lines = "\n".join(set(texts))
        most = self.values if are_values else self.arguments
        if most < _DIGITS:
            written = map("".join, _SIGNIFICAND.findall(lines))
            # Programs that keep 15 digits still write a large whole number in full.
            counts = (len(each) - 1 if "." in each else min(len(each), 15) for each in written)
            most = _DIGITS if "x" in lines else max(most, *counts)
        if are_values:
            self.values, self.rows = most, self.rows + len(texts)
            if len(self.places) < 2:
                self.places |= {None if e else len(each) for each, e in _PLACES.findall(lines)}
        else:
            self.arguments = most
            self.has_rounded_input |= not all(map(_spells_a_float, _LONG.findall(lines)))


def _spells_a_float(text: str) -> bool:
    number = Decimal(text)
    return any(
        number == Context(len(number.as_tuple().digits), ties).create_decimal(float(text))
        for ties in (ROUND_HALF_EVEN, ROUND_HALF_UP)
    )


def is_exact(text: str, value: float) -> bool:
    """Say whether `value`, which was parsed from `text`, needed no rounding.

    >>> is_exact("0.5", 0.5), is_exact("0.1", 0.1)
    (True, False)
    """
    return math.isnan(value) or _side(text.strip(), value) == 0


def _side(text: str, value: float) -> int:
    """Return the sign of the number that `text` spells, minus `value`."""
    if _OLD_INFINITY.fullmatch(text):
        return 0
    if not _HEX.fullmatch(text):
        return int(Decimal(text).compare(Decimal(value)))
    if math.isinf(value):
        return -1 if value > 0 else 1
    digits, _, power = text.lower().partition("p")
    whole, _, fraction = digits.partition(".")
    written = int(f"{whole}{fraction}", 16)
    if not value:
        return (written > 0) - (written < 0)
    numerator, denominator = value.as_integer_ratio()
    shift = int(power or 0) - 4 * len(fraction)
    difference = (written * denominator << max(shift, 0)) - (numerator << max(-shift, 0))
    return (difference > 0) - (difference < 0)
