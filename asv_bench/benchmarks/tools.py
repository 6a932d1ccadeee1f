"""Time and memory of what is built on the functions, and of importing them."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .harness import Timed, TimedAndWeighed
from .workloads import DTYPES, load


class Sampler(TimedAndWeighed):
    params = (DTYPES, [1, 2**14, 2**20])
    param_names = ("dtype", "size")

    def prepare(self, dtype: str, size: int) -> Callable[[], object]:
        prior = load("distribution", "HalfCauchy")(np.array(2.5, dtype))
        return partial(prior.sample, size, np.random.default_rng(0))


class Fit(TimedAndWeighed):
    """Binary outcomes of a cauchit model with five covariates."""

    params = ([200, 10_000, 100_000],)
    param_names = ("rows",)

    def prepare(self, rows: int) -> Callable[[], object]:
        rng = np.random.default_rng(0)
        covariates = rng.standard_normal((rows, 5))
        latent = 0.3 + covariates @ np.linspace(-1, 1, 5) + rng.standard_cauchy(rows)
        return partial(load("regression", "fit"), covariates, (latent > 0).astype(float))


class Oracle(Timed):
    """One correctly rounded float64, or 100 digits."""

    params = (["cauchit.link", "cauchit.inverse", "cauchy.entropy"], ["rounded", "digits"])
    param_names = ("function", "result")

    def prepare(self, name: str, result: str) -> Callable[[], object]:
        options = {"digits": 100} if result == "digits" else {}
        return partial(load("oracle", result), name, 0.3, **options)


class Certify(TimedAndWeighed):
    """One function in float64: ours, judged by the oracle, and the textbook's, by the kernels."""

    params = (["self", "textbook"],)
    param_names = ("target",)

    def prepare(self, target: str) -> Callable[[], object]:
        certify = load("validation", "certify")
        return partial(certify, target, functions="cauchit.inverse", dtype="float64")


class Import:
    """In a new interpreter that has NumPy loaded."""

    def setup(self) -> None:
        load("cauchit", "inverse")

    def timeraw_import(self) -> tuple[str, str]:
        return "import cauchit_ref", "import numpy"
