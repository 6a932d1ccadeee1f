"""Build the win_amd64 wheel on Linux, for the version of Python that runs this.

setup.py does the work, with Clang aimed at Windows. The Windows Python that it is linked against
stays in build/windows/python, where .ci/wine runs it.
"""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parents[1]
PYTHON = ROOT / "build/windows/python"
VERSION = sysconfig.get_python_version()
TARGET = "x86_64-w64-mingw32"
PROGRAMS = {
    "clang": "Debian's clang",
    "ld.lld": "Debian's lld",
    f"{TARGET}-gcc": "Debian's gcc-mingw-w64-x86-64-win32",
    "micromamba": "micromamba, from conda-forge",
}


def run(*words: str | Path, **environment: str) -> None:
    if status := subprocess.run(words, env=os.environ | environment, check=False).returncode:
        raise SystemExit(status)


def fetch_python() -> None:
    shutil.rmtree(PYTHON, ignore_errors=True)
    source = ["--override-channels", "--channel=conda-forge", "--platform=win-64"]
    run("micromamba", "create", "--quiet", "--yes", *source, "-p", PYTHON, f"python={VERSION}")


def fetch_numpy_headers(folder: Path) -> Path:
    """They state the sizes of C's types, and a long is shorter on Windows."""
    wheel = ["--platform=win_amd64", "--only-binary=:all:", f"numpy=={version('numpy')}"]
    run(sys.executable, "-m", "pip", "install", "-q", "--no-compile", "--target", folder, *wheel)
    return folder / "numpy/_core/include"


def compiler_settings(numpy_headers: Path) -> dict[str, str]:
    """Aim at the C runtime that Python uses, and at no DLL that Python does not bring."""
    libgcc = subprocess.check_output([f"{TARGET}-gcc", "-print-libgcc-file-name"], text=True)
    clang = ["clang", f"--target={TARGET}"]
    headers = [f"-I{PYTHON / 'include'}", f"-I{numpy_headers}"]
    folders = [f"-L{Path(libgcc.strip()).parent}", f"-L{PYTHON / 'libs'}"]
    # LLD takes a function from the first library that has it. MinGW's own come later, and among
    # them is an fma that rounds several times.
    libraries = ["-lucrt", f"-lpython{VERSION.replace('.', '')}", "-static-libgcc"]
    return {
        "CC": shlex.join(clang),
        "CFLAGS": shlex.join(["-DNDEBUG", "-DMS_WIN64", "-D_UCRT", *headers]),
        "LDSHARED": shlex.join([*clang, "-shared", "-fuse-ld=lld", "-s"]),
        "LDFLAGS": shlex.join([*folders, *libraries]),
        "SETUPTOOLS_EXT_SUFFIX": f".cp{VERSION.replace('.', '')}-win_amd64.pyd",
        "_PYTHON_HOST_PLATFORM": "win-amd64",
    }


def main() -> None:
    if missing := [package for name, package in PROGRAMS.items() if not shutil.which(name)]:
        raise SystemExit(f"The Windows wheel needs {' and '.join(missing)}.")
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        raise SystemExit("There is no Windows wheel for free-threaded Python. Use another Python.")
    fetch_python()
    with tempfile.TemporaryDirectory() as scratch:
        settings = compiler_settings(fetch_numpy_headers(Path(scratch, "numpy")))
        # A new folder, so that the wheel gets no file from another build.
        config = Path(scratch, "setup.cfg")
        config.write_text(f"[build]\nbuild_base = {scratch}\n[egg_info]\negg_base = {scratch}\n")
        build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", *sys.argv[1:]]
        run(*build, ROOT, DIST_EXTRA_CONFIG=str(config), **settings)


if __name__ == "__main__":
    main()
