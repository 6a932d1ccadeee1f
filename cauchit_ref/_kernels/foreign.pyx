"""Calls a C function of someone else's at each element of some arrays."""

from cython cimport floating

# Every function is called with this many of each. The caller owns the arguments in every C ABI,
# so a function that takes fewer never sees the rest.
FLOATS, INTEGERS = 4, 4

ctypedef double (*OfDoubles)(double, double, double, double, int, int, int, int) noexcept nogil
ctypedef float (*OfFloats)(float, float, float, float, int, int, int, int) noexcept nogil


def call(size_t address, floats, integers, floating[::1] out):
    """Fill `out`. The arrays in `floats` have its length and dtype."""
    cdef const floating[:] a, b, c, d
    cdef int i, j, k, m
    cdef Py_ssize_t n
    a, b, c, d = [*floats, *[out] * FLOATS][:FLOATS]
    i, j, k, m = [*integers, *[0] * INTEGERS][:INTEGERS]
    with nogil:
        for n in range(out.shape[0]):
            if floating is double:
                out[n] = (<OfDoubles>address)(a[n], b[n], c[n], d[n], i, j, k, m)
            else:
                out[n] = (<OfFloats>address)(a[n], b[n], c[n], d[n], i, j, k, m)
