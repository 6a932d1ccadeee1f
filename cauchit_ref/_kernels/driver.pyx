"""The driver, which takes arrays block by block through the four stages.

Stage 1 sees every element. What it leaves undecided is queued, so that stages 2 and 3 also run on
full vectors. Stage 4 is the oracle.
"""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, NAN
from libc.string cimport memcpy, memset

from .block cimport BLOCK_SIZE, EXACT_POINTS, MOST_LANES, Block, Layout, Report, Stage, Unrounded
from .environment cimport Environment, enter_default_environment, restore_environment

include "streams.pxi"

cdef struct Queue:
    double arguments[3][BLOCK_SIZE]
    Py_ssize_t positions[BLOCK_SIZE]
    Py_ssize_t count


cdef class Kernel:
    """One function: its stages, the order of its arguments, and where it needs no estimate."""

    def __init__(self, row, stages):
        """From a row of the table of kernels, and the capsule that a build has for it."""
        self.name, self.arity = row.name, len(row.arguments)
        self.stages = <const Stages*>PyCapsule_GetPointer(stages, NULL)
        slots = {"x": X, "x1": LOC, "loc": LOC, "scale": SCALE}
        self.slots = [slots[argument] for argument in row.arguments] + [0] * (3 - self.arity)
        self.exact.lowest, self.exact.highest = row.domain
        self.exact.largest_loc = INFINITY if "x1" in row.arguments else DBL_MAX
        self.exact.support = row.support
        self.exact.off_support = row.values.get(row.domain[0], NAN)
        self.exact.at_loc, self.exact.is_quantile = row.at_loc, row.is_quantile
        self.exact.is_slope = row.is_slope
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


cdef inline Stage choose_first_stage(Kernel kernel, Block* block, bint common) noexcept nogil:
    """Set the block's layout to the most special one for which the kernel has a loop."""
    cdef bint standard = common and block.common_loc == 0 and block.common_scale == 1
    block.layout = Layout.STANDARD if standard else Layout.COMMON if common else Layout.VARYING
    if kernel.stages.first[block.single][<int>block.layout] == NULL:
        block.layout = Layout.VARYING
    return kernel.stages.first[block.single][<int>block.layout]


cdef int run_blocks(Kernel kernel, const Job* job, real dtype) except -1 nogil:
    cdef real buffers[ARRAY_COUNT][BLOCK_SIZE]
    cdef real* arrays[ARRAY_COUNT]
    cdef real firsts[OUT]
    cdef bint common[OUT]  # whether the first element stands for all
    cdef Report report
    cdef Stream stream, out = job.streams[<int>OUT]
    cdef Py_ssize_t i, slot, start = 0
    cdef Queue queue
    cdef Block block

    for slot in range(OUT):
        stream = job.streams[slot]
        common[slot] = stream.data == NULL or stream.stride == 0 or job.count == 1
        if stream.data == NULL:
            firsts[slot] = 1 if slot == SCALE else 0
        else:
            firsts[slot] = element(stream, 0, dtype)[0]
    block.single, block.exact, block.unrounded = job.single, &kernel.exact, NULL
    block.common_loc, block.common_scale = firsts[<int>LOC], firsts[<int>SCALE]
    cdef Stage stage = choose_first_stage(kernel, &block, common[<int>LOC] and common[<int>SCALE])
    for slot in range(OUT):
        arrays[slot] = buffers[slot]
        if common[slot] and (slot == X or block.layout == Layout.VARYING):
            for i in range(padded(min(job.count, BLOCK_SIZE))):
                buffers[slot][i] = firsts[slot]
    queue.count, report.invalid = 0, False
    if job.stages != NULL:
        memset(job.stages, 1, job.count)

    while start < job.count:
        block.count = min(job.count - start, BLOCK_SIZE)
        if block.count > MOST_LANES:  # so that only a short last block needs padding
            block.count -= block.count % MOST_LANES
        for slot in range(OUT):
            if not common[slot]:
                arrays[slot] = gather(job.streams[slot], start, block.count, buffers[slot], out)
        block.x, block.loc, block.scale = arrays[<int>X], arrays[<int>LOC], arrays[<int>SCALE]
        if out.stride == sizeof(real) and block.count >= MOST_LANES:
            block.out = element(out, start, dtype)
            stage(&block, &report)
        else:
            block.out = buffers[<int>OUT]
            stage(&block, &report)
            scatter(buffers[<int>OUT], out, start, block.count)

        if queue.count + report.count > BLOCK_SIZE:
            drain(kernel, job, block, &queue, dtype)
        for slot in range(OUT):
            for i in range(report.count):
                queue.arguments[slot][queue.count + i] = (
                    firsts[slot] if common[slot] else arrays[slot][report.undecided[i]]
                )
        for i in range(report.count):
            queue.positions[queue.count + i] = start + report.undecided[i]
        queue.count += report.count
        start += block.count
    if queue.count:
        drain(kernel, job, block, &queue, dtype)
    return report.invalid


cdef int drain(
    Kernel kernel, const Job* job, Block block, Queue* queue, real dtype
) except -1 nogil:
    """Empty the queue through stages 2, 3 and 4."""
    cdef Py_ssize_t i
    cdef double value = NAN
    cdef int number
    for number in range(2, 4):
        if queue.count:
            run_later_stage(kernel, job, block, queue, number, dtype)
    for i in range(queue.count):
        if i == 0 or not same_arguments(queue, i, i - 1):  # as in an array of one value
            value = ask_oracle(kernel, job, queue, i)
        record(job, queue.positions[i], value, 4, dtype)
    queue.count = 0
    return 0


cdef void run_later_stage(
    Kernel kernel, const Job* job, Block block, Queue* queue, int number, real dtype
) noexcept nogil:
    """Record what it decides, and leave the rest in the queue."""
    cdef double values[BLOCK_SIZE]
    cdef Report report
    cdef Unrounded unrounded
    cdef Py_ssize_t i, slot
    for slot in range(OUT):
        pad(queue.arguments[slot], queue.count)
    block.count, block.out, block.unrounded = queue.count, values, &unrounded
    block.x, block.loc = queue.arguments[<int>X], queue.arguments[<int>LOC]
    block.scale = queue.arguments[<int>SCALE]
    kernel.stages.later[number - 2](&block, &report)
    for i in range(queue.count):
        record(job, queue.positions[i], values[i], number, dtype)
    for i in range(report.count):
        queue.positions[i] = queue.positions[report.undecided[i]]
        for slot in range(OUT):
            queue.arguments[slot][i] = queue.arguments[slot][report.undecided[i]]
    queue.count = report.count


cdef inline bint same_arguments(const Queue* queue, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    cdef int slot
    for slot in range(OUT):
        if queue.arguments[slot][i] != queue.arguments[slot][j]:
            return False
    return True


cdef double ask_oracle(
    Kernel kernel, const Job* job, const Queue* queue, Py_ssize_t i
) except? -1 with gil:
    propagate_pending_error()
    if job.failures != NULL and <list>job.failures:  # Ctrl-C reaches only the main thread
        raise InterruptedError("another thread has failed")
    from ..oracle import rounded

    arguments = [queue.arguments[slot][i] for slot in kernel.slots[:kernel.arity]]
    return rounded(kernel.name, *arguments, dtype="float32" if job.single else "float64")
