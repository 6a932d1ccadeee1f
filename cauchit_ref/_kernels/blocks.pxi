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
    cdef bint varies = block.arrays[slot] != NULL
    if block.layout != Layout.VARYING and slot != X1:  # then the compiler knows
        varies = slot == X
    return load(block.arrays[slot], start, floats) if varies else spread(block.common[slot])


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


cdef inline void spoil(double* values, Flags flags) noexcept nogil:
    cdef int lane
    for lane in range(LANE_COUNT):
        if (flags >> lane) & 1:
            values[lane] = NAN


cdef inline Flags write(
    Block block, Py_ssize_t start, Estimate x, Flags refused, bint floats
) noexcept nogil:
    """Store the rounded results of stage 1, and return the doubts of their rounding."""
    if unlikely(block.unrounded != NULL):
        keep(block.unrounded, start, x)
        spoil(&block.unrounded.hi[start], refused)
    cdef const void* points = block.arrays[<int>X]
    if block.layout == Layout.VARYING:
        points = points or block.arrays[<int>SCALE] or block.out
    if IN_FLOATS or not floats:  # laps of whole vectors outrun the CPU's guesses, in their bursts
        prefetch(<const Real*>points + start + BLOCK_SIZE, False)
        prefetch(<Real*>block.out + start + BLOCK_SIZE, True)
        if block.arrays[<int>X1] != NULL:
            prefetch(<const Real*>block.arrays[<int>X1] + start + BLOCK_SIZE, False)
    cdef Rounded result = round_lanes(x) if floats and not IN_FLOATS else round_pair(x)
    store(block.out, start, result.value, floats)
    return result.doubts


cdef inline void list_doubts(
    const Block* block, Py_ssize_t start, Flags doubts, Report* report
) noexcept nogil:
    while doubts and start + lowest_bit(doubts) < block.count:  # the rest are padding
        report.undecided[report.count] = start + lowest_bit(doubts)
        report.count += 1
        doubts &= doubts - 1


cdef void finish_first_stage(const Block* block, Flags* doubts, Report* report) noexcept nogil:
    """Report the doubts, with no branch that depends on where a lone one is.

    Where there are many, most are exact results, which are cheaper to settle than to queue.
    """
    cdef int words[BLOCK_SIZE]
    cdef int vectors[BLOCK_SIZE]
    cdef int i, word, word_count = 0, count = 0, per_word = 8 // sizeof(Flags)
    cdef uint64_t any_doubt
    for word in range((vector_count(block[0]) + per_word - 1) // per_word):
        memcpy(&any_doubt, &doubts[word * per_word], 8)
        words[word_count] = word
        word_count += any_doubt != 0
    for word in words[:word_count]:
        for i in range(word * per_word, (word + 1) * per_word):
            vectors[count] = i
            count += doubts[i] != 0
    for i in vectors[:count]:
        if count > 2:
            doubts[i] &= settle_exact(block[0], i * LANE_COUNT, block.single, report)
        list_doubts(block, i * LANE_COUNT, doubts[i], report)


cdef void settle_queue(const Block* block, Report* report) noexcept nogil:
    cdef Py_ssize_t i, start
    report.count = 0
    for i in range(vector_count(block[0])):
        start = i * LANE_COUNT
        list_doubts(block, start, settle_exact(block[0], start, False, report), report)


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
