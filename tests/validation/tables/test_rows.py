"""What a table holds: true values, in a telling order, with the tolerances of certify."""

import csv
import functools
import io
import json
import math
import struct
from decimal import Decimal
from itertools import islice

import mpfr_reference
import numpy as np
import pytest

from cauchit_ref.validation import evaluate, golden, table
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.catalog.pitfalls import _PITFALLS
from cauchit_ref.validation.catalog.points import concatenate
from cauchit_ref.validation.spelling import parse
from cauchit_ref.validation.tables.selection import inputs
from cauchit_ref.validation.targets.builtin import stable, textbook
from tools.mutants import caught_at, mutants

every_table = pytest.mark.parametrize(
    ("name", "dtype"), [(name, dtype) for name in CATALOG for dtype in ("float64", "float32")]
)


@functools.cache
def checker(name, dtype, n=30):
    """The `check` function of the table in Python."""
    module = {}
    exec(table(name, dtype=dtype, n=n).render("python"), module)
    return module["check"]


def scalar(formulas, name, dtype):
    def call(*args):
        with np.errstate(all="ignore"):
            return getattr(formulas, CATALOG[name].identifier)(*np.array([args], dtype).T)[0]

    return call


@every_table
def test_values_agree_with_mpfr(name, dtype):
    for row in table(name, dtype=dtype, n=60):
        assert row.value.hex() == mpfr_reference.rounded(name, *row.args, dtype=dtype).hex(), row
        if row.true.is_finite() and not (".ilog" in name and row.args[0] < -1e5):
            assert row.true == Decimal(f"{mpfr_reference.value(name, *row.args):.39e}"), row
        assert row.reason.isascii()


@every_table
def test_the_worked_examples_open_a_table_and_every_source_follows(name, dtype):
    assert len(list(table(name, dtype=dtype))) == 30
    rows = list(table(name, dtype=dtype, n=60))
    sources = {row.reason.partition(":")[0] for row in rows}
    if name == "halfcauchy.entropy":
        sources.add("special values")  # its only one, scale 1, is a worked example
    assert sources >= {"close to a tie", *(region.name for region in CATALOG[name].regions)}
    assert "known pitfall" in sources or name.endswith("entropy")
    examples = [row.args for row in golden.load() if row.function == name]
    expected = list(dict.fromkeys(map(tuple, np.array(examples, dtype).tolist())))
    assert [row.args for row in rows[: len(expected)]] == expected


@np.errstate(all="ignore")
def test_the_default_rows_catch_the_mutants_that_the_fixed_points_do():
    @functools.cache
    def points(name):
        rows = [args for args, _ in islice(inputs(CATALOG[name], "float64"), 30)]
        fixed = concatenate(region.points("float64", 200) for region in CATALOG[name].regions)
        return tuple(np.array(rows).T.copy()), fixed

    caught = [[caught_at(m, args).any() for args in points(m.function.name)] for m in mutants(3)]
    by_rows, by_fixed_points = np.sum(caught, axis=0)
    assert by_rows >= by_fixed_points > 300


def test_a_scope_and_a_waiver_leave_their_rows_out():
    def first_arguments(*options):
        return [abs(x) for (x, *_), _ in islice(inputs(CATALOG["halfcauchy.ppf"], *options), 200)]

    assert min(first_arguments("float32", "everyday")) > 9e-4
    assert any(1e-43 < x < 1e-39 for x in first_arguments("float32"))
    assert not any(1e-43 < x < 1e-39 for x in first_arguments("float32", "all", ["subnormals"]))
    everything = [args for args, _ in inputs(CATALOG["cauchit.link"], "float16", "everyday")]
    assert 9000 < len(everything) < 11000


@every_table
def test_the_recommended_formula_passes(name, dtype):
    checker(name, dtype, 150)(scalar(stable, name, dtype))


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("name", [n for n, f in CATALOG.items() if hasattr(textbook, f.identifier)])
def test_the_textbook_formula_fails(name, dtype):
    if name in ("halfcauchy.cdf", "cauchy.entropy", "halfcauchy.entropy"):
        checker(name, dtype)(scalar(textbook, name, dtype))  # here the textbook is right
    else:
        with pytest.raises(AssertionError, match="known pitfall"):
            checker(name, dtype)(scalar(textbook, name, dtype))


@every_table
def test_an_ignored_parameter_fails(name, dtype):
    function, right = CATALOG[name], scalar(stable, name, dtype)
    for parameter in function.parameters:
        if name.endswith("ppf_dscale") or (name, parameter) == ("cauchy.ppf_dp", "loc"):
            continue  # the true value ignores it too
        i = function.arguments.index(parameter)
        with pytest.raises(AssertionError, match="rows fail"):
            checker(name, dtype)(
                lambda *a, i=i, p=parameter: right(*a[:i], float(p == "scale"), *a[i + 1 :])
            )


def test_pitfalls_name_real_functions():
    assert {name for pitfall in _PITFALLS for name in pitfall.functions.split()} <= set(CATALOG)


def test_a_short_table_starts_a_long_one_and_no_row_repeats():
    long = table("cauchit.link", dtype="float32", n=3000)
    assert len({struct.pack("d", *row.args) for row in long}) == 3000
    assert long.render().startswith(table("cauchit.link", dtype="float32", n=1100).render())


def test_rows_are_streamed():
    class Full(io.StringIO):
        def write(self, text):
            if super().write(text) and self.tell() > 10_000:
                raise OSError("full")

    for format in ("csv", "json"):
        with pytest.raises(OSError, match="full"):
            table("cauchy.cdf", n=1_000_000).write(Full(), format)


@pytest.mark.parametrize("name", ["cauchy.ppf", "cauchit.change", "halfcauchy.entropy"])
@pytest.mark.parametrize("format", ["csv", "json"])
def test_data_formats_read_back(name, format):
    reference = table(name, n=200)
    text = reference.render(format)
    if format == "csv":
        assert text.startswith("function,dtype,x,x1,loc,scale,value,hex,true,max_ulp,reason\n")
        records = list(csv.DictReader(io.StringIO(text)))
    else:
        records = json.loads(text, parse_constant=pytest.fail)["rows"]
    for row, record in zip(reference, records, strict=True):
        columns = (*reference.function.columns, "value", "hex", "max_ulp")
        numbers = [parse(str(record[column])).hex() for column in columns]
        assert numbers == [x.hex() for x in (*row.args, row.value, row.value, row.max_ulp)]
        assert Decimal(record["true"]) == row.true or math.isnan(row.value)
        assert record["reason"] == row.reason


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: table("cauchy.cfd"), "did you mean cauchy.cdf"),
        (lambda: table("cauchy.cdf", n=0), "from 1 to 1,000,000 rows"),
        (lambda: table("cauchy.cdf", n=10**9), "from 1 to 1,000,000 rows"),
        (lambda: table("cauchy.cdf", dtype="float8"), "float8"),
        (lambda: table("cauchy.cdf").render("go"), "'go'"),
    ],
)
def test_bad_requests(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("make", [table, evaluate])
def test_a_pattern_does_not_stand_for_its_first_match(make):
    with pytest.raises(ValueError, match="there is no function"):
        make("cauchy.*")
