import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import markdown_it
import numpy as np
import pytest

from cauchit_ref import cauchit
from cauchit_ref.validation import NoVerdictError, certify, to_html, to_json, to_junit, to_markdown
from cauchit_ref.validation.checks.accuracy.plot import figure
from cauchit_ref.validation.checks.accuracy.view import Accuracy
from cauchit_ref.validation.report import lineup, markdown, plot, terminal
from cauchit_ref.validation.targets.builtin import stable, textbook

HOSTILE = "</title><script>document.write('ran' + 'script')</script>\x1b[2J[bold]\n" + "x" * 200
FIRST_FORMAT = Path(__file__).with_name("report_v1.json")


@pytest.fixture(scope="module")
def report(quick_search):
    def raises(eta):
        if np.any(eta == 2):
            raise ValueError(HOSTILE)
        return cauchit.inverse_deriv2(eta)

    target = {
        "cauchit.inverse_deriv2": raises,
        "cauchit.change": textbook.cauchit_change,
        "cauchy.ppf": textbook.cauchy_ppf,
        "cauchy.entropy": stable.cauchy_entropy,
    }
    return replace(certify(target, dtype="float64"), target=HOSTILE, command=HOSTILE)


@pytest.mark.parametrize("verbose", [False, True])
def test_the_text_has_no_control_characters_and_ends_with_the_verdict(report, verbose):
    *lines, last = str(replace(report, verbose=verbose)).splitlines()
    assert all(line.isprintable() and line.isascii() for line in [*lines, last])
    assert verbose or max(map(len, lines)) <= 80
    assert last == report.verdict
    labels = {line.split()[0] for line in lines if line}
    assert labels >= {"float64", "cause", "fix", "raised"}
    assert ("trusted" in labels) == verbose


def test_no_figure_contradicts_its_verdict(report):
    for result in report.results:
        assert (result.judged_ulp > result.limit) == result.failed
    entropy = report.result("cauchy.entropy")
    assert entropy.worst.ulp > 1e12
    (row,) = (
        line.split() for line in str(report).splitlines() if line.startswith("cauchy.entropy")
    )
    assert (float(row[2]) <= 4, row[3]) == (True, "ok")
    assert not any(failing or error > 4.5 for _, error, failing in entropy.profile)


def test_the_json_is_strict_and_keeps_every_key_of_the_first_release(report):
    document = json.loads(to_json(report), parse_constant=pytest.fail)
    assert (document["version"], document["passed"], document["target"]) == (1, False, HOSTILE)
    assert {"cauchit_ref", "python", "numpy", "mpmath"} <= document["versions"].keys()
    (ppf,) = (each for each in document["results"] if each["function"] == "cauchy.ppf")
    assert ppf["worst"]["ulp"] == "Infinity"

    old = json.loads(FIRST_FORMAT.read_text())
    assert old.keys() - {"laws"} <= document.keys()  # which the manual never listed
    assert old["results"][0].keys() - {"fixed"} <= ppf.keys()
    assert old["results"][0]["findings"][0].keys() <= ppf["findings"][0].keys()


def test_the_page_is_self_contained_and_escaped(report):
    page = to_html(report)
    assert not any(text in page for text in ("<script", "\x1b", "src=", "<link", "url("))
    assert page.count("<svg") == sum(bool(each.points) for each in report.results) > 1


# GitHub's image has both, and only its Chrome has a sandbox that an ordinary user can start.
BROWSER = shutil.which("google-chrome") or shutil.which("chromium")


