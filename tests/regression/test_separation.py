import pickle

import numpy as np
import pytest
from scipy.optimize import linprog

from cauchit_ref.regression import SeparationError, fit


def culprits(X, y, *, trials=None, weights=None, intercept=True):
    """Return the columns that separate, or None if the outcomes overlap."""
    try:
        fit(X, y, trials=trials, weights=weights, intercept=intercept)
    except SeparationError as error:
        return error.columns
    return None


def test_verdict_agrees_with_one_program_over_all_rows():
    verdicts = []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        X = rng.integers(-2, 3, (50, 2))
        y = X @ rng.integers(-2, 3, 2) + rng.choice([0.01, 2]) * rng.standard_normal(50) > 0
        Z = np.column_stack([np.ones(50), X]) * (2 * y - 1)[:, None]
        separated = linprog(-Z.sum(0), A_ub=-Z, b_ub=np.zeros(50), bounds=(-1, 1)).fun < -1e-6
        # In these units the ties hold only to rounding error.
        disguised = (0.1 * X + 20.3) @ rng.standard_normal((2, 2)) * [1e6, 1e-6]
        assert (culprits(disguised, y) is not None) == separated
        verdicts.append(separated)
    assert 10 < sum(verdicts) < 30


def test_only_the_responsible_columns_are_named(simulate):
    X, _ = simulate(300, 6)
    assert culprits(X, X[:, 3] > 0.2) == ("x4",)
    assert culprits(X, X[:, 1] + X[:, 4] > 0.2) == ("x2", "x5")


def test_each_of_two_separating_indicators_is_named(simulate):
    X, y = simulate(300, 4)
    X[:, [0, 2]] = 0
    X[np.flatnonzero(y)[:3], 0] = X[np.flatnonzero(1 - y)[:3], 2] = 1
    assert culprits(X, y) == ("x1", "x3")


def test_one_row_among_many_decides(simulate):
    X, y = simulate(50_000)
    X[:, 1] = 0
    X[np.flatnonzero(y)[[7, 11]], 1] = 1
    assert culprits(X, y) == ("x2",)
    X[np.flatnonzero(1 - y)[13], 1] = 1
    assert culprits(X, y) is None


def test_a_slight_overlap_is_fitted():
    x, y = [-2, -1, 1e-9, 0, 1, 2], [0, 0, 0, 1, 1, 1]
    assert fit(x, y).coef[0] == pytest.approx(np.sqrt(1.5e9), rel=1e-3)


def test_weights_groups_and_the_intercept_count():
    x = [1, 2, 3, 4]
    assert culprits(x, [0, 1, 0, 1]) is None
    assert culprits(x, [0, 1, 0, 1], weights=[1, 0, 1, 1]) == ("x1",)
    assert culprits(x, [0, 1, 2, 2], trials=2) == ("x1",)
    assert culprits(x, [0, 1, 1, 2], trials=2) is None
    assert culprits(x, [0, 0, 1, 1], intercept=False) is None
    assert culprits([-1, 0, 2], [0, 0, 0], intercept=False) is None


@pytest.mark.parametrize(("outcome", "word"), [(0, "failure"), (1, "success")])
def test_equal_outcomes(outcome, word):
    with pytest.raises(SeparationError, match=f"every outcome in y is a {word}"):
        fit([1, 2, 3], [outcome] * 3)


def test_the_error_crosses_processes():
    error = pickle.loads(pickle.dumps(SeparationError("message", ("dose",))))
    assert (str(error), error.columns) == ("message", ("dose",))
