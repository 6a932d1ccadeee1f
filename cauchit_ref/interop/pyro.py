"""Drop-ins for ``pyro.distributions.Cauchy`` and ``HalfCauchy``."""

from importlib.util import find_spec

if find_spec("pyro") is None:
    raise ModuleNotFoundError(
        "cauchit_ref.interop.pyro needs Pyro: pip install pyro-ppl", name="pyro"
    )

from pyro import distributions

from . import torch as drop_ins

__all__ = ["Cauchy", "HalfCauchy"]


class Cauchy(drop_ins.Cauchy, distributions.Cauchy):  # type: ignore[misc]
    """`cauchit_ref.interop.torch.Cauchy`, with all that Pyro adds to a distribution.

    Examples
    --------
    >>> import pyro
    >>> pyro.sample("beta", Cauchy(0.0, 2.5).expand([3]).to_event(1)).shape
    torch.Size([3])
    """


class HalfCauchy(drop_ins.HalfCauchy, distributions.HalfCauchy):  # type: ignore[misc]
    """`cauchit_ref.interop.torch.HalfCauchy`, with all that Pyro adds to a distribution.

    Examples
    --------
    >>> import pyro
    >>> pyro.sample("tau", HalfCauchy(1.0)) > 0
    tensor(True)
    """
