import sys

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cauchit_ref.regression import CauchitModel

mp = mpmath.mp.clone()
mp.dps = 80

COV = np.array([[0.09, 0.01, -0.02], [0.01, 0.04, 0.005], [-0.02, 0.005, 0.16]])
PARAMS = [0.4, 1.5, -0.7]
MODEL = CauchitModel(intercept=PARAMS[0], coef=PARAMS[1:], cov=COV)
X = np.array([[0.0, 1.0], [2.0, -1.0], [-3.0, 0.5]])


def exact_eta(params, row):
    return params[0] + mp.fdot(params[1:], map(float, row))


def exact_contrast(params, row0, row1):
    return (mp.atan(exact_eta(params, row1)) - mp.atan(exact_eta(params, row0))) / mp.pi


def exact_delta_method(effect, params, cov):
    """Return an effect and its standard error, by numerical differentiation at 80 digits."""
    orders = np.eye(len(params), dtype=int).tolist()
    gradient = np.array([float(mp.diff(lambda *p: effect(p), params, n)) for n in orders])
    return float(effect(params)), np.sqrt(gradient @ cov @ gradient)


def test_worked_example_of_a_binary_exposure():
    model = CauchitModel(intercept=-1, coef=[2])
    assert_array_equal(model.linear_predictor([0, 1]), [-1, 1])
    assert_array_equal(model.predict([0, 1]), [0.25, 0.75])
    assert_array_equal(model.contrast([0], [1]), [0.5])


def test_worked_example_of_large_predictors():
    p = CauchitModel(intercept=0, coef=[1]).predict([10, -10, 100, -100])
    assert_array_equal(p.round(6), [0.968274, 0.031726, 0.996817, 0.003183])


def test_worked_example_of_a_finite_change():
    model = CauchitModel(intercept=1, coef=[0.5])
    assert_array_equal(model.predict([0, 1]), [0.75, 0.81283295818900118381])
    assert_array_equal(model.contrast([0], [1]), [0.062832958189001183814])
    assert_array_equal(model.marginal_effects([0]), [[float(1 / (4 * mp.pi))]])


@pytest.mark.parametrize("eta", [-1e40, -1e17, -3.0, 0.0, 1e9, 1e17, 1e40])
def test_probabilities_are_accurate_and_inside_in_the_tails(eta):
    model = CauchitModel(intercept=0, coef=[1])
    p, q = mp.atan2(1, -eta) / mp.pi, mp.atan2(1, eta) / mp.pi
    below_one = np.nextafter(1, 0)
    assert model.predict(eta)[0] == min(float(p), below_one)
    assert model.predict_complement(eta)[0] == min(float(q), below_one)
    assert model.predict_log(eta)[0] == float(mp.log(p))
    assert model.predict_log_complement(eta)[0] == float(mp.log(q))


@pytest.mark.parametrize(
    ("intercept", "slope", "x0", "x1"),
    [
        (1e9, 0.5, 0, 1),
        (1e9, 0.1, 0, 1),
        (-1e20, 0.1, 3, 1),
        (0.3, 1e-20, 0, 1),
        (0.3, 0.7, 1e12, 0.1),
        (0.3, 0.7, 0.1, -1e12),
    ],
)
def test_contrast_and_its_error_do_not_cancel(intercept, slope, x0, x1):
    cov = np.diag([1.0, 1e-30])
    model = CauchitModel(intercept=intercept, coef=[slope], cov=cov)
    value, se = exact_delta_method(lambda p: exact_contrast(p, [x0], [x1]), [intercept, slope], cov)
    assert_allclose(model.contrast([x0], [x1]), [value], rtol=1e-15)
    assert_allclose(model.average_contrast([x0], [x1]).se, se, rtol=1e-14)


def test_marginal_effects_have_a_row_for_each_observation():
    eta = PARAMS[0] + X @ PARAMS[1:]
    expected = PARAMS[1:] / (np.pi * (1 + eta[:, None] ** 2))
    assert_allclose(MODEL.marginal_effects(X), expected, rtol=1e-15)


@pytest.mark.parametrize("j", [0, 1])
def test_average_marginal_effect_follows_the_delta_method(j):
    def effect(p):
        return sum(p[j + 1] / (mp.pi * (1 + exact_eta(p, row) ** 2)) for row in X) / len(X)

    got = MODEL.average_marginal_effects(X)
    assert_allclose([got.value[j], got.se[j]], exact_delta_method(effect, PARAMS, COV), rtol=1e-14)
    assert_allclose(got.upper[j], got.value[j] + 1.959963984540054 * got.se[j], rtol=1e-14)


def test_average_contrast_follows_the_delta_method():
    def effect(p):
        return sum(exact_contrast(p, row, row + 0.5) for row in X) / len(X)

    got = MODEL.average_contrast(X, X + 0.5, level=0.9)
    assert_allclose([got.value, got.se], exact_delta_method(effect, PARAMS, COV), rtol=1e-14)
    assert_allclose(got.lower, got.value - 1.6448536269514722 * got.se, rtol=1e-14)


def test_an_interval_for_a_probability_is_one_for_eta_mapped_through_the_link():
    got = MODEL.predict_interval(X, level=0.9, offset=0.5)
    assert_array_equal(got.value, MODEL.predict(X, offset=0.5))
    for i, row in enumerate(X):
        eta, se = exact_delta_method(lambda p, row=row: exact_eta(p, row) + 0.5, PARAMS, COV)
        ends = eta + 1.6448536269514722 * se * np.array([-1, 1])
        assert_allclose([got.lower[i], got.upper[i]], 0.5 + np.arctan(ends) / np.pi, rtol=1e-14)
        assert_allclose(got.se[i], se / (np.pi * (1 + eta**2)), rtol=1e-14)


