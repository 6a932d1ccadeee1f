"""Write the golden tables from what the documents print.

True values come from the oracle, and statuses from comparing.
"""

import csv
import io
import math
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction

from cauchit_ref import oracle
from cauchit_ref.validation.catalog.golden import DIRECTORY, DOCUMENTS, Status
from cauchit_ref.validation.spelling import spell

_DIGITS = 40


@dataclass(frozen=True)
class Printed:
    label: str
    # A function and its arguments, or the value itself if no function of ours computes it.
    truth: tuple[str, *tuple[float, ...]] | Fraction | float
    printed: str = ""
    # The number that `printed` stands for, where it is a formula or words.
    claim: Fraction | float | None = None
    note: str = ""

    def true(self) -> Decimal:
        if isinstance(self.truth, tuple):
            return oracle.digits(*self.truth, digits=_DIGITS)
        if isinstance(self.truth, Fraction):
            return Context(_DIGITS).divide(self.truth.numerator, self.truth.denominator)
        return Decimal(self.truth)

    def status(self) -> Status:
        if not self.printed:
            return "not printed"
        true = self.true()
        claim = Fraction(self.printed) if self.claim is None else self.claim
        if not (true.is_finite() and math.isfinite(claim)):
            return "correct" if float(true) == claim else "erratum"
        # A decimal may be off by half a unit in its last place; anything else claims to be exact.
        places = len(self.printed.partition(".")[2]) or _DIGITS - 1
        wrong = 2 * abs(Fraction(true) - Fraction(claim)) * 10**places > 1
        return "erratum" if wrong else "correct"


def _value(name: str, *args: float) -> Fraction:
    return Fraction(oracle.approximate(name, *args, bits=300))


_PI = _value("cauchit.deriv", 0.5)
_CUT_OFF = "cut off after six decimals; it rounds to {}"


def cauchit_regression() -> list[Printed]:
    inverse = "cauchit.inverse"
    # With η = a + bx, the fitted probability is the Cauchy cdf of x at loc −a/b and scale 1/b.
    return [
        Printed("g⁻¹(0)", (inverse, 0), "1/2"),
        Printed("g(1/2)", ("cauchit.link", 0.5), "0"),
        Printed("g⁻¹(−1)", (inverse, -1), "1/4"),
        Printed("g⁻¹(1)", (inverse, 1), "0.75"),
        Printed("η = −1 + 2x: p(0)", ("cauchy.cdf", 0, 0.5, 0.5), "1/4"),
        Printed("η = −1 + 2x: p(1)", ("cauchy.cdf", 1, 0.5, 0.5), "3/4"),
        Printed("η = −1 + 2x: p(1) − p(0)", ("cauchit.change", -1, 1), "1/2"),
        Printed("π", _PI, "3.141593"),
        Printed("arctan(10)", _PI * _value("cauchit.change", 0, 10), "1.471128"),
        Printed("g⁻¹(10)", (inverse, 10), "0.968274"),
        Printed("g⁻¹(−10)", (inverse, -10), "0.031726"),
        Printed("arctan(0.01)", _PI * _value(inverse, -100), "0.00999967"),
        Printed("g⁻¹(100)", (inverse, 100), "0.996817"),
        Printed("g⁻¹(−100)", (inverse, -100), "0.003183"),
        Printed("arctan(1.5)", _PI * _value("cauchit.change", 0, 1.5), "0.982794"),
        Printed("g⁻¹(1.5)", (inverse, 1.5), "0.812832", note=_CUT_OFF.format("0.812833")),
        Printed(
            "change from η = 1 to 1.5",
            ("cauchit.change", 1, 1.5),
            "0.062832",
            note=_CUT_OFF.format("0.062833"),
        ),
        Printed("derivative at η = 1", ("cauchit.inverse_deriv", 1), "1/(2π)", 1 / (2 * _PI)),
        Printed("η = 1 + 0.5x: local slope", ("cauchy.pdf", 0, -2, 2), "0.079577"),
    ]


def half_cauchy() -> list[Printed]:
    diverges = "the integral diverges to +∞"
    examples = [Printed(f"cdf({x})", ("halfcauchy.cdf", x, 1)) for x in (0.5, 1, 2)]
    examples += [
        Printed(f"{p:.0%} quantile", ("halfcauchy.ppf", p, 1), note=f"at the double nearest {p}")
        for p in (0.95, 0.99)
    ]
    for scale in (0.5, 1, 2, 2.5, 5):
        examples += [
            Printed(f"γ = {scale}: density at 3", ("halfcauchy.pdf", 3, scale)),
            Printed(f"γ = {scale}: cdf(3)", ("halfcauchy.cdf", 3, scale)),
            Printed(f"γ = {scale}: median", ("halfcauchy.ppf", 0.5, scale)),
            Printed(f"γ = {scale}: entropy", ("halfcauchy.entropy", scale)),
        ]
    return [
        *examples,
        Printed(
            "P(X > 10)",
            ("halfcauchy.sf", 10, 1),
            "2/(π(x/γ)²)",
            2 / (100 * _PI),
            "that is γ times the tail of the density; the probability is ~ 2γ/(πx)",
        ),
        Printed("P(X > 20)", ("halfcauchy.sf", 20, 1)),
        Printed("density at 10", ("halfcauchy.pdf", 10, 1)),
        Printed(
            "log_prob(10)",
            ("halfcauchy.logpdf", 10, 1),
            "1/101",
            note="not a logarithm, and the density is 2/(101π)",
        ),
        Printed(
            "half-normal log_prob(10)",
            _value("halfcauchy.logpdf", 0, 1) / 2 - 50,  # log √(2/π) − 10²/2
            "exp(−50)",
            math.exp(-50),
            "not a logarithm, and the density is √(2/π)·exp(−50)",
        ),
        Printed("mean", math.inf, "undefined", math.nan, diverges),
        Printed("variance", math.inf, "undefined", math.nan, diverges),
        Printed(
            "density at 0",
            ("halfcauchy.pdf", 0, 1),
            "support (0, ∞)",
            0,
            "the support includes 0, where the density is 2/(πγ)",
        ),
    ]


EXAMPLES = {"cauchit regression": cauchit_regression, "half-Cauchy": half_cauchy}


def render(document: str) -> bytes:
    """The CSV file of one document."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["example", "function", "args", "printed", "true", "status", "note"])
    for e in EXAMPLES[document]():
        function, *args = e.truth if isinstance(e.truth, tuple) else ("",)
        spelt = " ".join(map(spell, args))
        writer.writerow([e.label, function, spelt, e.printed, e.true(), e.status(), e.note])
    return text.getvalue().encode()


if __name__ == "__main__":
    for document, filename in DOCUMENTS.items():
        (DIRECTORY / filename).write_bytes(render(document))
        print(DIRECTORY / filename)
