"""Samples of the two studies that measure the search and the gate."""

from dataclasses import replace

import numpy as np
import pytest

from cauchit_ref.validation.targets.builtin import stable, textbook
from tools import gate_trials, mutants

pytestmark = pytest.mark.usefixtures("quick_search")


@pytest.fixture(autouse=True)
def quick_second_opinion(monkeypatch):
    monkeypatch.setattr(mutants, "_SECOND_OPINION", 2**15)


def test_no_mutant_of_a_sample_slips_through():
    outcomes = [(mutants.account_for(each), each.change) for each in mutants.mutants(every=23)]
    assert [change for outcome, change in outcomes if outcome == mutants.HOLE] == []
    assert sum(outcome == mutants.FAILS for outcome, _ in outcomes) > 20


def test_a_hole_would_be_noticed():
    def link(p):
        return np.where(p == float("0.3141"), 0, stable.cauchit_link(p))

    hidden = replace(next(mutants.mutants()), formula=link, constants=(0.3141,))
    assert mutants.account_for(hidden) == mutants.HOLE


@pytest.mark.parametrize(
    ("target", "name", "dtype"),
    [(textbook, "cauchy.logcdf", "float32"), (textbook, "halfcauchy.isf", "float64")],
)
def test_the_gate_passes_harmless_changes(target, name, dtype):
    pytest.importorskip("torch")
    outcomes = list(gate_trials.trials(target, name, dtype, range(2, 5)))
    assert [change for change, passed in outcomes if not passed] == []
    assert len(outcomes) == 5
