from .block cimport Formula, Stage

cdef extern from "<fenv.h>" nogil:
    ctypedef struct fenv_t:
        pass
    const fenv_t* FE_DFL_ENV
    int FE_INVALID
    int fegetenv(fenv_t*)
    int fesetenv(const fenv_t*)
    int feraiseexcept(int)

cdef extern from "Python.h":
    # NumPy goes on calling a loop that has raised; this passes the first exception on.
    void propagate_pending_error "PyErr_Occurred"() except *


cdef inline fenv_t enter_default_environment() noexcept nogil:
    """Round to nearest, keep subnormals and trap nothing. Returns the environment to restore."""
    cdef fenv_t callers
    fegetenv(&callers)
    fesetenv(FE_DFL_ENV)
    return callers


ctypedef fused real:
    float
    double

cdef enum:
    X, LOC, SCALE, OUT, ARRAY_COUNT
    MAX_EXACT_POINTS = 5

cdef struct Stream:
    char* data  # NULL for a parameter that the function does not have
    Py_ssize_t stride

cdef struct Job:
    Stream streams[ARRAY_COUNT]
    Py_ssize_t count
    bint single
    unsigned char* stages  # optional: the stage that decided each element


cdef Stage run_stage


cdef class Kernel:
    cdef readonly str name
    cdef readonly Formula formula
    cdef readonly bint folded
    cdef readonly int arity
    cdef int slots[3]  # the stream of each argument in order
    cdef int exact_count
    cdef double exact_points[MAX_EXACT_POINTS]
    cdef double exact_values[MAX_EXACT_POINTS]

    cdef int run(self, const Job* job) except -1 nogil
