"""Stages 1 and 2 with their results laid open before rounding, for measuring error bounds."""

import numpy as np

from . cimport driver
from .block cimport BLOCK_SIZE, Block, Estimate, Report
from .driver cimport Kernel, real


def estimates(
    Kernel kernel, bint standard, bint accurate, bint single,
    const real[::1] x, const real[::1] loc, const real[::1] scale,
):
    """Return a row (hi, lo, bound, exponent) for each element."""
    if x.itemsize != (4 if single and not accurate else 8) or not len(x) == len(loc) == len(scale):
        raise ValueError("the arrays must be of equal length, and float32 only for its fast stage")
    rows = np.empty((len(x), 4))
    cdef double[:, ::1] view = rows
    cdef double out[BLOCK_SIZE]
    cdef Report report
    cdef Block block
    cdef Py_ssize_t start
    block.formula, block.folded, block.exact = kernel.formula, kernel.folded, &kernel.exact
    block.standard, report.invalid = standard, False
    block.accurate, block.single, block.ahead_count, block.out = accurate, single, 0, out
    for start in range(0, len(x), BLOCK_SIZE):
        block.count = min(BLOCK_SIZE, len(x) - start)
        block.x, block.loc, block.scale = &x[start], &loc[start], &scale[start]
        block.estimates = <Estimate*>&view[start, 0]
        driver.run_stage(&block, &report)
    return rows
