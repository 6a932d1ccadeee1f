"""The driver, which takes arrays block by block through the four stages.

Stage 1 sees every element. What it leaves undecided is queued, so that stages 2 and 3 also run on
full vectors. Stage 4 is the oracle.
"""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport NAN, frexp, ilogb, isinf, isnan, ldexp, signbit
from libc.stdint cimport int64_t
from libc.string cimport memcmp, memcpy, memset

from .block cimport (
    BLOCK_SIZE, EXACT_POINTS, LOC, MOST_LANES, SCALE, Block, Layout, Report, Stage, Unrounded, X
)
from .environment cimport Environment, enter_default_environment, restore_environment

from .functions import SLOTS

include "streams.pxi"
include "quotients.pxi"

cdef struct Queue:
    double arguments[SLOT_COUNT][BLOCK_SIZE]  # those that are not common to all elements
    Py_ssize_t positions[BLOCK_SIZE]
    Py_ssize_t count


cdef class Kernel:
    """One function: its stages, the order of its arguments, and where it needs no estimate."""

    def __init__(self, row, stages, float_pairs):
        """From a row of the table of kernels, its build's capsule, and that of floats or None."""
        self.name, self.arity = row.name, len(row.arguments)
        self.stages = <const Stages*>PyCapsule_GetPointer(stages, NULL)
        if float_pairs is not None:
            self.float_pairs = <const Stages*>PyCapsule_GetPointer(float_pairs, NULL)
        self.slots = [*map([*SLOTS].index, row.arguments), *[0] * (SLOT_COUNT - self.arity)]
        self.exact.lowest, self.exact.highest = row.domain
        self.exact.support = row.support
        self.exact.off_support = row.values.get(row.domain[0], NAN)
        self.exact.at_loc = row.at_loc
        self.exact.is_interval, self.exact.is_ordered = "x1" in row.arguments, row.is_ordered
        self.exact.of_nothing, self.exact.of_everything = row.extremes
        self.exact.is_quantile, self.exact.is_slope = row.is_quantile, row.is_slope
        self.quotient.a, self.quotient.b, self.quotient.c = row.numerator
        self.quotient.tail = row.tail
        self.exact.count = len(row.values)
        padding = [NAN] * (EXACT_POINTS - len(row.values))
        self.exact.points = [*row.values, *padding]
        self.exact.values = [*row.values.values(), *padding]

    def evaluate(self, real[:] out, arguments, unsigned char[::1] stages=None, list failures=None):
        """Fill `out` without the GIL, and say whether any argument was outside the domain."""
        cdef const real[:] view
        cdef Job job
        cdef int invalid
        views = []  # holds the buffers until the job is done
        memset(&job, 0, sizeof(job))
        job.count, job.single = len(out), real is float
        if {len(array) for array in arguments} != {job.count} or len(arguments) != self.arity:
            raise ValueError(f"{self.name} takes {self.arity} arrays of length {job.count}")
        if job.count == 0:
            return False
        if stages is not None:
            if len(stages) != job.count:
                raise ValueError(f"stages must have length {job.count}")
            job.stages = &stages[0]
        if failures is not None:
            job.failures = <void*>failures
        for k in range(self.arity):
            view = arguments[k]
            views.append(view)
            job.streams[self.slots[k]] = Stream(<char*>&view[0], view.strides[0])
        job.streams[<int>OUT] = Stream(<char*>&out[0], out.strides[0])
        with nogil:
            invalid = self.run(&job)
        return invalid == 1

    cdef int run(self, const Job* job) except -1 nogil:
        """Return 1 if any argument was outside the domain, and otherwise 0.

        The error bounds assume rounding to nearest and gradual underflow, and lanes computed on
        speculation raise flags, so the caller's floating-point environment is put aside.
        """
        cdef Environment callers
        cdef int invalid
        enter_default_environment(&callers)
        try:
            if job.single:
                invalid = run_blocks(self, job, <float>0)
            else:
                invalid = run_blocks(self, job, <double>0)
        finally:
            restore_environment(&callers)
        return invalid


cdef inline void record(
    const Job* job, Py_ssize_t position, double value, unsigned char stage, real dtype
) noexcept nogil:
    element(job.streams[<int>OUT], position, dtype)[0] = <real>value
    if job.stages != NULL:
        job.stages[position] = stage


cdef inline Block describe(Kernel kernel, const Job* job, real dtype) noexcept nogil:
    """What all of a job's blocks share. An argument that varies has its first element's address."""
    cdef Block block
    cdef int slot
    cdef bint standard
    memset(&block, 0, sizeof(block))
    block.single, block.exact, block.common[<int>SCALE] = job.single, &kernel.exact, 1
    for slot in kernel.slots[:kernel.arity]:
        if job.streams[slot].stride == 0 or job.count == 1:
            block.common[slot] = element(job.streams[slot], 0, dtype)[0]
        else:
            block.arrays[slot] = job.streams[slot].data
    if block.arrays[<int>LOC] or block.arrays[<int>SCALE] or kernel.slots[0] != X:
        block.layout = Layout.VARYING
    else:
        block.arrays[<int>X] = job.streams[<int>X].data
        standard = block.common[<int>LOC] == 0 and block.common[<int>SCALE] == 1
        block.layout = Layout.STANDARD if standard else Layout.COMMON
    return block


