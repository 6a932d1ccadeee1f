"""Users' arrays and data frames as finite float64 arrays, or an error that names the cause.

Data frames are recognised by their attributes, so that no data frame library is imported.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Names = tuple[str, ...]


def listed(names: Iterable[str]) -> str:
    """Quote names for a message."""
    return ", ".join(map(repr, names))


def default_names(count: int) -> Names:
    """Name the columns of an array that has no names of its own."""
    return tuple(f"x{j + 1}" for j in range(count))


def require(valid: NDArray[np.bool_], values: Floats, label: str, advice: str) -> None:
    """Raise a ValueError that shows the first of the values that is not valid."""
    if not valid.all():
        at = np.unravel_index(np.argmin(valid), valid.shape)
        value = "NaN or missing" if np.isnan(values[at]) else f"{values[at]:.15g}"
        place = f" at position {', '.join(map(str, at))}" if at else ""
        raise ValueError(f"{label} is {value}{place}; {advice}")


def read_numbers(values: Any, label: str) -> Floats:
    """Convert to float64, refusing text, dates, complex numbers and missing values."""
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        _check_container(values, array, label)
        if hasattr(values, "isna"):
            array = values.to_numpy(dtype=object, na_value=None)
        # One value of each type is enough to test.
        for value in dict(zip(map(type, array.flat), array.flat, strict=True)).values():
            if array.dtype.kind == "m" or not isinstance(value, Real | Decimal | np.bool_ | None):
                kind = "text" if isinstance(value, str | bytes) else type(value).__name__
                raise ValueError(
                    f"{label} holds {kind} ({str(value)[:40]!r}), not real numbers; code it "
                    "yourself, for a category as a comparison such as `values == 'yes'`"
                )
    numbers = array.astype(np.float64, copy=False)
    if np.ma.isMaskedArray(values):
        numbers = np.where(np.ma.getmaskarray(values), np.nan, numbers)
    require(np.isfinite(numbers), numbers, label, "drop or replace values that are not finite")
    return numbers


def read_vector(values: Any, label: str, rows: int) -> Floats:
    """Read one number for each row of X, or one for all of them."""
    vector = read_numbers(values, label)
    if vector.ndim == 0:
        return np.broadcast_to(vector, rows)
    if vector.shape[1:] not in ((), (1,)):
        raise ValueError(f"{label} has shape {vector.shape}; it needs one number for each row")
    if len(vector) != rows:
        raise ValueError(f"{label} has length {len(vector)}, but X has {rows} rows")
    return vector.reshape(rows)


def read_weights(weights: Any, rows: int) -> Floats:
    """Read frequency weights, which are 1 unless given."""
    vector = read_vector(1.0 if weights is None else weights, "weights", rows)
    require(vector >= 0, vector, "weights", "a frequency cannot be negative")
    if not vector.any():
        raise ValueError("no rows to use: X is empty, or all weights are 0")
    return vector


def read_covariates(
    X: Any, label: str = "X", names: Names | None = None, count: int | None = None
) -> tuple[Floats, Names | None]:
    """Return a matrix with a row for each observation, and its column names if it has any.

    A model passes the `count` of its covariates, and their `names` to select columns by.
    """
    columns = _columns(X, names, count)
    if columns and count == 0:  # only the number of rows matters
        matrix = np.empty((_count_rows(column for _, column in columns), 0))
    elif columns:
        names = names or tuple(name for name, _ in columns)
        matrix = _stack(columns, names, label)
    else:
        _refuse_categories(X, label)
        matrix = read_numbers(X, label)
        if matrix.ndim > 2:
            raise ValueError(f"{label} has shape {matrix.shape}; it needs rows and columns only")
        if matrix.ndim < 2:
            matrix = matrix.reshape((-1, 1) if count in (None, 1) else (1, -1))
    if count not in (None, matrix.shape[1]):
        raise ValueError(
            f"{label} has {matrix.shape[1]} columns, but the model has {count} covariates; "
            "give one column for each, and no column of ones"
        )
    return matrix, names


def row_labels(values: Any) -> Any:
    """Return the index of a pandas object or of one in a dict, and None for anything else."""
    if isinstance(values, Mapping):
        return next((column.index for column in values.values() if hasattr(column, "iloc")), None)
    return values.index if hasattr(values, "iloc") else None


def check_aligned(**arguments: Any) -> None:
    """Refuse pandas objects whose rows would be paired by position against their labels."""
    labelled = [(k, index) for k, v in arguments.items() if (index := row_labels(v)) is not None]
    for label, index in labelled[1:]:
        if not index.equals(labelled[0][1]):
            raise ValueError(
                f"{labelled[0][0]} and {label} have different indexes; align them with .loc, "
                "or pass .to_numpy() to pair the rows by position"
            )


def labelled_columns(X: Any) -> list[tuple[str, Any]]:
    """Return the name and values of each column of a table or dict, or entry of a pandas row."""
    if hasattr(X, "iloc") or isinstance(X, Mapping):
        pairs = X.items()
    elif len(getattr(X, "dims", ())) == 2 and hasattr(X, "name") and X.dims[1] in X.indexes:
        pairs = X.to_pandas().items()  # xarray
    elif hasattr(X, "column_names"):  # Arrow
        pairs = zip(X.column_names, X.columns, strict=True)
    elif isinstance(X, np.ndarray | np.void):  # records
        pairs = ((name, X[name]) for name in X.dtype.names or ())
    else:  # Polars
        pairs = ((name, X[name]) for name in getattr(X, "columns", ()))
    return [(str(name), column) for name, column in pairs]


def check_same(X0: Any, X1: Any, names: Names) -> None:
    """Refuse tables that agree in the model's columns but not in others, as after a misspelling."""
    first, second = (dict(_columns(X, names, len(names))) for X in (X0, X1))

    def differs(name: str) -> bool:
        # As text, missing values of every kind equal themselves.
        before, after = (np.asarray(table.get(name)).astype(str) for table in (first, second))
        return bool(np.any(before != after))

    if ignored := [name for name in first | second if name not in names and differs(name)]:
        raise ValueError(
            f"X0 and X1 differ only in {listed(ignored)}, which the model ignores; "
            f"its columns are {listed(names)}"
        )


