"""The report as one self-contained web page."""

from ..catalog import JUDGED
from ..checks.accuracy.findings import Result
from . import wording
from .model import Report
from .plot import plot, templates


def to_html(report: Report) -> str:
    """The report as one page with plots, which loads nothing else and runs no script.

    Parameters
    ----------
    report : Report

    Returns
    -------
    str

    Examples
    --------
    >>> from cauchit_ref.validation import certify, to_html
    >>> to_html(certify("stable", functions="cauchy.entropy")).count("<svg")
    2
    """
    functions: dict[str, list[Result]] = {}
    for result in report.results:
        if result.status != "unsupported":
            functions.setdefault(result.function, []).append(result)
    page = templates().get_template("page.html")
    return str(
        page.render(report=report, functions=functions, catalog=JUDGED, wording=wording, plot=plot)
    )
