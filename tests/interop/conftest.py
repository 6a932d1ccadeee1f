import sys

import pytest


@pytest.fixture(autouse=True)
def _validation_stays_on():
    """torch.compile and Pyro can turn validation off for the whole process."""
    yield
    if torch := sys.modules.get("torch"):
        torch.distributions.Distribution.set_default_validate_args(True)
