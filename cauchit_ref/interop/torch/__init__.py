"""Drop-ins for ``torch.distributions.Cauchy`` and ``HalfCauchy``."""

from importlib.util import find_spec

if find_spec("torch") is None:
    raise ModuleNotFoundError(
        "cauchit_ref.interop.torch needs PyTorch: pip install torch", name="torch"
    )

from . import _divergence  # noqa: F401  (registers itself with torch)
from ._distribution import Cauchy, HalfCauchy

__all__ = ["Cauchy", "HalfCauchy"]
