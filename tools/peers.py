"""Run as a module from the root of the project, this writes docs/peers.md and its plot."""

import json
from pathlib import Path

from cauchit_ref.validation import atomic, certify, to_json
from cauchit_ref.validation.checks.accuracy.profile import figure
from cauchit_ref.validation.report import lineup, markdown, plot
from cauchit_ref.validation.targets.builtin import BUILT_IN

PLOTTED = "cauchy.ppf"
_SERIES = {"torch": "PyTorch", "scipy": "SciPy", "stable": "stable", "self": "cauchit_ref"}


def main(docs: Path) -> None:
    """Certify every built-in target, and write the page and the plot under `docs`."""
    reports = {name: certify(name) for name in BUILT_IN}
    series = {label: reports[name].result(PLOTTED) for name, label in _SERIES.items()}
    drawn = plot.render(figure("Cauchy quantile, float64", series), 760, 320)
    atomic.write(docs / "images/ulp.svg", drawn + "\n")
    page = lineup.lineup({name: json.loads(to_json(report)) for name, report in reports.items()})
    atomic.write(docs / "peers.md", markdown.render(page))


if __name__ == "__main__":
    main(Path("docs"))
