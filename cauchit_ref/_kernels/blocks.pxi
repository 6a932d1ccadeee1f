# Between a block's arrays and the lanes of a formula. `start` is the first element of the lanes.

from libc.string cimport memcpy, memset


cdef inline Py_ssize_t vector_count(Block block) noexcept nogil:
    return (block.count + LANE_COUNT - 1) // LANE_COUNT


cdef inline Lanes load(const void* values, Py_ssize_t start, bint floats) noexcept nogil:
    if floats:
        return load_floats(<const float*>values + start)
    return load_doubles(<const double*>values + start)


cdef inline void store(void* values, Py_ssize_t start, Lanes x, bint floats) noexcept nogil:
    if floats:
        store_floats(<float*>values + start, x)
    else:
        store_doubles(<double*>values + start, x)


cdef inline Arguments read(
    Block block, Py_ssize_t start, bint folded, bint floats, Relay* relay
) noexcept nogil:
    cdef Lanes loc = spread(block.common_loc), scale = spread(block.common_scale)
    if block.layout == Layout.VARYING:
        loc, scale = load(block.loc, start, floats), load(block.scale, start, floats)
    cdef bint standard = block.layout == Layout.STANDARD
    cdef Lanes x = load(block.x, start, floats)
    return Arguments(x, loc, scale, folded, standard, block.single, relay)


cdef inline uint8_t write(Block block, Py_ssize_t start, Estimate x, Number tier) noexcept nogil:
    """Store the rounded results, and return their doubts."""
    if block.unrounded != NULL:
        store_doubles(&block.unrounded.hi[start], x.value.mantissa.hi)
        store_doubles(&block.unrounded.mid[start], x.value.mantissa.mid)
        store_doubles(&block.unrounded.lo[start], x.value.mantissa.lo)
        store_doubles(&block.unrounded.error[start], error_of(x))
        store_doubles(&block.unrounded.exponent[start], x.value.exponent)
    cdef Rounded result = rounded(x, block.single, tier)
    store(block.out, start, result.value, Number is Lanes)
    return result.doubts


cdef void report_doubts(
    const Block* block, uint8_t* doubts, bint first_stage, Report* report
) noexcept nogil:
    """Doubts are rare, so pass over those of eight vectors at a time."""
    cdef Py_ssize_t eight, i, count = vector_count(block[0])
    cdef uint64_t found
    memset(&doubts[count], 0, 8)
    report.count = 0
    for eight in range(0, count, 8):
        memcpy(&found, &doubts[eight], 8)
        if found:
            for i in range(eight, eight + 8):
                if doubts[i] and first_stage:
                    doubts[i] &= settle_exact(block, i * LANE_COUNT, report)
                if doubts[i]:
                    list_lanes(block, i * LANE_COUNT, doubts[i], report)


cdef inline void list_lanes(
    const Block* block, Py_ssize_t start, uint8_t doubts, Report* report
) noexcept nogil:
    cdef int lane, count = report.count
    for lane in range(min(LANE_COUNT, block.count - start)):
        report.undecided[count] = start + lane
        count += (doubts >> lane) & 1
    report.count = count
