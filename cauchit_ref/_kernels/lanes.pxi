# Storage between the short loops that a core runs over a block. Short loops keep more lanes in
# flight than one long one, and they keep the table look-ups, which are scalar, out of the rest.

cdef struct Lanes:
    double hi[BLOCK_SIZE]
    double lo[BLOCK_SIZE]
    double exponent[BLOCK_SIZE]

cdef struct Cells:
    uint64_t index[BLOCK_SIZE]
    Pair entry[BLOCK_SIZE]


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


cdef inline void look_up(
    Cells* cells, const double* table, Py_ssize_t count, Number tier
) noexcept nogil:
    """Fetch the entry of each lane's cell. The float32 tier has no tables."""
    cdef Py_ssize_t i, lane
    if Number is not double:
        for i in range(0, count - 7, 8):
            for lane in range(8):  # unrolled by the compiler
                fetch(cells, table, i + lane)
        for i in range(count - count % 8, count):
            fetch(cells, table, i)


cdef inline void fetch(Cells* cells, const double* table, Py_ssize_t i) noexcept nogil:
    memcpy(&cells.entry[i], table + 2 * cells.index[i], sizeof(Pair))
