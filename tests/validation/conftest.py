import pytest

from cauchit_ref.validation.checks.accuracy import search
from cauchit_ref.validation.checks.sampler import measure
from cauchit_ref.validation.targets import ways


@pytest.fixture(scope="module")
def quick_search():
    """A thinner sweep, for tests of what happens once a fault is found."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "POINTS", 2**16)
        patch.setattr(ways, "LONG_LENGTH", 16411)
        patch.setattr(measure, "_ROUNDS", 1)
        yield
