"""Run as a module from the root of the project, this writes docs/peers.md and its plot."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from cauchit_ref.validation import Report, atomic, certify, to_json
from cauchit_ref.validation.catalog import as_pattern
from cauchit_ref.validation.checks.accuracy.plot import figure
from cauchit_ref.validation.report import lineup, markdown, plot

_PLOTTED = "cauchy.ppf"
_FUNCTIONS = [
    *(f"cauchit.{name}" for name in ("link", "inverse")),
    *(f"cauchy.{name}" for name in ("pdf", "logpdf", "cdf", "logcdf", "ppf", "sample")),
    *(f"cauchy.{name}" for name in ("between", "logbetween")),
    *(f"halfcauchy.{name}" for name in ("logpdf", "cdf", "ppf", "sample")),
]
_GSL = {
    "pdf": "gsl_ran_cauchy_pdf(x, scale)",
    "cdf": "gsl_cdf_cauchy_P(x, scale)",
    "ppf": "gsl_cdf_cauchy_Pinv(p, scale)",
}
_BOOST = {
    "pdf": "boost_pdf(x, loc, scale)",
    "cdf": "boost_cdf(x, loc, scale)",
    "ppf": "boost_ppf(p, loc, scale)",
}
_INTRODUCTION = """\
# Accuracy of other libraries

These tables are the output of [`compare`](certify.md#several-targets-side-by-side). `stable` is the
short formulas that the reports recommend; this library itself is within 0.5 ULP everywhere. Run
`cauchit-ref certify` on a library for its inputs, causes and fixes.

![The largest error of the Cauchy quantile at each probability](images/ulp.svg)"""
_METHOD = """\
## Method

`python -m tools.peers` writes this page and its plot. GSL and Boost are judged through
[`--library`](targets.md#a-shared-library), in double, and GSL has no loc. SciPy's intervals are
`cdf(x, y)` and `logcdf(x, y)` of its random variables, at some thousands of points. R is tried at
the fixed points, and the others with the whole [search](certify.md#the-search). Last digits vary
with the CPU and its math library."""


def _runs(directory: Path) -> dict[str, list[dict[str, Any]]]:
    """Return the options of each library's runs."""
    boost, source = directory / "libboost_cauchy.so", Path(__file__).with_name("boost_cauchy.cpp")
    subprocess.run(["c++", "-O2", "-shared", "-fPIC", source, "-o", boost], check=True)

    def library(file: str | Path, symbols: dict[str, str]) -> list[dict[str, Any]]:
        binds = [f"cauchy.{name}={call}" for name, call in symbols.items()]
        return [{"library": file, "bind": binds, "dtype": "float64"}]

    def with_16_bits(name: str) -> list[dict[str, Any]]:
        return [{"target": name, "dtype": dtype} for dtype in (None, "bfloat16")]

    return {
        "stable": [{"target": "stable"}],
        "SciPy": [{"target": "scipy"}, {"target": "scipy_rv", "functions": "cauchy.*between"}],
        "PyTorch": with_16_bits("torch"),
        "JAX": with_16_bits("jax"),
        "NumPyro": [{"target": f"numpyro.distributions:{c}"} for c in ("Cauchy", "HalfCauchy")],
        "statsmodels": [{"target": "statsmodels", "dtype": "float64"}],
        "R": [{"target": "r"}],
        "GSL": library("libgsl.so", _GSL),
        "Boost": library(boost, _BOOST),
    }


def _joined(reports: list[Report]) -> lineup.Document:
    documents = [json.loads(to_json(report)) for report in reports]
    return documents[0] | {"results": [each for doc in documents for each in doc["results"]]}


def _debian_version(package: str) -> str:
    command = ["dpkg-query", "--show", "--showformat=${source:Upstream-Version}", package]
    return subprocess.check_output(command, text=True)


def main(docs: Path) -> None:
    """Certify each library, and write the page and the plot under `docs`."""
    patterns = list(map(as_pattern, _FUNCTIONS))
    with tempfile.TemporaryDirectory() as directory:
        reports = {
            label: [certify(**{"functions": patterns} | options) for options in runs]
            for label, runs in _runs(Path(directory)).items()
        }
    series = {label: reports[label][0].result(_PLOTTED) for label in ("PyTorch", "SciPy", "stable")}
    series["cauchit_ref"] = certify(functions=_PLOTTED, dtype="float64").result(_PLOTTED)
    drawn = plot.render(figure("Cauchy quantile, float64", series), 760, 320)
    atomic.write(docs / "images/ulp.svg", drawn + "\n")

    page = lineup.lineup({label: _joined(runs) for label, runs in reports.items()})
    tables = [f"## {section.title}\n\n{markdown.table(section)}" for section in page.sections]
    machine = " ".join(reports["stable"][0].platform.values())
    libraries = f"GSL {_debian_version('libgsl-dev')}, Boost {_debian_version('libboost-math-dev')}"
    versions = f"Measured on {machine}, with {page.software}, {libraries}."
    blocks = [_INTRODUCTION, *map(markdown.text, page.notes), *tables, _METHOD, versions]
    atomic.write(docs / "peers.md", "\n\n".join(blocks) + "\n")


if __name__ == "__main__":
    main(Path("docs"))
