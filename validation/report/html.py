"""A page as one self-contained web page."""

from . import plot
from .model import Report
from .page import Page, templates


def render(page: Page) -> str:
    """Write a page, with its plots."""
    return str(templates().get_template("page.html").render(page=page, plot=plot.render))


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
    return render(report.page(verbose=True))
