"""Each language's table is compiled without warnings and run by a driver in that language."""

import functools
import math
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from jinja2 import Template

from cauchit_ref.validation import table
from cauchit_ref.validation.spelling import parse

WARNINGS = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"
# The format, the suffix of its tables, the driver, and the commands that run it.
TOOLCHAINS = {
    "gcc": ("c", "h", "main.c", [f"gcc -std=c99 {WARNINGS} main.c -lm -o main", "./main"]),
    "clang": ("c", "h", "main.c", [f"clang -std=c11 {WARNINGS} main.c -lm -o main", "./main"]),
    "g++": ("c", "h", "main.c", [f"g++ -x c++ {WARNINGS} main.c -o main", "./main"]),
    "rustc": ("rust", "rs", "main.rs", ["rustc --edition 2021 -D warnings main.rs", "./main"]),
    "python": ("python", "py", "main.py", ["python -S -W error main.py"]),
    "node": ("js", "mjs", "main.mjs", ["node main.mjs"]),
    "Rscript": ("r", "R", "main.R", ["Rscript --vanilla main.R"]),
    "javac": (
        "java",
        "java",
        "Main.java",
        ["javac --release 8 -Xlint:all,-auxiliaryclass -Werror *.java", "java Main"],
    ),
    "julia": ("julia", "jl", "main.jl", ["julia --startup-file=no -O0 main.jl"]),
}
NAMES = ["cauchy.cdf", "cauchit.link", "cauchit.change", "halfcauchy.logpdf"]
TABLES = [table(name, dtype=dtype, n=200) for name in NAMES for dtype in ("float64", "float32")]
TABLES += [table("cauchy.cdf", dtype=dtype, n=40) for dtype in ("float16", "bfloat16")]
SEVERAL = table("halfcauchy.cdf", "halfcauchy.entropy", n=60, waive="ends")
# What a half-Cauchy cdf returns at infinity and below 0, and whether that passes.
WAIVED = {("NAN", "0.0"): "passes", ("0.5", "0.0"): "fails", ("1.0", "NAN"): "fails"}
COMPARISONS = {
    ("float64", "1.0000000000000007", "1.0"): 3,
    ("float64", "1.9999999999999996", "1.9999999999999998"): 1,
    ("float64", "1.7976931348623155e308", "1.7976931348623157e308"): 1,
    ("float64", "9.8813129168249309e-324", "-0.0"): 2,
    ("float64", "0.0", "-1.4821969375237396e-323"): 3,
    ("float64", "-0.0", "0.0"): 0,
    ("float64", "NAN", "NAN"): 0,
    ("float64", "NAN", "1.0"): math.inf,
    ("float64", "1.0", "NAN"): math.inf,
    ("float64", "INFINITY", "INFINITY"): 0,
    ("float64", "-INFINITY", "INFINITY"): math.inf,
    ("float64", "1.7976931348623157e308", "INFINITY"): math.inf,
    ("float32", "-1.0000002384185791", "-1.0"): 2,
    ("float32", "0.0", "2.8025969286496341e-45"): 2,
    ("float16", "1.001953125", "1.0"): 2,
    ("float16", "0.0", "1.1920928955078125e-07"): 2,
    ("bfloat16", "306.0", "300.0"): 3,
}


@functools.cache
def source(reference, format):
    return reference.render(format)


@pytest.fixture(scope="module")
def literals():
    return [x.hex() for reference in TABLES for row in reference for x in (*row.args, row.value)]


@pytest.mark.parametrize("tool", TOOLCHAINS)
def test_language(tool, literals, tmp_path):
    if tool != "python" and not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    format, suffix, driver, commands = TOOLCHAINS[tool]
    tables = []
    for reference in TABLES:
        (function,) = reference.functions
        stem = f"{function.identifier}_{reference.dtype}"
        (tmp_path / f"{stem}.{suffix}").write_text(source(reference, format), "ascii")
        fields, camel = [*function.arguments, "expected"], stem.title().replace("_", "")
        tables.append(SimpleNamespace(stem=stem, camel=camel, count=len(reference), fields=fields))
    (tmp_path / f"halfcauchy_float64.{suffix}").write_text(source(SEVERAL, format), "ascii")
    template = Template((Path(__file__).parent / "drivers" / f"{driver}.jinja").read_text())
    main = template.render(tables=tables, comparisons=COMPARISONS, waived=WAIVED)
    (tmp_path / driver).write_text(main + "\n")
    for command in commands:
        line = command.replace("python", shlex.quote(sys.executable))
        result = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr

    def printed(label):
        lines = (line.split() for line in result.stdout.splitlines())
        return [words[1] for words in lines if words[:1] == [label]]

    assert [parse(text).hex() for text in printed("literal")] == literals
    assert [parse(text) for text in printed("error")] == list(COMPARISONS.values())
    assert printed("waived") == list(WAIVED.values())
    assert printed("stable") == ["passes"] * 2
    assert printed("textbook") == ["fails"] * 2
    assert "(known pitfall: 1/2 + atan(x)/pi cancels)" in result.stdout + result.stderr
    if tool not in ("gcc", "clang"):
        # Refusing an argument is right outside the domain, and only there.
        assert printed("strict") == ["passes"] * 2
        assert printed("timid") == ["fails"] * 2


def test_the_c_table_survives_boosts_exceptions(tmp_path):
    if not (shutil.which("g++") and Path("/usr/include/boost/math").is_dir()):
        pytest.skip("g++ or Boost.Math is not installed")
    (tmp_path / "table.h").write_text(source(TABLES[0], "c"))
    (tmp_path / "main.cpp").write_text("""
        #include <boost/math/distributions/cauchy.hpp>
        #include "table.h"
        int main() {
            return cauchy_cdf_float64_check([](double x, double loc, double scale) {
                return cdf(boost::math::cauchy(loc, scale), x);
            }) > 20;
        }
    """)
    done = subprocess.run("g++ main.cpp && ./a.out", shell=True, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert b"threw" not in done.stderr


@pytest.mark.skipif(not shutil.which("javac"), reason="javac is not installed")
def test_a_long_java_table_is_within_the_limits_on_methods_and_strings(tmp_path):
    (tmp_path / "table.java").write_text(table("cauchy.pdf", n=3000).render("java"))
    subprocess.run(["javac", "table.java"], cwd=tmp_path, check=True)


def test_r_is_given_no_decimal_to_misread():
    rows = re.findall(r"args = c\((.*)\), expected = (.*?),", source(TABLES[0], "r"))
    numbers = [number for args, value in rows for number in (*args.split(", "), value)]
    assert len(numbers) == 4 * len(TABLES[0])
    # R divides by a power of two, which must not overflow.
    exact = r"-?(Inf|NaN|0x[01](\.[\da-f]+)?p(?!-102[3-9]|-10[3-9]\d)[+-]\d+)"
    assert all(re.fullmatch(exact, number) for number in numbers)
