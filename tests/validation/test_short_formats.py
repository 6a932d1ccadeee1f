"""float16 and bfloat16: a reference that rounds once, every input, and each way in."""

import io
import math
from fractions import Fraction

import numpy as np
import pytest

from cauchit_ref import oracle
from cauchit_ref.validation import NoVerdictError, certify, evaluate, table
from cauchit_ref.validation.catalog import CATALOG, FORMATS, choose
from cauchit_ref.validation.catalog.points import same
from cauchit_ref.validation.spelling import parse, parse_column
from cauchit_ref.validation.tables.inputs import write_csv
from cauchit_ref.validation.targets.builtin import stable

each_dtype = pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
pytestmark = pytest.mark.usefixtures("quick_search")


@pytest.mark.parametrize("fmt", FORMATS.values(), ids=FORMATS)
def test_each_record_describes_its_dtype(fmt):
    assert (fmt.name, fmt.bits, fmt.precision) == (
        fmt.dtype.name,
        fmt.info.bits,
        fmt.info.nmant + 1,
    )


@each_dtype
def test_both_sides_of_every_tie_round_once(dtype):
    fmt = FORMATS[dtype]
    ranks = np.arange(fmt.rank(math.inf))
    below = fmt.at_rank(ranks).astype(np.float64)
    ties = below + fmt.ulp(below) / 2
    assert fmt.is_tie(ties).all()
    assert not fmt.is_tie(np.append(below, [np.inf, np.nan])).any()
    for values, nearest in (
        (np.nextafter(ties, 0), ranks),
        (ties, ranks + ranks % 2),
        (np.nextafter(ties, np.inf), ranks + 1),
    ):
        assert np.array_equal(fmt.rank(values), nearest)
        assert np.array_equal(fmt.rank(-values), -nearest)


@each_dtype
def test_text_beside_a_tie_rounds_once(dtype):
    eps = float(FORMATS[dtype].info.eps)
    text = f"{1 + eps / 2:.25f}1"
    assert parse(text, dtype) == parse_column([text], dtype)[0] == 1 + eps


@pytest.mark.parametrize(
    ("name", "dtype"), [("cauchit.inverse", "bfloat16"), ("halfcauchy.ppf", "float16")]
)
@np.errstate(all="ignore")
def test_the_reference_is_the_oracles_at_every_input(name, dtype):
    function = CATALOG[name]
    args = function.regions_in(dtype)[-1].points(dtype)
    assert len(np.unique(args[0].view(np.uint16))) > 63_000
    points = zip(*(arg.tolist() for arg in args), strict=True)
    expected = [oracle.rounded(name, *point, dtype=dtype) for point in points]
    assert same(function.kernel(*args).astype(np.float64), np.array(expected)).all()


def test_a_value_that_float64_rounds_to_a_tie_is_not_rounded_again():
    # The value is -2d/(1 + d²) for d = x - loc: 2⁻⁸⁰ short of a tie whose even side is beyond it.
    fmt, function = FORMATS["bfloat16"], CATALOG["cauchy.logpdf_dx"]
    point = (2.0**-40, -3 * 2.0**-48, 1.0)
    assert fmt.round(function.kernel(*point)) == -(2.0**-39) * (1 + 4 / 256)
    assert function.kernel(*fmt.round(point)[:, None]) == -(2.0**-39) * (1 + 2 / 256)


@each_dtype
def test_a_fault_at_one_input_is_found(dtype):
    culprit = FORMATS[dtype].round(-1234.5)

    def cdf(x, loc, scale):
        return np.where((x == culprit) & (loc == 0), 0, stable.cauchy_cdf(x, loc, scale))

    result = certify({"cauchy.cdf": cdf}, dtype=dtype).result("cauchy.cdf", dtype)
    assert result.exhaustive
    assert result.status == "inaccurate"
    assert {each.worst.args[0] for each in result.findings if each.in_range} == {float(culprit)}


@each_dtype
@pytest.mark.parametrize("target", ["self", stable])
def test_right_targets_pass(target, dtype):
    assert certify(target, functions=["halfcauchy.logpdf", "cauchy.isf"], dtype=dtype).passed


def test_they_are_judged_only_when_asked_for():
    assert [dtype for _, dtype in choose(["cauchy.cdf"], None)] == ["float64", "float32"]


@each_dtype
@np.errstate(all="ignore")
def test_a_filled_file_of_inputs_has_every_input(dtype, tmp_path):
    function, text = CATALOG["cauchit.link"], io.StringIO()
    write_csv([(function, dtype)], text)
    header, *lines = text.getvalue().splitlines()
    values = function.kernel(parse_column([line.split(",")[2] for line in lines], dtype))
    rows = (f"{line}{value}" for line, value in zip(lines, values.tolist(), strict=True))
    (tmp_path / "results.csv").write_text("\n".join([header, *rows]))
    report = certify(results=tmp_path / "results.csv", dtype=dtype, max_ulp=0.5)
    assert report.passed
    assert report.result("cauchit.link", dtype).exhaustive


def test_eval_and_tables():
    assert evaluate("cauchy.logpdf", 300, dtype="float16").nearest == -12.5546875
    assert evaluate("cauchy.cdf", -300, dtype="bfloat16").nearest == 139 / 2**17
    for row in table("cauchy.cdf", dtype="bfloat16", n=100):
        if math.isfinite(row.value):
            assert row.value == oracle.nearest(Fraction(row.true), "bfloat16")
    with pytest.raises(NoVerdictError, match="only 63,491 inputs"):
        table("cauchit.link", dtype="float16", n=2**16)


def test_an_infinity_is_near_only_to_a_value_that_almost_overflows():
    fmt = FORMATS["bfloat16"]
    assert fmt.error_at_overflow(-np.inf, Fraction(-90)) == np.inf
    assert fmt.error_at_overflow(np.inf, Fraction(float(fmt.info.max))) == 1
