import io
import itertools
import pickle
import shutil
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cauchit_ref import oracle
from cauchit_ref.regression import fit

sm = pytest.importorskip("statsmodels.api")

import pandas as pd  # noqa: E402

from cauchit_ref.interop.statsmodels import CauchitLink  # noqa: E402

STOCK = sm.families.links.Cauchy()
R_DIAGNOSTICS = """
d <- read.csv(file("stdin"))
m <- glm(cbind(y, n - y) ~ a + b, binomial("cauchit"), d, w, offset = o,
    epsilon = 1e-15, maxit = 99)
p <- predict(m, d, "response", se.fit = TRUE)
write.csv(row.names = FALSE, data.frame(
    sapply(c("response", "working", "pearson", "deviance"), residuals, object = m),
    hat_diag = hatvalues(m), cooks_d = cooks.distance(m),
    standard_resid = rstandard(m, type = "pearson"), p = p$fit, se = p$se.fit,
    null_deviance = m$null.deviance))
"""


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
    frame = pd.DataFrame({"x": X[:, 0], "y": 1 * (y > 1)})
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


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize(("grouped", "weighted"), [(True, False), (False, True), (True, True)])
def test_residuals_influence_and_predictions_are_those_of_r(data, grouped, weighted):
    X, y, trials = data
    d = pd.DataFrame({"b": X[:, 1], "a": X[:, 0], "y": y, "n": trials, "o": np.linspace(0, 1, 60)})
    d = d.assign(w=1 + np.arange(60) % 3 if weighted else 1)
    d = d if grouped else d.assign(y=1 * (2 * y > trials), n=1)
    command = ["Rscript", "-e", R_DIAGNOSTICS]
    r = pd.read_csv(io.StringIO(subprocess.check_output(command, input=d.to_csv(), text=True)))

    results = fit(d[["a", "b"]], d.y, trials=d.n, weights=d.w, offset=d.o).to_statsmodels()
    got = results.get_influence().summary_frame()
    for kind in "response", "working", "pearson", "deviance":
        got[kind] = getattr(results, f"resid_{kind}")
    got["p"], got["se"] = results.predict(d, offset=d.o), results.get_prediction().se
    got["null_deviance"] = results.null_deviance
    for name in r:
        assert_allclose(got[name], r[name], rtol=1e-5, err_msg=name)


def test_predictions_go_by_name_and_need_the_offset(data):
    X, y, trials = data
    frame = pd.DataFrame(X, np.arange(60) + 100, ["a", "b"])
    ours = fit(frame, y, trials=trials, offset=X[:, 0] ** 2)
    theirs, expected = ours.to_statsmodels(), ours.predict(frame, offset=1)
    shuffled = frame.assign(intercept=1)[["b", "intercept", "a"]]
    for table in shuffled, frame, dict(frame), sm.add_constant(X):
        assert_allclose(theirs.predict(table, offset=1), expected)
        assert_allclose(theirs.get_prediction(table, offset=1).predicted, expected)
    assert theirs.predict(shuffled, offset=1).index.equals(frame.index)
    assert_allclose(theirs.predict(shuffled.iloc[2], offset=1), expected[2])
    assert_allclose(theirs.get_prediction().predicted, theirs.fittedvalues)
    for method in theirs.predict, theirs.get_prediction:
        with pytest.raises(ValueError, match="fitted with an offset"):
            method(frame)
        with pytest.raises(ValueError, match="different indexes"):
            method(frame, offset=frame.a[::-1])


def test_any_origin_and_unit_give_the_same_results_or_a_refusal(data):
    X, y, trials = data

    def results(origin, unit):
        robust = fit(np.add(X, [origin, 0]) * [unit, 1], y, trials=trials).to_statsmodels(
            cov_type="HC0"
        )
        influence = robust.get_influence().summary_frame().iloc[:, 1:]
        return [robust.bse.iloc[1] * unit, robust.aic, robust.df_resid, *influence.abs().max()]

    expected, refusals = results(0, 1), {}
    for case in itertools.product([0, 2e3, 1e5, 1e7, 1.7e9], [1e-18, 1e-9, 1, 1e4, 1e9, 1e18]):
        try:
            assert_allclose(results(*case), expected, rtol=1e-4, err_msg=str(case))
        except ValueError as error:
            refusals[case] = str(error)
    assert all("subtract from each column" in message for message in refusals.values())
    assert {(1.7e9, 1), (0, 1e18)} <= set(refusals)
    assert not {(2e3, 1), (0, 1e4)} & set(refusals)


@pytest.mark.parametrize("scale", [2, "X2", "dev"])
def test_scale_multiplies_the_covariance(data, scale):
    X, y, trials = data
    ours = fit(X, y, trials=trials)
    p = ours.predict(X)
    pearson = np.sum((y - trials * p) ** 2 / (trials * p * (1 - p)))
    factor = {"X2": pearson / 57, "dev": ours.deviance / 57}.get(scale, scale)
    plain, scaled = ours.to_statsmodels(), ours.to_statsmodels(scale=scale)
    assert_allclose(scaled.cov_params(), factor * ours.cov)
    before, after = plain.get_influence(), scaled.get_influence()
    assert_allclose(after.cooks_distance[0] * factor, before.cooks_distance[0])
    assert_allclose(after.d_params, before.d_params)


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
def test_a_weight_gives_what_repeating_its_row_does(data):
    def statistics(X, y, trials, groups, weights=None):
        convert = fit(X, y, trials=trials, weights=weights).to_statsmodels
        plain = convert(scale="X2")
        residuals = "pearson", "deviance", "anscombe", "anscombe_unscaled"
        clusters = [{"groups": groups}, {"groups": groups, "use_correction": False}]
        return np.hstack(
            [
                [plain.nobs, plain.scale, plain.aic, plain.pseudo_rsquared()],
                [np.sum(getattr(plain, f"resid_{kind}") ** 2) for kind in residuals],
                convert(cov_type="HC0", scale=1 if weights is None else 3).bse,
                *(convert(cov_type="cluster", cov_kwds=each).bse for each in clusters),
            ]
        )

    columns, weights = [*data, np.arange(60) // 4], 1 + np.arange(60) % 3
    repeated = [column.repeat(weights, axis=0) for column in columns]
    assert_allclose(statistics(*columns, weights), statistics(*repeated))


@pytest.mark.parametrize(
    "options",
    [
        *({"cov_type": kind} for kind in ("HC1", "HC2", "hc3", "cluster-jk", "HAC")),
        *({"scale": scale} for scale in (0, np.nan, "mad")),
    ],
)
def test_options_that_would_be_wrong_are_refused(data, options):
    X, y, trials = data
    with pytest.raises(ValueError, match=r"use 'HC0' or 'cluster'|pass a positive number"):
        fit(X, y, trials=trials, weights=2).to_statsmodels(**options)
