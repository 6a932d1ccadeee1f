"""The sampler check passes right samplers, and names the test that each planted fault fails."""

import json

import numpy as np
import pytest
from scipy import stats

from cauchit_ref.validation import NoVerdictError, certify, to_html, to_json
from cauchit_ref.validation.checks.sampler import chance, measure


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def few_draws(monkeypatch):
    monkeypatch.setattr(measure, "_ROUNDS", 1)


def by_angle(uniforms):
    return np.tan(np.pi * (uniforms - 0.5))


def judged(variates, dtype="float64"):
    """Certify a Cauchy sampler that is right but for its standard variates."""
    sampler = {"cauchy.sample": lambda loc, scale: loc + scale * variates(len(scale))}
    return certify(sampler, dtype=dtype).result("cauchy.sample", dtype)


def faults(result):
    return {each.test: each.fault for each in result.tests if each.fault}


@pytest.mark.parametrize(("trials", "p"), [(10**7, 1e-7), (10**7, 4e-6), (10**4, 0.5), (50, 0.99)])
def test_the_bound_on_false_alarms_holds_exactly(trials, p):
    hits = np.arange(min(trials, 10**4) + 1)
    alarms = chance.surprise(hits, trials, trials * p, trials * p) > chance.limit(1)
    assert 1e-5 * chance.PER_TEST < stats.binom.pmf(hits[alarms], trials, p).sum() < chance.PER_TEST


def test_numpy_passes_and_is_told_what_could_have_shown(rng):
    result = judged(rng.standard_cauchy)
    assert (result.status, result.points) == ("passed", 12 * 2**20)
    shown = {each.test: each.could_show for each in result.tests}
    assert shown["distribution"] == "a scale 0.62% off"
    assert shown["tails"] == "a tail cut at 139,264 scales"


def test_uniforms_of_24_bits_are_enough_for_float32(rng):
    assert judged(lambda n: by_angle(rng.random(n, np.float32)), "float32").status == "passed"


def test_one_tail_cut_at_1e5_fails(rng):
    def variates(n):
        z = by_angle(rng.random(n))
        return np.where(z < -1e5, 1.0, z)

    assert list(faults(judged(variates, "float32"))) == ["tails"]


def test_a_scale_1_percent_off_and_one_infinity_in_a_million_fail(rng):
    def variates(n):
        uniforms = rng.random(n)
        return np.where(abs(uniforms - 0.3) < 5e-7, np.inf, 1.01 * by_angle(uniforms))

    found = faults(judged(variates))
    assert list(found)[:3] == ["support", "distribution", "parameters"]
    assert "The first is Infinity" in found["support"]
    assert "quartiles are 1.01 scales" in found["distribution"]


@pytest.mark.usefixtures("few_draws")
class TestWithFewerDraws:
    def test_float32_uniforms_behind_float64_draws_fail(self, rng):
        found = faults(judged(lambda n: by_angle(rng.random(n, np.float32).astype(float))))
        assert list(found) == ["grid"]
        assert "24 random bits" in found["grid"]

    @pytest.mark.parametrize("axis", [0, 1])
    def test_antithetic_draws_fail(self, rng, axis):
        def variates(n):
            z = by_angle(rng.random(n // 2))
            return np.stack([z, -z], axis).ravel()

        assert list(faults(judged(variates))) == ["neighbours"]

    @pytest.mark.parametrize(
        ("mistake", "test"),
        [
            (lambda scale, z: scale[0] * abs(z), "parameters"),
            (lambda scale, z: scale * z, "support"),
            (lambda scale, z: scale * np.maximum(abs(z), 1e-4), "tails"),
        ],
    )
    def test_half_cauchy_faults(self, rng, mistake, test):
        sampler = {"halfcauchy.sample": lambda s: mistake(s, by_angle(rng.random(len(s))))}
        result = certify(sampler, dtype="float32").result("halfcauchy.sample", "float32")
        assert next(iter(faults(result))) == test

    def test_every_view_has_it(self):
        report = certify(functions="halfcauchy.sample", dtype="float32")
        assert report.passed
        assert "could have shown" in str(report)
        assert "true probability of the tail" in to_html(report)
        (result,) = json.loads(to_json(report))["results"]
        assert [each["fault"] for each in result["tests"]] == [""] * 7

    def test_the_gate_fails_a_test_that_passed(self, rng, tmp_path):
        def run(stretch, **gate):
            sampler = {
                "halfcauchy.sample": lambda s: stretch * s * abs(rng.standard_cauchy(s.size))
            }
            return certify(sampler, dtype="float32", **gate)

        run(1, save_baseline=tmp_path / "baseline.json")
        assert run(1, baseline=tmp_path / "baseline.json").passed
        assert not run(1.1, baseline=tmp_path / "baseline.json").passed

    def test_a_target_that_starts_again_from_its_seed_is_judged_on_that_one_stream(self):
        runs = iter([np.random.default_rng(0), *[np.random.default_rng(0)] * 2])
        result = judged(lambda n: by_angle(next(runs).random(n)), "float32")
        assert (result.status, result.has_fixed_seed) == ("passed", True)


def test_a_sampler_that_seeds_itself_at_every_call_is_told_so():
    with pytest.raises(NoVerdictError, match="repeats the same draws at every call"):
        judged(lambda n: np.random.default_rng(0).random(n))


def test_an_error_at_some_calls_fails_and_at_every_call_is_no_verdict():
    result = judged(lambda n: np.ones(n) if n < 1000 else 1 / 0)
    assert (result.status, result.detail.partition(":")[0]) == ("raised", "ZeroDivisionError")
    with pytest.raises(NoVerdictError, match=r"every point.*ZeroDivisionError.*called as"):
        judged(lambda n: 1 / 0)


def test_a_command_is_sent_the_parameters():
    command = "sed 's/^halfcauchy.sample float64 1$/error/; t; s/.*/unsupported/'"
    with pytest.raises(NoVerdictError, match=r"every point of halfcauchy\.sample in float64"):
        certify(command=command, functions="*.sample")


@pytest.mark.usefixtures("few_draws")
def test_a_grid_that_never_repeats_fails(rng):
    def variates(n):
        return by_angle((rng.choice(2**31, n, replace=False) + 0.5) / 2**31)

    assert list(faults(judged(variates))) == ["gaps"]
