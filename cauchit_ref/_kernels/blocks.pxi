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


cdef inline Lanes argument(Block block, int slot, Py_ssize_t start, bint floats) noexcept nogil:
    if block.arrays[slot] == NULL or (slot >= LOC and block.layout != Layout.VARYING):
        return spread(block.common[slot])
    return load(block.arrays[slot], start, floats)


cdef inline Arguments read(
    Block block, Py_ssize_t start, bint folded, bint floats, Relay* relay
) noexcept nogil:
    cdef Arguments a
    a.x, a.x1 = argument(block, X, start, floats), argument(block, X1, start, floats)
    a.loc, a.scale = argument(block, LOC, start, floats), argument(block, SCALE, start, floats)
    a.folded, a.standard = folded, block.layout == Layout.STANDARD
    a.single, a.relay = block.single, relay
    return a


cdef inline void keep(Unrounded* kept, Py_ssize_t start, Estimate x) noexcept nogil:
    store_doubles(&kept.hi[start], x.value.mantissa.hi)
    store_doubles(&kept.mid[start], x.value.mantissa.mid)
    store_doubles(&kept.lo[start], x.value.mantissa.lo)
    store_doubles(&kept.error[start], error_of(x))
    store_doubles(&kept.exponent[start], x.value.exponent)


cdef inline void spoil(double* values, uint8_t flags) noexcept nogil:
    cdef int lane
    for lane in range(LANE_COUNT):
        if (flags >> lane) & 1:
            values[lane] = NAN


cdef inline uint8_t write(
    Block block, Py_ssize_t start, Estimate x, uint8_t refused, bint floats
) noexcept nogil:
    """Store the rounded results of stage 1, and return the doubts of their rounding."""
    if unlikely(block.unrounded != NULL):
        keep(block.unrounded, start, x)
        spoil(&block.unrounded.hi[start], refused)
    if not floats:  # laps reach memory in bursts, and those of doubles outrun the CPU's guesses
        prefetch(<const double*>block.arrays[<int>X] + start + BLOCK_SIZE, False)
        prefetch(<double*>block.out + start + BLOCK_SIZE, True)
    cdef Rounded result = round_lanes(x) if floats else round_pair(x)
    store(block.out, start, result.value, floats)
    return result.doubts


cdef inline void list_doubts(
    const Block* block, Py_ssize_t start, uint8_t doubts, Report* report
) noexcept nogil:
    cdef int lane, count = report.count
    if start + LANE_COUNT > block.count:  # the padding
        doubts &= (1 << (block.count - start)) - 1
    for lane in range(LANE_COUNT):
        report.undecided[count] = start + lane
        count += (doubts >> lane) & 1
    report.count = count


cdef void finish_first_stage(const Block* given, uint8_t* doubts, Report* report) noexcept nogil:
    """Settle what is exact, and report the rest. Doubts are rare, so skip eight vectors at once."""
    cdef Block block = given[0]
    cdef int doubted[BLOCK_SIZE]
    cdef int eight, i, count = 0
    cdef uint64_t any_doubt
    for eight in range(0, vector_count(block), 8):
        memcpy(&any_doubt, &doubts[eight], 8)
        if any_doubt:
            for i in range(eight, eight + 8):
                doubted[count] = i
                count += doubts[i] != 0
    for i in doubted[:count]:
        doubts[i] &= settle_exact(block, i * LANE_COUNT, report)
        if doubts[i]:
            list_doubts(given, i * LANE_COUNT, doubts[i], report)


cdef void finish_later_stage(const Block* block, Report* report) noexcept nogil:
    """Round what the stage has left in block.unrounded, and report the doubts."""
    cdef const Unrounded* kept = block.unrounded
    cdef Rounded result
    cdef Long x
    cdef Py_ssize_t i, start
    report.count = 0
    for i in range(vector_count(block[0])):
        start = i * LANE_COUNT
        x.mantissa.hi = load_doubles(&kept.hi[start])
        x.mantissa.mid = load_doubles(&kept.mid[start])
        x.mantissa.lo = load_doubles(&kept.lo[start])
        x.exponent = load_doubles(&kept.exponent[start])
        result = round_long(x, load_doubles(&kept.error[start]), block.single)
        store(block.out, start, result.value, False)
        if result.doubts:
            list_doubts(block, start, result.doubts, report)
