# What every function of cython_api does with its kernel.

cimport cython
from libc.math cimport NAN, isnan
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from ._kernels.block cimport SLOT_COUNT
from ._kernels.driver cimport OUT, Job, Kernel, Stream, propagate_pending_error, real, try_scalar
from ._kernels.environment cimport Environment, enter_default_environment, restore_environment

from ._kernels import FUNCTIONS

cdef extern from "Python.h":
    void PyErr_SetInterrupt()

cdef struct Argument:
    Stream stream
    Py_ssize_t length
    Py_ssize_t itemsize  # 0 for a parameter, which has only a value
    double value

ctypedef int (*UncheckedRun)(Kernel, const Job*) noexcept nogil


cdef inline real call_with_scalars(
    Kernel kernel, real x, real x1, real loc, real scale
) noexcept nogil:
    cdef real result = try_scalar(kernel.stages, x, x1, loc, scale)
    return ask_driver(kernel, x, x1, loc, scale) if isnan(result) else result


cdef real ask_driver(Kernel kernel, real x, real x1, real loc, real scale) noexcept nogil:
    cdef real[SLOT_COUNT] slots = [x, x1, loc, scale]
    cdef real result = NAN
    cdef Job job
    cdef int slot
    memset(&job, 0, sizeof(job))
    job.count, job.single = 1, real is float
    for slot in range(SLOT_COUNT):
        job.streams[slot].data = <char*>&slots[slot]
    job.streams[<int>OUT].data = <char*>&result
    if (<UncheckedRun>Kernel.run)(kernel, &job) < 0 and not finish_despite_interrupt(kernel, &job):
        return NAN
    return result


cdef bint finish_despite_interrupt(Kernel kernel, const Job* job) noexcept with gil:
    """A scalar function cannot raise, so a Ctrl-C in the oracle waits for the caller's Python."""
    while True:
        try:
            propagate_pending_error()
            kernel.run(job)
            break
        except KeyboardInterrupt:
            continue
    PyErr_SetInterrupt()
    return True


@cython.boundscheck(False)  # an empty array has an address too
cdef Argument array(points x) noexcept nogil:
    return Argument(Stream(<char*>&x[0], x.strides[0]), x.shape[0], sizeof(x[0]), NAN)


cdef Argument output(results out) noexcept nogil:
    return array(out)


cdef Argument parameter(double value) noexcept nogil:
    return Argument(Stream(NULL, 0), 0, 0, value)


cdef int call_with_arrays(Kernel kernel, Argument* arguments, Argument out) except -1 nogil:
    cdef void* copies[SLOT_COUNT]
    cdef float narrowed[SLOT_COUNT]
    cdef Environment callers
    cdef Argument argument
    cdef Job job
    cdef int k
    for argument in arguments[:kernel.arity]:
        if argument.itemsize:
            check_alike(kernel, argument, out)
    if out.length == 0:
        return 0
    memset(&job, 0, sizeof(job))
    memset(copies, 0, sizeof(copies))
    job.count, job.single = out.length, out.itemsize == sizeof(float)
    job.streams[<int>OUT] = out.stream
    enter_default_environment(&callers)  # for narrowing
    try:
        for k in range(kernel.arity):
            argument = arguments[k]
            if not argument.itemsize:
                narrowed[k] = <float>arguments[k].value
                argument.stream.data = (
                    <char*>&narrowed[k] if job.single else <char*>&arguments[k].value
                )
            elif may_overwrite(out, argument):
                copies[k] = copy_of(argument)
                argument.stream = Stream(<char*>copies[k], argument.itemsize)
            job.streams[kernel.slots[k]] = argument.stream
        return kernel.run(&job)
    finally:
        restore_environment(&callers)
        for k in range(kernel.arity):
            free(copies[k])


cdef int check_alike(Kernel kernel, Argument argument, Argument out) except -1 nogil:
    if argument.length != out.length:
        with gil:
            raise ValueError(
                f"{kernel.name}: an argument has length {argument.length}, but out {out.length}"
            )
    if argument.itemsize != out.itemsize:
        with gil:
            raise TypeError(f"{kernel.name}: the arrays must all hold doubles, or all floats")
    return 0


cdef bint may_overwrite(Argument out, Argument argument) noexcept nogil:
    """Whether their spans overlap, other than element on element, which the driver allows."""
    cdef Stream written = out.stream, read = argument.stream
    if written.data == read.data and written.stride == read.stride != 0:
        return False
    cdef char* last_written = written.data + (out.length - 1) * written.stride
    cdef char* last_read = read.data + (out.length - 1) * read.stride
    return (
        min(written.data, last_written) < max(read.data, last_read) + out.itemsize
        and min(read.data, last_read) < max(written.data, last_written) + out.itemsize
    )


cdef char* copy_of(Argument argument) except NULL nogil:
    cdef Py_ssize_t i, size = argument.itemsize
    cdef char* copy = <char*>malloc(argument.length * size)
    if copy == NULL:
        with gil:
            raise MemoryError("no room for a copy of the argument that out overlaps")
    for i in range(argument.length):
        memcpy(copy + i * size, argument.stream.data + i * argument.stream.stride, size)
    return copy
