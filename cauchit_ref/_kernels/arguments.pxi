# Reading a block's arguments, and writing its output.
#
# The fast tiers never rescale and know no special values. An argument that they cannot serve
# is read as NaN, and so is left in doubt, like anything that overflows on the way. The accurate
# tier is only given arguments in the domain, and none at which the result is known.

# Below this scale, dividing by it could lift an underflow error above UNDERFLOW_ERROR.
cdef const double SMALLEST_FAST_SCALE = 2.0**-150
cdef const double LARGEST_FAST_VALUE = 2.0**1000  # its reciprocal is still normal


cdef inline double load(const void* values, Py_ssize_t i, Number tier) noexcept nogil:
    return (<const float*>values)[i] if Number is double else (<const double*>values)[i]


cdef inline void store(void* values, Py_ssize_t i, double value, Number tier) noexcept nogil:
    if Number is double:
        (<float*>values)[i] = <float>value
    else:
        (<double*>values)[i] = value


cdef inline double load_loc(Block block, Py_ssize_t i, Number tier) noexcept nogil:
    cdef double loc = load(block.loc, i, tier)
    # Pairs turn an infinite term into NaN by themselves.
    return nan_unless(fabs(loc) < INFINITY, loc) if Number is double else loc


cdef inline double load_scale(Block block, Py_ssize_t i, Number tier) noexcept nogil:
    cdef double scale = load(block.scale, i, tier)
    return scale if Number is Wide else confine(scale, SMALLEST_FAST_SCALE, LARGEST_FAST_VALUE)


cdef inline Number centre(Block block, Py_ssize_t i, Number tier) noexcept nogil:
    """x − loc."""
    cdef double x = load(block.x, i, tier)
    if block.folded:
        return promote(nan_unless(x >= 0, x), tier)
    return promote(x, tier) if block.standard else add(promote(x, tier), -load_loc(block, i, tier))


cdef inline Number standardize(Block block, Py_ssize_t i, Number tier) noexcept nogil:
    """(x − loc) / scale."""
    cdef Number d = centre(block, i, tier)
    return d if block.standard else divide(d, promote(load_scale(block, i, tier), tier))
