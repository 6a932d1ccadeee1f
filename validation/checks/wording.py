"""How every check writes numbers, calls and lists of functions."""

import math
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from ..catalog import FORMATS, STANDARD, Function
from .accuracy.result import Point, Result, Stretch


def size(error: float) -> str:
    """Write an error briefly, rounded up so that one above its limit is never shown at it.

    >>> size(0.4999), size(4.001), size(5650), size(4.41e15), size(math.inf)
    ('0.5', '4.01', '5650', '4.5e15', 'inf')
    """
    if 100 <= error < 1e5:
        return str(math.ceil(error))
    digits = Context(3 if error < 100 else 2, ROUND_CEILING)
    return _compact(f"{float(digits.create_decimal(Decimal(repr(float(error))))):.3g}")


def number(value: float, dtype: str) -> str:
    """Write the shortest decimal that reads back as this float of the dtype.

    >>> number(-1e16, "float64"), number(1e7, "float32"), number(0.1, "float32")
    ('-1e16', '1e7', '0.1')
    """
    fmt = FORMATS[dtype]
    texts = (f"{value:.{digits}g}" for digits in range(1, fmt.digits + 1))
    text = next((text for text in texts if float(fmt.round(float(text))) == value), str(value))
    return f"{float(text):.17g}" if "e+" in text and abs(value) < 1e5 else _compact(text)


def _compact(text: str) -> str:
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def count(how_many: int, noun: str) -> str:
    """Write a number of things."""
    return f"{how_many:,} {noun}{'' if how_many == 1 else 's'}"


def call(function: Function, args: Sequence[float], dtype: str) -> str:
    """Write a call, leaving out parameters that have their defaults."""
    words = [
        f"{name}={number(value, dtype)}" if name in STANDARD else number(value, dtype)
        for name, value in zip(function.arguments, args, strict=True)
        if value != STANDARD.get(name)
    ]
    whole = function.part_of or function.name
    text, part = f"{whole}({', '.join(words)})", function.name.removeprefix(whole).strip()
    return f"{part} of {text}" if part else text


def mistake(function: Function, point: Point, dtype: str, way: str = "", refusal: str = "") -> str:
    """Say what a value is and should be, with no more digits than show the difference."""
    got, expected = number(point.got, dtype), number(point.expected, dtype)
    asked = f"{call(function, point.args, dtype)}{f', {way},' if way else ''}"
    if refusal:
        return f"{asked} should be {expected}, but {refusal}"
    lost = digits_lost(point.judged_ulp, dtype)
    shown = FORMATS[dtype].digits - lost + 1
    if lost > 2:
        got, expected = (_shortened(each, shown) for each in (point.got, point.expected))
    text = f"{asked} is {got}, and should be {expected}"
    return text if point.judged_ulp == math.inf else f"{text} ({loss(point.judged_ulp, dtype)})"


def where(function: Function, stretch: Stretch | None, dtype: str) -> str:
    """Say where some points lie."""
    if stretch is None:
        return "outside the domain"
    coordinate = function.coordinate
    name = stretch.has_parameters and coordinate.with_parameters
    tail = ", with parameters" if stretch.has_parameters and not name else ""
    low, high = (
        _end(stretch.low, dtype, ROUND_FLOOR),
        _end(stretch.high, dtype, ROUND_CEILING),
    )
    if stretch.low == stretch.high:
        return f"{name or coordinate.name} = {number(stretch.low, dtype)}{tail}"
    return f"{name or coordinate.name} from {low} to {high}{tail}"


def inside(low: float, high: float, dtype: str) -> str:
    """Write a range briefly, without widening it."""
    ends = _end(low, dtype, ROUND_CEILING), _end(high, dtype, ROUND_FLOOR)
    if float(ends[0]) >= float(ends[1]):
        ends = number(low, dtype), number(high, dtype)
    return " to ".join(ends)


def _end(end: float, dtype: str, rounding: str) -> str:
    """Shorten the end of a range, without hiding its distance from 0, 1/2 or 1."""
    if math.isfinite(end):
        slack = min(abs(end - mark) for mark in (0, 0.5, 1)) / 10
        for digits in range(2, FORMATS[dtype].digits - 1):
            short = Context(digits, rounding).create_decimal(Decimal(repr(end)))
            if abs(short - Decimal(end)) <= slack:
                return (
                    number(float(short), "float64")
                    if math.isfinite(short)
                    else _compact(f"{short:g}")
                )
    return number(end, dtype)


def _shortened(value: float, digits: int) -> str:
    """Write a number with few digits.

    >>> _shortened(-1.7976931348623157e308, 2)
    '-1.8e308'
    """
    whole_digits = len(f"{abs(value):.0f}") if abs(value) < 1e5 else 0
    text = f"{value + 0:.{max(digits, whole_digits)}g}"
    # Rounding the largest float up must not turn it into infinity.
    return number(float(text), "float64") if math.isfinite(float(text)) else _compact(text)


def digits_lost(error: float, dtype: str) -> int:
    """Count the decimal digits that an error of so many ULP spoils."""
    return round(min(math.log10(max(error, 1)), FORMATS[dtype].precision * math.log10(2)))


def loss(error: float, dtype: str) -> str:
    """Give an error in ULP and in digits."""
    lost = digits_lost(error, dtype)
    everything = lost == digits_lost(math.inf, dtype)
    digits = "all digits" if everything else count(lost, "digit")
    return f"{size(error)} ULP, {digits} lost" if lost else f"{size(error)} ULP"


def names(chosen: Iterable[Result], results: Sequence[Result]) -> list[str]:
    """Name some of the results briefly: a dtype or family at once, where that is all of it."""
    left, found = {(each.function, each.dtype) for each in chosen}, []
    everything = [(each.function, each.dtype) for each in results]
    groupings: list[tuple[int, Callable[[str, str], str]]] = [
        (2, lambda function, dtype: dtype),
        (3, lambda function, dtype: f"{function.partition('.')[0]}.*"),
        (1, lambda function, dtype: function),
        (1, lambda function, dtype: f"{function} in {dtype}"),
    ]
    for least, name_of in groupings:
        for name in dict.fromkeys(name_of(*subject) for subject in everything):
            group = {subject for subject in everything if name_of(*subject) == name}
            if len(group) >= least and group <= left:
                found.append(name)
                left -= group
                everything = [subject for subject in everything if subject not in group]
    return found
