"""R, through the line protocol."""

import shutil
import subprocess
from pathlib import Path

from ...errors import NoVerdictError
from ..command import CommandTarget


def target(timeout: float, *, thorough: bool) -> CommandTarget:
    """Return the target that runs the script beside this module."""
    if not (program := shutil.which("Rscript")):
        raise NoVerdictError("Rscript is not on the PATH: install R (on Debian, r-base-core)")
    rscript = [program, "--vanilla", "--default-packages=stats"]
    ask_version = [*rscript, "-e", "cat(format(getRversion()))"]
    version = subprocess.run(ask_version, capture_output=True, text=True, check=False).stdout
    command = [*rscript, str(Path(__file__).with_suffix(".R"))]
    return CommandTarget(("r",), command, timeout, thorough=thorough, versions={"R": version})
