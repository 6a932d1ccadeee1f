# What the portable driver and the builds for each instruction set agree on.

cdef enum:
    BLOCK_SIZE = 512
    MOST_LANES = 16  # a multiple of every build's LANE_COUNT
    EXACT_POINTS = 5

# The arguments that a function may have. Its row in functions.py says which it has.
cdef enum:
    X, X1, LOC, SCALE, SLOT_COUNT

# Where a function needs no estimate. functions.py has the values.
cdef struct Exact:
    double lowest, highest  # the domain of x
    double support, off_support  # below this x, this result
    double at_loc  # the result where x equals loc, or NaN
    bint is_interval, is_ordered  # it runs from x to x1; x may not exceed x1
    double of_nothing, of_everything  # the result for an interval of probability 0 or 1
    int count
    double points[EXACT_POINTS]
    double values[EXACT_POINTS]
    bint is_quantile  # the result is loc + scale·value
    bint is_slope  # the result is value/scale

# What is known of a block's loc and scale. In the first two layouts x is always an array.
cdef enum Layout:
    STANDARD  # 0 and 1
    COMMON  # the same for every element
    VARYING
    LAYOUT_COUNT

# Results before rounding: each is within error·2^exponent of (hi + mid + lo)·2^exponent.
cdef struct Unrounded:
    double hi[BLOCK_SIZE]
    double mid[BLOCK_SIZE]
    double lo[BLOCK_SIZE]
    double error[BLOCK_SIZE]
    double exponent[BLOCK_SIZE]

# Up to BLOCK_SIZE contiguous elements: floats in stage 1 for float32, and otherwise doubles.
# The arrays are padded to a multiple of MOST_LANES with copies of one of their elements.
cdef struct Block:
    Layout layout
    bint single  # round to float32
    const Exact* exact
    Py_ssize_t count
    const void* arrays[SLOT_COUNT]  # NULL for an argument that is common to all elements
    double common[SLOT_COUNT]  # one that the function lacks is 0, or 1 for the scale
    void* out  # overlaps no input
    Unrounded* unrounded  # optional in stage 1; the later stages work in it

cdef struct Report:
    int count  # of the elements that the stage could not decide
    int undecided[BLOCK_SIZE]
    bint invalid  # set, and never cleared, if an argument is outside the domain

ctypedef void (*Stage)(const Block* block, Report* report) noexcept nogil

# Stage 1 of one element, given every slot in order. It returns NaN for whatever it leaves in doubt.
ctypedef double (*OnDoubles)(double, double, double, double) noexcept nogil
ctypedef float (*OnFloats)(float, float, float, float) noexcept nogil

# One function's compiled stages.
cdef struct Stages:
    Stage first[2][<int>LAYOUT_COUNT]  # for float64 and float32
    Stage later[3]  # for any layout: what settles exact results, and stages 2 and 3
    OnDoubles on_doubles
    OnFloats on_floats
