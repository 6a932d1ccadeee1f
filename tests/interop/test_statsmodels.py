import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cauchit_ref import oracle
from cauchit_ref.regression import fit

sm = pytest.importorskip("statsmodels.api")

from cauchit_ref.interop.statsmodels import CauchitLink  # noqa: E402

STOCK = sm.families.links.Cauchy()


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    X, trials = rng.standard_normal((60, 2)), rng.integers(1, 9, 60)
    return X, rng.binomial(trials, STOCK.inverse(0.3 + X @ [1, -0.5])), trials


def glm(link, X, y, trials):
    return sm.GLM(np.c_[y, trials - y], sm.add_constant(X), sm.families.Binomial(link))


@pytest.mark.parametrize(
    ("method", "name", "x"),
    [
        ("__call__", "link", 1e-30),
        ("deriv", "deriv", 1e-30),
        ("deriv2", "deriv2", 1e-30),
        ("inverse", "inverse", 1e30),
        ("inverse_deriv", "inverse_deriv", 1e155),
        ("inverse_deriv2", "inverse_deriv2", 1e100),
    ],
)
def test_methods_are_exact_where_the_stock_link_clips_or_overflows(method, name, x):
    points = np.array([x, 0.3])
    expected = [oracle.rounded(f"cauchit.{name}", point) for point in points.tolist()]
    assert getattr(CauchitLink(), method)(points).tolist() == expected
    with np.errstate(all="ignore"):
        assert getattr(STOCK, method)(points)[0] != expected[0]


@pytest.mark.parametrize("method", ["IRLS", "newton"])
def test_a_glm_gives_the_results_of_the_stock_link(data, method):
    ours, stock = (glm(link, *data).fit(method=method) for link in (CauchitLink(), STOCK))
    for name in "params", "bse", "llf", "deviance", "fittedvalues", "resid_working":
        assert_allclose(getattr(ours, name), getattr(stock, name), rtol=1e-9, err_msg=name)
    assert_allclose(ours.get_prediction().conf_int(), stock.get_prediction().conf_int(), rtol=1e-9)
    assert_allclose(ours.get_margeff().margeff_se, stock.get_margeff().margeff_se, rtol=1e-6)


def test_a_glm_agrees_with_fit(data):
    X, y, trials = data
    theirs = glm(CauchitLink(), *data).fit(tol=1e-13, tol_criterion="params")
    ours = fit(X, y, trials=trials)
    assert_allclose([theirs.params, theirs.bse], [ours.params, ours.se], rtol=1e-10)
    assert_allclose(
        [theirs.llf, theirs.deviance, theirs.aic], [ours.loglik, ours.deviance, ours.aic]
    )


def test_formulas_summaries_and_pickles(data):
    X, y, _ = data
    frame = pytest.importorskip("pandas").DataFrame({"x": X[:, 0], "y": 1 * (y > 1)})
    result = sm.GLM.from_formula("y ~ x", frame, family=sm.families.Binomial(CauchitLink())).fit()
    assert "CauchitLink" in str(result.summary())
    assert_allclose(pickle.loads(pickle.dumps(result)).predict(frame), result.fittedvalues)


@pytest.mark.parametrize("intercept", [True, False])
def test_a_fit_hands_over_its_data_and_its_maximum(data, intercept):
    X, y, trials = data
    weights = np.arange(60) % 3
    ours = fit(X, y, trials=trials, weights=weights, offset=X[:, 0] ** 2, intercept=intercept)
    theirs = pickle.loads(pickle.dumps(ours.to_statsmodels()))
    assert theirs.params.to_dict() == dict(zip(ours.param_names, ours.params, strict=True))
    assert_allclose(theirs.bse, ours.se, rtol=1e-14)
    assert_allclose(
        [theirs.llf, theirs.deviance, theirs.aic, theirs.df_resid],
        [ours.loglik, ours.deviance, ours.aic, ours.df_resid],
    )
    assert list(theirs.resid_response.index) == list(np.flatnonzero(weights))
    assert_allclose(theirs.fittedvalues, ours.predict(X, offset=X[:, 0] ** 2)[weights > 0])
    assert "CauchitLink" in str(theirs.summary())


def test_diagnostics_work_at_a_maximum_that_irls_misses():
    x, y = np.array([-10, -3, -3, -2, 2, 2]), np.array([1, 0, 0, 0, 1, 1])
    ours, design = fit(x, y), sm.add_constant(x)
    theirs, p = ours.to_statsmodels(), ours.predict(x)
    assert theirs.llf > sm.GLM(y, design, sm.families.Binomial(STOCK)).fit().llf + 0.1
    assert_allclose(theirs.resid_pearson, (y - p) / np.sqrt(p * (1 - p)))

    # The first row is fitted so badly that its observed information is negative.
    weight = STOCK.inverse_deriv(ours.linear_predictor(x)) ** 2 / (p * (1 - p))
    leverage = weight * np.diag(design @ ours.cov @ design.T)
    influence = theirs.get_influence()
    assert_allclose(influence.hat_matrix_diag, leverage)
    cook = theirs.resid_pearson**2 * leverage / (1 - leverage) ** 2 / 2
    assert_allclose(influence.summary_frame().cooks_d, cook)

    scores, bread = theirs.model.score_obs(ours.params), theirs.model.hessian(ours.params)
    half = np.linalg.solve(bread, scores.T)
    assert_allclose(ours.to_statsmodels(cov_type="HC0").cov_params(), half @ half.T)
