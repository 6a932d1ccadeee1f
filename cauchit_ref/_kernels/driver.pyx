"""The driver, which takes arrays block by block through the three stages.

Stage 1 sees every element. What it leaves undecided is settled at once if the result is exact
or NaN, and otherwise queued, so that stage 2 also runs on full vectors. Stage 3 is the oracle.
"""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport INFINITY, NAN, fabs, isnan
from libc.string cimport memset

from .block cimport BLOCK_SIZE, Block, Formula, Stage
from .environment cimport Environment, enter_default_environment, restore_environment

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
    """One function: its formula, the order of its arguments, and its exact values.

    `exact` maps x to the result or, for a quantile, to the result at loc 0 and scale 1.
    """

    def __init__(self, str name, Formula formula, bint folded, tuple arguments, dict exact):
        if len(exact) > MAX_EXACT_POINTS:
            raise ValueError(f"{name} has more than {<int>MAX_EXACT_POINTS} exact points")
        self.name, self.formula, self.folded = name, formula, folded
        self.arity, self.exact_count = len(arguments), len(exact)
        for k, argument in enumerate(arguments):
            self.slots[k] = {"x": X, "x1": LOC, "loc": LOC, "scale": SCALE}[argument]
        for k, (point, value) in enumerate(exact.items()):
            self.exact_points[k], self.exact_values[k] = point, value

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


cdef inline real* element(Stream stream, Py_ssize_t position, real _) noexcept nogil:
    return <real*>(stream.data + position * stream.stride)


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
    cdef int undecided[BLOCK_SIZE]
    cdef Stream stream, out = job.streams[<int>OUT]
    cdef Py_ssize_t number, start, i, slot, undecided_count
    cdef double x, loc, scale, value
    cdef bint invalid = False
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
    block.accurate, block.ahead, block.estimates, queue.count = False, NULL, NULL, 0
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
                arrays[slot] = gather(
                    job.streams[slot], start, block.count, buffers[slot], out
                )
        block.x, block.loc, block.scale = arrays[<int>X], arrays[<int>LOC], arrays[<int>SCALE]
        block.out = arrays[<int>OUT]
        if job.count >= UNCACHED:
            block.ahead = element(job.streams[kernel.slots[0]], start + block.count - 1, dtype)
        undecided_count = run_stage(&block, undecided)
        if out.stride != sizeof(real):
            for i in range(block.count):
                element(out, start + i, dtype)[0] = buffers[<int>OUT][i]

        if queue.count + undecided_count > BLOCK_SIZE:
            drain(kernel, job, block, &queue, dtype)
        for i in undecided[:undecided_count]:
            x, loc, scale = arrays[<int>X][i], arrays[<int>LOC][i], arrays[<int>SCALE][i]
            if isnan(x) or isnan(loc) or isnan(scale):
                record(job, start + i, NAN, 1, dtype)
            elif not in_domain(kernel.formula, x, loc, scale):
                record(job, start + i, NAN, 1, dtype)
                invalid = True
            elif find_exact(kernel, x, loc, scale, &value):
                record(job, start + i, value, 1, dtype)
            else:
                for slot in range(OUT):
                    queue.arguments[slot][queue.count] = arrays[slot][i]
                queue.positions[queue.count] = start + i
                queue.count += 1
    if queue.count:
        drain(kernel, job, block, &queue, dtype)
    return invalid


cdef inline real* gather(
    Stream stream, Py_ssize_t start, Py_ssize_t count, real* buffer, Stream out
) noexcept nogil:
    """A block of an argument, copied if it is strided or if the output could overwrite it."""
    cdef real* first = element(stream, start, buffer[0])
    cdef Py_ssize_t distance = <char*>first - <char*>element(out, start, buffer[0])
    cdef Py_ssize_t i, size = count * sizeof(real)
    if stream.stride == sizeof(real):
        if out.stride == sizeof(real) and not -size < distance < size:
            return first
        for i in range(count):
            buffer[i] = first[i]
    else:
        for i in range(count):
            buffer[i] = element(stream, start + i, buffer[0])[0]
    return buffer


cdef inline bint is_quantile(Formula formula) noexcept nogil:
    return formula in (Formula.PPF, Formula.ISF)


cdef inline bint in_domain(Formula formula, double x, double loc, double scale) noexcept nogil:
    if is_quantile(formula) or formula in (Formula.DERIV, Formula.DERIV2):
        if x < 0 or x > 1:
            return False
    return formula == Formula.CHANGE or (fabs(loc) < INFINITY and 0 < scale < INFINITY)


cdef inline bint find_exact(
    Kernel kernel, double x, double loc, double scale, double* value
) noexcept nogil:
    """Limits and rational results. loc ± scale may be a tie, which no error bound can decide.

    For float32 that sum is rounded twice, harmlessly: a double has over twice the digits.
    """
    cdef int k
    for k in range(kernel.exact_count):
        if x == kernel.exact_points[k]:
            value[0] = kernel.exact_values[k]
            if is_quantile(kernel.formula):
                value[0] = loc + scale * value[0]
            return True
    return False


cdef int drain(
    Kernel kernel, const Job* job, Block block, Queue* queue, real dtype
) except -1 nogil:
    """Empty the queue through stages 2 and 3."""
    cdef double values[BLOCK_SIZE]
    cdef int undecided[BLOCK_SIZE]
    cdef Py_ssize_t i, undecided_count, asked = -1
    cdef double value = NAN
    block.accurate, block.ahead, block.count, block.out = True, NULL, queue.count, values
    block.x, block.loc = queue.arguments[<int>X], queue.arguments[<int>LOC]
    block.scale = queue.arguments[<int>SCALE]
    undecided_count = run_stage(&block, undecided)
    for i in range(queue.count):
        record(job, queue.positions[i], values[i], 2, dtype)
    for i in undecided[:undecided_count]:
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
