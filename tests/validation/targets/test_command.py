import shlex
import shutil
import subprocess
from contextlib import closing
from importlib.resources import files

import numpy as np
import pytest
from programs import IS_WINDOWS, compiled, has_ended, join, posix_shell, python_command
from screening import covered_and_failing

from cauchit_ref.validation import NoVerdictError, certify, cli
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.catalog.points import concatenate
from cauchit_ref.validation.targets import builtin
from cauchit_ref.validation.targets.opening import open_target
from cauchit_ref.validation.targets.protocol import Reply

OFFERED = ["cauchy.cdf", "halfcauchy.sf"]
EACH = "for n, line in enumerate(sys.stdin): "
CRASH = "import faulthandler; faulthandler._read_null()"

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


@posix_shell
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


def test_a_compiled_program_is_judged(tmp_path):
    program = compiled(files(cli) / "templates/starter.c", tmp_path)
    report = certify(command=join([program]), functions="halfcauchy.sf", dtype="float32")
    assert [result.status for result in report.results] == ["passed"]


@posix_shell
def test_printing_too_few_digits_is_named(tmp_path):
    command = command_for("c", starter("c").replace("%.17g", "%g"), tmp_path)
    report = certify(command=command, functions="halfcauchy.sf")
    assert "double halfcauchy_sf(double x, double scale)" in report.results[0].findings[0].fix
    assert [result.findings[0].cause for result in report.results] == ["too few digits"] * 2


@posix_shell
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
    source = f"log = open(sys.argv[0] + '.log', 'a')\n{EACH}log.write(line); print('unsupported')"
    with pytest.raises(NoVerdictError, match="offers none"):
        judge(python_command(source, tmp_path))
    assert 0 < next(tmp_path.glob("*.log")).read_text().count("\n") < 500


@posix_shell
def test_a_command_that_says_what_it_offers_is_asked_nothing_else(tmp_path):
    command = f"tee -a {tmp_path}/asked | sed s/.*/1/ | grep . || echo offers cauchy.entropy"
    assert not certify(command=command, dtype="float64")
    assert set((tmp_path / "asked").read_text().split()[::3]) == {"cauchy.entropy"}
    with pytest.raises(NoVerdictError, match=r"did you mean cauchy\.entropy"):
        judge("echo offers cauchy.entorpy")


def test_a_command_may_offer_only_the_standard_parameters(tmp_path):
    source = EACH + "print(2.5310242469692907 if line.split()[2] == '1' else 'unsupported')"
    (result,) = judge(python_command(source, tmp_path)).results
    assert (result.status, result.standard_only) == ("passed", True)


@pytest.mark.parametrize(
    ("source", "status"),
    [
        (EACH + "print('error' if n else 1)", "raised"),
        (EACH + "print('0x1p-1')", "inaccurate"),
        (EACH + "n < 5 and print(1)", "crashed"),
        (CRASH, "crashed"),
        (EACH + "sys.exit(3)", "crashed"),
        (EACH + "time.sleep(1000)", "timed out"),
        ("time.sleep(1000)", "timed out"),
    ],
)
def test_ways_to_fail(source, status, tmp_path):
    report = judge(python_command(source, tmp_path), timeout=0.5 if status == "timed out" else 20)
    assert (report.results[0].status, report.passed) == (status, False)


@pytest.mark.parametrize(
    ("rest", "status"), [(EACH + "print(1)", "inaccurate"), ("time.sleep(1000)", "timed out")]
)
def test_what_a_command_leaves_running_holds_nothing_up(rest, status, tmp_path):
    """Outside Windows, a process in a session of its own is out of reach."""
    source = f"""import subprocess
sleep = [sys.executable, "-S", "-c", "import os, time; os.write(2, b'.'); time.sleep(20)"]
left = [subprocess.Popen(sleep, start_new_session=each, stderr=-1) for each in (False, True)]
print(*(each.pid for each in left), file=open(sys.argv[0] + ".log", "a"), flush=True)
for each in left:
    each.stderr.read(1)  # on Windows, Python sets the position of our files as it starts
{rest}"""
    timeout = 2 if status == "timed out" else 15
    assert judge(python_command(source, tmp_path), timeout=timeout).results[0].status == status
    pids = [*map(int, next(tmp_path.glob("*.log")).read_text().split())]
    assert all(map(has_ended, pids if IS_WINDOWS else pids[::2]))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("sys.exit('no licence')", "cannot start.*no licence"),
        (EACH + "print('unsupported')", "offers none"),
        (f"print('Welcome')\n{EACH}print(1)", "answer to 'cauchy.entropy float64 1' is 'Welcome'"),
        (EACH + "print(1); print(1)", "answers to"),
        (EACH + "print('error')", "every point of cauchy.entropy.*'cauchy.entropy DTYPE scale'"),
        ("while True: print('1\\n' * 999)", "far more than one number"),
        ("", "without an answer"),
    ],
)
def test_no_verdict(source, message, tmp_path):
    with pytest.raises(NoVerdictError, match=message):
        judge(python_command(source, tmp_path))


def test_a_program_that_is_not_there_is_named():
    with pytest.raises(NoVerdictError, match=r"cannot start.*was: .*no-such-program"):
        judge("no-such-program")


@posix_shell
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
        judge(join(["node", "-e", "require('left-out')"]))


@pytest.mark.parametrize("key", ["x, loc, scale", "x, scale", "x, loc"])
def test_a_command_that_remembers_its_last_answer_is_given_nearly_the_same_line(key, tmp_path):
    program = f"""from math import atan2, nan, pi
last = None
for line in sys.stdin:
    x, loc, scale = map(float, line.split()[2:])
    if last != (last := ({key})) or not 0 < abs(x) < 1 or scale not in (1, 2, 2 + 2**-17):
        value = atan2(scale, loc - x) / pi if scale > 0 else nan
    print(value)"""
    command = python_command(program, tmp_path)
    report = certify(command=command, functions="cauchy.cdf", dtype="float64")
    assert report.passed == (key == "x, loc, scale")
