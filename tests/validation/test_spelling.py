import math
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cauchit_ref.validation.spelling import (
    NotANumberError,
    is_exact,
    parse,
    parse_column,
    spell,
    spell_hex,
)


@settings(derandomize=True, database=None)
@given(st.floats(allow_nan=False))
def test_both_spellings_read_back_exactly(value):
    assert parse(spell(value)).hex() == parse(spell_hex(value)).hex() == value.hex()
    assert is_exact(spell_hex(value), value)


def test_words():
    assert [spell(x) for x in (math.inf, -math.inf, math.nan)] == ["Infinity", "-Infinity", "NaN"]
    assert [parse(text) for text in ("Inf", "-INFINITY", "0x1p9999")] == [
        math.inf,
        -math.inf,
        math.inf,
    ]


def test_what_microsofts_printf_writes():
    texts = ["-nan(ind)", "nan(snan)", "-1.#IND", "1.#QNAN0e+000", "1.#INF00", "-1.#inf"]
    assert [*map(str, parse_column(texts, "float32"))] == ["nan"] * 4 + ["inf", "-inf"]
    assert all(is_exact(text, parse(text)) for text in texts)


@pytest.mark.parametrize("text", ["", "1.#", "1_000", "١", "1,5", "0x", "1e", "abc", "1 2"])
def test_other_text_is_refused(text):
    with pytest.raises(ValueError, match="is not a number"):
        parse(text)
    with pytest.raises(NotANumberError) as caught:
        parse_column(["1", text], "float64")
    assert caught.value.index == 1


def test_float32_is_rounded_once():
    tie = str(Decimal(1 + 2.0**-24))
    texts = [tie, tie + "0000001", tie[:-1] + "49999999"]
    assert [parse(text, "float32") for text in texts] == [1, 1 + 2.0**-23, 1]
    assert np.array_equal(parse_column(texts, "float32"), [1, 1 + 2.0**-23, 1])


@pytest.mark.parametrize("text", ["0.1", "1e999", "1e-999", "0x1.00000000000001p0", "0x1p-9999"])
def test_rounding_is_noticed(text):
    assert not is_exact(text, parse(text))