def _columns(X: Any, names: Names | None, count: int | None) -> list[tuple[str, Any]]:
    """Return the labelled columns of X, deciding whether a Series is a column or a row."""
    if not hasattr(X, "name") or len(getattr(X, "shape", ())) != 1:
        return labelled_columns(X)
    several = count is not None and count > 1
    if hasattr(X, "iloc") and (several or (names and names[0] in X.index)):
        return labelled_columns(X)
    if X.name in (None, "") or (several and names is None):
        return []
    return [(str(X.name), X)]


def _count_rows(columns: Iterable[Any]) -> int:
    return max((len(column) for column in columns if np.ndim(column)), default=1)


def _check_container(values: Any, array: NDArray[Any], label: str) -> None:
    """Refuse an argument that is no array at all, before its entries are blamed."""
    if isinstance(values, str) and not label.startswith("column "):
        advice = f"pass the values, such as data[{values[:40]!r}], and not a column's name"
        if "~" in values:
            advice = "there is no formula language, so pass data[['x1', 'x2']] and data['y']"
        raise ValueError(f"{label} is the string {values[:40]!r}; {advice}")
    if hasattr(values, "toarray"):
        raise ValueError(f"{label} is a sparse matrix; make it dense with .toarray()")
    if array.dtype.names:
        raise ValueError(f"{label} is a record array; pass one of {listed(array.dtype.names)}")
    if isinstance(values, Mapping) and not values:
        raise ValueError(f"{label} is an empty dict; for no columns, pass np.empty((rows, 0))")
    if array.shape == () and array.dtype == object and isinstance(values, Collection | Iterator):
        raise ValueError(f"{label} is a {type(values).__name__}; pass a list, array or data frame")


def _refuse_categories(values: Any, label: str) -> None:
    # Codes such as 1, 2, 3 would convert, and be fitted as one slope.
    kind = str(getattr(values, "dtype", getattr(values, "type", "")))
    if kind.startswith(("category", "dictionary", "Categorical", "Enum")):  # pandas, Arrow, Polars
        raise ValueError(
            f"{label} is categorical; make indicator columns, for example with "
            "pandas.get_dummies(X, drop_first=True)"
        )


def _stack(columns: list[tuple[str, Any]], names: Names, label: str) -> Floats:
    counts = Counter(name for name, _ in columns)
    if missing := [name for name in names if not counts[name]]:
        raise ValueError(f"{label} has no column {listed(missing)}; it has {listed(counts)}")
    if repeated := [name for name in counts if counts[name] > 1 and name in names]:
        raise ValueError(f"{label} has more than one column named {listed(repeated)}")
    by_name = dict(columns)
    selected = {f"column {name!r} of {label}": by_name[name] for name in names}
    for place, column in selected.items():
        _refuse_categories(column, place)
    check_aligned(**selected)
    rows = _count_rows(selected.values())
    return np.array([read_vector(column, place, rows) for place, column in selected.items()]).T
