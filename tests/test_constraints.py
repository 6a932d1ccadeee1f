import math

import numpy as np
import pytest

from cauchit_ref import constraints

PROBES = [-math.inf, -5e-324, -0.0, 5e-324, 1, 2, math.inf, math.nan]


@pytest.mark.parametrize(
    ("constraint", "expected"),
    [
        (constraints.positive, [0, 0, 0, 1, 1, 1, 0, 0]),
        (constraints.nonnegative, [0, 0, 1, 1, 1, 1, 1, 0]),
        (constraints.unit_interval, [0, 0, 1, 1, 1, 0, 0, 0]),
        (constraints.open_unit_interval, [0, 0, 0, 1, 0, 0, 0, 0]),
    ],
)
def test_check_and_require_agree_at_the_edges(constraint, expected):
    assert constraint.check(PROBES).tolist() == expected
    for probe, allowed in zip(PROBES, expected, strict=True):
        if allowed:
            constraint.require("x", probe)
        else:
            with pytest.raises(ValueError, match=f"but is {probe}$"):
                constraint.require("x", probe)


def test_the_message_names_the_first_bad_element_and_its_place():
    values = np.float32([[1, 2], [-0.1, -4]])
    with pytest.raises(
        ValueError, match=r"^x must lie in \(0, inf\), but is -0.1 at index \[1, 0\]"
    ):
        constraints.positive.require("x", values)


def test_masked_elements_are_not_judged():
    constraints.positive.require("x", np.ma.array([-1.0, 2.0], mask=[True, False]))
    constraints.positive.require("x", np.ma.array([-1.0], mask=True))
    with pytest.raises(ValueError, match=r"-2.0 at index \[1\]"):
        constraints.positive.require("x", np.ma.array([-1.0, -2.0], mask=[True, False]))
