"""Check an installed wheel, with the Python of its environment and from outside the checkout."""

import os
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

import cauchit_ref
from cauchit_ref._kernels.cpu import supported_builds

SUPPORT = Path(__file__).parent
ROOT = SUPPORT.parents[1]

assert Path(cauchit_ref.__file__).parents[1] != ROOT, "this is the checkout, not the wheel"
assert sys.float_info.min / 2 > 0, "importing made the process flush subnormals"

installed = {file.as_posix() for file in files("cauchit-ref")}
tops = {path.split("/")[0] for path in installed} - {".."}
assert {top for top in tops if not top.endswith(".dist-info")} == {"cauchit_ref"}, tops

needed = {
    "cauchit_ref/py.typed",
    "cauchit_ref/cython_api.pxd",
    "cauchit_ref/_kernels/driver.pyi",
} | {
    f"cauchit_ref/{path.relative_to(ROOT).as_posix()}"
    for path in (ROOT / "validation").rglob("*")
    if path.is_file() and path.suffix not in (".pyc", ".pyx", ".so")
}
assert needed <= installed, f"missing from the wheel: {needed - installed}"

# Without AVX2, each fused multiply-add is a call to the C library, which has two ways on Windows.
SOFT_FMA = "import ctypes; assert not ctypes.cdll.ucrtbase._set_FMA3_enable(0)\n"
for build in supported_builds():
    code = SOFT_FMA if (build, sys.platform) == ("baseline", "win32") else ""
    code += "import digest; print(digest.digest(), end='')"
    environment = os.environ | {"CAUCHIT_REF_ISA": build}
    command = [sys.executable, "-c", code]
    digest = subprocess.check_output(command, env=environment, cwd=SUPPORT, text=True)
    assert digest == (ROOT / "tests/kernels/output.sha256").read_text(), f"{build} differs"
    print(f"{build}: the committed digest")
