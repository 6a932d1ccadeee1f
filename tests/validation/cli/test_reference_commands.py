"""`eval`, `table` and `list`, as they are typed."""

import contextlib
import io
import math
import os
import shlex
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cauchit_ref import oracle
from cauchit_ref.validation import certify, cli, evaluate, table
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.cli import options
from cauchit_ref.validation.spelling import is_exact, parse
from cauchit_ref.validation.targets import formulas
from cauchit_ref.validation.targets.builtin import BUILT_IN

COMMAND = [sys.executable, "-c", "from cauchit_ref.validation.cli import main; main()"]


def run(*words):
    """Return the exit status, output and errors. A traceback propagates and fails the test."""
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["cauchit-ref", *words]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as stop,
    ):
        cli.main()
    return stop.value.code, out.getvalue(), err.getvalue()


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("cauchit.inverse 1.5", "true       0.812832958189001183813747252435\n"),
        ("cauchit.inverse 1.5", "nearest    0.81283295818900114 = 0x1.a02ba43910bd7p-1\n"),
        ("cauchit.inverse 1.5 --digits 6", " 0.812833\n"),
        ("cauchit.inverse -1e300", "3.18309886183790654824983265804e-301"),
        ("cauchit.inverse -inf", "true       0\n"),
        ("cauchit.inverse -0x1p0", "true       0.25\n"),
        ("cauchit.inverse -- -1", "true       0.25\n"),
        ("cauchit.inverse 1e20", "strictly below 1"),
        ("cauchit.change -1 -Infinity", "true       -0.25\n"),
        ("cauchy.cdf -.5 --loc -3 --scale 2.5", "true       0.75\n"),
        ("--scale 2 halfcauchy.ppf 0.5", "true       2\n"),
        ("cauchy.entropy", "2.5310242469692907"),
        ("halfcauchy.entropy 2", "2.5310242469692907"),
        ("halfcauchy.entropy --scale 2", "2.5310242469692907"),
        ("halfcauchy.pdf -1", "true       0\n"),
        ("halfcauchy.ppf 0x1.fffffffffffffp-1", "condition  9.01e+15\n"),
        ("cauchit.link 0.9999 --dtype float32", "'0.9999' is not a float32; used 0.99989998340606"),
        ("cauchit.inverse 1e999", "'1e999' is not a float64; used Infinity"),
        ("cauchit.link 0.25 --got -1", "0 ULP, correctly rounded"),
        ("cauchit.link 0.25 --got -0x1.0000000000003p0", "3 ULP, not correctly rounded"),
        ("cauchit.link 0 --got -1.6e16", "inf ULP, not correctly"),
        ("cauchy.ppf .75 --loc 1 --scale 0x1p-53 --got 1", "0.5 ULP, correctly"),
        ("cauchy.ppf .75 --loc 1 --scale 0x1p-53 --got 1.0000000000000002", "0.5 ULP, not"),
    ],
)
def test_eval(line, shown):
    status, out, err = run("eval", *line.split())
    assert (status, err) == (0, "")
    assert shown in out


def test_eval_has_no_note_on_an_exact_float():
    assert "note" not in run("eval", "cauchy.cdf", "0.5", "--scale", "0x1.8p1")[1]


def test_eval_prints_10000_digits_on_one_line():
    true = run("eval", "cauchy.entropy", "--digits", "10000")[1].splitlines()[1].split()[1]
    assert true == str(oracle.digits("cauchy.entropy", 1.0, digits=10_000))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("eval halfcauchy.cfd 1", "did you mean halfcauchy.cdf?"),
        ("eval cauchit.link 1.5", "0 <= p <= 1"),
        ("eval cauchy.cdf 1 --scale -2", "scale positive and finite"),
        ("eval cauchy.cdf 1 --scale 1e-60 --dtype float32", "scale=0) is outside the domain"),
        ("eval cauchy.cdf 1 --loc inf", "loc finite"),
        ("eval cauchy.cdf nan", "x=NaN"),
        ("eval halfcauchy.cdf 1 2", "give scale by name"),
        ("eval halfcauchy.cdf 1 --loc 2", "has no loc"),
        ("eval cauchit.change 1", "takes two numbers"),
        ("eval cauchy.entropy 1 --scale 2", "its scale once"),
        ("eval cauchy.cdf 0,5", "X: '0,5' is not a number"),
        ("eval cauchy.cdf 1 --got half", "--got: 'half' is not a number"),
        ("eval cauchy.cdf 1 --scael 2", "no option '--scael'"),
        ("eval cauchy.cdf 1 --digits 10001", "from 1 to 10,000"),
        ("table Cauchy_pdf", "did you mean cauchy.pdf?"),
        ("table cauchy.pdf -n 0", "from 1 to 1,000,000"),
        ("table cauchy.pdf --format go", "'go'"),
        ("formula cauchy.pdf --language go", "'go'; use c, java, jax, js, julia, python, r, rust"),
        ("formula cauchy.sample --language c", "no fixed values"),
        ("formula cauchy.pdf --language r --dtype float32", "R has no float32"),
        ("formula cauchy.pdf --language c --dtype float16", "float64 or float32"),
        ("certify stable --language go", "'go'"),
    ],
)
def test_refusals(line, message):
    status, out, err = run(*line.split())
    assert (status, out) == (2, "")
    assert message in err


