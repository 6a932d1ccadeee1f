import ctypes.util
import shlex
from pathlib import Path

import numpy as np
import pytest
from programs import compiled

from cauchit_ref import cauchy
from cauchit_ref.validation import NoVerdictError, certify
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.targets.protocol import Reply
from cauchit_ref.validation.targets.shared_library import load, parse_binds

pytestmark = pytest.mark.usefixtures("quick_search")

GSL = ctypes.util.find_library("gsl")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    source = Path(__file__).with_name("library.c")
    return compiled(source, tmp_path_factory.mktemp("library"), shared=True)


def ask(library, binds, dtype="float64"):
    args = tuple(np.array([[5], [3], [4]], dtype))
    (answers,) = load(library, parse_binds(binds)).evaluate(CATALOG["cauchy.sf"], [args])
    return answers.values[0] if answers.replies[0] == Reply.VALUE else None


def test_arguments_go_in_the_order_written_among_constants(library):
    got = ask(library, ["cauchy.sf=tail(int 0, scale, x, int 1, loc)"])
    assert got == pytest.approx(cauchy.logsf(5.0, loc=3, scale=4), rel=1e-15)
    assert ask(library, ["cauchy.sf = float difference(x, loc, 0.5)"], "float32") is None
    assert ask(library, ["cauchy.sf=tail(int 0, scale, x, int 0, 0)"]) is None


@pytest.mark.parametrize("order", ["rrrriiii", "iiiirrrr", "riririri", "iriririr"])
@pytest.mark.parametrize(("real", "dtype"), [("double", "float64"), ("float", "float32")])
def test_each_argument_reaches_its_place(library, order, real, dtype):
    """Windows passes arguments by position, and other systems by type."""
    words = {"r": iter(["x", "loc", "2", "scale"]), "i": iter([f"int {n}" for n in (1, -6, 7, 6)])}
    digits = {"r": iter([5, 3, 2, 4]), "i": iter([1, -6, 7, 6])}
    bind = f"cauchy.sf={real} {real}_{order}({', '.join(next(words[kind]) for kind in order)})"
    assert ask(library, [bind], dtype) == np.polyval([next(digits[kind]) for kind in order], 8)


def test_the_constants_are_those_of_the_librarys_own_file(library):
    assert np.pi in load(library, parse_binds(["cauchy.cdf=dies(x)"])).constants


def test_a_function_of_floats_serves_float32_alone(library):
    narrow = "cauchy.sf=float difference(x, loc, scale)"
    both = ["cauchy.sf=tail(int 0, scale, x, int 0, loc)", narrow]
    assert ask(library, [narrow]) is None
    assert ask(library, [narrow], "float32") == ask(library, both, "float32") == -7
    assert ask(library, both) == pytest.approx(cauchy.sf(0.5), rel=1e-15)


def test_a_crash_costs_only_that_function(library):
    binds = ["cauchy.cdf=dies(x)", "cauchy.sf=tail(int 0, 1, x, int 0, 0)"]
    report = certify(library=library, bind=binds, dtype="float32")
    assert report.result("cauchy.cdf", "float32").status == "crashed"
    assert "Segmentation fault" in report.result("cauchy.cdf", "float32").detail
    assert " at x=0.5" in report.result("cauchy.cdf", "float32").detail
    assert report.result("cauchy.sf", "float32").status == "passed"


@pytest.mark.skipif(not GSL, reason="GSL is not installed")
def test_gsl():
    bind = "cauchy.cdf=gsl_cdf_cauchy_P(x, scale)"
    report = certify(library=GSL, bind=bind, dtype="float64")
    result = report.result("cauchy.cdf")
    assert result.regions["everyday"] < 16
    assert not result.standard_only
    assert "double gsl_cdf_cauchy_P(double x, double scale)" in report.notes[0]
    assert shlex.split(report.command)[2:6] == ["--library", GSL, "--bind", bind]


@pytest.mark.parametrize(
    ("binds", "message"),
    [
        ([], "needs --bind"),
        (["tail"], "'tail': it should be NAME=SYMBOL"),
        (["cauchy.cfd=tail(x)"], "did you mean cauchy.cdf"),
        (["cauchy.cdf=tail(scale)"], "does not pass x"),
        (["cauchy.cdf=tail(x, a)"], r"'a' is not an argument of cauchy.cdf\(x, loc, scale\)"),
        (["halfcauchy.cdf=tail(x, loc)"], "'loc' is not an argument"),
        (["cauchy.cdf=tail(x, 1, 2, 3, 4)"], "the limit is 4"),
        (["cauchy.cdf=tail(x)"] * 2, "twice"),
        (["cauchy.cdf=tale(x)"], r"library\.\w+ has no symbol tale"),
    ],
)
def test_a_bad_bind_is_named(library, binds, message):
    with pytest.raises(NoVerdictError, match=message):
        load(library, parse_binds(binds))


def test_a_missing_library_is_named():
    with pytest.raises(NoVerdictError, match=r"cannot load the library libnowhere\.so"):
        certify(library="libnowhere.so", bind="cauchy.cdf=f(x)")
