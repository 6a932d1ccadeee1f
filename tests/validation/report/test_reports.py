import json
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from cauchit_ref.validation import certify, to_html, to_json
from cauchit_ref.validation.report import wording
from cauchit_ref.validation.report.plot import plot
from cauchit_ref.validation.targets.builtin import textbook
from tools import peers

HOSTILE = "</title><script>document.write('ran' + 'script')</script>\x1b[2J[bold]\n" + "x" * 200


@pytest.fixture(scope="module")
def report():
    def raises(eta):
        if (eta == 0).any():
            raise ValueError(HOSTILE)
        return textbook.cauchit_inverse_deriv2(eta)

    target = {
        "cauchit.inverse_deriv2": raises,
        "cauchit.change": textbook.cauchit_change,
        "cauchy.ppf": textbook.cauchy_ppf,
    }
    return replace(certify(target, dtype="float64"), target=HOSTILE, command=HOSTILE)


def test_the_text_fits_80_columns_and_has_no_control_characters(report):
    lines = str(report).splitlines()
    assert all(len(line) <= 80 and line.isprintable() and line.isascii() for line in lines)
    labels = {line[9:].split(" ")[0] for line in lines}
    assert labels >= {"cause", "region", "at", "got", "expected", "error", "trusted", "raised"}


def test_the_json_is_strict_and_complete(report):
    document = json.loads(to_json(report), parse_constant=pytest.fail)
    assert (document["version"], document["passed"], document["target"]) == (1, False, HOSTILE)
    assert {"cauchit_ref", "python", "numpy", "mpmath"} <= document["versions"].keys()
    assert document["platform"]["machine"]
    (ppf,) = (each for each in document["results"] if each["function"] == "cauchy.ppf")
    assert ppf["worst"]["ulp"] == "Infinity"
    assert {"region", "worst", "cause", "fix"} <= ppf["findings"][0].keys()


def test_the_page_is_self_contained_and_escaped(report):
    page = to_html(report)
    assert not any(text in page for text in ("<script", "\x1b", "src=", "<link", "url("))
    assert page.count("<svg") == 2


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_browser_shows_a_targets_text_as_text(report, tmp_path):
    (page := tmp_path / "report.html").write_text(to_html(report))
    options = ["--headless", "--no-sandbox", "--dump-dom", f"--user-data-dir={tmp_path}"]
    dom = subprocess.run(["chromium", *options, page], capture_output=True, text=True).stdout
    assert "ValueError: &lt;/title&gt;&lt;script&gt;" in dom
    assert "ranscript" not in dom


def test_a_plot_has_a_dot_for_each_bin_inside_its_frame(report):
    result = report.result("cauchy.ppf")
    svg = ElementTree.fromstring(plot("a < b", {"textbook": result}, 500, 200))
    dots = [dot.split() for dot in svg[-1].get("d").replace("h0", "").split("M")[1:]]
    assert len(dots) == len(result.profile) > 100
    assert all(0 < float(x) < 500 and 0 < float(y) < 200 for x, y in dots)


def test_the_peer_table(report):
    row = next(
        line for line in peers.page({"textbook": report}).splitlines() if "cauchy.ppf" in line
    )
    everyday = wording.size(report.result("cauchy.ppf").regions["everyday"])
    assert row == f"| `cauchy.ppf` | {everyday} / **∞** |"


def test_a_share_is_100_percent_only_if_it_is_all(report):
    result = replace(report.result("cauchy.ppf"), points=10**6, correctly_rounded=10**6 - 1)
    assert "99.9%" in wording.row(result)
