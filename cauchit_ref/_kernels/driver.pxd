from .block cimport SLOT_COUNT, Exact, Stages
from .environment cimport Environment, enter_default_environment, restore_environment

cdef extern from "Python.h":
    # NumPy goes on calling a loop that has raised; this passes the first exception on.
    void propagate_pending_error "PyErr_Occurred"() except *

ctypedef fused real:
    float
    double

cdef enum:
    OUT = SLOT_COUNT
    ARRAY_COUNT

cdef struct Stream:
    char* data
    Py_ssize_t stride

# Of quotients.pxi. functions.py has the values.
cdef struct Quotient:
    int a, b, c, tail

cdef struct Job:
    Stream streams[ARRAY_COUNT]  # only the kernel's own slots and OUT are read
    Py_ssize_t count
    bint single
    unsigned char* stages  # optional: the stage that decided each element
    void* failures  # optional: a list, shared among threads; the job is given up once it has any


cdef class Kernel:
    cdef readonly str name
    cdef const Stages* stages
    cdef const Stages* float_pairs  # has only stage 1 for float32, or is NULL
    cdef readonly int arity
    cdef int slots[SLOT_COUNT]  # the stream of each argument in order
    cdef Exact exact
    cdef Quotient quotient

    cdef int run(self, const Job* job) except -1 nogil


cdef inline real try_scalar(
    const Stages* stages, real x, real x1, real loc, real scale
) noexcept nogil:
    """Stage 1 of one element, without the driver. After NaN, the driver has to be asked."""
    cdef Environment callers
    cdef real result
    enter_default_environment(&callers)
    if real is float:
        result = stages.on_floats(x, x1, loc, scale)
    else:
        result = stages.on_doubles(x, x1, loc, scale)
    restore_environment(&callers)
    return result
