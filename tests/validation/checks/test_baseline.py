import functools
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from programs import python_command

from cauchit_ref import cauchy, halfcauchy
from cauchit_ref.validation import NoVerdictError, atomic, certify
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.checks.accuracy import search
from cauchit_ref.validation.checks.gate import file
from cauchit_ref.validation.targets.builtin import stable, textbook

NAME = "cauchy.cdf"
FIRST_FORMAT = Path(__file__).with_name("baseline_v1.json")
FORMATS = [FIRST_FORMAT.with_name(f"baseline_v{version}.json") for version in (1, 2, 3)]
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


def test_noise_may_reach_a_little_further_but_may_not_fill_the_tail(recorded):
    def noisy(reach):
        def cdf(x, loc, scale):
            p = textbook.cauchy_cdf(x, loc, scale)
            return np.where((p == 0) & (x - loc > -reach * scale), 2.0**-54, p)

        return cdf

    assert run(noisy(1e17), baseline=recorded).passed
    assert not run(noisy(1e25), baseline=recorded).passed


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
    assert "worse  cauchy.cdf  float64  x from 2 to 3" in str(report)


@pytest.mark.parametrize("target", [{NAME: lambda x: textbook.cauchy_cdf(x, 0, 1)}, {}])
def test_lost_coverage_fails(recorded, target):
    report = certify(target, baseline=recorded)
    assert {change.kind for change in comparison(report).changes} == {"lost"}
    assert not report.passed


def test_every_kind_of_target_shares_the_fixed_points(tmp_path):
    options = {"functions": "halfcauchy.entropy", "dtype": "float32"}
    certify("self", save_baseline=tmp_path / "self.json", **options)
    assert certify(stable, baseline=tmp_path / "self.json", **options).passed
    ones = python_command("for line in sys.stdin: print(1)", tmp_path)
    assert not certify(command=ones, baseline=tmp_path / "self.json", **options).passed


@pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.stem)
def test_a_stored_file_passes_unchanged_code_and_fails_worse_code(stored, tmp_path):
    (path := tmp_path / "accuracy.json").write_bytes(stored.read_bytes())
    certify(stable, functions="cauchy.entropy", dtype="float32", save_baseline=path)
    assert file.load(path).items() > file.load(stored).items()
    for baseline in (stored, path):
        assert run(textbook.cauchy_cdf, baseline=baseline)
        assert run(stable.cauchy_cdf, baseline=baseline)
        for where, value in [
            (lambda z, s: z > 1, lambda z, p: p - 1e-14),
            (lambda z, s: (z < -10) & (z > -1000), lambda z, p: p + 1e-13),
            (lambda z, s: (z < -1e40) & (z > -1e50), lambda z, p: np.nan),
        ]:
            assert not run(changed(textbook.cauchy_cdf, where, value), baseline=baseline)


@pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.stem)
def test_a_fault_that_only_a_new_kind_of_point_finds_is_named_as_that(stored):
    gap = changed(textbook.cauchy_cdf, lambda z, s: z == 11 / 16, lambda z, p: 0)
    report, is_new = run(gap, baseline=stored), stored != FORMATS[-1]
    assert report.passed == is_new == ("new kinds of point" in report.verdict)
    assert "cauchy.cdf(0.6875) is 0" in str(report)


def test_the_second_format_holds_each_region_as_closely_as_it_did():
    def is_in_the_tail(z, scale):
        return (z < -100) & (z > -1000)

    worse = changed(textbook.cauchy_cdf, is_in_the_tail, lambda z, p: p + 1.5e-16)
    assert not run(worse, baseline=FORMATS[1])


def test_an_older_sweep_may_have_been_luckier_under_an_explicit_limit(exact, tmp_path):
    def off_where_the_sweep_alone_goes(ulps):
        def is_hit(z, scale):
            return (abs(z - float("0.7007")) < 6e-4) & (scale == 1)

        return changed(CATALOG[NAME].kernel, is_hit, lambda z, p: p + ulps * np.spacing(p))

    converted = {key: replace(each, untried=("homing",)) for key, each in file.load(exact).items()}
    file.save(converted, older := tmp_path / "accuracy.json")
    assert not run(off_where_the_sweep_alone_goes(1), baseline=exact, max_ulp=1)
    assert run(off_where_the_sweep_alone_goes(1), baseline=older, max_ulp=1)
    assert not run(off_where_the_sweep_alone_goes(3), baseline=older, max_ulp=1)


def test_the_second_format_tells_a_result_that_is_far_too_large():
    half = changed(textbook.cauchy_cdf, lambda z, s: z < -1e20, lambda z, p: 0.5)
    assert not run(half, baseline=FORMATS[1])


