"""Calls a C function of someone else's at each element of some arrays."""

from cython cimport floating
from libc.string cimport memcpy

cdef extern from *:
    """
    #ifdef _WIN64
    #define BY_POSITION 1
    #else
    #define BY_POSITION 0
    #endif
    """
    const bint BY_POSITION

# Every function is called with this many of each. The caller owns the arguments in every C ABI,
# so a function that takes fewer never sees the rest.
FLOATS, INTEGERS = 4, 4

# Most ABIs count floats and integers apart, so their order among each other does not matter.
ctypedef double (*OfDoubles)(double, double, double, double, int, int, int, int) noexcept nogil
ctypedef float (*OfFloats)(float, float, float, float, int, int, int, int) noexcept nogil
# On Windows the nth argument is the low end of the nth word, which is in an integer register, a
# float register or the stack. A variadic call fills both registers, and so serves any types.
ctypedef double (*DoubleOfWords)(double, ...) noexcept nogil
ctypedef float (*FloatOfWords)(double, ...) noexcept nogil


def call(size_t address, arguments, floating[::1] out):
    """Fill `out`. Each argument is an int, or an array with the length and dtype of `out`."""
    if BY_POSITION:
        call_by_position(address, arguments, out)
    else:
        call_by_type(address, arguments, out)


cdef call_by_type(size_t address, arguments, floating[::1] out):
    cdef const floating[:] a, b, c, d
    cdef int i, j, k, m
    cdef Py_ssize_t n
    floats = [each for each in arguments if not isinstance(each, int)]
    integers = [each for each in arguments if isinstance(each, int)]
    a, b, c, d = [*floats, *[out] * FLOATS][:FLOATS]
    i, j, k, m = [*integers, *[0] * INTEGERS][:INTEGERS]
    with nogil:
        for n in range(out.shape[0]):
            if floating is double:
                out[n] = (<OfDoubles>address)(a[n], b[n], c[n], d[n], i, j, k, m)
            else:
                out[n] = (<OfFloats>address)(a[n], b[n], c[n], d[n], i, j, k, m)


cdef call_by_position(size_t address, arguments, floating[::1] out):
    cdef const floating[:] array
    cdef const char* starts[8]
    cdef Py_ssize_t strides[8]
    cdef double[8] w = [0, 0, 0, 0, 0, 0, 0, 0]
    cdef long long integer
    cdef Py_ssize_t n, place, count = len(arguments)
    for place, argument in enumerate(arguments):
        if isinstance(argument, int):
            integer, starts[place] = argument, NULL
            memcpy(&w[place], &integer, sizeof(integer))
        else:
            array = argument
            starts[place], strides[place] = <const char*>&array[0], array.strides[0]
    with nogil:
        for n in range(out.shape[0]):
            for place in range(count):
                if starts[place]:
                    memcpy(&w[place], starts[place] + n * strides[place], sizeof(floating))
            if floating is double:
                out[n] = (<DoubleOfWords>address)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7])
            else:
                out[n] = (<FloatOfWords>address)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7])
