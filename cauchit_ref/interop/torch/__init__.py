"""A drop-in for ``torch.distributions.HalfCauchy``."""

from importlib.util import find_spec

if find_spec("torch") is None:
    raise ModuleNotFoundError(
        "cauchit_ref.interop.torch needs PyTorch: pip install torch", name="torch"
    )

from ._distribution import HalfCauchy

__all__ = ["HalfCauchy"]