def test_the_first_format_passes_a_fault_that_only_the_new_range_covers():
    def cdf(x, loc, scale):
        return np.where(np.isinf(x) & (loc != 0), np.nan, textbook.cauchy_cdf(x, loc, scale))

    assert run(cdf, baseline=FIRST_FORMAT)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[:200], "not a baseline"),
        (lambda text: json.dumps({"passed": True}), "not a baseline"),
        (lambda text: text.replace('"version": 3', '"version": 4'), "upgrade"),
        (lambda text: text.replace('"rows"', '"roes"'), "damaged at 'cauchy.cdf float64'"),
        (lambda text: text.replace('"tails"', '"heads"'), "damaged at 'cauchy.cdf float64'"),
        (lambda text: text.replace("float64", "float64 0123"), "made on other inputs"),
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
        (lambda z, s: z < -1e4, lambda z, p: -2 / np.pi / z, "e14 to -10000"),
        (lambda z, s: z < -1e4, lambda z, p: -2 / np.pi / z, "the error there was at most"),
        (lambda z, s: z < -1e20, lambda z, p: 1 / np.pi / z, "at worst it gave 0 there"),
        (lambda z, s: z < -1e20, lambda z, p: 0.5, "cauchy.cdf(-1e21) is 0.5"),
        (lambda z, s: z == -1e8, lambda z, p: 0, "cauchy.cdf(-1e8) is 0"),
    ],
)
def test_a_region_that_is_bad_elsewhere_hides_nothing(recorded, where, value, shown):
    report = run(changed(textbook.cauchy_cdf, where, value), baseline=recorded)
    assert not report.passed
    assert shown in " ".join(str(report).split())


def test_code_that_rounds_x_before_it_subtracts_loc_may_round_it_otherwise(tmp_path):
    def cdf(standardise):
        return lambda x, loc, scale: cauchy.cdf(standardise(x, loc, scale))

    divided, path = cdf(lambda x, loc, s: x / s - loc / s), tmp_path / "accuracy.json"
    run(cdf(lambda x, loc, s: (x - loc) / s), save_baseline=path)
    assert not run(divided, baseline=path)
    run(divided, save_baseline=path)
    assert run(cdf(lambda x, loc, s: x * (1 / s) - loc * (1 / s)), baseline=path)
    assert not run(cdf(lambda x, loc, s: x / s - np.float32(loc) / s), baseline=path)


def test_a_setback_that_needs_a_large_scale_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(search, "POINTS", 2**20)  # few of which have such a scale
    run(textbook.cauchy_cdf, save_baseline=tmp_path / "full.json")
    doubled = changed(textbook.cauchy_cdf, lambda z, s: (z < -1e4) & (s > 1e9), lambda z, p: 2 * p)
    assert "(x - loc)/scale from" in str(run(doubled, baseline=tmp_path / "full.json"))


@pytest.fixture(scope="module")
def exact(tmp_path_factory, quick_search):
    path = tmp_path_factory.mktemp("gate") / "exact.json"
    assert certify({NAME: cauchy.cdf, "cauchy.logpdf": cauchy.logpdf}, save_baseline=path)
    return path


def test_a_fault_that_only_the_sweep_finds_fails(exact):
    narrow = changed(stable.cauchy_cdf, lambda z, s: abs(z - float("0.701")) < 9e-4, lambda z, p: 0)
    assert run(stable.cauchy_cdf, baseline=exact)
    assert not run(narrow, baseline=exact)


def test_a_fault_that_only_the_exhaustive_search_finds_fails(exact, monkeypatch):
    monkeypatch.setattr(search, "BINADES", range(129 << 23, 130 << 23, 1 << 23))
    needle = changed(stable.cauchy_cdf, lambda z, s: z == np.float32("5.4321"), lambda z, p: 0)
    assert certify({NAME: needle}, functions=NAME, dtype="float32", baseline=exact)
    report = certify({NAME: needle}, functions=NAME, exhaustive=True, baseline=exact)
    assert (report.passed, "they may be old" in " ".join(str(report).split())) == (False, True)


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
    assert not certify({"cauchy.ppf": flipped}, baseline=tmp_path / "b.json", **options)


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
    assert ("x from 10000 to" in text, "x from -" in text, "cause" in text) == (True, False, False)


def test_a_gap_at_a_round_number_hides_no_fault_around_it(tmp_path):
    gap = changed(stable.cauchy_cdf, lambda z, s: z == 1, lambda z, p: 0)
    run(gap, save_baseline=(path := tmp_path / "accuracy.json"))
    assert run(gap, baseline=path)
    assert not run(changed(gap, lambda z, s: abs(z - 1) < 0.1, lambda z, p: 0), baseline=path)


def test_a_timeout_or_a_missing_function_erases_no_entry(exact, tmp_path):
    (path := tmp_path / "accuracy.json").write_bytes(exact.read_bytes())
    (target := tmp_path / "slow.py").write_text(
        "import time\nfrom cauchit_ref.cauchy import sf as cauchy_sf\n"
        "cauchy_cdf = lambda x: time.sleep(60)"
    )
    report = certify(target, dtype="float64", save_baseline=path, timeout=1)
    assert report.result(NAME).status == "timed out"
    assert file.load(path).items() > file.load(exact).items()


