import pickle
import subprocess
import sys

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose

from cauchit_ref.regression import CauchitModel, fit

mp = mpmath.mp.clone()
mp.dps = 50


def exact_fit(design, y, trials, weights, offset, params):
    """Refine an estimate by Fisher scoring at 50 digits, from the textbook formulas."""
    design, params = mp.matrix(design.tolist()), mp.matrix(params.tolist())
    data = np.column_stack([y, trials, weights, offset]).tolist()
    for _ in range(12):
        score, information, loglik, saturated = (
            mp.zeros(design.cols, 1),
            mp.zeros(design.cols),
            0,
            0,
        )
        for i, (k, n, w, o) in enumerate(data):
            x, k = design[i, :].T, mp.mpf(k)
            eta = mp.fdot(x, params) + o
            p, density = 0.5 + mp.atan(eta) / mp.pi, 1 / (mp.pi * (1 + eta**2))
            score += x * (w * (k - n * p) * density / (p * (1 - p)))
            information += x * x.T * (w * n * density**2 / (p * (1 - p)))
            loglik += w * mp.log(mp.binomial(n, k) * p**k * (1 - p) ** (n - k))
            saturated += w * mp.log(mp.binomial(n, k) * (k / n) ** k * (1 - k / n) ** (n - k))
        params += information**-1 * score
    return {
        "params": [float(value) for value in params],
        "se": [float(mp.sqrt((information**-1)[j, j])) for j in range(design.cols)],
        "loglik": float(loglik),
        "deviance": float(2 * (saturated - loglik)),
        "aic": float(2 * design.cols - 2 * loglik),
    }


def assert_same_fit(first, second):
    for name in "params", "se", "loglik", "deviance", "aic", "nobs":
        assert_allclose(getattr(first, name), getattr(second, name), rtol=1e-12, err_msg=name)


@pytest.mark.parametrize(
    ("size", "intercept", "origin"),
    [(1, True, 0), (12, True, 0), (12, False, 0), (10**6, True, 0), (12, True, 1.7e9)],
)
def test_fit_matches_fifty_digits(size, intercept, origin):
    rng = np.random.default_rng(size)
    X, offset = rng.standard_normal((20, 2)), rng.uniform(0, 1, 20)
    trials, weights = rng.integers(1, size + 1, 20), rng.integers(1, 4, 20)
    y = rng.binomial(trials, 0.5 + np.arctan(X @ [1, -0.5] + offset) / np.pi)
    X[:, 0] += origin
    model = fit(X, y, trials=trials, weights=weights, offset=offset, intercept=intercept)
    design = np.column_stack([np.ones(20), X]) if intercept else X
    for name, value in exact_fit(design, y, trials, weights, offset, model.params).items():
        assert_allclose(getattr(model, name), value, rtol=1e-12, err_msg=name)


@pytest.mark.parametrize("unit", [1e-60, 1e-8, 1e8, 1e60])
def test_the_origin_and_unit_of_a_column_change_nothing(simulate, unit):
    X, y = simulate()
    X[:, 0] = np.round(5 * X[:, 0])
    plain, scaled = fit(X, y), fit((X + np.array([2000, 0, 0])) * [1, unit, 1], y)
    assert_allclose(scaled.coef * [1, unit, 1], plain.coef, rtol=1e-13)
    assert_allclose(scaled.se[1:] * [1, unit, 1], plain.se[1:], rtol=1e-13)
    assert_allclose(scaled.intercept + 2000 * scaled.coef[0], plain.intercept, rtol=1e-11)
    assert_allclose(scaled.loglik, plain.loglik, rtol=1e-14)


def test_powers_of_a_year_are_not_collinear(simulate):
    X, y = simulate()
    year = np.round(2005 + 8 * X[:, :1])
    raw, centred = fit(year ** [1, 2, 3], y), fit((year - 2005) ** [1, 2, 3], y)
    assert_allclose([raw.loglik, raw.se[3]], [centred.loglik, centred.se[3]], rtol=1e-8)


def test_weights_repeat_rows_and_zero_drops_them(simulate):
    X, y = simulate()
    weights = np.arange(len(y)) % 4
    X[0] = 1e300  # in a row of weight 0
    assert_same_fit(fit(X, y, weights=weights), fit(X.repeat(weights, 0), y.repeat(weights)))


def test_groups_agree_with_their_members():
    x, y, trials = np.array([0, 1, 2, 3, 9]), np.array([0, 2, 2, 5, 0]), np.array([4, 6, 3, 5, 0])
    grouped = fit(x, y, trials=trials)
    members = fit(np.tile(x, 2), np.repeat([1, 0], 5), weights=np.append(y, trials - y))
    assert_allclose([grouped.params, grouped.se], [members.params, members.se], rtol=1e-13)
    assert_allclose(grouped.loglik - members.loglik, np.log(15 * 3), rtol=1e-13)
    assert_same_fit(grouped, fit(x[:4], y[:4], trials=trials[:4]))


def test_proportions_times_trials_are_counts():
    y = np.array([0.07, 0.29, 0.57]) * 100
    assert (y != np.round(y)).all()
    assert_same_fit(fit([0, 1, 2], y, trials=100), fit([0, 1, 2], [7, 29, 57], trials=100))


def test_an_intercept_alone_and_a_single_row():
    assert_allclose(fit(np.empty((4, 0)), [1, 1, 0, 1]).params, [1], rtol=1e-15)
    assert_allclose(fit([2], [3], trials=4, intercept=False).params, [0.5], rtol=1e-15)


def test_a_column_of_ones_can_stand_for_the_intercept(simulate):
    X, y = simulate()
    explicit = fit(np.column_stack([np.ones(len(y)), X]), y, intercept=False)
    assert explicit.intercept == 0
    assert_same_fit(explicit, fit(X, y))


def test_a_fit_with_an_offset_asks_for_one(simulate):
    X, y = simulate()
    model = fit(X, y, offset=5 + 100 * X[:, 0])
    assert_allclose(model.predict(X, offset=5 + 100 * X[:, 0]), fit(X, y).predict(X), rtol=1e-11)
    with pytest.raises(ValueError, match="fitted with an offset"):
        model.predict(X)


def test_a_fit_is_a_model_that_pickles_and_leaves_its_data_alone(simulate):
    X, y = simulate()
    X.flags.writeable = y.flags.writeable = False
    model = pickle.loads(pickle.dumps(fit(X, y)))
    same = CauchitModel(intercept=model.params[0], coef=model.params[1:], cov=model.cov)
    assert_allclose(
        model.average_marginal_effects(X).se, same.average_marginal_effects(X).se, 1e-14
    )


def test_errors_of_effects_survive_a_distant_origin(simulate):
    X, y = simulate()
    X = np.round(4 * X)
    near, far = (fit(Z, y).average_contrast(Z, Z + 1) for Z in (X, X + 1e9))
    assert_allclose([far.value, far.se], [near.value, near.se], rtol=1e-6)


def test_importing_loads_no_optional_or_slow_package():
    code = "import sys, cauchit_ref.regression; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy", "matplotlib", "pandas", "statsmodels"} & set(loaded)
