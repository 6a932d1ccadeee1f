import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, stats

from cauchit_ref.regression import fit, search

LIMIT = stats.chi2.ppf(0.95, 1) / 2
TWO_MAXIMA = np.array([-10.0, -3, -3, -2, 2, 2]), np.array([1, 0, 0, 0, 1, 1])


def refitted_drop(model, X, y, j, value, **options):
    """Hold parameter j at a value through an offset, and fit the others from scratch."""
    design = np.column_stack([np.ones(len(y)), X])
    offset = value * design[:, j] + options.pop("offset", 0)
    refit = fit(np.delete(design, j, 1), y, offset=offset, intercept=False, **options)
    return model.loglik - refit.loglik


def scanned_drop(model, x, y, slope, weight=1):
    """Find the best intercept on a fine grid, with SciPy's likelihood."""
    grid = np.add.outer(-slope * x, np.sinh(np.linspace(-6, 6, 4001))).ravel()
    eta = (2 * y - 1) * np.add.outer(grid, slope * x)
    return model.loglik - weight * stats.cauchy.logcdf(eta).sum(axis=1).max()


def with_outliers(X, y):
    X[:3] *= 100
    y[:3] = X[:3, 0] < 0
    return X, y


def test_two_groups_give_the_g_test():
    model = fit({"exposed": [0, 1]}, [5, 15], trials=20)
    table = stats.chi2_contingency([[5, 15], [15, 5]], correction=False, lambda_=0)
    test = model.lr_test("exposed")
    assert_allclose([test.statistic, test.df, test.p_value], [table.statistic, 1, table.pvalue])
    assert_allclose(model.null_deviance, table.statistic)
    assert (model.df_resid, model.df_null) == (0, 1)