def test_no_interval_leaves_the_range_of_its_quantity():
    model = CauchitModel(intercept=0, coef=[1], cov=np.diag([1, 1e60]))
    probability, change = model.predict_interval([-1e20, 1e20]), model.average_contrast(0, 1)
    assert (probability.lower > 0).all()
    assert (probability.upper < 1).all()
    assert (change.lower, change.value, change.upper) == (-1, 0.25, 1)


def test_weights_in_an_average_repeat_rows():
    repeated = X[[0, 0, 0, 2]]
    for average in (
        MODEL.average_marginal_effects,
        lambda X, **k: MODEL.average_contrast(X, -X, **k),
    ):
        weighted, plain = average(X, weights=[3, 0, 1]), average(repeated)
        assert_allclose([weighted.value, weighted.se], [plain.value, plain.se], rtol=1e-14)


def test_a_covariance_of_the_coefficients_alone_fixes_the_intercept():
    padded = np.pad(COV[1:, 1:], (1, 0))
    short, full = (CauchitModel(intercept=1, coef=[1, 2], cov=c) for c in (COV[1:, 1:], padded))
    assert_allclose(short.average_marginal_effects(X).se, full.average_marginal_effects(X).se)


def test_an_offset_moves_the_intercept():
    moved = CauchitModel(intercept=PARAMS[0] + 2, coef=PARAMS[1:])
    assert_allclose(MODEL.predict(X, offset=2), moved.predict(X))
    assert_allclose(MODEL.marginal_effects(X, offset=[2, 2, 2]), moved.marginal_effects(X))
    assert_allclose(MODEL.contrast(X, X[0], offset=2), moved.contrast(X, X[[0, 0, 0]]))


def test_shapes():
    assert_array_equal(MODEL.predict(X[1]), MODEL.predict(X[1:2]), strict=True)
    assert MODEL.predict(X[:0]).shape == (0,)
    assert MODEL.marginal_effects(X[:0]).shape == (0, 2)
    assert CauchitModel(intercept=0, coef=2).marginal_effects([1, 2, 3]).shape == (3, 1)


def test_the_model_keeps_its_own_copies():
    coef = np.array([1.0])
    model = CauchitModel(intercept=0, coef=coef)
    coef[0] = 5
    assert model.predict([1])[0] == 0.75


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MODEL.predict(np.ones((2, 3))), "3 columns, but the model has 2.*column of ones"),
        (lambda: MODEL.predict(np.ones((2, 2, 2))), "rows and columns only"),
        (lambda: MODEL.predict([[1, np.nan]]), "X is NaN or missing at position 0, 1"),
        (lambda: MODEL.predict([[1.7e308, -1.7e308]]), "overflows"),
        (lambda: MODEL.predict(X, offset=[1, 2]), "offset has length 2, but X has 3 rows"),
        (lambda: MODEL.contrast(X, X[:2]), "X0 has 3 rows and X1 2"),
        (lambda: MODEL.average_contrast(X, X, level=95), "level is 95"),
        (lambda: MODEL.average_marginal_effects(X[:0]), "no rows"),
        (lambda: MODEL.plot_contrast(X, X), "one pair of rows, not 3"),
        (lambda: CauchitModel(intercept=0, coef=[1]).average_contrast(0, 1), "pass cov="),
        (lambda: CauchitModel(intercept=np.inf, coef=[1]), "intercept is inf"),
        (lambda: CauchitModel(intercept=[1, 2], coef=[1]), "intercept has shape"),
        (lambda: CauchitModel(intercept=0, coef=[[1, 2]]), "coef has shape"),
        (lambda: CauchitModel(intercept=0, coef=[1, 2], names=["a", "a"]), "distinct names"),
        (lambda: CauchitModel(intercept=0, coef={"a": 1}, names=["b"]), "already names"),
        (lambda: CauchitModel(intercept=0, coef=[1], cov=COV), r"need \(2, 2\)"),
        (lambda: CauchitModel(intercept=0, coef=[1], cov=[[1, 0.5], [0, 1]]), "not symmetric"),
        (lambda: CauchitModel(intercept=0, coef=[1], cov=[[1, 2], [2, 1]]), "semidefinite"),
    ],
)
def test_bad_arguments_name_their_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_plot_sets_the_finite_change_against_the_local_slope():
    ax = pytest.importorskip("matplotlib.figure").Figure().subplots()
    assert CauchitModel(intercept=1, coef=[0.5]).plot_contrast(0, 1, ax=ax) is ax
    lines = {line.get_label(): line.get_xydata() for line in ax.lines}
    assert_allclose(lines["local slope predicts +0.07958"], [[1, 0.75], [1.5, 0.829577]], atol=1e-6)
    assert_allclose(lines["finite change is +0.06283"][-1], [1.5, 0.812833], atol=1e-6)
    eta, p = lines["probability"].T
    assert eta[0] < 1 < 1.5 < eta[-1]
    assert_allclose(p, 0.5 + np.arctan(eta) / np.pi)


def test_plot_without_matplotlib_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r"cauchit-ref\[plot\]"):
        MODEL.plot_contrast(X[0], X[1])
