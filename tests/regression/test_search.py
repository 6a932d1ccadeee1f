import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cauchit_ref import cauchy
from cauchit_ref.regression import SeparationError, fit, newton, search
from cauchit_ref.regression.likelihood import Likelihood

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())


def load(name):
    table = np.loadtxt(CASES / f"{name}.csv", delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


def likelihood_of(X, y):
    design = np.column_stack([np.ones(len(y)), X]).T * (2 * y - 1)
    return Likelihood(design.copy(), np.ones(len(y)), np.zeros(len(y)))


@pytest.mark.parametrize("name", ["two_maxima", "wrong_sign", "irls_cycles"])
def test_every_known_maximum_is_listed_best_first(name):
    model = fit(*load(name))
    for found, known in zip(model.local_maxima, EXPECTED[name], strict=True):
        assert_allclose(found.params, known["params"], rtol=1e-11)
        assert_allclose(found.loglik, known["loglik"], rtol=1e-11)
    assert_array_equal(model.params, model.local_maxima[0].params)


@pytest.mark.parametrize("name", ["separated", "quasi_separated"])
def test_known_separated_cases(name):
    with pytest.raises(SeparationError, match="'x1'"):
        fit(*load(name))


def test_summary_mentions_the_other_maxima():
    summary = fit(*load("wrong_sign")).summary()
    assert "2 local maxima" in summary
    assert "log-likelihood -9.8220 at -0.2799, -0.02567, -0.1169" in summary
    assert "one local maximum" in fit(*load("irls_cycles")).summary()


def test_derivatives_match_differences():
    eta, weights, h = np.array([-300, -2, -0.4, 0, 1, 40]), np.arange(1.0, 7), 1e-5
    score, curvature = newton.derivatives(eta, weights)
    rise = weights * (cauchy.logcdf(eta + h) - cauchy.logcdf(eta - h))
    assert_allclose(rise / (2 * h), score, rtol=1e-7)
    bend = newton.derivatives(eta - h, weights)[0] - newton.derivatives(eta + h, weights)[0]
    assert_allclose(bend / (2 * h), curvature, rtol=1e-7)


def test_wide_data_reach_full_precision_with_a_reused_information(simulate):
    X, y = simulate(2500, 24)
    model, likelihood = fit(X, y), likelihood_of(X, y)
    score, _ = newton.derivatives(likelihood.eta(model.params), likelihood.weights)
    assert_allclose(model.cov @ likelihood.design @ score, 0, atol=1e-13)


def test_rare_outcomes_in_very_large_data(simulate):
    X, _ = simulate(40_000, 2)
    y = np.arange(len(X)) < 8
    best = newton.climb(likelihood_of(X, y), np.zeros(3))
    assert_allclose(fit(X, y).params, best.params, rtol=1e-9)


def test_a_saddle_is_not_a_maximum():
    # Symmetry makes 0 stationary, and the offsets make it a minimum between two equal maxima.
    model = fit([1, 1], [1, 0], offset=[-10, 10], intercept=False)
    first, second = model.local_maxima
    assert abs(first.params[0]) > 5
    assert_allclose(first.params, -second.params)


def test_search_matches_many_starts_where_one_does_not(simulate):
    single_start_failures = 0
    for seed in range(12):
        X, y = simulate(100, 4, seed)
        X[:3] *= 100
        y[:3] = X[:3, 0] < 0
        starts = np.random.default_rng(seed).standard_normal((200, 5)) * np.c_[0:20:200j]
        likelihood = likelihood_of(X, y)
        values = np.array([newton.climb(likelihood, start).value for start in starts])
        assert fit(X, y).loglik > values.max() - 1e-9
        single_start_failures += values[0] < values.max() - 1e-6
    assert single_start_failures >= 3


@pytest.mark.parametrize("copies", [400, 4000])
def test_sketches_find_the_better_maximum_of_large_data(copies):
    X, y = load("wrong_sign")
    model = fit(np.tile(X, (copies, 1)), np.tile(y, copies))
    for found, known in zip(model.local_maxima, EXPECTED["wrong_sign"], strict=True):
        assert_allclose(found.params, known["params"], rtol=1e-11)


def test_a_rare_column_of_large_data_is_searched_too(simulate):
    X, y = simulate(40_000, 2)
    x, outcomes = load("two_maxima")
    rare = np.zeros(len(y))
    X[1:7], rare[1:7], y[1:7] = 0, x[:, 0], outcomes
    large = fit(np.column_stack([X, rare]), y)
    alone = fit(x, outcomes, offset=large.intercept, intercept=False)
    assert len(large.local_maxima) == len(alone.local_maxima) == 2
    assert_allclose(large.coef[2], alone.coef[0], rtol=1e-11)


@pytest.mark.parametrize("outlier", [1e6, 1e14])
def test_a_wild_value_on_the_right_side_barely_matters(simulate, outlier):
    X, y = simulate()
    wild = fit(np.vstack([X, [outlier, 0, 0]]), np.append(y, 1))
    assert_allclose(wild.params, fit(X, y).params, rtol=1e-5)


def test_search_is_deterministic_and_ignores_row_order(simulate):
    X, y = simulate()
    X[:5] *= 40
    assert fit(X, y).params.tobytes() == fit(X, y).params.tobytes()
    assert_allclose(fit(X[::-1], y[::-1]).params, fit(X, y).params, rtol=1e-12)


def test_an_unconverged_fit_is_never_returned(simulate, monkeypatch):
    monkeypatch.setattr(search, "climb", lambda *args, steps=1: newton.climb(*args, steps=1))
    with pytest.raises(RuntimeError, match="did not converge"):
        fit(*simulate())