@pytest.mark.skipif(not BROWSER, reason="neither Chrome nor Chromium is installed")
def test_a_browser_shows_a_targets_text_as_text(report, tmp_path):
    (page := tmp_path / "report.html").write_text(to_html(report))
    options = ["--headless", "--dump-dom", "--disable-background-networking"]
    options += [f"--user-data-dir={tmp_path}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    dom = subprocess.run([BROWSER, *options, page], capture_output=True, text=True).stdout
    assert "ValueError: &lt;/title&gt;&lt;script&gt;" in dom
    assert "ranscript" not in dom


def test_a_plot_colours_passing_and_failing_dots_apart(report):
    result = report.result("cauchy.ppf")
    svg = ElementTree.fromstring(plot.render(figure("a < b", {"textbook": result}), 500, 200))
    paths = [each for each in svg if each.get("stroke-linecap")]
    passing, failing = (
        np.array([dot.split() for dot in path.get("d").replace("h0", "").split("M")[1:]], float)
        for path in paths
    )
    assert paths[0].get("stroke") != paths[1].get("stroke")
    assert len(passing) + len(failing) == len(result.profile) > 100
    assert failing[:, 1].max() < passing[:, 1].min()
    assert all(((dots > 0) & (dots < [500, 200])).all() for dots in (passing, failing))


@pytest.mark.parametrize(
    "text",
    ["a|b", "*a* _b_ `c` ~~d~~ $e$", "[a](b) ![a](b) <b>&amp;", "- a", "1. a", "# a", "\\", "a_b_"],
)
def test_markdown_shows_text_as_text(text):
    parser = markdown_it.MarkdownIt("commonmark").enable(["table", "strikethrough"])
    escaped = markdown.text(text)
    for source in (escaped, f"| h |\n| --- |\n| {escaped} |"):
        inline = [token for token in parser.parse(source) if token.type == "inline"][-1]
        assert {child.type for child in inline.children} == {"text"}
        assert "".join(each.content for each in inline.children).replace("\u2060", "") == text


def test_the_markdown_leads_with_the_verdict(report):
    page = markdown_it.MarkdownIt("commonmark").enable("table").render(to_markdown(report))
    assert page.index("<strong>FAILED") < page.index("<table>") < page.index("def cauchy_ppf")
    assert "<script" not in page


def test_junit_fails_exactly_when_the_verdict_does(report, tmp_path):
    cases = ElementTree.fromstring(to_junit(report)).iter("testcase")
    failed = {case.get("name"): case[0].get("message") for case in cases if len(case)}
    assert set(failed) == {f"{each.function} float64" for each in report.results if each.failed}
    assert "<script>" in failed["cauchit.inverse_deriv2 float64"]

    options = {"functions": "cauchy.sf", "dtype": "float32"}
    certify(textbook, save_baseline=tmp_path / "b.json", **options)
    gated = to_junit(gate := certify(textbook, baseline=tmp_path / "b.json", **options))
    assert gate.page(verbose=True).sections[0].title == "Against the baseline"
    assert ("<testcase" in gated, "<failure" in gated) == (True, False)


def test_junit_has_what_each_server_reads_and_no_check_that_did_not_run(report):
    root = ElementTree.fromstring(to_junit(report))
    (suite,) = root
    for each in (root, suite):
        assert [each.get(key) for key in ("tests", "failures", "errors")] == ["4", "3", "0"]
    for each in (root, suite, *suite):
        assert re.fullmatch(r"\d+\.\d{3}", each.get("time"))
    assert float(root.get("time")) == pytest.approx(report.seconds, abs=1e-3) != 0
    for failure in root.iter("failure"):
        assert failure.text.startswith(failure.get("message"))
        assert "\ndef cauch" in failure.text


def test_a_stored_report_stands_beside_a_fresh_one(report, tmp_path):
    documents = {"old": lineup.load(FIRST_FORMAT), "new": json.loads(to_json(report))}
    rows = [line.split() for line in terminal.render(lineup.lineup(documents)).splitlines()]
    assert ["function", "old", "new"] in rows
    (entropy,) = (row for row in rows if row[:1] == ["cauchy.entropy"])
    assert len(entropy) == 7
    assert not entropy[-1].endswith("*")
    assert next(row for row in rows if row[:1] == ["cauchy.ppf"])[-1] == "inf*"

    (path := tmp_path / "other.json").write_text("[1]")
    with pytest.raises(NoVerdictError, match="not a report"):
        lineup.load(path)


def test_a_share_is_100_percent_only_if_it_is_all(report):
    result = replace(report.result("cauchy.ppf"), points=10**6, correctly_rounded=10**6 - 1)
    assert "99.9%" in Accuracy(None, (result,)).section(verbose=True).rows[0].cells


def test_a_comparison_says_where_its_columns_differ_in_their_terms(report):
    old, new = json.loads(to_json(report)), json.loads(to_json(report))
    old["versions"]["numpy"], old["max_ulp"] = "1.0", 0.5
    next(each for each in new["results"] if each["points"])["fixed_parameters"] = ["scale"]
    page = lineup.lineup({"old": old, "new": new}, "tails")
    assert page.title.endswith("(scope: tails)")
    assert page.versions["numpy"] == f"1.0 and {np.__version__}"
    assert page.notes[1].startswith("old is held to 0.5 ULP")
    assert page.notes[2].startswith("new is judged only at scale 1")


def test_a_function_of_a_stored_report_brings_its_gradients(report, tmp_path):
    document = json.loads(to_json(report))
    (value,) = (each for each in document["results"] if each["function"] == "cauchy.ppf")
    document["results"].append(value | {"function": "cauchy.ppf d/dp"})
    (path := tmp_path / "report.json").write_text(json.dumps(document))
    assert len(lineup.load(path, ["cauchy.ppf"])["results"]) == 2
    with pytest.raises(NoVerdictError, match="none of the functions"):
        lineup.load(path, ["cauchy.cdf"])
