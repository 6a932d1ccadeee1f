"""Compare whatever the pairs of floats decide with the result of starting in doubles.

A call leaves the pairs at a block with many doubts, so a sweep through the public functions never
sees what they decide at the edge of their range. This tries all 2³² inputs of each function of one
point, and samples the other arguments:  python tests/support/float_pairs.py [NAME...]
"""

import sys

import numpy as np
from kernel_inputs import ROWS, as_arrays, assert_same_bits, bits, near_float_limits, sample
from stage_errors import in_blocks, layout_of

from cauchit_ref import _kernels
from cauchit_ref._kernels import probe

BATCH = 2**14


def count_agreeing(name, args):
    """Return how many the pairs decide, or raise if the doubles differ on one."""
    columns, given = in_blocks(args, np.float32), as_arrays(args)
    kernel = _kernels.FUNCTIONS[name].kernel
    got = probe.in_float_pairs(kernel, layout_of(name, args), columns)[: len(args[0])]
    decided, expected = ~np.isnan(got), np.empty_like(got)
    if decided.any():
        _kernels.Kernel(ROWS[name], _kernels.BUILD.STAGES[name], None).evaluate(expected, given)
        if (decided & (bits(got) != bits(expected))).any():
            assert_same_bits(got[decided], expected[decided], [each[decided] for each in given])
    return np.count_nonzero(decided)


def every_input(name):
    if len(ROWS[name].points) == 1:
        steps = np.arange(BATCH, dtype=np.uint32)
        standard = [float(each == "scale") for each in ROWS[name].arguments[1:]]
        for start in range(0, 2**32, BATCH):
            yield [(steps + start).view(np.float32), *standard]


def sampled(name):
    """With arrays of loc and scale, and with their first elements for all."""
    points = len(ROWS[name].points)
    for seed in range(400):
        drawn = sample(name, "float32", BATCH, seed=seed)
        for args in (drawn, near_float_limits(name, BATCH, seed=seed)):
            yield args
            yield [*args[:points], *(array[0] for array in args[points:])]


if __name__ == "__main__":
    if not _kernels.FLOAT_PAIRS:
        sys.exit(f"the {_kernels.ISA} kernels have no pairs of floats")
    for name in sys.argv[1:] or _kernels.FLOAT_PAIRS:
        counts = [sum(count_agreeing(name, a) for a in of(name)) for of in (every_input, sampled)]
        print("{:22}{:>14,} swept and {:>10,} sampled, all as in doubles".format(name, *counts))
