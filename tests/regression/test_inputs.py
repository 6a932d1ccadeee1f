from decimal import Decimal

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from cauchit_ref.regression import fit

x = np.array([1.0, 2, 3, 4, 5, 6])
z = np.array([3.0, 1, 4, 1, 5, 9])
y = np.array([0, 1, 0, 1, 1, 0])


def replaced(values, value):
    return [*values[:2], value, *values[3:]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": np.c_[x, z, 0.1 * x + 7]}, "columns 'x1', 'x3' are collinear"),
        ({"X": np.c_[x < 3, x >= 3]}, "columns 'x1', 'x2' are collinear"),
        ({"X": np.c_[z, x, 3 * x]}, "columns 'x2', 'x3' are collinear"),
        ({"X": np.c_[x, np.ones(6)]}, "'x2' is constant.*intercept=False"),
        ({"X": replaced([0.3] * 6, 0.1 + 0.2)}, "'x1' is constant"),
        ({"X": np.c_[x, x == 1], "weights": x > 1}, "'x2' is constant"),
        ({"X": np.c_[x, 0 * x], "intercept": False}, "'x2' is 0 in every row"),
        ({"X": np.eye(6)}, "7 parameters need at least as many rows, but there are 6"),
        ({"X": np.empty((6, 0)), "intercept": False}, "nothing to fit"),
        ({"X": np.ones((6, 501))}, "501 columns.*limit is 500"),
        ({"X": [], "y": []}, "no rows"),
        ({"X": replaced(x, np.nan)}, "X is NaN or missing at position 2"),
        ({"X": replaced(x, None)}, "X is NaN or missing at position 2"),
        ({"X": np.ma.masked_equal(x, 3)}, "X is NaN or missing at position 2"),
        ({"X": replaced(x, -np.inf)}, "X is -inf at position 2"),
        ({"X": replaced(x, 9.97e36)}, "'x1' reaches 9.97e.36.*missing value"),
        ({"X": x * 1e300}, "change its units"),
        ({"X": x * 1e-300}, "change its units"),
        ({"X": x + 0j}, "X holds complex"),
        ({"X": x.astype("m8[ns]")}, "X holds timedelta64"),
        ({"X": {"a": x, "b": z[:5]}}, "column 'b' of X has length 5"),
        ({"y": y[:5]}, "y has length 5, but X has 6 rows"),
        ({"y": 1}, "y is a single number"),
        ({"y": replaced(y, np.nan)}, "y is NaN"),
        ({"y": np.where(y, "yes", "no")}, r"y holds text \('(yes|no)'\)"),
        ({"y": y.astype(str)}, "y holds text"),
        ({"y": y + 1}, "y is 2 at position 1; code it 0 or 1"),
        ({"y": 2 * y - 1}, "y is -1 at position 0"),
        ({"y": y / 2}, "y is 0.5.*trials=.*each row twice.*weights 1 − p"),
        ({"y": 0.33 * y * 30, "trials": 30}, r"y is 9.9 .*rounded proportions, pass np.round"),
        ({"X": sparse.csr_array(np.c_[x, z])}, r"X is a sparse matrix; .*toarray"),
        ({"X": sparse.coo_matrix(np.c_[x, z])}, "X is a sparse matrix"),
        ({"X": "y ~ x + z"}, "no formula language"),
        ({"X": iter(x)}, "X is a .*iterator; pass a list"),
        ({"y": np.rec.fromarrays([y], names="dead")}, "y is a record array; pass one of 'dead'"),
        ({"y": "dead"}, r"y is the string 'dead'; pass the values, such as data\['dead'\]"),
        ({"weights": "n"}, "weights is the string 'n'; pass the values"),
        ({"trials": "n"}, "trials is the string 'n'; pass the values"),
        ({"offset": "n"}, "offset is the string 'n'; pass the values"),
        ({"y": np.c_[y, 1 - y]}, "y has two columns.*trials="),
        ({"y": y / 2, "trials": 10}, "multiply proportions by trials"),
        ({"y": 3 * y, "trials": 2}, "y is 3 at position 1; its range is 0 to trials"),
        ({"y": -y, "trials": 2}, "y is -1"),
        ({"trials": 2.5}, "trials is 2.5"),
        ({"trials": replaced(x, -1)}, "trials is -1 at position 2"),
        ({"trials": [2]}, "trials has length 1"),
        ({"y": 0 * y, "trials": 0}, "trials is 0 in every row"),
        ({"weights": replaced(x, -1)}, "weights is -1 at position 2"),
        ({"weights": 0}, "all weights are 0"),
        ({"weights": 1e300}, "weights is 1e.300.*limit"),
        ({"offset": replaced(x, -np.inf)}, "offset is -inf"),
        ({"offset": 1e300}, "offset is 1e.300.*limit"),
        ({"offset": np.c_[x, x]}, "offset has shape"),
    ],
)
def test_bad_data_name_their_cause(arguments, message):
    with pytest.raises(ValueError, match=message) as caught:
        fit(**{"X": x, "y": y} | arguments)
    assert caught.type is ValueError


@pytest.mark.parametrize(
    ("X", "outcome"),
    [
        (x.tolist(), y.tolist()),
        (x[:, None], y[:, None]),
        (x.astype(np.uint8), y.astype(bool)),
        (x.astype(np.float32), y.astype(np.int8)),
        ([Decimal(value) for value in x], y.astype(object)),
        ({"x": x}, y),
    ],
)
def test_every_spelling_of_the_data_gives_the_same_bits(X, outcome):
    assert_array_equal(fit(X, outcome).params, fit(x, y).params)


def test_the_recipe_for_proportions_fits_them():
    p = np.array([1, 2, 2, 5, 6, 7]) / 8
    twice = fit(np.tile(x, 2), np.repeat([1, 0], 6), weights=np.append(p, 1 - p))
    assert_allclose(twice.params, fit(x, 8 * p, trials=8).params, rtol=1e-13)


@pytest.mark.parametrize("total", [1e-9, 1, 3, 4])
def test_weights_too_light_for_the_parameters_are_refused(simulate, total):
    X, y = simulate()
    weights = np.linspace(1, 2, 80) / 120 * total
    with pytest.raises(
        ValueError, match=r"more than the 4 parameters.*weights \* 80 / weights.sum"
    ):
        fit(X, y, weights=weights)
    assert fit(X, y, weights=weights * 80 / weights.sum()).df_resid == pytest.approx(76)
