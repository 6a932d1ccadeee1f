import json
import os
from pathlib import Path

import numpy as np
import pytest

from cauchit_ref.validation import NoVerdictError, certify
from cauchit_ref.validation.targets.builtin import stable, textbook

NAME = "cauchy.cdf"


def run(func, **options):
    return certify({NAME: func}, functions=NAME, dtype="float64", **options)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("gate") / "accuracy.json"
    assert not run(textbook.cauchy_cdf, save_baseline=path).passed
    return path


def test_an_inaccurate_target_passes_its_own_baseline(recorded, tmp_path):
    report = run(textbook.cauchy_cdf, baseline=recorded, save_baseline=tmp_path / "again.json")
    assert (report.passed, report.accurate, report.comparison.changes) == (True, False, ())
    assert (tmp_path / "again.json").read_bytes() == recorded.read_bytes()
    assert len(recorded.read_text().splitlines()) < 30


def test_the_correct_fix_passes(recorded):
    report = run(stable.cauchy_cdf, baseline=recorded)
    assert {change.kind for change in report.comparison.changes} == {"better"}


def test_a_baseline_is_replaced_by_a_better_run_but_not_by_a_worse_one(recorded, tmp_path):
    (path := tmp_path / "accuracy.json").write_bytes(recorded.read_bytes())
    assert run(stable.cauchy_cdf, baseline=path, save_baseline=path).passed
    better = path.read_bytes()
    report = run(textbook.cauchy_cdf, baseline=path, save_baseline=path)
    assert (report.passed, "was kept" in report.notes[0]) == (False, True)
    assert path.read_bytes() == better != recorded.read_bytes()


def test_the_same_formula_with_other_roundings_passes(recorded):
    def cdf(x, loc, scale):
        return 0.5 + np.arctan2(x - loc, scale) * (1 / np.pi)

    assert run(cdf, baseline=recorded).passed


def test_a_new_error_is_not_hidden_by_a_broken_tail(recorded):
    def cdf(x, loc, scale):
        return textbook.cauchy_cdf(x, loc, scale) * np.where((x > 2) & (x < 3), 1 + 1e-6, 1)

    report = run(cdf, baseline=recorded)
    assert not report.passed
    assert "centre" in {change.region for change in report.comparison.regressions}
    assert "worse  cauchy.cdf float64, centre" in str(report)


@pytest.mark.parametrize("target", [{NAME: lambda x: textbook.cauchy_cdf(x, 0, 1)}, {}])
def test_lost_coverage_fails(recorded, target):
    report = certify(target, baseline=recorded)
    assert {change.kind for change in report.comparison.changes} == {"lost"}
    assert not report.passed


def test_every_kind_of_target_shares_the_fixed_points(tmp_path):
    options = {"functions": "halfcauchy.entropy", "dtype": "float32"}
    certify("self", save_baseline=tmp_path / "self.json", **options)
    assert certify(stable, baseline=tmp_path / "self.json", **options).passed
    assert not certify(command="sed s/.*/1/", baseline=tmp_path / "self.json", **options).passed


def test_a_file_of_the_first_format_still_opens():
    report = run(textbook.cauchy_cdf, baseline=Path(__file__).with_name("baseline_v1.json"))
    assert (report.passed, report.comparison.regions) == (True, 15)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[:200], "not a baseline"),
        (lambda text: json.dumps({"passed": True}), "not a baseline"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "upgrade"),
        (lambda text: text.replace('"points"', '"pints"'), "damaged at 'cauchy.cdf float64'"),
        (lambda text: text.replace('"inputs": "', '"inputs": "0'), "made on other inputs"),
        (lambda text: text.replace(NAME, "cauchy.sf"), "none of these functions"),
    ],
)
def test_an_unusable_baseline_gives_no_verdict(recorded, tmp_path, edit, message):
    (tmp_path / "bad.json").write_text(edit(recorded.read_text()))
    with pytest.raises(NoVerdictError, match=message):
        run(textbook.cauchy_cdf, baseline=tmp_path / "bad.json")


def test_an_interrupted_save_leaves_the_old_file(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    (path := tmp_path / "accuracy.json").write_text("old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        run(textbook.cauchy_cdf, save_baseline=path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
