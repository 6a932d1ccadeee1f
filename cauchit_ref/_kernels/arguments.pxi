# Reading a block's arguments.
#
# The fast tiers never rescale and know no special values. An argument that they cannot serve
# is read as NaN, and so is left to the later stages, like anything that overflows on the way.

# Below this scale, dividing by it could lift an underflow error above UNDERFLOW_ERROR.
cdef const double SMALLEST_FAST_SCALE = 2.0**-150
cdef const double LARGEST_FAST_VALUE = 2.0**1000  # its reciprocal is still normal


cdef inline double load(const void* values, Py_ssize_t i, Number tier) noexcept nogil:
    return (<const float*>values)[i] if Number is double else (<const double*>values)[i]


cdef inline double load_loc(Block block, Py_ssize_t i, Number tier) noexcept nogil:
    cdef double loc = load(block.loc, i, tier)
    if Number is double:  # pairs turn an infinite term into NaN by themselves
        return loc if fabs(loc) < INFINITY else NAN
    else:
        return loc


cdef inline double load_scale(Block block, Py_ssize_t i, Number tier) noexcept nogil:
    if block.standard:
        return 1.0
    if Number is Wide:
        return load(block.scale, i, tier)
    else:
        return confine(load(block.scale, i, tier), SMALLEST_FAST_SCALE, LARGEST_FAST_VALUE)


cdef inline Number standardize(Block block, Py_ssize_t i, Number tier) noexcept nogil:
    """z = (x − loc) / scale."""
    cdef Number offset = promote(load(block.x, i, tier), tier)
    if block.standard:
        return offset
    if not block.folded:
        offset = add(offset, -load_loc(block, i, tier))
    return divide(offset, promote(load_scale(block, i, tier), tier))


cdef inline Number times_scale(Number x, Block block, Py_ssize_t i) noexcept nogil:
    return x if block.standard else multiply(x, load_scale(block, i, x))


cdef inline double support_side(Block block, Py_ssize_t i, Number tier) noexcept nogil:
    """Negative below the support of a folded distribution and zero at its edge, else not."""
    if not block.folded:
        return 1.0
    return load(block.x, i, tier) if load_scale(block, i, tier) > 0 else 1.0
