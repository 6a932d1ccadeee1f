"""Programs for the harness to judge, on any system."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from cauchit_ref.validation.checks.request import join

IS_WINDOWS = sys.platform == "win32"

posix_shell = pytest.mark.skipif(IS_WINDOWS, reason="the command is for a POSIX shell")


def python_command(source, folder):
    """Return a line for the shell that runs some Python, which starts quickly without `site`."""
    script = folder / "a script.py"
    script.write_text(f"import os, sys, time\n{source}", "utf-8")
    return join([sys.executable, "-S", str(script)])


def compiled(source, folder, *, shared=False):
    """Compile a C file. Wine has no compiler, so .ci/wine names a folder of what it compiled."""
    name = source.stem + ((".dll" if shared else ".exe") if IS_WINDOWS else ".so" * shared)
    if ready := os.environ.get("CAUCHIT_REF_COMPILED"):
        return str(Path(ready, name))
    if not shutil.which("cc"):
        pytest.skip("cc is not installed")
    flags = ["-Wall", "-Wextra", "-Werror", "-lm", *(["-shared", "-fPIC"] if shared else [])]
    subprocess.run(["cc", source, "-o", folder / name, *flags], check=True)
    return str(folder / name)


def has_ended(pid):
    """Say whether a process has ended, or does so in the moment that the system needs."""
    for _ in range(100):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False