def test_runs_that_save_at_once_lose_nothing(tmp_path):
    path, names = tmp_path / "accuracy.json", ["cauchy.cdf", "cauchy.sf", "cauchy.pdf"]
    started = threading.Barrier(len(names))

    def save(name):
        wait = functools.cache(started.wait)  # so that each reads the file before any writes it
        options = {"functions": name, "dtype": "float32", "save_baseline": path}
        return certify(stable, progress=lambda *_: wait(), **options)

    with ThreadPoolExecutor(len(names)) as pool:
        assert all(pool.map(save, names))
    assert {key.function for key in file.load(path)} == set(names)
    assert list(tmp_path.iterdir()) == [path]


def test_a_run_that_is_killed_while_saving_holds_up_no_other(tmp_path):
    code = "import os, sys, pathlib; from cauchit_ref.validation import atomic\n"
    code += "with atomic.locked(pathlib.Path(sys.argv[1])): os._exit(7)"
    path = tmp_path / "accuracy.json"
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == 7
    with atomic.locked(path):
        atomic.write(path, "saved")
    assert list(tmp_path.iterdir()) == [path]


def test_no_update_is_lost_and_no_reader_sees_half_of_one(tmp_path):
    atomic.write(path := tmp_path / "count", "0")

    def add(_):
        before = int(atomic.patiently(path.read_text))
        with atomic.locked(path):
            atomic.write(path, str(int(path.read_text()) + 1))
        return before

    with ThreadPoolExecutor(4) as pool:
        assert max(pool.map(add, range(100))) < 100
    assert path.read_text() == "100"


def test_a_save_that_fails_keeps_the_report(tmp_path):
    path = tmp_path / "accuracy.json"
    with pytest.raises(NoVerdictError, match="is not a baseline") as caught:
        run(cauchy.cdf, save_baseline=path, progress=lambda *_: path.write_text("notes"))
    assert caught.value.report.passed


def test_results_files_share_a_baseline(tmp_path):
    def judge(name, rows, **options):
        (tmp_path / name).write_text("\n".join(["function,x,value", *rows]))
        return certify(results=tmp_path / name, dtype="float64", **options)

    path, cdf, sf = tmp_path / "accuracy.json", "cauchy.cdf,1,0.75", "cauchy.sf,1,0.25"
    judge("a.csv", [cdf, "cauchit.link,0.75,1"], save_baseline=path)
    judge("b.csv", [sf, "cauchy.cdf,-1,0.25"], save_baseline=path)
    assert judge("a.csv", [cdf, "cauchit.link,0.75,1"], baseline=path)
    assert judge("b.csv", [sf, "cauchy.cdf,-1,0.25"], baseline=path)
    assert not judge("a.csv", [cdf, "cauchit.link,0.75,7"], baseline=path)
    assert not judge("renamed.csv", [cdf], baseline=path)


def test_a_sampler_that_already_fails_may_not_get_worse(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "accuracy.json"

    def judge(bits, **options):
        def sample(scale):
            return scale * halfcauchy.ppf((rng.integers(0, 2**bits, len(scale)) + 0.5) / 2**bits)

        return certify({"halfcauchy.sample": sample}, dtype="float64", **options)

    assert not judge(32, save_baseline=path)
    assert [judge(bits, baseline=path).passed for bits in (32, 50, 28)] == [True, True, False]


@pytest.mark.parametrize("old", range(3))
def test_one_kind_of_invalid_input_hides_no_other(old, tmp_path):
    def judge(*lapses, **options):
        def ppf(p):
            kinds = np.array([np.isnan(p), p < 0, p > 1])[list(lapses)]
            return np.where(kinds.any(axis=0), 0, cauchy.ppf(p))

        return certify({"cauchy.ppf": ppf}, dtype="float64", **options)

    assert not judge(old, save_baseline=(path := tmp_path / "accuracy.json"))
    assert [bool(judge(old, new, baseline=path)) for new in range(3)] == [
        n == old for n in range(3)
    ]


@pytest.mark.parametrize("end", [0, 1])
def test_the_second_format_tells_a_wrong_sign_from_a_finite_value(end, tmp_path):
    def gate(ppf, baseline):
        return certify(
            {"cauchy.ppf": ppf}, functions="cauchy.ppf", dtype="float64", baseline=baseline
        )

    def flipped(p, loc, scale):
        return np.where(p == end, -1, 1) * textbook.cauchy_ppf(p, loc, scale)

    file.save(file.load(FORMATS[1]), converted := tmp_path / "accuracy.json")
    for baseline in (FORMATS[1], converted):
        assert gate(textbook.cauchy_ppf, baseline)
        assert not gate(flipped, baseline)


def test_an_error_too_large_to_count_in_ulp_may_not_grow(tmp_path):
    def judge(below, **options):
        def cdf(x):
            return np.where((x < -1e-3) & (x > -1e3), below, halfcauchy.cdf(x))

        return certify({"halfcauchy.cdf": cdf}, dtype="float64", **options)

    judge(0.01, save_baseline=(path := tmp_path / "accuracy.json"))
    assert [bool(judge(below, baseline=path)) for below in (1e-30, 0.01, 1)] == [True, True, False]
