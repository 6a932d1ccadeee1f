import ctypes.util
import shlex
import shutil
import subprocess

import numpy as np
import pytest

from cauchit_ref import cauchy
from cauchit_ref.validation import NoVerdictError, certify
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.targets.protocol import Reply
from cauchit_ref.validation.targets.shared_library import load, parse_binds

pytestmark = pytest.mark.usefixtures("quick_search")

GSL = ctypes.util.find_library("gsl")
SOURCE = """
#include <math.h>
#include <stdlib.h>
double tail(int lower, double scale, double x, int logarithm, double loc) {
    double p = atan2(scale, lower ? loc - x : x - loc) / M_PI;
    return logarithm ? log(p) : p;
}
float difference(float x, float loc, float scale) { return x - loc * scale; }
double dies(double x) { abort(); }
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("cc is not installed")
    path = tmp_path_factory.mktemp("library") / "libmine.so"
    command = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", path, "-lm"]
    subprocess.run(command, input=SOURCE, text=True, check=True)
    return str(path)


def ask(library, binds, dtype="float64"):
    args = tuple(np.array([[5], [3], [4]], dtype))
    (answers,) = load(library, parse_binds(binds)).evaluate(CATALOG["cauchy.sf"], [args])
    return answers.values[0] if answers.replies[0] == Reply.VALUE else None


def test_arguments_go_in_the_order_written_among_constants(library):
    got = ask(library, ["cauchy.sf=tail(int 0, scale, x, int 1, loc)"])
    assert got == pytest.approx(cauchy.logsf(5.0, loc=3, scale=4), rel=1e-15)
    assert ask(library, ["cauchy.sf = float difference(x, loc, 0.5)"], "float32") is None
    assert ask(library, ["cauchy.sf=tail(int 0, scale, x, int 0, 0)"]) is None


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
        (["cauchy.cdf=tale(x)"], "libmine.so has no symbol tale"),
    ],
)
def test_a_bad_bind_is_named(library, binds, message):
    with pytest.raises(NoVerdictError, match=message):
        load(library, parse_binds(binds))


def test_a_missing_library_is_named():
    with pytest.raises(NoVerdictError, match=r"cannot load the library libnowhere\.so"):
        certify(library="libnowhere.so", bind="cauchy.cdf=f(x)")
