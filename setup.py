"""Build the kernels: one source, compiled once for each instruction set."""

import os
import runpy
import sys
import sysconfig
from pathlib import Path

import numpy as np
from Cython import Tempita
from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

KERNELS = "cauchit_ref/_kernels"
# CAUCHIT_REF_CHECKED=1 builds with bounds checks, AddressSanitizer and UBSan.
CHECKED = os.environ.get("CAUCHIT_REF_CHECKED") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g1"] * CHECKED

# These follow the user's CFLAGS and so override them. The linker gets them too: given fast-math,
# it adds start-up code that makes the whole process flush subnormals.
STRICT = ["-O1" if CHECKED else "-O3", "-fno-fast-math", "-fno-unsafe-math-optimizations"]
ARITHMETIC = ["-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-fno-wrapv", "-g0"]
# A formula is fast only if every step is inlined into its loops.
INLINE = ["-DCYTHON_INLINE=inline __attribute__((always_inline))", "-Wno-unused-function"]
INLINE += [] if CHECKED else ["-O2"]  # -O3 finds nothing more in them, and takes longer

BUILDS = {"baseline": INLINE}
if sysconfig.get_platform().endswith(("x86_64", "amd64")):
    BUILDS["avx2"] = [*INLINE, "-mavx2", "-mfma"]
    BUILDS["avx512"] = [*BUILDS["avx2"], "-mavx512f", "-mavx512dq", "-mavx512vl", "-mavx512bw"]
    widest = "avx512"
    if os.environ.get("CAUCHIT_REF_EMULATE_AVX512") == "1":
        widest = "avx2"
        BUILDS["avx2"] += ["-include", "tests/kernels/emulated_avx512.h", "-Wno-psabi"]
    BUILDS["float_pairs"] = BUILDS[widest]


def fill_in(target: str, template: str, **names: object) -> None:
    """Write it from the template and the table of kernels."""
    names["TABLE"] = runpy.run_path(f"{KERNELS}/functions.py")["TABLE"]
    path, text = Path(target), Tempita.sub(Path(template).read_text("utf-8"), **names)
    if not path.exists() or path.read_text("utf-8") != text:  # or it would always rebuild
        path.write_text(text, "utf-8")


def fill_in_templates() -> None:
    for target in ("cauchit_ref/cython_api.pxd", "cauchit_ref/cython_api.pyx"):
        fill_in(target, f"{target}.in")
    for name, in_floats in {"stages": False, "float_stages": True}.items():
        fill_in(f"{KERNELS}/{name}.pxi", f"{KERNELS}/stages.pxi.in", IN_FLOATS=in_floats)


def extension(name: str, flags: list[str], folder: str = KERNELS) -> Extension:
    return Extension(
        f"{folder}/{name}".replace("validation", "cauchit_ref/validation").replace("/", "."),
        [f"{folder}/{name}.pyx"],
        depends=[f"{KERNELS}/lanes.h"],
        include_dirs=[np.get_include(), KERNELS],
        define_macros=[
            ("NPY_NO_DEPRECATED_API", "NPY_2_0_API_VERSION"),
            ("NPY_TARGET_VERSION", "NPY_2_0_API_VERSION"),
        ],
        libraries=["m"],
        extra_compile_args=[*STRICT, *ARITHMETIC, *flags, *SANITIZERS],
        extra_link_args=[*STRICT, *SANITIZERS],
    )


class BuildKernels(build_ext):
    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or True


if __name__ == "__main__":  # Cython's workers may import this file
    if sys.platform == "win32":  # MSVC has no operators on vectors, and GCC misaligns them there
        raise SystemExit(
            "cauchit_ref cannot be compiled on Windows. Install its win_amd64 wheel: download it"
            " from a run of the repository's CI workflow, or build it on Linux (WSL will do) with"
            " `python -m tools.windows_wheel`. docs/windows.md has the steps."
        )
    fill_in_templates()
    setup(
        packages=[
            *find_packages(include=["cauchit_ref*"]),
            *(f"cauchit_ref.{name}" for name in find_packages(include=["validation*"])),
        ],
        package_dir={"cauchit_ref": "cauchit_ref", "cauchit_ref.validation": "validation"},
        ext_modules=cythonize(
            [
                *(extension(name, flags) for name, flags in BUILDS.items()),
                *(extension(name, []) for name in ["cpu", "driver", "foreign", "probe", "ufuncs"]),
                extension("xla", []),
                extension("unflushed", [], "cauchit_ref/_derivatives"),
                extension("cython_api", [] if CHECKED else ["-O2"], "cauchit_ref"),
                extension("newton", [], "cauchit_ref/regression"),
                extension("counting", [], "validation/checks/sampler"),
            ],
            nthreads=os.cpu_count(),
            build_dir="build/checked" if CHECKED else "build/cython",
            compiler_directives={
                "language_level": 3,
                "boundscheck": CHECKED,
                "initializedcheck": CHECKED,
                "wraparound": False,
                "cdivision": True,
                "freethreading_compatible": True,
            },
        ),
        cmdclass={"build_ext": BuildKernels},
    )
