import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cauchit_ref.regression import CauchitModel, SeparationError, fit

pd = pytest.importorskip("pandas")


@pytest.fixture
def data(simulate):
    X, y = simulate()
    frame = pd.DataFrame(
        {"dose": X[:, 0], "age": (40 + 9 * X[:, 1]).round(), "smoker": X[:, 2] > 0}
    )
    frame.index += 100
    return frame, pd.Series(y, frame.index)


def test_results_keep_the_names(data):
    X, y = data
    model = fit(X, y)
    assert model.param_names == ("intercept", "dose", "age", "smoker")
    assert model.average_marginal_effects(X).names == model.names == ("dose", "age", "smoker")
    assert "smoker" in model.summary()
    assert fit(X.dose, y).names == ("dose",)
    with pytest.raises(SeparationError, match="by 'age', so"):
        fit(X, X.age > 40)


def test_columns_are_matched_by_name(data):
    X, y = data
    model = fit(X, y)
    expected = model.predict(X.to_numpy(float))
    shuffled = X[["smoker", "dose", "age"]].assign(note="text", gaps=np.nan)
    assert type(model.predict(shuffled)) is np.ndarray
    for spelling in shuffled, dict(shuffled):
        assert_allclose(model.predict(spelling), expected, rtol=1e-14)
    for row in shuffled.iloc[3], shuffled.iloc[[3]], shuffled.iloc[3].to_dict():
        assert_allclose(model.predict(row), expected[3:4], rtol=1e-14)
    with pytest.raises(ValueError, match="no column 'age'; it has 'dose', 'smoker'"):
        model.predict(X.drop(columns="age"))


def test_a_series_is_a_column_or_a_row_as_its_labels_say(data):
    X, _ = data
    model = CauchitModel(intercept=0, coef=pd.Series({"dose": 2.0}))
    assert_array_equal(model.linear_predictor(X.dose), 2 * X.dose)
    assert_array_equal(model.linear_predictor(X.iloc[0]), 2 * X.dose.iloc[:1])
    with pytest.raises(ValueError, match="no column 'dose'"):
        model.predict(X.age)


def test_a_model_without_names_goes_by_position():
    model = CauchitModel(intercept=0, coef=[1, 10])
    assert_array_equal(model.linear_predictor(pd.DataFrame({"b": [1], "a": [2]})), [21])


def test_nullable_columns(data):
    X, y = data
    nullable = X.convert_dtypes()
    assert_array_equal(fit(nullable, y.astype("boolean")).params, fit(X, y).params)
    for name in X:
        spoilt = nullable.copy()
        spoilt.loc[102, name] = pd.NA
        with pytest.raises(ValueError, match=f"'{name}' of X is NaN or missing at position 2"):
            fit(spoilt, y)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda X, y: (X.astype({"age": "category"}), y), "'age' of X is categorical"),
        (lambda X, y: (X.assign(site="north"), y), "'site' of X holds text"),
        (lambda X, y: (X.assign(day=pd.Timestamp(0)), y), "'day' of X holds Timestamp"),
        (lambda X, y: (X.assign(const=1), y), "'const' is constant"),
        (lambda X, y: (X.assign(months=12 * X.age), y), "'age', 'months' are collinear"),
        (lambda X, y: (X[["age", "dose", "age"]], y), "more than one column named 'age'"),
        (lambda X, y: (X, y.map({0: "no", 1: "yes"})), "y holds text"),
        (lambda X, y: (X, y.map({0: "no", 1: "yes"}).astype("category")), "y holds text"),
        (lambda X, y: (X, y.sort_values()), "X and y have different indexes"),
        (lambda X, y: (dict(X), y.sort_values()), "X and y have different indexes"),
        (lambda X, y: ({"a": X.age, "b": X.dose[::-1]}, y), "different indexes"),
    ],
)
def test_bad_frames_name_their_cause(data, spoil, message):
    with pytest.raises(ValueError, match=message):
        fit(*spoil(*data))


def test_effects_refuse_rows_in_another_order(data):
    X, y = data
    model, backwards = fit(X, y), X.age[::-1]
    for call in [
        lambda: model.predict(X, offset=backwards),
        lambda: model.contrast(X, X[::-1]),
        lambda: model.contrast(X.iloc[0], X, offset=backwards),
        lambda: model.average_marginal_effects(X, weights=backwards),
        lambda: model.average_contrast(X, X + 1, weights=backwards),
    ]:
        with pytest.raises(ValueError, match="different indexes"):
            call()
    p = model.predict(X)
    assert_allclose(model.contrast(X[:5], X[5:10]), p[5:10] - p[:5])