cdef int run_blocks(Kernel kernel, const Job* job, real dtype) except -1 nogil:
    cdef real buffers[ARRAY_COUNT][BLOCK_SIZE]
    cdef Report report
    cdef Queue queue
    cdef Stream out = job.streams[<int>OUT]
    cdef Py_ssize_t slot, start = 0
    cdef Block block = describe(kernel, job, dtype)
    cdef Stage in_doubles = kernel.stages.first[block.single][<int>block.layout], stage = in_doubles
    if job.single and kernel.float_pairs != NULL:
        stage = kernel.float_pairs.first[1][<int>block.layout]
    queue.count, report.invalid = 0, False
    if job.stages != NULL:
        memset(job.stages, 1, job.count)

    while start < job.count:
        block.count = min(job.count - start, BLOCK_SIZE)
        for slot in range(SLOT_COUNT):
            if block.arrays[slot] != NULL:
                block.arrays[slot] = gather(
                    job.streams[slot], start, block.count, buffers[slot], out
                )
        block.out = buffers[<int>OUT]
        if out.stride == sizeof(real) and block.count % MOST_LANES == 0:
            block.out = element(out, start, dtype)
        stage(&block, &report)
        if stage != in_doubles and report.count * 32 > block.count:  # beyond the range of floats
            stage = in_doubles
            stage(&block, &report)
        if block.out == buffers[<int>OUT]:
            scatter(buffers[<int>OUT], out, start, block.count)
        if queue.count + report.count > BLOCK_SIZE:
            report.invalid |= drain(kernel, job, block, &queue, dtype)
        if report.count:
            enqueue(&queue, &block, start, &report, dtype)
        start += block.count
    if queue.count:
        report.invalid |= drain(kernel, job, block, &queue, dtype)
    return report.invalid


cdef inline void enqueue(
    Queue* queue, const Block* block, Py_ssize_t start, const Report* report, real dtype
) noexcept nogil:
    cdef const real* array
    cdef Py_ssize_t i, slot
    for slot in range(SLOT_COUNT):
        array = <const real*>block.arrays[slot]
        if array != NULL:
            for i in range(report.count):
                queue.arguments[slot][queue.count + i] = array[report.undecided[i]]
    for i in range(report.count):
        queue.positions[queue.count + i] = start + report.undecided[i]
    queue.count += report.count


cdef int drain(
    Kernel kernel, const Job* job, Block block, Queue* queue, real dtype
) except -1 nogil:
    """Empty the queue, and return 1 if any argument in it was outside the domain."""
    cdef double arguments[SLOT_COUNT]
    cdef double asked[SLOT_COUNT]
    cdef double lower, value = NAN
    cdef Py_ssize_t i
    cdef int number, slot, invalid = 0
    for slot in range(SLOT_COUNT):
        if block.arrays[slot] != NULL:
            block.arrays[slot] = queue.arguments[slot]
    for number in range(1, 4):
        if queue.count:
            invalid |= run_later_stage(kernel, job, block, queue, number, dtype)
    for i in range(queue.count):
        for slot in range(SLOT_COUNT):
            arguments[slot] = queue.arguments[slot][i] if block.arrays[slot] else block.common[slot]
        if i == 0 or memcmp(arguments, asked, sizeof(asked)):  # an array may hold one value
            memcpy(asked, arguments, sizeof(asked))
            lower = element(job.streams[<int>OUT], queue.positions[i], dtype)[0]
            value, number = round_quotient(&kernel.quotient, arguments, lower, job.single), 3
            if isnan(value):
                value, number = ask_oracle(kernel, job, arguments), 4
        record(job, queue.positions[i], value, number, dtype)
    queue.count = 0
    return invalid


cdef bint run_later_stage(
    Kernel kernel, const Job* job, Block block, Queue* queue, int number, real dtype
) noexcept nogil:
    """Record its results, and leave those in doubt in the queue. Return as `drain` does."""
    cdef double values[BLOCK_SIZE]
    cdef Report report
    cdef Unrounded unrounded
    cdef Py_ssize_t i, slot
    for slot in range(SLOT_COUNT):
        if block.arrays[slot] != NULL:
            pad(queue.arguments[slot], queue.count)
    block.count, block.out, block.unrounded = queue.count, values, &unrounded
    report.invalid = False
    kernel.stages.later[number - 1](&block, &report)
    for i in range(queue.count):
        record(job, queue.positions[i], values[i], number, dtype)
    for i in range(report.count):
        queue.positions[i] = queue.positions[report.undecided[i]]
        for slot in range(SLOT_COUNT):
            if block.arrays[slot] != NULL:
                queue.arguments[slot][i] = queue.arguments[slot][report.undecided[i]]
    queue.count = report.count
    return report.invalid


cdef double ask_oracle(Kernel kernel, const Job* job, const double* arguments) except? -1 with gil:
    propagate_pending_error()
    if job.failures != NULL and <list>job.failures:  # Ctrl-C reaches only the main thread
        raise InterruptedError("another thread has failed")
    from ..oracle import rounded

    in_order = [arguments[slot] for slot in kernel.slots[:kernel.arity]]
    return rounded(kernel.name, *in_order, dtype="float32" if job.single else "float64")
