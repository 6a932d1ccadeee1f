# What the portable driver and the builds for each instruction set agree on.

cdef enum:
    BLOCK_SIZE = 512

# The link itself is the standard PPF, and the derivative of its inverse the standard PDF.
cpdef enum Formula:
    PDF, LOGPDF, ENTROPY, PPF, ISF, CDF, SF, LOGCDF, LOGSF
    INVERSE, INVERSE_DERIV2, DERIV, DERIV2, CHANGE

# A result before rounding: within bound·2^exponent of (hi + lo)·2^exponent.
cdef struct Estimate:
    double hi
    double lo
    double bound
    double exponent

# Up to BLOCK_SIZE contiguous elements: floats in the fast stage for float32, otherwise doubles.
cdef struct Block:
    Formula formula
    bint folded  # half-Cauchy, which has no loc
    bint accurate  # stage 2 rather than stage 1
    bint single  # round to float32
    bint standard  # every loc is 0 and every scale 1
    Py_ssize_t count
    const void* x
    const void* loc  # also the second argument of cauchit.change
    const void* scale
    void* out  # overlaps no input
    const void* ahead  # optional: where the next block's input will come from
    Estimate* estimates  # optional: receives the results before rounding

# Fills block.out, lists the lanes that it could not decide, and returns how many those are.
ctypedef Py_ssize_t (*Stage)(const Block* block, int* undecided) noexcept nogil
