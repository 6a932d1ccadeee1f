"""The driver, which takes arrays block by block through the three stages.

Stage 1 sees every element. What it leaves undecided is queued, so that stage 2 also runs on full
vectors. Stage 3 is the oracle.
"""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport INFINITY, NAN
from libc.string cimport memcpy, memset

from .block cimport BLOCK_SIZE, EXACT_POINTS, Block, Report, Stage
from .environment cimport Environment, enter_default_environment, restore_environment

from .block import Formula as FORMULAS

include "streams.pxi"

cdef enum:
    UNCACHED = 1 << 17  # arrays this long are worth prefetching

cdef struct Queue:
    double arguments[3][BLOCK_SIZE]
    Py_ssize_t positions[BLOCK_SIZE]
    Py_ssize_t count


def use_build(capsule):
    """Take stages 1 and 2 from the build that exports this capsule."""
    global run_stage
    run_stage = <Stage>PyCapsule_GetPointer(capsule, NULL)


cdef class Kernel:
    """One function: its formula, the order of its arguments, and where it needs no estimate."""

    def __init__(self, row):
        self.name, self.formula, self.folded = row.name, FORMULAS[row.formula], row.folded
        self.arity, values = len(row.arguments), row.values
        slots = {"x": X, "x1": LOC, "loc": LOC, "scale": SCALE}
        self.slots = [slots[argument] for argument in row.arguments] + [0] * (3 - self.arity)
        self.exact.lowest, self.exact.highest = row.domain
        self.exact.support, self.exact.off_support = row.support, values.get(-INFINITY, NAN)
        padding = [NAN] * (EXACT_POINTS - len(values))
        self.exact.points, self.exact.values = [*values, *padding], [*values.values(), *padding]

    def evaluate(self, real[:] out, arguments, unsigned char[::1] stages=None):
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


cdef int run_blocks(Kernel kernel, const Job* job, real dtype) except -1 nogil:
    cdef real buffers[ARRAY_COUNT][BLOCK_SIZE]
    cdef real* arrays[ARRAY_COUNT]
    cdef bint uniform[OUT]
    cdef size_t ahead[2 * ARRAY_COUNT]
    cdef Report report
    cdef Stream stream, out = job.streams[<int>OUT]
    cdef Py_ssize_t number, start, i, slot
    cdef double value
    cdef Queue queue
    cdef Block block

    for slot in range(OUT):
        stream, arrays[slot] = job.streams[slot], buffers[slot]
        uniform[slot] = stream.data == NULL or stream.stride == 0 or job.count == 1
        if uniform[slot]:
            value = slot == SCALE if stream.data == NULL else element(stream, 0, dtype)[0]
            for i in range(min(job.count, BLOCK_SIZE)):
                buffers[slot][i] = <real>value
    block.formula, block.folded, block.single = kernel.formula, kernel.folded, job.single
    block.accurate, block.estimates, queue.count = False, NULL, 0
    block.exact, block.ahead, block.ahead_count, report.invalid = &kernel.exact, ahead, 0, False
    block.standard = (
        uniform[<int>LOC] and buffers[<int>LOC][0] == 0
        and uniform[<int>SCALE] and buffers[<int>SCALE][0] == 1
    )
    if job.stages != NULL:
        memset(job.stages, 1, job.count)

    for number in range((job.count + BLOCK_SIZE - 1) // BLOCK_SIZE):
        start = number * BLOCK_SIZE
        block.count = min(job.count - start, BLOCK_SIZE)
        arrays[<int>OUT] = buffers[<int>OUT]
        if out.stride == sizeof(real):
            arrays[<int>OUT] = element(out, start, dtype)
        for slot in range(OUT):
            if not uniform[slot]:
                arrays[slot] = gather(job.streams[slot], start, block.count, buffers[slot], out)
        block.x, block.loc, block.scale = arrays[<int>X], arrays[<int>LOC], arrays[<int>SCALE]
        block.out = arrays[<int>OUT]
        if real is double and job.count >= UNCACHED:
            block.ahead_count = plan_ahead(job, start, ahead)
        run_stage(&block, &report)
        if out.stride != sizeof(real):
            scatter(arrays[<int>OUT], out, start, block.count)

        if queue.count + report.count > BLOCK_SIZE:
            drain(kernel, job, block, &queue, dtype)
        for i in range(report.count):
            for slot in range(OUT):
                queue.arguments[slot][queue.count + i] = arrays[slot][report.undecided[i]]
            queue.positions[queue.count + i] = start + report.undecided[i]
        queue.count += report.count
    if queue.count:
        drain(kernel, job, block, &queue, dtype)
    return report.invalid


cdef int drain(
    Kernel kernel, const Job* job, Block block, Queue* queue, real dtype
) except -1 nogil:
    """Empty the queue through stages 2 and 3."""
    cdef double values[BLOCK_SIZE]
    cdef Report report
    cdef Py_ssize_t i, asked = -1
    cdef double value = NAN
    block.accurate, block.ahead_count, block.count, block.out = True, 0, queue.count, values
    block.x, block.loc = queue.arguments[<int>X], queue.arguments[<int>LOC]
    block.scale = queue.arguments[<int>SCALE]
    run_stage(&block, &report)
    for i in range(queue.count):
        record(job, queue.positions[i], values[i], 2, dtype)
    for i in report.undecided[:report.count]:
        if asked < 0 or not same_arguments(queue, i, asked):  # as in an array of one value
            value, asked = ask_oracle(kernel, queue, i, job.single), i
        record(job, queue.positions[i], value, 3, dtype)
    queue.count = 0
    return 0


cdef inline bint same_arguments(const Queue* queue, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    cdef int slot
    for slot in range(OUT):
        if queue.arguments[slot][i] != queue.arguments[slot][j]:
            return False
    return True


cdef double ask_oracle(
    Kernel kernel, const Queue* queue, Py_ssize_t i, bint single
) except? -1 with gil:
    propagate_pending_error()
    from ..oracle import rounded

    arguments = [queue.arguments[slot][i] for slot in kernel.slots[:kernel.arity]]
    return rounded(kernel.name, *arguments, dtype="float32" if single else "float64")
