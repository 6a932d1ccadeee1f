"""JAX, with 64-bit types switched on."""

from collections.abc import Callable
from typing import Any

import jax
import numpy as np
from jax.scipy.stats import cauchy

from ...catalog.points import Floats

jax.config.update("jax_enable_x64", True)  # type: ignore[no-untyped-call, unused-ignore]

_LENGTH = 8192


def _in_one_shape(function: Callable[..., Any]) -> Callable[..., Floats]:
    """Cut and pad batches to one length, because JAX compiles anew for every shape."""

    def call(*args: Floats) -> Floats:
        count = len(args[0])
        rows = [np.pad(arg, (0, -count % _LENGTH), "edge").reshape(-1, _LENGTH) for arg in args]
        return np.concatenate(list(map(function, *rows)))[:count]

    return call


cauchy_pdf = _in_one_shape(cauchy.pdf)
cauchy_logpdf = _in_one_shape(cauchy.logpdf)
cauchy_cdf = _in_one_shape(cauchy.cdf)
cauchy_sf = _in_one_shape(cauchy.sf)
cauchy_logcdf = _in_one_shape(cauchy.logcdf)
cauchy_logsf = _in_one_shape(cauchy.logsf)
cauchy_ppf = _in_one_shape(cauchy.ppf)
cauchy_isf = _in_one_shape(cauchy.isf)
