"""However a run ends, it ends at once, and takes its targets with it."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from programs import IS_WINDOWS, has_ended, python_command

# On Windows, Ctrl-C goes to a whole console. So the run gets its own, and presses the key itself.
# Wine cannot send Ctrl-Break, so that comes as the signal that the C runtime makes of it.
PRESS_A_KEY = """
import ctypes, os, signal, threading, time
def press():
    while not {"ctrl-c", "terminate"} & {*os.listdir()}: time.sleep(0.05)
    if os.path.exists("ctrl-c"): os.kill(0, signal.CTRL_C_EVENT)
    else: signal.raise_signal(signal.SIGBREAK)
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
threading.Thread(target=press, daemon=True).start()
"""
HEED_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
RUN = (PRESS_A_KEY if IS_WINDOWS else HEED_CTRL_C) + (
    "from cauchit_ref.validation.cli import main; main()"
)
HANG = """
import os, pathlib, subprocess, sys
def halfcauchy_sf(x):
    child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(300)"])
    pathlib.Path("draft").write_text(f"{os.getpid()} {child.pid}")
    os.replace("draft", "pids")
    child.wait()
"""
AT_ONCE = HANG + "halfcauchy_sf(0)"


def end(process, how):
    if how == "kill":
        process.kill()
    elif IS_WINDOWS:
        Path(how).touch()
    else:
        process.send_signal(signal.SIGINT if how == "ctrl-c" else signal.SIGTERM)


@pytest.mark.parametrize(
    ("kind", "how"),
    [
        ("function", "ctrl-c"),
        ("import", "ctrl-c"),
        ("command", "terminate"),
        ("function", "kill"),
        ("command", "kill"),
    ],
)
def test_an_interrupt_leaves_no_child_and_no_file(kind, how, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hang.py").write_text(HANG if kind == "function" else AT_ONCE)
    # As timeout(1) does, the command leaves our group for one of its own.
    command = python_command(f"{'' if IS_WINDOWS else 'os.setpgid(0, 0)'}\n{AT_ONCE}", tmp_path)
    target = ["--command", "exec " * (not IS_WINDOWS) + command] if kind == "command" else []
    words = [*(target or ["hang.py"]), "--function", "halfcauchy.sf", "--dtype", "float32"]
    process = subprocess.Popen(
        [sys.executable, "-c", RUN, "certify", *words, "--json", "r.json"],
        stderr=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    while not Path("pids").exists():
        assert process.poll() is None
        time.sleep(0.05)
    pids = [*map(int, Path("pids").read_text().split())]
    assert all(map(psutil.pid_exists, pids))
    end(process, how)
    assert process.communicate(timeout=20) == (None, b"")
    assert how == "kill" or process.returncode == 130
    assert all(map(has_ended, pids))
    assert set(os.listdir()) - {"__pycache__", how} == {"hang.py", "a script.py", "pids"}
