"""The unrounded results of stages 1 to 3, and their errors as a share of their bounds.

As a script, it measures stages 1 and 2 each against the next, on many more points than the oracle
could serve:  python tests/support/stage_errors.py MILLIONS [NAME...]
"""

import sys

import numpy as np
from kernel_inputs import DTYPES, NAMES, OF_INTERVAL, ROWS, as_arrays, at_seams, sample

from cauchit_ref import _kernels
from cauchit_ref._kernels import probe

BLOCK_SIZE = 512
FLOAT_PAIRS = 0  # the probe's number for stage 1 in pairs of floats


def in_blocks(args, dtype):
    """A row for each argument, filled up to whole blocks."""
    count = len(args[0])
    columns = np.empty((len(args), count + -count % BLOCK_SIZE), dtype)
    for column, arg in zip(columns, args, strict=True):
        column[:count] = arg
        column[count:] = column[0]
    return columns


def layout_of(name, args):
    if np.ndim(args[-1]):
        return ROWS[name].layouts[-1]
    common = [arg for arg in args if np.ndim(arg) == 0]
    return "STANDARD" if common in ([1], [0, 1]) else "COMMON"


def estimates(name, args, stage):
    """Arrays (hi, mid, lo, bound, exponent): the value is (hi + mid + lo ± bound)·2^exponent."""
    kernel, dtype = _kernels.FUNCTIONS[name].kernel, args[0].dtype
    columns = in_blocks(as_arrays(args), dtype if stage <= 1 else float)
    parts = probe.estimates(kernel, stage, layout_of(name, args), dtype == np.float32, columns)
    return parts[:, : len(args[0])]


def reaches_the_bound(name, args):
    """Where the result comes from an estimate, and is not a limit or otherwise known."""
    x, row = args[0], ROWS[name]
    if name in OF_INTERVAL:
        start, stop = (np.maximum(end, row.support) for end in args[:2])
        return (start != stop) & ((start > row.support) | (stop < np.inf))
    return (x > max(row.domain[0], row.support)) & (x < row.domain[1]) & ~np.isin(x, [*row.values])


def stages_before_the_last(name, dtype):
    in_floats = dtype == "float32" and name in _kernels.FLOAT_PAIRS
    return [FLOAT_PAIRS, 1, 2] if in_floats else [1, 2]


def error_shares(name, args, stage):
    """Against the next stage."""
    hi, mid, _, bound, exponent = estimates(name, args, stage)
    *truth, _, true_exponent = estimates(name, args, max(stage, 1) + 1)
    with np.errstate(all="ignore"):
        truth = np.ldexp(truth, (true_exponent - exponent).clip(-4000, 4000).astype(int))
        shares = abs(((hi - truth[0]) + (mid - truth[1])) - truth[2]) / bound
        # A sum that cancels wholly in stage 2 has no units left for its bound, and is in doubt.
        claimed = np.isfinite(hi + mid + bound) & ((hi != 0) | (stage <= 1))
        # A subnormal bound is that of a float32 result near 2⁻¹⁰⁰⁰, which rounds to 0 regardless.
        claimed &= bound >= sys.float_info.min
    return shares[claimed & reaches_the_bound(name, args)]


if __name__ == "__main__":
    for name in sys.argv[2:] or NAMES:
        for dtype, stage in [(d, k) for d in DTYPES for k in stages_before_the_last(name, d)]:
            worst, count = 0.0, 0
            for seed in range(int(sys.argv[1]) * (10 if stage <= 1 else 1)):
                draw = at_seams if seed % 4 < 2 else sample
                args = draw(name, dtype, 100_000, standard=seed % 2 == 0, seed=seed)
                shares = error_shares(name, args, stage)
                worst, count = np.maximum(worst, shares.max()), count + len(shares)
            print(f"{name:26}{dtype} stage {stage} {count:>12,} points, {worst:.3f} of the bound")
