"""Compile or load what `cauchit-ref formula` prints, and judge it.

`python tests/support/printed_formulas.py [LANGUAGE...]` judges all the fixed points, as `certify`
does for a command. With `--thorough` it runs `certify` itself, with the whole search.
"""

import functools
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from jinja2 import Template
from screening import covered_and_failing

from cauchit_ref.validation import certify, formula
from cauchit_ref.validation.catalog import CATALOG, DEFAULT_DTYPES
from cauchit_ref.validation.catalog.points import concatenate, select
from cauchit_ref.validation.targets import formulas, loading

WARNINGS = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"
# The files of the formulas and their driver, and the commands that build and run them.
TOOLCHAINS = {
    "c": ("formulas.c", "main.c", f"gcc -std=c99 -O2 {WARNINGS} *.c -lm -o main", "./main"),
    "java": ("Formulas.java", "Main.java", "javac -Xlint:all -Werror *.java", "java Main"),
    "js": ("formulas.mjs", "main.mjs", "", "node main.mjs"),
    "julia": ("formulas.jl", "main.jl", "", "julia --startup-file=no -O0 main.jl"),
    "r": ("formulas.R", "main.R", "", "Rscript --vanilla main.R"),
    "rust": ("formulas.rs", "main.rs", "rustc --edition 2021 -D warnings main.rs", "./main"),
}
CASES = [
    (language, dtype)
    for language, syntax in formulas.LANGUAGES.items()
    for dtype in DEFAULT_DTYPES
    if dtype == "float64" or dtype in syntax
]


def tool(language):
    """Name the program that a language needs."""
    *_, build, run = TOOLCHAINS[language]
    return (build or run).split()[0]


@contextmanager
def running(language, dtype, source):
    """Give the functions of a file. A driver answers each line that names one through two files."""
    if language not in TOOLCHAINS:
        exec(source, defined := {})
        yield SimpleNamespace(**defined)
        return
    file, driver, build, run = TOOLCHAINS[language]
    template = Template((Path(__file__).parent / "drivers" / f"{driver}.jinja").read_text())
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, file).write_text(source)
        main = template.render(functions=CATALOG.values(), is_narrow=dtype == "float32")
        Path(folder, driver).write_text(main + "\n")
        subprocess.run(build, shell=True, cwd=folder, check=True)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(run.split(), cwd=folder, text=True, **pipes) as process:

            def call(name, *args):
                np.transpose(np.broadcast_arrays(*args)).astype(float).tofile(f"{folder}/asked")
                print(name, file=process.stdin, flush=True)
                if not process.stdout.readline():
                    sys.exit(f"the driver died in {name}")  # an error would be taken for an answer
                return np.fromfile(f"{folder}/answered")

            names = [function.identifier for function in CATALOG.values()]
            yield SimpleNamespace(**{name: functools.partial(call, name) for name in names})


@functools.cache
def fixed_points(name, dtype, most):
    """Return those of each region, or an even sample of them."""
    batches = [region.points(dtype) for region in CATALOG[name].regions]
    return concatenate(
        select(each, slice(None, None, 1 + len(each[0]) // most)) for each in batches
    )


def failures(language, dtype, *, most=10**9, source=None, thorough=False):
    """Return the functions that fail, with some of the points or else the report."""
    arrays = language if language in ("torch", "jax") else None
    waivers, found = ("subnormals",) if language == "jax" else (), {}
    with running(language, dtype, source or formula("*", language, dtype)) as functions:
        if thorough:
            report = certify(functions, dtype=dtype, arrays=arrays, waive=waivers)
            return {} if report else {"report": str(report)}
        target = loading.of_object(functions, arrays)
        for name, function in CATALOG.items():
            args = fixed_points(name, dtype, most)
            covered, failing = covered_and_failing(target, function, args, waivers=waivers)
            if failing or covered < len(args[0]) / 2:
                found[name] = failing[:3]
    return found


def main(words):
    languages = [word for word in words if word != "--thorough"]
    cases = [case for case in CASES if case[0] in languages or not languages]
    judge = functools.partial(failures, thorough="--thorough" in words)
    with ProcessPoolExecutor() as pool:
        outcomes = list(pool.map(judge, *zip(*cases, strict=True)))
    for case, found in zip(cases, outcomes, strict=True):
        print(*case, "fails" if found else "passes", *(f"\n  {k}: {v}" for k, v in found.items()))
    return int(any(outcomes))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
