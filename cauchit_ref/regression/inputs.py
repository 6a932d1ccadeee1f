"""Users' arrays and data frames as finite float64 arrays, or an error that names the cause.

Data frames are recognised by their attributes, so that no data frame library is imported.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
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
    columns = _labelled_columns(X, names, count)
    if columns:
        names = names or tuple(name for name, _ in columns)
        matrix = _stack(columns, names, label)
    else:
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


def _labelled_columns(X: Any, names: Names | None, count: int | None) -> list[tuple[str, Any]]:
    is_pandas = hasattr(X, "iloc")
    if is_pandas and X.ndim == 1:
        is_row = count not in (None, 1) or (names is not None and names[0] in X.index)
        if not is_row:
            return [] if X.name is None else [(str(X.name), X)]
    if is_pandas or isinstance(X, Mapping):
        return [(str(name), column) for name, column in X.items()]
    names_of_columns = getattr(X, "column_names", getattr(X, "columns", ()))  # Arrow, Polars
    return [(str(name), X[name]) for name in names_of_columns]


def _stack(columns: list[tuple[str, Any]], names: Names, label: str) -> Floats:
    counts = Counter(name for name, _ in columns)
    if missing := [name for name in names if not counts[name]]:
        raise ValueError(f"{label} has no column {listed(missing)}; it has {listed(counts)}")
    if repeated := [name for name in counts if counts[name] > 1 and name in names]:
        raise ValueError(f"{label} has more than one column named {listed(repeated)}")
    by_name = dict(columns)
    selected = {f"column {name!r} of {label}": by_name[name] for name in names}
    for place, column in selected.items():
        # Codes such as 1, 2, 3 would convert, and be fitted as one slope.
        if str(getattr(column, "dtype", "")) == "category":
            raise ValueError(
                f"{place} is categorical; make indicator columns, for example with "
                "pandas.get_dummies(X, drop_first=True)"
            )
    check_aligned(**selected)
    rows = max((len(column) for column in selected.values() if np.ndim(column)), default=1)
    return np.array([read_vector(column, place, rows) for place, column in selected.items()]).T
