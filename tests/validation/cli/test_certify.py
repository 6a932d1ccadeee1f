import io
import json
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from programs import IS_WINDOWS

from cauchit_ref.validation import table

COMMAND = [sys.executable, "-c", "from cauchit_ref.validation.cli import main; main()"]
SMALL = ["--function", "halfcauchy.sf", "--dtype", "float32"]


@pytest.fixture(autouse=True)
def in_scratch_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words, **options):
    return subprocess.run([*COMMAND, *words], capture_output=True, text=True, **options)


def test_exit_status_files_and_the_command_that_repeats_the_run():
    files = ["--json", "r.json", "--html", "r.html", "--save-baseline", "b.json"]
    Path("a (copy) & more.py").write_text("def halfcauchy_sf(x): return x")
    Path("halfcauchy.sfx").touch()  # which the pattern must not turn into
    given = os.listdir()
    failed = run("certify", "a (copy) & more.py", "--function", "half*.sf*", *SMALL[2:], *files)
    assert (failed.returncode, failed.stderr) == (1, "")
    assert failed.stdout.splitlines()[-1].startswith("FAILED")
    assert set(os.listdir()) - {*given, "__pycache__"} == {"b.json", "r.html", "r.json"}

    repeat = json.loads(Path("r.json").read_text())["command"]
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    shell = {"shell": True, "env": os.environ | {"PATH": path}, "capture_output": True}
    again = subprocess.run(f"{repeat} --save-baseline again.json", text=True, **shell)
    assert again.stdout == failed.stdout
    assert subprocess.run(f"{repeat} --baseline b.json", **shell).returncode == 0


def test_inputs_can_be_read_back_but_hold_no_values():
    Path("in.csv").write_text(text := run("inputs", *SMALL).stdout)
    assert text.startswith("function,dtype,x,x1,loc,scale,value\nhalfcauchy.sf,float32,0,,,1,\n")
    done = run("certify", "--results", "in.csv")
    assert (done.returncode, "fill in its value column" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--function", "cauchy.cfd"], "did you mean cauchy.cdf"),
        (["--results", "missing.csv"], "cannot read missing.csv"),
        (["--json", "missing/r.json"], "does not exist"),
        (["--results", "mine.csv", "--json", "mine.csv"], "would be overwritten"),
        (["--baseline", "mine.csv", "--html", "mine.csv"], "would be overwritten"),
        (["--baseline", "mine.csv", "--json", "mine.csv", "--save-baseline", "b"], "overwritten"),
        (["mine.csv"], "give --results"),
        ([os.path.abspath("missing.py")], "missing.py: FileNotFoundError"),
        (["r"], "install R"),
        (["torch"], "pip install torch"),
    ],
)
def test_no_verdict_is_one_line_and_status_2(words, message):
    Path("mine.csv").write_text("precious")
    Path("sitecustomize.py").write_text("import sys; sys.modules['torch'] = None")
    done = run("certify", *words, env=os.environ | {"PATH": "", "PYTHONPATH": "."})
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert done.stderr.count("\n") == 1
    assert Path("mine.csv").read_text() == "precious"


@pytest.mark.parametrize("words", [["certify", *SMALL], ["inputs"]])
def test_a_closed_pipe_prints_no_traceback(words):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *words], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""
    assert words == ["inputs"] or done.returncode == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("words", [["certify", *SMALL], ["eval", "cauchit.link", "0.5"]])
def test_a_full_disk_is_no_inaccuracy(words):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No space left" in done.stderr


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_sign_that_the_encoding_lacks_is_spelt_out(encoding):
    env = os.environ | {"PYTHONIOENCODING": encoding}
    done = run("certify", "--function", "cauchit.inverse", *SMALL[2:], env=env, encoding=encoding)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.search(r"g\^-[1¹]\(-1\) ", done.stdout)


def test_a_table_has_the_same_bytes_on_every_system():
    printed = subprocess.check_output([*COMMAND, "table", "cauchit.link", "-n", "3"])
    table("cauchit.link", n=3).write(text := io.StringIO())
    assert printed == text.getvalue().encode()


def test_an_ascii_terminal_gets_a_progress_bar_and_the_report():
    screen, terminal = pytest.importorskip("pty").openpty()
    env = os.environ | {"TERM": "xterm", "PYTHONIOENCODING": "ascii"}
    command = [*COMMAND, "certify", *SMALL]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=env)
    assert b"halfcauchy.sf float32" in os.read(screen, 1 << 16)
    os.close(screen), os.close(terminal)
    assert (done.returncode, b"erratum" in done.stdout) == (0, True)


@pytest.mark.skipif(IS_WINDOWS, reason="there is no /dev/stdout")
def test_compare_takes_commands_and_results_and_adds_to_a_redirected_output():
    Path("r.csv").write_text("function,scale,value\ncauchy.entropy,1,2.5310242469692907\n")
    words = ["compare", "--command", "sed s/.*/1/", "--results", "r.csv"]
    words += ["--function", "cauchy.entropy", "--dtype", "float64", "--markdown", "/dev/stdout"]
    with open("log", "a") as log:
        subprocess.run([*COMMAND, *words], stdout=log, check=True)
    lines = Path("log").read_text().splitlines()
    (row,) = (line.split() for line in lines if line.startswith("cauchy.entropy"))
    assert [cell.endswith("*") for cell in (row[3], row[6])] == [True, False]
    assert any(line.startswith("| cauchy.entropy") for line in lines)


def test_compare_opens_a_stored_report_whatever_the_case_of_its_name():
    stored = (Path(__file__).parents[1] / "report" / "report_v1.json").read_bytes()
    Path("OLD.JSON").write_bytes(stored)
    done = run("compare", "OLD.JSON")
    assert done.returncode == 0
    assert json.loads(stored)["results"][0]["function"] in done.stdout
