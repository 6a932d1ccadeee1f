"""The unrounded results of stages 1 and 2, and their errors as a share of their bounds.

As a script, it measures the fast stage against the accurate one on many more points than the
oracle could serve:  python tests/support/stage_errors.py MILLIONS [NAME...]
"""

import sys

import numpy as np
from kernel_inputs import DTYPES, NAMES, OF_PROBABILITY, as_arrays, parameters, sample

from cauchit_ref import _kernels
from cauchit_ref._kernels import probe


def estimates(name, args, *, accurate):
    """Arrays (hi, lo, bound, exponent): the value is (hi + lo ± bound)·2^exponent."""
    kernel, dtype = _kernels.FUNCTIONS[name].kernel, args[0].dtype
    keys = parameters(name)
    standard = not keys or np.ndim(args[-1]) == 0
    loc = args[1] if "loc" in keys or name == "cauchit.change" else 0
    columns = as_arrays([args[0], loc, args[-1] if keys else 1])
    columns = [np.ascontiguousarray(column, float if accurate else dtype) for column in columns]
    return probe.estimates(kernel, standard, accurate, dtype == np.float32, *columns).T


def reaches_the_bound(name, args):
    """Where the result comes from an estimate, and is not a limit or otherwise known."""
    x = args[0]
    if name == "cauchit.change":
        return x != args[1]
    if name.split(".")[1] in OF_PROBABILITY:
        return (x > 0) & (x < 1)
    return np.isfinite(x) & ((x > 0) | (not name.startswith("half")))


def fast_error_shares(name, args):
    hi, lo, bound, _ = estimates(name, args, accurate=False)
    true_hi, true_lo, _, exponent = estimates(name, args, accurate=True)
    with np.errstate(all="ignore"):
        true_hi, true_lo = np.ldexp([true_hi, true_lo], exponent.clip(-4000, 4000).astype(int))
        shares = abs((hi - true_hi) + (lo - true_lo)) / bound
        return shares[np.isfinite(hi + lo + bound) & (bound > 0) & reaches_the_bound(name, args)]


if __name__ == "__main__":
    for name in sys.argv[2:] or NAMES:
        for dtype in DTYPES:
            worst, count = 0.0, 0
            for seed in range(10 * int(sys.argv[1])):
                args = sample(name, dtype, 100_000, standard=seed % 2 == 0, seed=seed)
                shares = fast_error_shares(name, args)
                worst, count = np.maximum(worst, shares.max()), count + len(shares)
            print(f"{name:24}{dtype} {count:>12,} points, largest error {worst:.3f} of the bound")
