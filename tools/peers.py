"""Run as a module from the root of the project, this writes docs/peers.md and its plot."""

import sys
from collections.abc import Mapping
from pathlib import Path

from jinja2 import FileSystemLoader

from cauchit_ref.validation import atomic
from cauchit_ref.validation.catalog import CATALOG, FORMATS
from cauchit_ref.validation.certification import certify
from cauchit_ref.validation.checks.accuracy.findings import Result
from cauchit_ref.validation.errors import NoVerdictError
from cauchit_ref.validation.report import Report, wording
from cauchit_ref.validation.report.plot import plot, templates
from cauchit_ref.validation.targets.builtin import BUILT_IN

PLOTTED = "cauchy.ppf"
_SERIES = {"torch": "PyTorch", "scipy": "SciPy", "stable": "stable", "self": "cauchit_ref"}


def page(reports: Mapping[str, Report]) -> str:
    """Return the accuracy table of some targets, as Markdown."""
    tables = {dtype: _table(reports, dtype) for dtype in FORMATS}
    versions = {name: v for report in reports.values() for name, v in report.versions.items()}
    text: str = (
        templates()
        .overlay(autoescape=False, loader=FileSystemLoader(Path(__file__).parent))
        .get_template("peers.md.jinja")
        .render(
            tables=tables,
            targets={name: BUILT_IN[name] for name in reports},
            versions=", ".join(f"{name} {version}" for name, version in versions.items()),
            platform=next(iter(reports.values())).platform,
        )
    )
    return text + "\n"


def _table(reports: Mapping[str, Report], dtype: str) -> str:
    cells = {
        (result.function, target): _cell(result)
        for target, report in reports.items()
        for result in report.results
        if result.dtype == dtype and result.status != "unsupported"
    }
    targets = list(dict.fromkeys(target for _, target in cells))
    rows = [["Function", *targets], ["---", *("---:" for _ in targets)]]
    rows += [[f"`{f}`", *(cells.get((f, target), "") for target in targets)] for f in CATALOG]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(result: Result) -> str:
    if not result.points:
        return str(result.status)
    errors = (result.regions["everyday"], result.judged_ulp)
    everyday, anywhere = (wording.size(error).replace("inf", "∞") for error in errors)
    return f"{everyday} / **{anywhere}**" if result.failed else f"{everyday} / {anywhere}"


def main(docs: Path) -> None:
    """Certify every built-in target, and write the page and the plot under `docs`."""
    reports = {name: certify(name) for name in BUILT_IN}
    series = {label: reports[name].result(PLOTTED) for name, label in _SERIES.items()}
    (docs / "images").mkdir(exist_ok=True)
    atomic.write(docs / "images/ulp.svg", plot("Cauchy quantile, float64", series, 760, 320) + "\n")
    atomic.write(docs / "peers.md", page(reports))


if __name__ == "__main__":
    try:
        main(Path("docs"))
    except NoVerdictError as error:
        sys.exit(str(error))
