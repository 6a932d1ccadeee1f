import json
import os
from pathlib import Path

import numpy as np
import pytest

from cauchit_ref import cauchy
from cauchit_ref.validation import NoVerdictError, certify
from cauchit_ref.validation.checks.accuracy import exhaustive
from cauchit_ref.validation.targets.builtin import stable, textbook

NAME = "cauchy.cdf"
FIRST_FORMAT = Path(__file__).with_name("baseline_v1.json")
pytestmark = pytest.mark.usefixtures("quick_search")


def comparison(report):
    (gate,) = report.deciding
    return gate


def run(func, **options):
    return certify({NAME: func}, functions=NAME, dtype="float64", **options)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory, quick_search):
    path = tmp_path_factory.mktemp("gate") / "accuracy.json"
    assert not run(textbook.cauchy_cdf, save_baseline=path).passed
    return path


def test_an_inaccurate_target_passes_its_own_baseline(recorded, tmp_path):
    report = run(textbook.cauchy_cdf, baseline=recorded, save_baseline=tmp_path / "again.json")
    assert (report.passed, report.accurate, comparison(report).changes) == (True, False, ())
    assert (tmp_path / "again.json").read_bytes() == recorded.read_bytes()
    assert len(recorded.read_text().splitlines()) < 60


def test_the_correct_fix_passes(recorded):
    report = run(stable.cauchy_cdf, baseline=recorded)
    assert {change.kind for change in comparison(report).changes} == {"better"}


def test_a_baseline_is_replaced_by_a_better_run_but_not_by_a_worse_one(recorded, tmp_path):
    (path := tmp_path / "accuracy.json").write_bytes(recorded.read_bytes())
    assert run(stable.cauchy_cdf, baseline=path, save_baseline=path).passed
    better = path.read_bytes()
    report = run(textbook.cauchy_cdf, baseline=path, save_baseline=path)
    assert (report.passed, "was kept" in report.notes[-1]) == (False, True)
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
    assert "centre" in {change.region for change in comparison(report).regressions}
    assert "worse  cauchy.cdf  float64  centre" in str(report)


@pytest.mark.parametrize("target", [{NAME: lambda x: textbook.cauchy_cdf(x, 0, 1)}, {}])
def test_lost_coverage_fails(recorded, target):
    report = certify(target, baseline=recorded)
    assert {change.kind for change in comparison(report).changes} == {"lost"}
    assert not report.passed


def test_every_kind_of_target_shares_the_fixed_points(tmp_path):
    options = {"functions": "halfcauchy.entropy", "dtype": "float32"}
    certify("self", save_baseline=tmp_path / "self.json", **options)
    assert certify(stable, baseline=tmp_path / "self.json", **options).passed
    assert not certify(command="sed s/.*/1/", baseline=tmp_path / "self.json", **options).passed


def test_a_file_of_the_first_format_still_opens():
    report = run(textbook.cauchy_cdf, baseline=FIRST_FORMAT)
    assert (report.passed, comparison(report).regions) == (True, 15)
    assert "again, in format 2" in " ".join(str(report).split())


def test_the_first_format_still_catches_and_survives_a_partial_save(tmp_path):
    (path := tmp_path / "accuracy.json").write_bytes(FIRST_FORMAT.read_bytes())
    certify("stable", functions="cauchy.entropy", dtype="float32", save_baseline=path)
    for baseline in (FIRST_FORMAT, path):
        assert comparison(run(textbook.cauchy_cdf, baseline=baseline)).regions == 15
        assert not run(lambda *args: textbook.cauchy_cdf(*args) + 1e-9, baseline=baseline)


def test_the_first_format_passes_a_fault_that_only_the_new_range_covers():
    def cdf(x, loc, scale):
        return np.where(np.isinf(x) & (loc != 0), np.nan, textbook.cauchy_cdf(x, loc, scale))

    assert run(cdf, baseline=FIRST_FORMAT)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[:200], "not a baseline"),
        (lambda text: json.dumps({"passed": True}), "not a baseline"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "upgrade"),
        (lambda text: text.replace('"points"', '"pints"'), "damaged at 'cauchy.cdf float64'"),
        (lambda text: text.replace('"inputs": "', '"inputs": "0'), "made on other inputs"),
        (lambda text: text.replace("{126}", "{99}"), "damaged at 'cauchy.cdf float64'"),
        (lambda text: text.replace(NAME, "cauchy.sf"), "none of these functions"),
    ],
)
def test_an_unusable_baseline_gives_no_verdict(recorded, tmp_path, edit, message):
    (tmp_path / "bad.json").write_text(edit(recorded.read_text()))
    with pytest.raises(NoVerdictError, match=message):
        run(textbook.cauchy_cdf, baseline=tmp_path / "bad.json")


