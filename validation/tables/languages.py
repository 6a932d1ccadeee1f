"""Write a table as data, or as source code that brings its own comparator."""

import csv
import json
import math
from collections.abc import Iterable
from functools import cache
from typing import TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from cauchit_ref import __version__

from ..catalog import COLUMNS, FORMATS, Function
from ..spelling import spell, spell_hex
from .model import Row

# How each language spells infinity and NaN.
_WORDS = {
    "json": {"Infinity": '"Infinity"', "-Infinity": '"-Infinity"', "NaN": '"NaN"'},
    "c": {"Infinity": "INFINITY", "-Infinity": "-INFINITY", "NaN": "NAN"},
    "rust": {"Infinity": "Float::INFINITY", "-Infinity": "-Float::INFINITY", "NaN": "Float::NAN"},
    "python": {"Infinity": "math.inf", "-Infinity": "-math.inf", "NaN": "math.nan"},
    "js": {"Infinity": "Infinity", "-Infinity": "-Infinity", "NaN": "NaN"},
    "r": {"Infinity": "Inf", "-Infinity": "-Inf", "NaN": "NaN"},
}
LANGUAGES = ("csv", *_WORDS)


def write_csv(function: Function, dtype: str, rows: Iterable[Row], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow([*COLUMNS, "hex", "true", "max_ulp", "reason"])
    columns = function.columns
    for row in rows:
        cells = dict(zip(columns, map(spell, row.args), strict=True))
        cells |= {"function": function.name, "dtype": dtype, "value": spell(row.value)}
        more = [spell_hex(row.value), f"{row.true:g}", spell(row.max_ulp), row.reason]
        writer.writerow([*(cells.get(column, "") for column in COLUMNS), *more])


@cache
def _template(format: str) -> Template:
    def literal(value: float, suffix: str = "") -> str:
        text = spell(value)
        if not math.isfinite(value):
            return _WORDS[format][text]
        # Without a point, -0 loses its sign and Rust and C see an integer.
        return text + (".0" if text.lstrip("-").isdigit() else "") + suffix

    def hex_literal(value: float) -> str:
        return spell_hex(value) if math.isfinite(value) else literal(value)

    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Reasons are plain ASCII, for which a JSON string is a string in each of the languages.
    environment.filters |= {
        "literal": literal,
        "hex_literal": hex_literal,
        "hex": spell_hex,
        "quoted": json.dumps,
    }
    return environment.get_template(f"{format}.jinja")


def write_template(
    function: Function, dtype: str, rows: Iterable[Row], count: int, format: str, file: TextIO
) -> None:
    file.writelines(
        _template(format).generate(
            function=function,
            columns=function.columns,
            dtype=dtype,
            info=FORMATS[dtype].info,
            # Neither C99 nor stable Rust has a 16-bit type, and a float holds one exactly.
            width=max(FORMATS[dtype].bits, 32),
            rows=rows,
            version=__version__,
            command=(
                f"cauchit-ref table {function.name} --dtype {dtype} -n {count} --format {format}"
            ),
        )
    )
