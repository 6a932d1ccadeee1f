# Between strided arrays and contiguous blocks. An argument called `dtype` serves only for its type.


cdef inline real* element(Stream stream, Py_ssize_t position, real dtype) noexcept nogil:
    return <real*>(stream.data + position * stream.stride)


cdef inline Py_ssize_t padded(Py_ssize_t count) noexcept nogil:
    return (count + MOST_LANES - 1) // MOST_LANES * MOST_LANES


cdef inline void pad(real* buffer, Py_ssize_t count) noexcept nogil:
    """Fill the last lanes with copies of the first element."""
    cdef Py_ssize_t i
    for i in range(count, padded(count)):
        buffer[i] = buffer[0]


cdef inline real* gather(
    Stream stream, Py_ssize_t start, Py_ssize_t count, real* buffer, Stream out
) noexcept nogil:
    """A block of an argument, copied if it is strided or needs padding, or if `out` overlaps it."""
    cdef real dtype = 0
    cdef real* first = element(stream, start, dtype)
    cdef Py_ssize_t distance = <char*>first - <char*>element(out, start, dtype)
    cdef Py_ssize_t eight, i, itemsize = sizeof(real)
    cdef bint apart = out.stride == itemsize and not -count * itemsize < distance < count * itemsize
    if stream.stride == itemsize:
        if apart and count % MOST_LANES == 0:
            return first
        memcpy(buffer, first, count * itemsize)
    else:
        for eight in range(count // 8):
            for i in range(8):  # unrolled by the compiler
                buffer[8 * eight + i] = element(stream, start + 8 * eight + i, dtype)[0]
        for i in range(count - count % 8, count):
            buffer[i] = element(stream, start + i, dtype)[0]
    pad(buffer, count)
    return buffer


cdef inline void scatter(
    const real* buffer, Stream stream, Py_ssize_t start, Py_ssize_t count
) noexcept nogil:
    cdef Py_ssize_t i
    if stream.stride == sizeof(real):
        memcpy(element(stream, start, <real>0), buffer, count * sizeof(real))
    else:
        for i in range(count):
            element(stream, start + i, <real>0)[0] = buffer[i]