def test_an_interrupted_save_leaves_the_old_file(recorded, tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    (path := tmp_path / "accuracy.json").write_text(old := recorded.read_text())
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        run(stable.cauchy_cdf, save_baseline=path)
    assert [each.read_text() for each in tmp_path.iterdir()] == [old]


def changed(cdf, where, value):
    def faulty(x, loc, scale):
        z, right = (x - loc) / scale, cdf(x, loc, scale)
        return np.where(where(z, scale), value(z, right), right)

    return faulty


@pytest.mark.parametrize(
    ("where", "value", "shown"),
    [
        (lambda z, s: z < -1e4, lambda z, p: -2 / np.pi / z, "cauchy.cdf(-16384) is 3.9e-5"),
        (lambda z, s: z < -1e4, lambda z, p: -2 / np.pi / z, "it was 1.94280936"),
        (lambda z, s: (z < -1e4) & (s > 1e9), lambda z, p: -2 / np.pi / z, "wide parameters"),
        (lambda z, s: z < -1e20, lambda z, p: 1 / np.pi / z, "wrong sign"),
        (lambda z, s: z < -1e20, lambda z, p: 0.5, "far too large"),
        (lambda z, s: z == -1e8, lambda z, p: 0, "cauchy.cdf(-1e8) is 0"),
    ],
)
def test_a_region_that_is_bad_elsewhere_hides_nothing(recorded, where, value, shown):
    report = run(changed(textbook.cauchy_cdf, where, value), baseline=recorded)
    assert not report.passed
    assert shown in " ".join(str(report).split())


@pytest.fixture(scope="module")
def exact(tmp_path_factory, quick_search):
    path = tmp_path_factory.mktemp("gate") / "exact.json"
    assert certify({NAME: cauchy.cdf, "cauchy.logpdf": cauchy.logpdf}, save_baseline=path)
    return path


def test_a_fault_that_only_the_sweep_finds_fails(exact):
    narrow = changed(stable.cauchy_cdf, lambda z, s: (z > 0.7001) & (z < 0.702), lambda z, p: 0)
    assert run(stable.cauchy_cdf, baseline=exact)
    assert not run(narrow, baseline=exact)


def test_a_fault_that_only_the_exhaustive_search_finds_fails(exact, monkeypatch):
    monkeypatch.setattr(exhaustive, "PIECES", range(129 << 23, 130 << 23, exhaustive.PIECE))
    needle = changed(stable.cauchy_cdf, lambda z, s: z == np.float32(5.4321), lambda z, p: 0)
    assert certify({NAME: needle}, functions=NAME, dtype="float32", baseline=exact)
    assert not certify({NAME: needle}, functions=NAME, exhaustive=True, baseline=exact)


def test_an_explicit_limit_keeps_a_library_correctly_rounded(exact, recorded):
    def logpdf(x, loc, scale):  # one float out, only where the default rule does not look
        value = cauchy.logpdf(x, loc=loc, scale=scale)
        return np.where(scale > 1e200, np.nextafter(value, 0), value)

    assert run(cauchy.cdf, baseline=exact, max_ulp=0.5)
    assert not run(stable.cauchy_cdf, baseline=exact, max_ulp=0.5)
    options = {"functions": "cauchy.logpdf", "dtype": "float64", "baseline": exact}
    assert not certify({"cauchy.logpdf": logpdf}, max_ulp=0.5, **options)
    assert run(textbook.cauchy_cdf, baseline=recorded, max_ulp=0.5)


def test_a_wrong_size_may_not_become_a_wrong_sign(tmp_path):
    def flipped(p, loc, scale):
        return textbook.cauchy_ppf(p, loc, scale) * np.where(p < 1e-17, -1, 1)

    options = {"functions": "cauchy.ppf", "dtype": "float64"}
    certify(textbook, save_baseline=tmp_path / "b.json", **options)
    assert "wrong sign" in str(
        certify({"cauchy.ppf": flipped}, baseline=tmp_path / "b.json", **options)
    )


def test_a_scope_limits_the_gate(exact):
    far = changed(stable.cauchy_cdf, lambda z, s: z < -1e70, lambda z, p: 0)
    assert [run(far, baseline=exact, scope=each).passed for each in ("tails", "all")] == [
        True,
        False,
    ]


def test_a_new_function_that_crashes_fails_until_it_is_recorded(recorded, tmp_path):
    (target := tmp_path / "target.py").write_text(
        "from cauchit_ref.cauchy import cdf as cauchy_cdf\n"
        "import os\ncauchy_sf = lambda x: os.abort()"
    )
    (path := tmp_path / "accuracy.json").write_bytes(recorded.read_bytes())
    options = {"functions": "cauchy.[cs]*f", "dtype": "float64"}
    assert "crashed: killed" in str(report := certify(target, baseline=path, **options))
    assert not report.passed
    certify(target, save_baseline=path, **options)
    assert certify(target, baseline=path, **options).verdict.count("lacks cauchy.sf")


def test_saving_some_functions_keeps_the_rest(exact, tmp_path):
    (path := tmp_path / "accuracy.json").write_bytes(exact.read_bytes())
    run(textbook.cauchy_cdf, save_baseline=path)
    before, after = (json.loads(each.read_text())["functions"] for each in (exact, path))
    assert list(before) == list(after)
    assert [key for key in before if before[key] != after[key]] == ["cauchy.cdf float64"]


def test_saving_does_not_replace_a_file_that_is_no_baseline(tmp_path):
    (path := tmp_path / "notes.json").write_text("precious")
    with pytest.raises(NoVerdictError, match="delete it"):
        run(stable.cauchy_cdf, save_baseline=path)
    assert path.read_text() == "precious"


def test_a_passing_gate_is_short_and_a_failing_one_shows_only_what_got_worse(recorded):
    assert len(str(run(stable.cauchy_cdf, baseline=recorded)).splitlines()) <= 10
    upper = changed(textbook.cauchy_cdf, lambda z, s: z > 1e4, lambda z, p: 1)
    text = str(run(upper, baseline=recorded))
    assert ("far upper tail" in text, "lower tail" in text, "cause" in text) == (True, False, False)
