"""The handler through which XLA's compiled programs reach us on the CPU.

A call has two attributes, `indices` and `name`, and each argument has one element or as many as the
result. With no indices it runs the kernel of that name, without the GIL. Otherwise it asks Python
for the closed form of the derivative.
"""

from cpython.buffer cimport PyBUF_WRITE
from cpython.memoryview cimport PyMemoryView_FromMemory
from cpython.pycapsule cimport PyCapsule_New
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcmp, memset

from .driver cimport ARRAY_COUNT, OUT, Job, Kernel, Stream

import atexit

import numpy as np

from .._derivatives.rules import DerivativeRule
from .._derivatives.unflushed import call_unflushed
from . import FUNCTIONS
from .threads import thread_limit

cdef extern from * nogil:
    """
    #ifdef _WIN32
    __declspec(dllimport) int SwitchToThread(void);
    #define sched_yield SwitchToThread
    #else
    #include <sched.h>
    #endif
    #define fetch_add(counter, step) __atomic_fetch_add(counter, step, __ATOMIC_SEQ_CST)
    """
    Py_ssize_t fetch_add(Py_ssize_t* counter, Py_ssize_t step)
    int sched_yield()

cdef enum:
    # The minor versions whose headers were checked. XLA promises that later ones only add fields.
    OLDEST_MINOR = 1
    NEWEST_MINOR = 3
    PIECE = 1 << 15  # elements, which take a few times as long as waking a thread

cdef struct Entry:
    ByteSpan name
    void* kernel

cdef struct Work:  # a job that threads share, freed by the last to let go of it
    void* kernel
    Job job
    Py_ssize_t claimed, finished, failures, holders

# A compiled program may outlive this version of the table, so it names its kernel.
cdef dict KERNELS = {name.encode(): function.kernel for name, function in FUNCTIONS.items()}
cdef Py_ssize_t ENTRY_COUNT = len(KERNELS), THREAD_LIMIT = thread_limit()
cdef Entry* ENTRIES = <Entry*>calloc(ENTRY_COUNT, sizeof(Entry))
for place, (name, kernel) in enumerate(KERNELS.items()):
    ENTRIES[place] = Entry(ByteSpan(<const char*><bytes>name, len(name)), <void*>kernel)

HANDLER = PyCapsule_New(<void*>handle, NULL, NULL)

cdef Py_ssize_t python_calls = 0, is_exiting = 0


@atexit.register
def finish_python_calls():
    """At exit JAX waits for its threads with the GIL held, so none of them may need it then."""
    fetch_add(&is_exiting, 1)
    with nogil:
        while fetch_add(&python_calls, 0):
            sched_yield()


cdef void* handle(CallFrame* frame) noexcept nogil:
    """Return NULL, or an error for XLA to raise."""
    cdef Error_Create_Args error
    error.head, error.errc = Head(sizeof(error), NULL), Error_Code_FAILED_PRECONDITION
    error.message = serve(frame)
    return NULL if error.message == NULL else frame.api.XLA_FFI_Error_Create(&error)


cdef const char* serve(CallFrame* frame) noexcept nogil:
    cdef Api_Version version = Api_Version(Head(sizeof(Api_Version), NULL), API_MAJOR, OLDEST_MINOR)
    if frame.api != NULL:  # JAX 0.8.0 gives none when it asks for our version
        if not is_known(frame):
            return "cauchit_ref knows XLA's FFI 0.x, from JAX 0.8 on; upgrade cauchit-ref or JAX"
        version.minor_version = min(frame.api.api_version.minor_version, NEWEST_MINOR)
    cdef Metadata_Extension* question = <Metadata_Extension*>frame.head.extension_start
    if question != NULL and question.extension_base.type == Extension_Metadata:
        question.metadata.api_version, question.metadata.traits = version, 0
        return NULL

    cdef Work work
    memset(&work, 0, sizeof(work))
    work.kernel = find_kernel(&frame.attrs)
    if work.kernel == NULL or not describe(<Kernel>work.kernel, frame, &work.job):
        return "cauchit_ref has no function of this name, or none that takes these arrays"
    if work.job.count == 0:
        return NULL
    if frame.attrs.attrs[0].len:
        fetch_add(&python_calls, 1)
        succeeded = not fetch_add(&is_exiting, 0) and run_closed_form(<Kernel>work.kernel, frame)
        fetch_add(&python_calls, -1)
    elif work.job.count < 2 * PIECE:
        succeeded = run(<Kernel>work.kernel, &work.job)
    else:
        succeeded = run_in_pool(&work, frame)
    if not succeeded:
        return "cauchit_ref was stopped by the exception printed above, or by Python's exit"
    return NULL


cdef bint is_known(const CallFrame* frame) noexcept nogil:
    return (
        frame.api.api_version.major_version == API_MAJOR
        and frame.api.api_version.minor_version >= OLDEST_MINOR
        and frame.api.head.struct_size >= sizeof(Api)
        and frame.head.struct_size >= sizeof(CallFrame)
    )


