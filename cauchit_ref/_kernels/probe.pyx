"""Stages 1 to 3 with their results laid open before rounding, for measuring error bounds."""

import numpy as np

from .block cimport BLOCK_SIZE, Block, Layout, Report, Stage, Unrounded
from .driver cimport Kernel, real


def estimates(Kernel kernel, int number, str layout, bint single, const real[:, ::1] arguments):
    """Return the arrays (hi, mid, lo, error, exponent) of the stage, given x, loc and scale.

    Their length is a multiple of 512. Unless the layout is VARYING, the first loc and scale serve.
    """
    cdef Py_ssize_t start, count = arguments.shape[1]
    cdef double out[BLOCK_SIZE]
    cdef Report report
    cdef Block block
    cdef Stage stage
    block.layout = <Layout><int>["STANDARD", "COMMON", "VARYING"].index(layout)
    if number == 1:
        stage = kernel.stages.first[single][<int>block.layout]
    else:
        stage = kernel.stages.later[1 if number == 3 else 0]
    if stage == NULL:
        raise ValueError(f"{kernel.name} has no loop for the layout {layout}")
    cdef size_t itemsize = sizeof(float) if single and number == 1 else sizeof(double)
    if arguments.shape[0] != 3 or count % BLOCK_SIZE or sizeof(real) != itemsize:
        raise ValueError("expected three rows of whole blocks, in float32 only for its stage 1")

    results = np.empty((count // BLOCK_SIZE, 5, BLOCK_SIZE))
    cdef double[:, :, ::1] view = results
    block.single, block.exact, block.count, block.out = single, &kernel.exact, BLOCK_SIZE, out
    for start in range(0, count, BLOCK_SIZE):
        block.x, block.loc = &arguments[0, start], &arguments[1, start]
        block.scale = &arguments[2, start]
        block.common_loc, block.common_scale = arguments[1, 0], arguments[2, 0]
        block.unrounded = <Unrounded*>&view[start // BLOCK_SIZE, 0, 0]
        stage(&block, &report)
    return results.transpose(1, 0, 2).reshape(5, count)
