import sys

import pytest


@pytest.fixture(autouse=True)
def _validation_stays_on():
    """torch.compile and Pyro can turn validation off for the whole process."""
    yield
    if torch := sys.modules.get("torch"):
        torch.distributions.Distribution.set_default_validate_args(True)


@pytest.fixture(autouse=True)
def _quick_compilation():
    """XLA still rearranges each program, but LLVM does not polish it."""
    jax = sys.modules.get("jax")
    if jax:
        jax.config.update("jax_disable_most_optimizations", True)
    yield
    if jax:
        jax.config.update("jax_disable_most_optimizations", False)
