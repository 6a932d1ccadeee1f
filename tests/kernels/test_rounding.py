import mpfr_reference
import numpy as np
import pytest
from kernel_inputs import DTYPES, NAMES, as_arrays, assert_same_bits, call, parameters, sample

CASES = [(name, False) for name in NAMES] + [
    (name, True) for name in NAMES if parameters(name) and "entropy" not in name
]


def reference(name, args):
    dtype = args[0].dtype.name
    rows = zip(*(array.tolist() for array in as_arrays(args)), strict=True)
    return np.array([mpfr_reference.rounded(name, *row, dtype=dtype) for row in rows], dtype)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(("name", "standard"), CASES)
def test_every_bit_agrees_with_mpfr(name, standard, dtype):
    args = sample(name, dtype, 4000, standard=standard)
    assert_same_bits(call(name, *args), reference(name, args), args)
