"""Stages 1 to 3 with their results laid open before rounding, for measuring error bounds."""

import numpy as np

from libc.math cimport NAN
from libc.string cimport memset

from .block cimport BLOCK_SIZE, SCALE, Block, Layout, Report, Stage, Unrounded
from .driver cimport Kernel, real


def estimates(Kernel kernel, int number, str layout, bint single, const real[:, ::1] arguments):
    """Return the arrays (hi, mid, lo, error, exponent) of the stage, given its arguments in order.

    Their length is a multiple of 512. Unless the layout is VARYING, the first loc and scale serve.
    Number 0 is stage 1 in pairs of floats.
    """
    results = np.empty((arguments.shape[1] // BLOCK_SIZE, 5, BLOCK_SIZE))
    cdef double[:, :, ::1] view = results
    run(kernel, number, layout, single, arguments, <Unrounded*>&view[0, 0, 0])
    return results.transpose(1, 0, 2).reshape(5, -1)


def in_float_pairs(Kernel kernel, str layout, const float[:, ::1] arguments):
    """Return the rounded results of number 0, with NaN for those that it leaves in doubt."""
    return run(kernel, 0, layout, True, arguments, NULL)


cdef object run(
    Kernel kernel, int number, str layout, bint single, const real[:, ::1] arguments,
    Unrounded* unrounded,
):
    cdef Py_ssize_t k, start, count = arguments.shape[1]
    cdef Report report
    cdef Block block
    memset(&block, 0, sizeof(block))
    block.layout = <Layout><int>["STANDARD", "COMMON", "VARYING"].index(layout)
    cdef Stage stage = kernel.stages.first[single][<int>block.layout]
    if number == 0 and kernel.float_pairs != NULL and single:
        stage = kernel.float_pairs.first[1][<int>block.layout]
    elif number == 0:
        raise ValueError(f"{kernel.name} has no stage in pairs of floats here")
    elif number > 1:
        stage = kernel.stages.later[min(number, 3) - 1]
    cdef size_t itemsize = sizeof(float) if single and number <= 1 else sizeof(double)
    if arguments.shape[0] != kernel.arity or count % BLOCK_SIZE or sizeof(real) != itemsize:
        raise ValueError("expected whole blocks of each argument, in float32 only for its stage 1")

    results = np.empty(count, np.float32 if real is float else np.float64)
    cdef real[::1] out = results
    block.single, block.exact, block.count = single, &kernel.exact, BLOCK_SIZE
    block.common[<int>SCALE] = 1
    for start in range(0, count, BLOCK_SIZE):
        for k in range(kernel.arity):
            block.arrays[kernel.slots[k]] = &arguments[k, start]
            block.common[kernel.slots[k]] = arguments[k, 0]
        block.out = &out[start]
        block.unrounded = &unrounded[start // BLOCK_SIZE] if unrounded else NULL
        stage(&block, &report)
        for k in report.undecided[:report.count]:
            out[start + k] = NAN
    return results
