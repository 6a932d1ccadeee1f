"""A report as JUnit XML, which has a failure exactly when the verdict does."""

from xml.etree import ElementTree

from ..checks.check import Check, TableRow
from ..errors import printable
from .model import Report


def to_junit(report: Report) -> str:
    """Write a test suite for each check that ran and gives the verdict, and a test for each row."""
    suites = dict(_suite(check, report.verdict) for check in report.deciding)
    everything = [row for rows in suites.values() for row in rows]
    seconds = report.seconds / len(everything)  # the tests share processes, so they share the time

    def totals(name: str, rows: list[TableRow]) -> dict[str, str]:
        failures = sum(not row.passed for row in rows)
        counts = {"tests": str(len(rows)), "failures": str(failures), "errors": "0"}
        return {"name": printable(name), **counts, "time": f"{seconds * len(rows):.3f}"}

    root = ElementTree.Element("testsuites", totals(report.target, everything))
    for title in filter(suites.get, suites):
        suite = ElementTree.SubElement(root, "testsuite", totals(title, suites[title]), skipped="0")
        for row in suites[title]:
            names = {"classname": title, "name": printable(row.name)}
            case = ElementTree.SubElement(suite, "testcase", names, time=f"{seconds:.3f}")
            if not row.passed:
                # Some servers show only the message, and others only the text.
                message = printable(row.remark or " ".join(row.cells))
                failure = ElementTree.SubElement(case, "failure", message=message, type=title)
                failure.text = f"{message}\n\nfix:\n{row.code}" if row.code else message
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode", xml_declaration=False) + "\n"


def _suite(check: Check, verdict: str) -> tuple[str, list[TableRow]]:
    """Return a check's title and its rows, with one for its outcome if no other row shows that."""
    section = check.section(verbose=True)
    is_shown = section.rows and all(row.passed for row in section.rows) == check.passed
    outcome = (
        [] if is_shown or not check.summary() else [TableRow("verdict", (), check.passed, verdict)]
    )
    return section.title, [*section.rows, *outcome]
