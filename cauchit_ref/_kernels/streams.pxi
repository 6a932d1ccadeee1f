# Between strided arrays and contiguous blocks. An argument called `dtype` serves only for its type.


cdef inline real* element(Stream stream, Py_ssize_t position, real dtype) noexcept nogil:
    return <real*>(stream.data + position * stream.stride)


cdef inline real* gather(
    Stream stream, Py_ssize_t start, Py_ssize_t count, real* buffer, Stream out
) noexcept nogil:
    """A block of an argument, copied if it is strided or if the output could overwrite it."""
    cdef real dtype = 0
    cdef real* first = element(stream, start, dtype)
    cdef Py_ssize_t distance = <char*>first - <char*>element(out, start, dtype)
    cdef Py_ssize_t eight, i, itemsize = sizeof(real)
    if stream.stride == itemsize:
        if out.stride == itemsize and not -count * itemsize < distance < count * itemsize:
            return first
        memcpy(buffer, first, count * itemsize)
        return buffer
    for eight in range(count // 8):
        for i in range(8):  # unrolled by the compiler
            buffer[8 * eight + i] = element(stream, start + 8 * eight + i, dtype)[0]
    for i in range(count - count % 8, count):
        buffer[i] = element(stream, start + i, dtype)[0]
    return buffer


cdef inline void scatter(
    const real* buffer, Stream stream, Py_ssize_t start, Py_ssize_t count
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        element(stream, start + i, <real>0)[0] = buffer[i]


cdef inline int plan_ahead(const Job* job, Py_ssize_t start, size_t* ahead) noexcept nogil:
    """List the memory of this block's output and the next one's input, where it is dense."""
    cdef Py_ssize_t slot, part, first, itemsize = sizeof(double)
    cdef Stream stream
    cdef int count = 0
    for slot in range(ARRAY_COUNT):
        stream = job.streams[slot]
        if stream.stride in (itemsize, 2 * itemsize):
            first = (start if slot == OUT else start + BLOCK_SIZE) * stream.stride
            for part in range(stream.stride // itemsize):
                ahead[count] = <size_t>stream.data + first + part * BLOCK_SIZE * itemsize
                count += 1
    return count
