# The storage on which the loops over a block work in place, and which fits the first-level cache.
#
# A function runs as several short loops rather than one long one: that keeps more lanes in flight,
# and keeps the table look-ups, which are scalar, out of the vector code.

cdef extern from *:
    void prefetch "__builtin_prefetch"(void*) noexcept nogil

cdef struct Lanes:
    double hi[BLOCK_SIZE]
    double lo[BLOCK_SIZE]
    double exponent[BLOCK_SIZE]

cdef struct Work:
    Lanes value  # a core's argument, then its reduced argument, and at last the unrounded result
    double coarse[BLOCK_SIZE]  # what the reduction set aside
    uint64_t cell[BLOCK_SIZE]  # an index into the core's table
    Pair entry[BLOCK_SIZE]  # what the table holds there
    double error[BLOCK_SIZE]  # see Bound
    Lanes excess  # see reduce_logarithm

# What a family returns. Each result is within relative·|value| + absolute of the truth, plus
# its own work.error, in the units of `magnitude`, if `per_lane`.
cdef struct Bound:
    double relative
    double absolute
    bint per_lane


cdef inline Bound relative_bound(double relative) noexcept nogil:
    return Bound(relative, 0.0, False)


cdef inline void put(Lanes* lanes, Py_ssize_t i, Number x) noexcept nogil:
    if Number is double:
        lanes.hi[i] = x
    elif Number is Pair:
        lanes.hi[i], lanes.lo[i] = x.hi, x.lo
    else:
        lanes.hi[i], lanes.lo[i], lanes.exponent[i] = x.mantissa.hi, x.mantissa.lo, x.exponent


cdef inline Number get(const Lanes* lanes, Py_ssize_t i, Number tier) noexcept nogil:
    if Number is double:
        return lanes.hi[i]
    elif Number is Pair:
        return Pair(lanes.hi[i], lanes.lo[i])
    else:
        return Wide(Pair(lanes.hi[i], lanes.lo[i]), lanes.exponent[i])


cdef inline void look_up(Work* work, const double* table, Block block) noexcept nogil:
    """Fetch the entry of each lane's cell.

    A block touches memory only in its first and last loops. Asking here for its output and for
    the next block's input, a cache line at a time, keeps memory busy in between.
    """
    cdef Py_ssize_t line, i
    for line in range(block.count // 8):
        for i in range(block.ahead_count):
            prefetch(<void*>(block.ahead[i] + 8 * line * sizeof(double)))
        for i in range(8):  # unrolled by the compiler
            fetch(work, table, 8 * line + i)
    for i in range(block.count - block.count % 8, block.count):
        fetch(work, table, i)


cdef inline void fetch(Work* work, const double* table, Py_ssize_t i) noexcept nogil:
    memcpy(&work.entry[i], table + 2 * work.cell[i], sizeof(Pair))
