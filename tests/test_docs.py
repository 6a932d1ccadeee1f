"""Every example in the docstrings, the README and docs/ runs, and prints what is shown."""

import doctest
import importlib
import os
import pkgutil
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

import cauchit_ref
import cauchit_ref.validation

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PEERS = ("torch", "pyro", "jax", "numpyro", "statsmodels", "pandas", "dask", "matplotlib", "numba")


def modules(package):
    for module in pkgutil.iter_modules(package.__path__, package.__name__ + "."):
        path = Path(module.module_finder.path, module.name.rpartition(".")[2])
        sources = path.rglob("*.py") if module.ispkg else path.parent.glob(path.name + ".py")
        for source in sorted(sources):
            if ">>>" in source.read_text("utf-8"):
                parts = source.relative_to(path.parent).with_suffix("").parts
                yield ".".join([package.__name__, *parts]).removesuffix(".__init__")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def require_peers(text):
    for peer in PEERS:
        if re.search(rf"(import|from|interop\.|certify)[ (\"]*{peer}\b", text):
            pytest.importorskip(peer)


def run_examples(test):
    require_peers(test.name + "".join(example.source for example in test.examples))
    report = []
    doctest.DocTestRunner(verbose=False, optionflags=FLAGS).run(test, out=report.append)
    assert not report, "".join(report)


def status_of(output):
    """Return the exit status that goes with the output that a page shows."""
    if re.search(r"^cauchit-ref: ", output, re.M):
        return 2
    return 1 if re.search(r"^FAILED", output, re.M) else 0


def run_session(text):
    """Run each `$` line. What follows it must be the output; `...` stands for anything."""
    require_peers(text)
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment = os.environ | {"PATH": path, "COLUMNS": "80"}
    for step in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.M)[1:]:
        command, _, shown = step.partition("\n")
        done = subprocess.run(command, shell=True, env=environment, capture_output=True, text=True)
        printed = done.stdout + done.stderr
        assert done.returncode == status_of(shown), f"{command}\n{printed}"
        assert "Traceback" not in printed, f"{command}\n{printed}"
        assert doctest.OutputChecker().check_output(f"...{shown.strip()}...", printed, FLAGS), (
            f"{command}\n{printed}"
        )


@pytest.fixture(autouse=True)
def scratch_directory(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")


@pytest.mark.parametrize("name", [*modules(cauchit_ref), *modules(cauchit_ref.validation)])
def test_docstrings(name):
    require_peers(name)
    tests = [
        test
        for test in doctest.DocTestFinder().find(importlib.import_module(name))
        if test.examples
    ]
    assert tests
    for test in tests:
        run_examples(test)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_examples(page):
    text = "\n".join(blocks(page, "pycon"))
    run_examples(doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0))


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_shell_examples(page):
    run_session("".join(blocks(page, "console")))


def test_the_path_from_report_to_merged_fix(monkeypatch):
    """A subclass of the same name stands for the maintainer's copy of the class."""
    jar, page = Path("/usr/share/java/commons-math3.jar"), ROOT / "docs" / "fixing.md"
    if not (jar.exists() and shutil.which("javac")):
        pytest.skip("javac or Commons Math is not installed")
    monkeypatch.setenv("CLASSPATH", f"{jar}:.")
    (offer, method, check), (first, *others) = blocks(page, "java"), blocks(page, "shell-session")

    def write_library(body):
        Path("CauchyDistribution.java").write_text(f"""class CauchyDistribution
            extends org.apache.commons.math3.distribution.CauchyDistribution {{
                CauchyDistribution(Object rng, double m, double s) {{ super(null, m, s); }}
                {body}
            }}""")

    run_session("$ cauchit-ref adapter java > Adapter.java\n")
    adapter = Path("Adapter.java")
    adapter.write_text(re.sub(r"( *OFFERED.put.*\n)+", offer, adapter.read_text()))
    write_library("")
    run_session(first)
    write_library(method)
    run_session("".join(others))
    Path("T.java").write_text(f"class T {{ public static void main(String[] a) {{ {check} }} }}")
    run_session("$ javac T.java && java T\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert not [target for target in targets if not (page.parent / target).exists()]


def test_wrong_examples_are_caught():
    with pytest.raises(AssertionError):
        run_examples(doctest.DocTestParser().get_doctest(">>> 1 + 1\n3", {}, "wrong", None, 0))
    for session in ("$ echo 2\n3\n", "$ echo 2; false\n2\n", "$ echo FAILED\nFAILED\n"):
        with pytest.raises(AssertionError):
            run_session(session)
