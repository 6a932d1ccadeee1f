"""A hash of each function's output. As a script, it prints the lines of output.sha256."""

import hashlib
from functools import cache

from kernel_inputs import DTYPES, NAMES, call, hard_arguments, sample


@cache
def workload(name):
    """Built once, so that a test can change the environment for the kernels alone."""
    calls = []
    for dtype in DTYPES:
        calls.append(hard_arguments(name, dtype))
        calls.append(sample(name, dtype, 1100))
        calls.append(sample(name, dtype, 1100, standard=True))
    return calls


def digest_of(name, evaluate):
    state = hashlib.sha256()
    for args in workload(name):
        result = evaluate(name, *args)
        state.update(result.astype(result.dtype.newbyteorder("<")).tobytes())
    return state.hexdigest()


def digest(evaluate=call):
    return "".join(f"{digest_of(name, evaluate)}  {name}\n" for name in NAMES)


if __name__ == "__main__":
    print(digest(), end="")
