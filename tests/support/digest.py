"""One hash of every function's output. As a script, it prints the hash for output.sha256."""

import hashlib
from functools import cache

from kernel_inputs import DTYPES, NAMES, call, hard_arguments, sample


@cache
def workload():
    """Built once, so that a test can change the environment for the kernels alone."""
    calls = []
    for name in NAMES:
        for dtype in DTYPES:
            calls.append((name, hard_arguments(name, dtype)))
            calls.append((name, sample(name, dtype, 1100)))
            calls.append((name, sample(name, dtype, 1100, standard=True)))
    return calls


def digest(evaluate=call):
    state = hashlib.sha256()
    for name, args in workload():
        result = evaluate(name, *args)
        state.update(result.astype(result.dtype.newbyteorder("<")).tobytes())
    return state.hexdigest()


if __name__ == "__main__":
    print(digest())
