"""Write a table as data, or as source code that brings its own comparator."""

import csv
import json
import math
from functools import cache
from typing import TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from cauchit_ref import __version__

from ..catalog import COLUMNS, FORMATS
from ..spelling import spell, spell_hex
from ..waivers import ENDS
from .model import Contents, Row

# How each language spells infinity and NaN. Java and Julia read their rows from text.
_WORDS = {
    "json": {"Infinity": '"Infinity"', "-Infinity": '"-Infinity"', "NaN": '"NaN"'},
    "c": {"Infinity": "INFINITY", "-Infinity": "-INFINITY", "NaN": "NAN"},
    "java": {},
    "js": {},
    "julia": {},
    "python": {"Infinity": "math.inf", "-Infinity": "-math.inf", "NaN": "math.nan"},
    "r": {"Infinity": "Inf", "-Infinity": "-Inf", "NaN": "NaN"},
    "rust": {"Infinity": "Float::INFINITY", "-Infinity": "-Float::INFINITY", "NaN": "Float::NAN"},
}
LANGUAGES = ("csv", *_WORDS)


def write_csv(table: Contents, file: TextIO) -> None:
    columns = [*COLUMNS, "hex", "true", "max_ulp", "reason", "may_throw"]
    columns += ["may_be_nan"] if ENDS in table.waivers else []
    writer = csv.DictWriter(file, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for function in table.functions:
        for row in table.rows(function):
            numbers = dict(zip(function.columns, row.args, strict=True))
            numbers |= {"value": row.value, "max_ulp": row.max_ulp}
            numbers |= {"may_throw": row.may_raise, "may_be_nan": row.may_be_nan}
            words = {"function": row.function, "dtype": table.dtype, "reason": row.reason}
            words |= {"hex": spell_hex(row.value), "true": f"{row.true:g}"}
            writer.writerow(words | {key: spell(number) for key, number in numbers.items()})


def _as_text(row: Row) -> str:
    numbers = *row.args, row.value, row.max_ulp, row.may_raise, row.may_be_nan
    return f"{' '.join(map(spell, numbers))} | {row.reason}"


@cache
def _template(format: str) -> Template:
    def literal(value: float, suffix: str = "") -> str:
        text = spell(value)
        if not math.isfinite(value):
            return _WORDS[format].get(text, text)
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
        "as_text": _as_text,
        "camel": lambda name: name.title().replace("_", ""),
    }
    return environment.get_template(f"{format}.jinja")


def write_template(table: Contents, format: str, file: TextIO) -> None:
    first, *others = functions = table.functions
    family, *other_families = {function.name.partition(".")[0] for function in functions}
    stem = "reference" if other_families else family if others else first.identifier
    file.writelines(
        _template(format).generate(
            functions=functions,
            rows=table.rows,
            # What names the file, and what tells a function's rows and check from the others'
            stem=f"{stem}_{table.dtype}",
            suffix=lambda function: f"_{function.identifier}" if others else "",
            dtype=table.dtype,
            info=FORMATS[table.dtype].info,
            # Few languages have a 16-bit type, and a float holds one exactly.
            width=max(FORMATS[table.dtype].bits, 32),
            waives_ends=ENDS in table.waivers,
            version=__version__,
            command=f"{table.command} --format {format}",
        )
    )
