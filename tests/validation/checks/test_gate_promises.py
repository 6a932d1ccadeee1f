"""The gate's three promises, over sequences of edits, runs and saves.

The code under test has a grade of error in each of some stretches. A model of the baseline holds
the best grade that it was told of, and must foresee every verdict.
"""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from cauchit_ref import cauchit
from cauchit_ref.validation import certify
from cauchit_ref.validation.checks.accuracy import search
from cauchit_ref.validation.targets import ways

NAME, SCOPES = "cauchit.inverse", ["everyday", "tails", "all"]
STRETCHES = [(-100, -10), (-1e8, -1e6), (-1e30, -1e20)]  # one in each scope


def off_by(factor):
    return lambda p: p * np.float32(factor)


GRADES = [
    off_by(1),
    # Each of these is 1.5 times the last, which passes, and two steps are more than twice.
    *(off_by(1 - 2**-14 * 1.5**step) for step in range(5)),
    off_by(1e-2),
    off_by(1e-4),
    off_by(0),
    off_by(-1),
    off_by(np.nan),
]
FINE_STEPS = range(1, 6)


def code(grades):
    def inverse(eta):
        p = cauchit.inverse(eta)
        for (low, high), grade in zip(STRETCHES, grades, strict=True):
            p = np.where((low < eta) & (eta < high), GRADES[grade](p), p)
        return p

    return {NAME: inverse}


def must_pass(then, now):
    """Return None where the gate's slack leaves the verdict open."""
    if now <= then:
        return True
    return None if {then, now} <= set(FINE_STEPS) and now - then < 4 else False


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "accuracy.json")
        self.grades, self.recorded = [1, 1, 7], [1, 1, 7]
        self.certify(save_baseline=self.path)

    def teardown(self):
        self.folder.cleanup()

    def certify(self, **options):
        return certify(code(self.grades), functions=NAME, dtype="float32", **options).passed

    def gate(self, scope, **options):
        passed = self.certify(baseline=self.path, scope=scope, **options)
        verdicts = list(map(must_pass, self.recorded, self.grades))[: SCOPES.index(scope) + 1]
        assert passed == (False not in verdicts) or (None in verdicts and False not in verdicts)
        return passed

    @rule(
        stretch=st.integers(0, 2),
        grade=st.integers(0, len(GRADES) - 1),
        scope=st.sampled_from(SCOPES),
    )
    def edit_and_gate(self, stretch, grade, scope):
        self.grades[stretch] = grade
        before = self.path.read_bytes()
        self.gate(scope)
        assert self.path.read_bytes() == before

    @precondition(lambda self: self.grades[0] == 1)
    @rule()
    def creep(self):
        for self.grades[0] in FINE_STEPS:
            self.gate_and_save("everyday")

    @rule(scope=st.sampled_from(SCOPES))
    def gate_and_save(self, scope):
        if self.gate(scope, save_baseline=self.path):
            judged = SCOPES.index(scope) + 1
            self.recorded[:judged] = map(min, self.recorded[:judged], self.grades)
            assert self.certify(baseline=self.path, scope=scope)

    @rule(scope=st.sampled_from(SCOPES))
    def save(self, scope):
        self.certify(save_baseline=self.path, scope=scope)
        judged = SCOPES.index(scope) + 1
        self.recorded[:judged] = self.grades[:judged]
        self.gate("all")

    @rule()
    def save_another_function(self):
        certify({"cauchit.link": cauchit.link}, dtype="float32", save_baseline=self.path)


@pytest.mark.parametrize("number", [1, 2])
def test_the_model_foresees_every_verdict(number, monkeypatch):
    monkeypatch.setattr(search, "POINTS", 2**15)
    monkeypatch.setattr(search, "forget_points", lambda: None)
    monkeypatch.setattr(ways, "LONG_LENGTH", 2**14 + 3)
    quick = settings(
        max_examples=4,
        stateful_step_count=12,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(number)(History), settings=quick)