PIECES = [*"0123456789+-.eEpPxX_, \n\x00٣²−", "0x", "inf", "nan", "9" * 9, "1" * 5000, "e-", "p-"]


@settings(derandomize=True, deadline=None, max_examples=250)
@given(
    st.lists(st.sampled_from(PIECES), max_size=7).map("".join) | st.text(max_size=6),
    st.sampled_from([[], ["1", "--loc"], ["1", "--scale"], ["1", "--got"], ["1", "--digits"]]),
    st.sampled_from(["float64", "float32"]),
)
@example("1e999999999", [], "float32")
@example("-0x1p-999999999", [], "float64")
@example("0x" + "f" * 100_000 + "p-400000", [], "float32")
@example("0." + "3" * 100_000, [], "float32")
@example("1" * 100_000 + "x", [], "float64")
def test_any_text_gives_an_answer_or_a_clear_error(text, before, dtype):
    status, out, err = run("eval", "--dtype", dtype, "cauchy.logcdf", *before, text)
    assert (status, bool(out), bool(err)) in [(0, True, False), (2, False, True)]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.integers(1, 2**25), st.integers(-175, 105), st.sampled_from([-1, 0, 1]))
def test_text_next_to_a_float32_tie_is_rounded_once(mantissa, exponent, side):
    scaled = int(mantissa * Fraction(2) ** exponent * 10**200) + side
    value = parse(f"{scaled}e-200", "float32")
    assert value == oracle.nearest(Fraction(scaled, 10**200), "float32")
    assert is_exact(f"{scaled}e-200", value) == (
        math.isfinite(value) and Fraction(value) == Fraction(scaled, 10**200)
    )


def test_evaluate_rounds_its_arguments_to_the_dtype():
    answer = evaluate("halfcauchy.ppf", 0.9999, scale=2.5, dtype="float32")
    assert answer.args == {"p": 0.9998999834060669, "scale": 2.5}
    assert answer.nearest == oracle.nearest(Fraction(answer.true), "float32")


def test_list_shows_every_function_and_target():
    status, out, _ = run("list")
    assert status == 0
    assert all(f"{f.name}(" in out and f.definition in out for f in CATALOG.values())
    assert all(f"  {name} " in out for name in BUILT_IN)
    assert max(map(len, out.splitlines())) <= 80


def test_the_command_in_the_header_gives_the_same_bytes_in_another_process():
    terms = {"dtype": "float32", "n": 77, "scope": "tails", "waive": "ends"}
    text = table("halfcauchy.logsf", "*.sf", **terms).render("rust")
    words = shlex.split(next(line for line in text.splitlines() if "cauchit-ref table" in line))[2:]
    environment = os.environ | {"PYTHONHASHSEED": "7", "CAUCHIT_REF_ISA": "baseline", "LC_ALL": "C"}
    assert subprocess.check_output([*COMMAND, *words], env=environment) == text.encode()


def test_the_help_names_every_language():
    assert options.LANGUAGES.split("|") == list(formulas.LANGUAGES)


def test_a_closed_pipe_ends_a_table_quietly():
    command = [*COMMAND, "table", "cauchy.cdf", "-n", "1000000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"function,")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("suffix", ["c", "js", "R"])
def test_the_starters_are_the_adapters_that_the_tests_run(suffix):
    example = Path(__file__).parents[3] / "examples" / f"adapter.{suffix}"
    assert run("adapter", suffix) == (0, example.read_text(), "")


def test_the_python_starter_passes():
    exec(run("adapter", "python")[1], defined := {})
    assert certify(SimpleNamespace(**defined), dtype="float32").passed
