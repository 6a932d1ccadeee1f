import numpy as np
import pytest

from cauchit_ref import halfcauchy
from cauchit_ref.validation import certify
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.checks.accuracy import exhaustive


def test_the_pieces_hold_every_bit_pattern_once():
    assert len(exhaustive.PIECES) * exhaustive.PIECE == 2**32
    last = exhaustive.PIECES[-1]
    x = np.concatenate([x for x, _ in exhaustive.batches(CATALOG["halfcauchy.cdf"], last)])
    assert np.array_equal(x.view(np.uint32), np.arange(last, 2**32))


@pytest.fixture
def judge(monkeypatch):
    """Run the exhaustive search on two binades: from 4 to 8, and from -4 to -8."""
    monkeypatch.setattr(exhaustive, "PIECES", range(129 << 23, 2**32, 2**31))

    def run(func, **options):
        name = "halfcauchy.cdf"
        return certify({name: func}, functions=name, exhaustive=True, **options).results[0]

    return run


def test_one_wrong_input_is_found(judge):
    needle = np.float32(5.4321)

    def cdf(x):
        if (x < 0).any():
            raise ValueError("outside the support")
        return halfcauchy.cdf(x) * np.where(x == needle, np.float32(1.000001), 1)

    assert certify({"halfcauchy.cdf": cdf}, functions="halfcauchy.cdf", dtype="float32")
    result = judge(cdf)
    (finding,) = result.findings
    assert (finding.worst.args[0], finding.count) == (needle, 1)
    assert result.points - result.correctly_rounded == 1
    assert result.points > 2 * exhaustive.PIECE
    assert not result.exhaustive
    assert not any(low <= needle <= high for low, high in result.trusted)


def test_a_whole_binade_of_nan_is_counted(judge):
    result = judge(lambda x: np.where(x < 0, np.nan, halfcauchy.cdf(x)))
    assert [f.count for f in result.findings if f.region == "every float32"] == [exhaustive.PIECE]