@pytest.mark.parametrize("level", [0.5, 0.95, 0.9999])
@pytest.mark.parametrize("trials", [12, 12 * 10**6, 12 * 10**13])
def test_one_proportion_has_its_binomial_interval(level, trials):
    def excess(change):
        drop = -trials * (np.log1p(4 * change) / 4 + 3 * np.log1p(-4 * change / 3) / 4)
        return drop - stats.chi2.ppf(level, 1) / 2

    changes = [optimize.brentq(excess, 0, end, xtol=1e-20) for end in (-0.2499999, 0.7499999)]
    bounds = fit(np.empty((1, 0)), [trials // 4], trials=trials).conf_int(level)
    assert_allclose(bounds[0] + 1, stats.cauchy.ppf(np.add(0.25, changes)) + 1, rtol=1e-6)


@pytest.mark.filterwarnings("ignore:The interval of")
@pytest.mark.parametrize("seed", range(4))
def test_tests_and_bounds_agree_with_fits_from_scratch(simulate, seed):
    X, y = with_outliers(*simulate(60, 2, seed))
    X[:, 1] += 2000
    options = {"weights": 1 + np.arange(60) % 2, "offset": np.linspace(0, 1, 60)}
    model = fit(X, y, **options)
    for j, (name, bounds) in enumerate(zip(model.param_names, model.conf_int(), strict=True)):
        drops = [refitted_drop(model, X, y, j, value, **options) for value in (0, *bounds)]
        assert_allclose(drops, [model.lr_test(name).statistic / 2, LIMIT, LIMIT], atol=1e-7)
    assert_allclose(model.null_deviance, fit(X[:, :0], y, **options).deviance)


@pytest.mark.parametrize(("rows", "columns"), [(4000, 3), (37_000, 2), (800, 20)])
def test_large_and_wide_data(simulate, rows, columns):
    X, y = with_outliers(*simulate(rows, columns))
    model = fit(X, y)
    drops = [refitted_drop(model, X, y, 1, value) for value in (0, *model.conf_int()[1])]
    assert_allclose(drops, [model.lr_test(0).statistic / 2, LIMIT, LIMIT], atol=1e-6)


def test_rare_outcomes_in_very_large_data(simulate):
    X, _ = simulate(37_000, 2)
    y = np.arange(len(X)) < 8
    model = fit(X, y)
    assert_allclose(model.lr_test(0).statistic, fit(X[:, 1], y).deviance - model.deviance)


def test_a_level_near_zero_gives_the_estimate(simulate):
    model = fit(*simulate())
    assert_allclose(model.conf_int(1e-20).T, [model.params] * 2, atol=1e-7)


def test_the_reduced_model_is_searched_too():
    x, y = TWO_MAXIMA
    # With the second column the only maximum is near the lower one of the model without it.
    model = fit(np.column_stack([x, [3, 0, 1, 2, 1, 3]]), y, weights=5)
    reduced = fit(x, y, weights=5)
    assert_allclose(model.lr_test(1).statistic, reduced.deviance - model.deviance)


def test_columns_go_by_name_or_position_in_x(simulate):
    X, y = simulate()
    model = fit(dict(zip("abc", X.T, strict=True)), y)
    pair = model.lr_test(["a", "c"])
    assert pair == model.lr_test(np.array([2, 0])) == model.lr_test(("a", -1, "c"))
    assert_allclose([pair.statistic, pair.df], [fit(X[:, 1], y).deviance - model.deviance, 2])
    everything = model.lr_test(model.param_names).statistic
    assert_allclose(model.deviance + everything, 2 * len(y) * np.log(2))
    assert_allclose(fit(X, y, intercept=False).null_deviance, 2 * len(y) * np.log(2))
    for columns, message in [("d", "no 'd'; it has"), (3, "no column 3"), ([], "is empty")]:
        with pytest.raises(ValueError, match=message):
            model.lr_test(columns)
    with pytest.raises(ValueError, match="level is 95"):
        model.conf_int(95)


def test_an_interval_in_pieces_is_their_hull_and_says_so():
    x, y = TWO_MAXIMA
    model = fit(x, y, weights=16)
    with pytest.warns(UserWarning, match="x1 is the hull of 2 pieces"):
        low, high = model.conf_int()[1]
    assert "x1 is the hull of 2 pieces" in model.summary()
    drops = [scanned_drop(model, x, y, slope, 16) for slope in (low, high, 0.12)]
    assert_allclose(drops[:2], LIMIT, atol=1e-4)
    assert low < 0.12 < high
    assert drops[2] > LIMIT


def test_a_bound_far_out_in_the_tail_and_one_that_is_infinite():
    x, y = TWO_MAXIMA
    weights = np.where(x == -10, 0.2, 1)  # the one row that keeps the outcomes from separation
    model = fit(x, y, weights=weights)
    high = model.conf_int()[1, 1]
    assert high > 1000
    assert_allclose(refitted_drop(model, x, y, 1, high, weights=weights), LIMIT)
    faint = fit(x, y, weights=np.where(x == -10, 0.01, 1))
    assert_array_equal(faint.conf_int().flat[[0, 1, 3]], [-np.inf, np.inf, np.inf])
    assert "The interval of x1 is unbounded." in faint.summary()


def test_a_constrained_fit_that_beats_the_full_fit_corrects_it(monkeypatch):
    best = fit(*TWO_MAXIMA)
    with monkeypatch.context() as patch:
        patch.setattr(search.Search, "explore", lambda self: None)
        model = fit(*TWO_MAXIMA)
    assert model.loglik < best.loglik - 0.1
    with pytest.warns(UserWarning, match="led to a better maximum"):
        assert model.summary() == best.summary()
    assert_allclose(model.predict([1]), best.predict([1]))


def test_answers_survive_changes_to_the_data_and_a_pickle(simulate):
    X, y = simulate()
    offset, weights = np.linspace(0, 1, len(y)), np.ones(len(y))
    first, second = (fit(X, y, offset=offset, weights=weights) for _ in range(2))
    expected = first.summary()
    for array in X, y, offset, weights, second.conf_int(0.5):
        array[:40] = 0
    assert pickle.loads(pickle.dumps(second)).summary() == expected


def test_a_sharp_maximum_does_not_make_a_bound_infinite():
    # Two wild rows of little weight pin the slope near 0, but the others allow it to be near 1.
    x, y = np.array([-2, -1, 1, 2, 1e9, 1e9]), np.array([0, 1, 1, 0, 0, 1])
    weights = [1, 1, 1, 1, 0.01, 0.01]
    model = fit(x, y, weights=weights)
    assert model.se[1] < 1e-7
    drops = [refitted_drop(model, x, y, 1, end, weights=weights) for end in model.conf_int()[1]]
    assert_allclose(drops, LIMIT)
