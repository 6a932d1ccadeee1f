"""A report as JUnit XML, which has a failure exactly when the verdict does."""

from xml.etree import ElementTree

from ..checks.check import TableRow
from ..errors import printable
from .model import Report


def to_junit(report: Report) -> str:
    """Write one test suite for each check that gives the verdict, and one test for each row."""
    root = ElementTree.Element("testsuites", name=printable(report.target))
    for check in report.deciding:
        section = check.section(verbose=True)
        summary = TableRow("verdict", (), check.passed, report.verdict)
        rows = (
            section.rows
            if any(not row.passed for row in section.rows)
            else [*section.rows, summary]
        )
        failures = str(sum(not row.passed for row in rows))
        suite = ElementTree.SubElement(
            root, "testsuite", name=section.title, tests=str(len(rows)), failures=failures
        )
        for row in rows:
            case = ElementTree.SubElement(
                suite, "testcase", classname=section.title, name=printable(row.name)
            )
            if not row.passed:
                message = row.remark or " ".join(row.cells)
                ElementTree.SubElement(case, "failure", message=printable(message))
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode", xml_declaration=False) + "\n"
