# What the portable driver and the builds for each instruction set agree on.

cdef enum:
    BLOCK_SIZE = 512
    EXACT_POINTS = 5

# The link itself is the standard PPF, and the derivative of its inverse the standard PDF.
cpdef enum Formula:
    PDF, LOGPDF, ENTROPY, PPF, ISF, CDF, SF, LOGCDF, LOGSF
    INVERSE, INVERSE_DERIV2, DERIV, DERIV2, CHANGE

# Where a function needs no estimate. functions.py has the values.
cdef struct Exact:
    double lowest, highest  # the domain of x
    double support, off_support  # below this x, this result
    double points[EXACT_POINTS]  # padded with NaN
    double values[EXACT_POINTS]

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
    const Exact* exact
    Py_ssize_t count
    const void* x
    const void* loc  # also the second argument of cauchit.change
    const void* scale
    void* out  # overlaps no input
    const size_t* ahead  # addresses of BLOCK_SIZE doubles each that will soon be needed
    int ahead_count
    Estimate* estimates  # optional: receives the results before rounding

cdef struct Report:
    int count  # of the lanes that the stage could not decide
    int undecided[BLOCK_SIZE]
    bint invalid  # set, and never cleared, if an argument is outside the domain

ctypedef void (*Stage)(const Block* block, Report* report) noexcept nogil
