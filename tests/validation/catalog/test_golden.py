"""The golden tables are the generator's output, true by MPFR, and matched by the kernels."""

from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import gmpy2
import mpfr_reference
import pytest

from cauchit_ref.validation import golden
from cauchit_ref.validation.catalog import CATALOG
from tools.golden import Printed, render

ROWS = golden.load()
ERRATA = [row for row in ROWS if row.status == "erratum"]
OTHER_QUANTITIES = {
    "π": gmpy2.const_pi,
    "arctan(10)": lambda: gmpy2.atan(10),
    "arctan(0.01)": lambda: gmpy2.atan(gmpy2.mpfr("0.01")),
    "arctan(1.5)": lambda: gmpy2.atan(1.5),
    "half-normal log_prob(10)": lambda: gmpy2.log(
        gmpy2.sqrt(2 / gmpy2.const_pi()) * gmpy2.exp(-50)
    ),
    "mean": gmpy2.inf,
    "variance": gmpy2.inf,
}


@pytest.mark.parametrize(("document", "filename"), golden.DOCUMENTS.items())
def test_tables_regenerate_byte_for_byte(document, filename):
    assert render(document) == (golden.DIRECTORY / filename).read_bytes()


def test_true_values_agree_with_mpfr_to_40_digits():
    for row in ROWS:
        with gmpy2.context(precision=300):
            if row.function:
                truth = mpfr_reference.value(row.function, *row.args)
            else:
                truth = OTHER_QUANTITIES[row.example]()
        assert row.true == Decimal(f"{truth:.39e}"), row


def test_kernels_round_the_true_values():
    for row in ROWS:
        if row.function:
            assert CATALOG[row.function].kernel(*row.args) == float(row.true), row


def test_the_errata_are_exactly_the_known_ones():
    assert [row.printed for row in ERRATA] == [
        *("0.812832", "0.062832", "2/(π(x/γ)²)", "1/101", "exp(−50)"),
        *("undefined", "undefined", "support (0, ∞)"),
    ]
    assert all(row.note for row in ERRATA)


def test_the_errata_page_shows_each_with_its_true_value():
    page = (Path(__file__).parents[3] / "docs" / "errata.md").read_text("utf-8")
    for row in ERRATA:
        true = f"{row.true:.20g}".replace("-", "−") if row.true.is_finite() else "+∞"
        assert any(row.printed in line and true in line for line in page.splitlines()), row


@pytest.mark.parametrize(
    ("printed", "status"),
    [("0.667", "correct"), ("0.666", "erratum"), ("2/3", "correct"), ("1", "erratum")],
)
def test_status_allows_rounding_and_nothing_more(printed, status):
    assert Printed("two thirds", Fraction(2, 3), printed).status() == status
