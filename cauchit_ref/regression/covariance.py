"""A covariance matrix that the user supplies, put in the model's order and checked."""

from typing import Any

import numpy as np

from .inputs import Floats, Names, labelled_columns, listed, read_numbers, row_labels

_SLACK = 1e-6  # in a correlation; admits a matrix copied from a printout
_INTERCEPT_LABELS = {"intercept", "(intercept)", "const", "constant", "_cons"}


def read_covariance(cov: Any, names: Names | None, covariates: int) -> Floats:
    """Return the matrix with the intercept first, if it is there, and then the coefficients."""
    matrix = np.array(read_numbers(cov, "cov"), ndmin=2)
    if matrix.shape not in [(covariates + 1,) * 2, (covariates,) * 2]:
        raise ValueError(
            f"cov has shape {matrix.shape}; the intercept and {covariates} coefficients "
            f"need {(covariates + 1,) * 2}"
        )
    index = row_labels(cov)
    rows = _unless_positions([] if index is None else [str(label) for label in index])
    columns = _unless_positions([label for label, _ in labelled_columns(cov)]) or rows
    if not columns:
        return matrix
    rows = rows or columns
    if names is None:
        order = sorted(columns, key=lambda label: label.lower() not in _INTERCEPT_LABELS)
        order = order if len(order) > covariates else columns
    else:
        others = [label for label in columns if label not in names]
        order = [label for label in others if label.lower() in _INTERCEPT_LABELS] + list(names)
    if not sorted(rows) == sorted(columns) == sorted(set(order)):
        raise ValueError(
            f"cov has rows {listed(rows)} and columns {listed(columns)}; each needs "
            f"{listed(names) if names else 'every label'} once, and may have one more, "
            "'intercept' or 'const'. Pass an array to match by position"
        )
    return matrix[np.ix_([rows.index(k) for k in order], [columns.index(k) for k in order])]


def covariance_root(cov: Floats) -> Floats:
    """Return R such that R @ R.T equals a covariance matrix, or refuse one that is none."""
    scale = np.sqrt(np.abs(np.diag(cov)))[:, None]
    unit = np.where(scale, scale, 1)
    correlation = cov / unit / unit.T
    values, vectors = np.linalg.eigh(correlation)
    if not np.allclose(correlation, correlation.T, rtol=0, atol=_SLACK):
        raise ValueError("cov is not symmetric")
    if (values < -_SLACK).any():
        raise ValueError(
            "cov is not positive semidefinite: it gives some effect a negative variance"
        )
    return np.asarray(scale * vectors * np.sqrt(np.maximum(values, 0)))


def _unless_positions(labels: list[str]) -> list[str]:
    """Drop the labels that pandas and Polars give to a frame made from a bare array."""
    numbers = [label.removeprefix("column_") for label in labels]
    return [] if numbers == [str(j) for j in range(len(labels))] else labels
