import shlex
import shutil
import subprocess
from contextlib import closing
from importlib.resources import files

import numpy as np
import pytest
from screening import covered_and_failing

from cauchit_ref.validation import NoVerdictError, certify, cli
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.catalog.points import concatenate
from cauchit_ref.validation.targets import builtin
from cauchit_ref.validation.targets.opening import open_target
from cauchit_ref.validation.targets.protocol import Reply

OFFERED = ["cauchy.cdf", "halfcauchy.sf"]


# What each starter is saved as, and the commands that build and run it.
STARTERS = {
    "c": ("adapter.c", "cc -Wall -Wextra -Werror adapter.c -o adapter -lm", "./adapter"),
    "java": ("Adapter.java", "javac --release 8 -Xlint -Werror Adapter.java", "java Adapter"),
    "js": ("adapter.js", "", "node adapter.js"),
    "julia": ("adapter.jl", "", "julia --startup-file=no -O0 adapter.jl"),
    "r": ("adapter.R", "", "Rscript adapter.R"),
    "rust": ("adapter.rs", "rustc -D warnings adapter.rs", "./adapter"),
}


def starter(language):
    return (files(cli) / "templates" / f"starter.{language}").read_text()


def command_for(language, source, directory):
    file, build, run = STARTERS[language]
    if not shutil.which(program := (build or run).split()[0]):
        pytest.skip(f"{program} is not installed")
    (directory / file).write_text(source)
    subprocess.run(build, shell=True, cwd=directory, check=True)
    return f"(cd {shlex.quote(str(directory))} && {run})"


@pytest.mark.parametrize("language", STARTERS)
@np.errstate(all="ignore")
def test_each_starter_is_accurate_and_says_its_language(language, tmp_path):
    command = command_for(language, starter(language), tmp_path)
    with closing(open_target(command=command)) as target:
        target.start()
        assert target.language == language
        for function in map(CATALOG.get, OFFERED):
            batches = [region.points("float64", 20) for region in function.regions]
            args = concatenate(batches)
            covered, failing = covered_and_failing(target, function, args)
            assert (covered > 100, failing) == (True, [])
        (answers,) = target.evaluate(CATALOG["cauchy.entropy"], [(np.ones(1),)])
        assert answers.replies == [Reply.UNSUPPORTED]


def test_printing_too_few_digits_is_named(tmp_path):
    command = command_for("c", starter("c").replace("%.17g", "%g"), tmp_path)
    report = certify(command=command, functions="halfcauchy.sf")
    assert "double halfcauchy_sf(double x, double scale)" in report.results[0].findings[0].fix
    assert [result.findings[0].cause for result in report.results] == ["too few digits"] * 2


def test_only_a_thorough_run_gives_a_command_the_sweep(tmp_path):
    narrow_fault = "scale == 1 && x > 2.345 && x < 2.346 ? 0.5 : x < 0 ? 1"
    command = command_for("c", starter("c").replace("x < 0 ? 1", narrow_fault), tmp_path)
    options = {"functions": "halfcauchy.sf", "dtype": "float32"}
    assert certify(command=command, **options).passed
    report = certify(command=command, thorough=True, **options)
    assert not report.passed
    assert "--thorough" in report.command


def judge(command, **options):
    return certify(command=command, functions="cauchy.entropy", dtype="float64", **options)


def test_a_function_that_a_command_lacks_costs_few_lines(tmp_path):
    with pytest.raises(NoVerdictError, match="offers none"):
        judge(f"tee -a {tmp_path}/asked | sed s/.*/unsupported/")
    assert 0 < (tmp_path / "asked").read_text().count("\n") < 500


def test_a_command_that_says_what_it_offers_is_asked_nothing_else(tmp_path):
    command = f"tee -a {tmp_path}/asked | sed s/.*/1/ | grep . || echo offers cauchy.entropy"
    assert not certify(command=command, dtype="float64")
    assert set((tmp_path / "asked").read_text().split()[::3]) == {"cauchy.entropy"}
    with pytest.raises(NoVerdictError, match=r"did you mean cauchy\.entropy"):
        judge("echo offers cauchy.entorpy")


def test_a_command_may_offer_only_the_standard_parameters():
    script = '{ print ($3 == 1 ? "2.5310242469692907" : "unsupported") }'
    (result,) = judge(f"awk {shlex.quote(script)}").results
    assert (result.status, result.standard_only) == ("passed", True)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("sed '1s/.*/1/;1!s/.*/error/'", "raised"),
        ("sed s/.*/0x1p-1/", "inaccurate"),
        ("sed -n '1,5s/.*/1/p'", "crashed"),
        ("kill -SEGV $$", "crashed"),
        ("if read line; then exit 3; fi", "crashed"),
        ("if read line; then sleep 1000; fi", "timed out"),
        ("sleep 1000", "timed out"),
        ("setsid sleep 5 & sleep 1000", "timed out"),
        ("setsid sleep 5 & sed s/.*/1/", "inaccurate"),
    ],
)
def test_ways_to_fail(command, status):
    report = judge(command, timeout=0.5 if status == "timed out" else 4)
    assert (report.results[0].status, report.passed) == (status, False)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("no-such-program-anywhere", "cannot start.*not found"),
        ("sed s/.*/unsupported/", "offers none"),
        ("echo Welcome; sed s/.*/1/", "answer to 'cauchy.entropy float64 1' is 'Welcome'"),
        ("sed 's/.*/1/;p'", "answers to"),
        ("sed s/.*/error/", "every point of cauchy.entropy.*'cauchy.entropy DTYPE scale'"),
        ("yes 1", "far more than one number"),
    ],
)
def test_no_verdict(command, message):
    with pytest.raises(NoVerdictError, match=message):
        judge(command)


@pytest.mark.parametrize("script", [starter("r"), (files(builtin) / "r.R").read_text()], ids=len)
def test_r_asks_for_hex_floats(script, tmp_path):
    command = f"tee {tmp_path}/asked | {command_for('r', script, tmp_path)}"
    with closing(open_target(command=command)) as target:
        target.start()
        (answers,) = target.evaluate(CATALOG["cauchy.cdf"], [tuple(np.full((3, 1), 5e-324))])
    assert (tmp_path / "asked").read_text().split()[2:] == ["0x0.0000000000001p-1022"] * 3
    assert answers.values == [0.5]


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
def test_the_line_that_names_the_cause_is_kept():
    with pytest.raises(NoVerdictError, match="was: Error: Cannot find module 'left-out'"):
        judge("""node -e 'require("left-out")'""")


def test_a_command_that_never_answers_was_called_wrongly():
    with pytest.raises(NoVerdictError, match="without an answer"):
        certify(command="true", functions="cauchy.entropy")