cdef void* find_kernel(const Attrs* attributes) noexcept nogil:
    if not (attributes.size == 2 and attributes.types[0] == attributes.types[1] == AttrType_STRING):
        return NULL
    cdef ByteSpan* name = attributes.attrs[1]  # XLA sorts the attributes
    cdef Entry entry
    for entry in ENTRIES[:ENTRY_COUNT]:
        if entry.name.len == name.len and memcmp(entry.name.ptr, name.ptr, name.len) == 0:
            return entry.kernel
    return NULL


cdef Py_ssize_t size_of(const Buffer* array) noexcept nogil:
    cdef Py_ssize_t axis, size = 1
    for axis in range(array.rank):
        size *= array.dims[axis]
    return size


cdef bint describe(Kernel kernel, const CallFrame* frame, Job* job) noexcept nogil:
    """Fill in `job`, and say whether the arrays suit the kernel."""
    if frame.args.size != kernel.arity or frame.rets.size != 1:
        return False
    cdef Buffer* out = frame.rets.args[0]
    job.count, job.single = size_of(out), out.dtype == DataType_F32
    cdef Py_ssize_t k, size, itemsize = sizeof(float) if job.single else sizeof(double)
    job.streams[<int>OUT] = Stream(out.data, itemsize)
    for k in range(kernel.arity):
        size = size_of(frame.args.args[k])
        if frame.args.args[k].dtype != out.dtype or size not in (1, job.count):
            return False
        job.streams[kernel.slots[k]] = Stream(frame.args.args[k].data, 0 if size == 1 else itemsize)
    return out.dtype in (DataType_F32, DataType_F64)


# After an exception these two print it and return False, as `noexcept` makes them.
cdef bint run(Kernel kernel, const Job* job) noexcept nogil:
    kernel.run(job)
    return True


cdef bint run_closed_form(Kernel kernel, const CallFrame* frame) noexcept with gil:
    """JAX's own callback would serve, but it can deadlock when XLA has few threads."""
    cdef ByteSpan* digits = frame.attrs.attrs[0]
    rule = DerivativeRule(kernel.name, tuple(map(int, digits.ptr[:digits.len].decode())))
    arrays = [as_array(frame.args.args[k]) for k in range(kernel.arity)]
    out = as_array(frame.rets.args[0])
    with np.errstate(all="ignore"):
        for start in range(0, len(out), PIECE):  # a closed form has many temporary arrays
            pieces = [each if len(each) == 1 else each[start:start + PIECE] for each in arrays]
            call_unflushed(np.copyto, out[start:start + PIECE], rule.evaluate(*pieces))
    return True


cdef object as_array(const Buffer* array):
    dtype = np.dtype(np.float32 if array.dtype == DataType_F32 else np.float64)
    memory = PyMemoryView_FromMemory(array.data, size_of(array) * dtype.itemsize, PyBUF_WRITE)
    return np.frombuffer(memory, dtype)


cdef bint run_in_pool(const Work* whole, const CallFrame* frame) noexcept nogil:
    """Share it with XLA's threads. They may all be busy, so wait only for pieces already begun."""
    cdef Work* work = <Work*>malloc(sizeof(Work))
    if work == NULL:
        return False
    cdef Py_ssize_t _helper, threads = min(THREAD_LIMIT, whole.job.count // PIECE)
    work[0] = whole[0]
    work.holders = threads
    cdef ThreadPool_Schedule_Args task
    task.head, task.ctx, task.task, task.data = Head(sizeof(task), NULL), frame.ctx, assist, work
    cdef Error_Destroy_Args refusal = Error_Destroy_Args(Head(sizeof(refusal), NULL), NULL)
    for _helper in range(threads - 1):
        refusal.error = frame.api.XLA_FFI_ThreadPool_Schedule(&task)
        if refusal.error != NULL:  # there is no pool
            frame.api.XLA_FFI_Error_Destroy(&refusal)
            let_go(work)
    run_pieces(work)
    while fetch_add(&work.finished, 0) < work.job.count:
        sched_yield()
    cdef bint succeeded = work.failures == 0
    let_go(work)
    return succeeded


cdef void assist(void* work) noexcept nogil:
    run_pieces(<Work*>work)
    let_go(<Work*>work)


cdef void run_pieces(Work* work) noexcept nogil:
    cdef Job piece
    cdef Py_ssize_t slot, start = fetch_add(&work.claimed, PIECE)
    while start < work.job.count:
        piece = work.job
        piece.count = min(PIECE, work.job.count - start)
        for slot in range(ARRAY_COUNT):
            if piece.streams[slot].stride:
                piece.streams[slot].data += start * piece.streams[slot].stride
        if not run(<Kernel>work.kernel, &piece):
            fetch_add(&work.failures, 1)
        fetch_add(&work.finished, piece.count)
        start = fetch_add(&work.claimed, PIECE)


cdef void let_go(Work* work) noexcept nogil:
    if fetch_add(&work.holders, -1) == 1:
        free(work)
