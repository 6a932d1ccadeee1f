import numpy as np
import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True, scope="module")
def _one_blas_thread():
    """Idle threads spin between the many small products, which nearly doubles the CPU time."""
    with threadpool_limits(1, "blas"):
        yield


@pytest.fixture
def simulate():
    """Draw covariates and outcomes from a cauchit model."""

    def draw(rows=80, columns=3, seed=0):
        rng = np.random.default_rng(seed)
        X = rng.standard_normal((rows, columns))
        y = 0.3 + X @ np.linspace(1, -0.5, columns) > rng.standard_cauchy(rows)
        return X, y.astype(float)

    return draw
