import pytest

from cauchit_ref.validation.checks.accuracy import lengths, search
from cauchit_ref.validation.checks.sampler import measure


@pytest.fixture(scope="module")
def quick_search():
    """A thinner sweep, for tests of what happens once a fault is found."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "POINTS", 2**16)
        patch.setattr(lengths, "LONG_LENGTH", 4099)
        patch.setattr(measure, "_ROUNDS", 1)
        yield
