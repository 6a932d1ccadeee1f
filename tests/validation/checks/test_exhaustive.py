import numpy as np
import pytest

from cauchit_ref import halfcauchy
from cauchit_ref.validation import certify
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.checks.accuracy import search

BINADE = search.BINADES.step


def test_the_pieces_hold_every_bit_pattern_once():
    assert len(search.BINADES) * BINADE == 2**32
    last = search.BINADES[-1]
    x = np.concatenate(
        [each.args[0] for each in search.every_float32(CATALOG["halfcauchy.cdf"], last)]
    )
    assert np.array_equal(x.view(np.uint32), np.arange(last, 2**32))


class _Some(list):
    step = BINADE


@pytest.fixture
def judge(monkeypatch):
    """Run the exhaustive search on two binades: from 4 to 8, and from -4 to -8."""
    monkeypatch.setattr(search, "BINADES", _Some([129 << 23, 385 << 23]))

    def run(func, **options):
        name = "halfcauchy.cdf"
        return certify({name: func}, functions=name, exhaustive=True, **options).results[0]

    return run


def test_one_wrong_input_is_found(judge):
    needle = "5.4321"  # as a number, the search would read it from the code

    def cdf(x):
        if (x < 0).any():
            raise ValueError("outside the support")
        return halfcauchy.cdf(x) * np.where(x == np.float32(needle), np.float32(1.000001), 1)

    assert certify({"halfcauchy.cdf": cdf}, functions="halfcauchy.cdf", dtype="float32")
    result = judge(cdf)
    (finding,) = result.findings
    assert (finding.worst.args[0], finding.count) == (np.float32(needle), 1)
    assert result.points - result.correctly_rounded == 1
    assert result.points > 2 * BINADE
    assert not result.exhaustive
    assert not any(low <= float(needle) <= high for low, high in result.trusted)


def test_a_whole_binade_of_nan_is_counted(judge):
    result = judge(lambda x: np.where(x < 0, np.nan, halfcauchy.cdf(x)))
    assert BINADE < result.findings[0].count < BINADE + 1000
