"""PyTorch's distributions, with their default validation of arguments."""

from collections.abc import Callable
from typing import Any

import torch
from torch.distributions import Cauchy, HalfCauchy

ARRAYS = "torch"

torch.set_num_threads(1)  # the harness runs one process per core


def _method(distribution: Callable[..., Any], name: str) -> Callable[..., Any]:
    def call(*args: torch.Tensor) -> Any:
        split = 0 if name == "entropy" else 1
        return getattr(distribution(*args[split:]), name)(*args[:split])

    return call


cauchy_logpdf = _method(Cauchy, "log_prob")
cauchy_cdf = _method(Cauchy, "cdf")
cauchy_ppf = _method(Cauchy, "icdf")
cauchy_entropy = _method(lambda scale: Cauchy(0, scale), "entropy")
halfcauchy_logpdf = _method(HalfCauchy, "log_prob")
halfcauchy_cdf = _method(HalfCauchy, "cdf")
halfcauchy_ppf = _method(HalfCauchy, "icdf")
halfcauchy_entropy = _method(HalfCauchy, "entropy")
