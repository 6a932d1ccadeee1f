import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cauchit_ref.regression import CauchitModel, SeparationError, fit

pd = pytest.importorskip("pandas")
pl = pytest.importorskip("polars")
pa = pytest.importorskip("pyarrow")

TABLES = [
    pd.DataFrame,
    pl.DataFrame,
    pa.table,
    pa.record_batch,
    dict,
    lambda columns: pd.DataFrame(columns).to_records(index=False),
]
CODES = [1, 2, 3, 1, 2, 3]
COV = pd.DataFrame(
    [[0.09, 0.01, -0.02], [0.01, 0.04, 0.005], [-0.02, 0.005, 4]],
    index=["const", "dose", "age"],
    columns=["const", "dose", "age"],
)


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


@pytest.mark.parametrize("table", TABLES)
def test_every_kind_of_table_is_matched_by_name(data, table):
    X, y = data
    columns = {name: X[name].to_numpy() for name in X}
    model, expected = fit(table(columns), y.to_numpy()), fit(X, y)
    assert model.names == expected.names
    assert_array_equal(model.params, expected.params)
    assert_array_equal(model.predict(table(dict(reversed(columns.items())))), model.predict(X))


@pytest.mark.parametrize("table", TABLES[:5])
def test_missing_values_in_every_kind_of_table(table):
    for column in [1, None, 3], [True, None, False]:
        with pytest.raises(ValueError, match="'a' of X is NaN or missing at position 1"):
            fit(table({"a": column}), [0, 1, 0])


@pytest.mark.parametrize(
    "X",
    [
        pd.Categorical(CODES),
        pd.CategoricalIndex(CODES),
        pd.Series(CODES, dtype="category"),
        {"site": pd.Categorical(CODES)},
        pa.array(CODES).dictionary_encode(),
        pa.table({"site": pd.Categorical(CODES)}),
        pa.table({"site": pd.Categorical(CODES)})["site"],
        pa.table({"site": pd.Categorical(CODES)}).to_pandas(types_mapper=pd.ArrowDtype),
        pl.Series(map(str, CODES), dtype=pl.Categorical),
        pl.DataFrame({"site": map(str, CODES)}, schema={"site": pl.Enum(["1", "2", "3"])}),
    ],
)
def test_categories_are_never_one_slope(X):
    with pytest.raises(ValueError, match="is categorical"):
        fit(X, [0, 1, 0, 1, 0, 1])
    with pytest.raises(ValueError, match="is categorical"):
        CauchitModel(intercept=0, coef=[1]).predict(X)


def test_a_polars_series_keeps_its_name(data):
    X, y = pl.from_pandas(data[0]), pl.Series(data[1])
    model = fit(X["dose"], y)
    assert model.names == ("dose",)
    assert_array_equal(model.predict(X["dose"].rename("")), model.predict(X))
    with pytest.raises(ValueError, match="no column 'dose'; it has 'age'"):
        model.predict(X["age"])
    with pytest.raises(ValueError, match="no column 'dose', 'smoker'"):
        fit(X, y).predict(X["age"][:3])


@pytest.mark.parametrize(
    "cov",
    [
        COV.iloc[::-1, ::-1],
        COV.iloc[[1, 2, 0], [2, 0, 1]],
        COV.iloc[::-1, ::-1].reset_index(drop=True),
        pl.from_pandas(COV.iloc[::-1, ::-1]),
        pa.table(COV.iloc[::-1, ::-1].to_dict("list")),
        pd.DataFrame(COV.to_numpy()),
        pl.DataFrame(COV.to_numpy()),
    ],
)
def test_a_labelled_covariance_is_matched_by_name(cov):
    assert_array_equal(CauchitModel(intercept=0, coef={"dose": 1, "age": 2}, cov=cov).cov, COV)


def test_xarray_is_matched_by_name_if_its_columns_have_labels():
    xarray = pytest.importorskip("xarray")
    cov = xarray.DataArray(COV.iloc[::-1, ::-1])
    model = CauchitModel(intercept=0, coef={"dose": 1, "age": 2}, cov=cov)
    assert_array_equal(model.cov, COV)
    assert model.linear_predictor(xarray.DataArray(pd.DataFrame({"age": [1], "dose": [5]}))) == 7
    assert model.linear_predictor(xarray.DataArray([[1, 5]])) == 11


def test_a_number_that_labels_one_column_and_counts_to_another_is_refused(simulate):
    X, y = simulate()
    model = fit(pd.DataFrame(X)[[1, 0, 2]], y)
    with pytest.raises(ValueError, match="pass the name '0' or '1'"):
        model.lr_test(0)
    assert model.lr_test(2) == model.lr_test("2")
    assert_allclose(model.null_deviance, fit(X[:, :0], y).deviance)


def test_the_intercept_of_a_covariance_may_be_last_or_absent():
    last, absent = COV.iloc[[1, 2, 0], [1, 2, 0]], COV.iloc[[2, 1], [2, 1]]
    assert_array_equal(CauchitModel(intercept=0, coef=[1, 2], cov=last).cov, COV)
    model = CauchitModel(intercept=0, coef=[1, 2], names=["dose", "age"], cov=absent)
    assert_array_equal(model.cov, COV.iloc[1:, 1:])


@pytest.mark.parametrize(
    "cov",
    [
        COV.rename(columns={"age": "Age"}),
        COV.iloc[:2, :2],
        COV.iloc[[1, 1, 2], [1, 1, 2]],
        pd.DataFrame(np.eye(3), *[["smoke", "dose", "age"]] * 2),  # which is no intercept
    ],
)
def test_a_covariance_with_other_labels_is_refused(cov):
    with pytest.raises(ValueError, match="each needs 'dose', 'age' once"):
        CauchitModel(intercept=0, coef={"dose": 1, "age": 2}, cov=cov)


@pytest.mark.parametrize("table", TABLES)
def test_a_contrast_in_an_ignored_column_alone_is_refused(table):
    model = CauchitModel(intercept=0, coef={"smoke": 1}, cov=np.eye(2))
    plain = {"smoke": [0, 1], "note": ["a", None], "gaps": [np.nan, 1]}
    never, always = (table(plain | {"smoker": [value] * 2}) for value in (0, 1))
    for method in model.contrast, model.average_contrast:
        for before in never, table(plain):
            with pytest.raises(ValueError, match=r"only in 'smoker', which .* are 'smoke'"):
                method(before, always)
    assert_array_equal(model.contrast(never, never), [0, 0])
    assert_array_equal(model.contrast(never, {"smoke": 1, "smoker": 1}), [0.25, 0])


def test_a_model_with_no_columns_predicts_from_any_table(data):
    X, y = data
    model = fit(X[[]], y)
    for table in X, X[[]], X.assign(note="text"), pl.from_pandas(X), X.dose:
        assert_allclose(model.predict(table), np.full(len(y), y.mean()), strict=True)
