from .block cimport Exact, Stages

cdef extern from "Python.h":
    # NumPy goes on calling a loop that has raised; this passes the first exception on.
    void propagate_pending_error "PyErr_Occurred"() except *

ctypedef fused real:
    float
    double

cdef enum:
    X, LOC, SCALE, OUT, ARRAY_COUNT

cdef struct Stream:
    char* data  # NULL for a parameter that the function does not have
    Py_ssize_t stride

cdef struct Job:
    Stream streams[ARRAY_COUNT]
    Py_ssize_t count
    bint single
    unsigned char* stages  # optional: the stage that decided each element
    void* failures  # optional: a list, shared among threads; the job is given up once it has any


cdef class Kernel:
    cdef readonly str name
    cdef const Stages* stages
    cdef readonly int arity
    cdef int slots[3]  # the stream of each argument in order
    cdef Exact exact

    cdef int run(self, const Job* job) except -1 nogil
