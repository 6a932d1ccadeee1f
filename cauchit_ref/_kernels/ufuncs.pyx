"""The kernels as NumPy ufuncs, with a short cut for the commonest calls."""

cimport numpy as cnp
from cpython.object cimport PyObject
from cpython.pycapsule cimport PyCapsule_New
from cpython.ref cimport Py_INCREF
from libc.math cimport isnan
from libc.string cimport memset

from .block cimport SLOT_COUNT
from .driver cimport OUT, Job, Kernel, Stream, propagate_pending_error, real, try_scalar
from .environment cimport (
    FE_INVALID, Environment, enter_default_environment, feraiseexcept, restore_environment
)

import sys

import numpy as np

from .threads import evaluate_in_pieces

cdef extern from "numpy/ufuncobject.h":
    int PyUFunc_AddPromoter(object ufunc, object dtypes, object promoter) except -1
    int PyUFunc_GiveFloatingpointErrors(const char* name, int errors) except -1
    int NPY_FPE_INVALID

    ctypedef struct PyUFuncObject:
        const char* name
        int nin

cdef extern from "numpy/arrayobject.h":
    ctypedef struct PyArray_DTypeMeta:
        int type_num

    PyArray_DTypeMeta PyArray_PyLongDType, PyArray_PyFloatDType, PyArray_PyComplexDType
    PyArray_DTypeMeta PyArray_FloatDType, PyArray_DoubleDType

cdef extern from "numpy/arrayscalars.h":
    """
    #define new_float64() PyArrayScalar_New(Double)
    #define new_float32() PyArrayScalar_New(Float)
    """
    ctypedef struct PyDoubleScalarObject:
        double obval

    ctypedef struct PyFloatScalarObject:
        float obval

    object new_float64()
    object new_float32()

cnp.import_array()
cnp.import_umath()

cdef enum:
    # From here on, making memoryviews costs under 5% of the work.
    LONG_CHUNK = 1 << 18

cdef type float64 = np.float64, float32 = np.float32


cdef class Ufunc:
    """Called with a kernel's arguments in order and then `out`, it behaves as its ufunc does."""

    cdef readonly Kernel kernel
    cdef readonly object ufunc
    cdef bytes ufunc_name
    cdef cnp.PyUFuncGenericFunction loops[2]
    cdef void* loop_data[2]
    cdef bytes types

    def __init__(self, Kernel kernel):
        self.kernel, self.ufunc_name = kernel, kernel.name.replace(".", "_").encode()
        self.loops[0] = <cnp.PyUFuncGenericFunction>float_loop
        self.loops[1] = <cnp.PyUFuncGenericFunction>double_loop
        self.loop_data[0] = self.loop_data[1] = <void*>kernel
        width = kernel.arity + 1
        self.types = bytes([cnp.NPY_FLOAT] * width + [cnp.NPY_DOUBLE] * width)
        self.ufunc = cnp.PyUFunc_FromFuncAndData(
            self.loops, self.loop_data, self.types, 2, kernel.arity, 1,
            cnp.PyUFunc_None, self.ufunc_name, NULL, 0,
        )
        Py_INCREF(self)  # the ufunc points into this object for as long as the process lives
        promoter = PyCapsule_New(<void*>promote, "numpy._ufunc_promoter", NULL)
        PyUFunc_AddPromoter(self.ufunc, (None,) * width, promoter)
        if kernel.arity == 2:  # NumPy leaves the first type of a reduction open
            for dtype in (np.dtypes.Float32DType, np.dtypes.Float64DType):
                PyUFunc_AddPromoter(self.ufunc, (None, dtype, None), promoter)

    def __call__(self, *arguments):
        # Casts too depend on the environment: one that flushes would lose float32 subnormals.
        cdef Environment callers
        enter_default_environment(&callers)
        try:
            return self.call(arguments)
        finally:
            restore_environment(&callers)

    cdef object call(self, tuple arguments):
        first, out = arguments[0], arguments[self.kernel.arity]
        cdef bint is_array = is_plain_array(first)
        if type(first) is float32 or (is_array and cnp.PyArray_TYPE(first) == cnp.NPY_FLOAT):
            result = call_directly(self, arguments, is_array, <float>0)
        else:
            result = call_directly(self, arguments, is_array, <double>0)
        if result is not None:
            return result
        for argument in arguments:
            if is_of_framework(argument, "torch", "Tensor"):
                from ..interop.torch._functions import call
                return call(self.kernel.name, *arguments)
            if is_of_framework(argument, "jax", "Array"):
                from ..interop.jax import call
                return call(self.kernel.name, *arguments)
        inputs = [as_input(argument) for argument in arguments[:self.kernel.arity]]
        return self.ufunc(*inputs) if out is None else self.ufunc(*inputs, out=out)


cdef inline object call_directly(Ufunc function, tuple arguments, bint is_array, real dtype):
    """Serve plain numbers, after at most one short contiguous array, which may be `out` too.

    Return None for any other call. NumPy takes a microsecond to find out that there is nothing to
    broadcast or cast.
    """
    cdef Kernel kernel = function.kernel
    cdef real[SLOT_COUNT] slots = [0, 0, 0, 1]
    cdef real value
    cdef Job job
    cdef int k
    result = arguments[kernel.arity]
    if result is not None:
        if not (is_array and result is arguments[0] and cnp.PyArray_ISWRITEABLE(result)):
            return None
    job.count, job.single, job.stages, job.failures = 1, real is float, NULL, NULL
    for k in range(is_array, kernel.arity):
        kind = type(arguments[k])
        if not (kind is float or kind is int or kind is (float32 if job.single else float64)):
            return None
        slots[kernel.slots[k]] = <real><double>arguments[k]
        job.streams[kernel.slots[k]] = Stream(<char*>&slots[kernel.slots[k]], 0)

    if is_array:
        array = <cnp.ndarray>arguments[0]
        if result is None:
            result = cnp.PyArray_EMPTY(array.ndim, array.shape, cnp.PyArray_TYPE(array), False)
        job.count = cnp.PyArray_SIZE(array)
        job.streams[kernel.slots[0]] = contiguous_stream(array)
        job.streams[<int>OUT] = contiguous_stream(result)
    else:
        value = try_scalar(kernel.stages, slots[0], slots[1], slots[2], slots[3])
        if not isnan(value):
            return new_scalar(value)
        job.streams[<int>OUT] = Stream(<char*>&value, 0)

    if job.count > 500:  # where NumPy too lets go of the GIL
        with nogil:
            k = kernel.run(&job)
    else:
        k = kernel.run(&job)
    if k:
        PyUFunc_GiveFloatingpointErrors(function.ufunc_name, NPY_FPE_INVALID)
    return result if is_array else new_scalar(value)


cdef inline object new_scalar(real value):
    if real is float:
        scalar = new_float32()
        (<PyFloatScalarObject*>scalar).obval = value
    else:
        scalar = new_float64()
        (<PyDoubleScalarObject*>scalar).obval = value
    return scalar


cdef inline bint is_of_framework(argument, str module, str kind) except -1:
    """Nobody has its arrays without having imported it, so we never import it to find out."""
    if argument is None or cnp.PyArray_Check(argument) or cnp.PyArray_IsAnyScalar(argument):
        return False
    if isinstance(argument, (list, tuple)) or module not in sys.modules:
        return False
    return isinstance(argument, getattr(sys.modules[module], kind, ()))


cdef inline bint is_plain_array(array) noexcept:
    return (
        cnp.PyArray_CheckExact(array)
        and cnp.PyArray_TYPE(array) in (cnp.NPY_FLOAT, cnp.NPY_DOUBLE)
        and cnp.PyArray_ISCARRAY_RO(array)  # also aligned, and in native byte order
        and cnp.PyArray_NDIM(array) > 0
        and 0 < cnp.PyArray_SIZE(array) < LONG_CHUNK
    )


cdef inline Stream contiguous_stream(cnp.ndarray array) noexcept:
    return Stream(cnp.PyArray_BYTES(array), cnp.PyArray_ITEMSIZE(array))


cdef object as_input(argument):
    """Python's integers count as its floats do, and a list of real numbers as float64."""
    if type(argument) is int:
        return float(argument)
    if not isinstance(argument, (list, tuple)):
        return argument
    array = np.asarray(argument)
    if array.dtype == object and all([isinstance(item, (int, float)) for item in array.flat]):
        return array.astype(float64)  # integers too large for NumPy's own
    return array.astype(float64) if array.dtype.char in "ef" else array


cdef int promote(
    PyUFuncObject* ufunc, PyArray_DTypeMeta** given, PyArray_DTypeMeta** signature,
    PyArray_DTypeMeta** chosen,
) except -1:
    """float32 if every typed argument is float32 or float16, and otherwise float64."""
    cdef bint narrow = False, wide = False
    cdef PyArray_DTypeMeta* dtype
    cdef int k
    for dtype in given[:ufunc.nin]:
        if dtype == NULL:
            refuse_reduction(ufunc.name.decode())
        if dtype == &PyArray_PyLongDType or dtype == &PyArray_PyFloatDType:
            continue
        if dtype.type_num in (cnp.NPY_FLOAT16, cnp.NPY_FLOAT):
            narrow = True
        elif dtype != &PyArray_PyComplexDType and cnp.NPY_BOOL <= dtype.type_num <= cnp.NPY_DOUBLE:
            wide = True
        else:
            name = ufunc.name.decode().replace("_", ".", 1)
            raise TypeError(
                f"{name} takes real numbers no wider than float64, not "
                f"{(<object>dtype).type.__name__}; convert the argument first"
            )
    dtype = &PyArray_FloatDType if narrow and not wide else &PyArray_DoubleDType
    for k in range(ufunc.nin + 1):
        chosen[k] = dtype if signature[k] == NULL else signature[k]
        Py_INCREF(<object><PyObject*>chosen[k])
    return 0


cdef int refuse_reduction(str name) except -1:
    raise TypeError(f"{name} works element by element, and has no reduce, reduceat or accumulate")


# NumPy looks for a pending exception after a loop, so the loops leave one as it is.
ctypedef int (*UncheckedRun)(
    Kernel, char**, cnp.npy_intp, const cnp.npy_intp*, bint
) noexcept nogil


cdef void float_loop(
    char** data, const cnp.npy_intp* counts, const cnp.npy_intp* strides, void* kernel
) noexcept nogil:
    (<UncheckedRun>run_chunk)(<Kernel>kernel, data, counts[0], strides, True)


cdef void double_loop(
    char** data, const cnp.npy_intp* counts, const cnp.npy_intp* strides, void* kernel
) noexcept nogil:
    (<UncheckedRun>run_chunk)(<Kernel>kernel, data, counts[0], strides, False)


cdef int run_chunk(
    Kernel kernel, char** data, cnp.npy_intp count, const cnp.npy_intp* strides, bint single
) except -1 nogil:
    cdef Job job
    cdef int k, invalid
    # A reduction that is given `out` or `dtype` skips the promoter. Only it reads its own results.
    if kernel.arity == 2 and count > 1 and data[0] + strides[0] == data[2]:
        if strides[0] == strides[2]:
            with gil:
                refuse_reduction(kernel.name)
    if count >= LONG_CHUNK:
        invalid = run_long_chunk(kernel, data, count, strides, single)
    else:
        memset(&job, 0, sizeof(job))
        job.count, job.single = count, single
        for k in range(kernel.arity):
            job.streams[kernel.slots[k]] = Stream(data[k], strides[k])
        job.streams[<int>OUT] = Stream(data[kernel.arity], strides[kernel.arity])
        invalid = kernel.run(&job) if count else 0
    if invalid:
        feraiseexcept(FE_INVALID)
    return 0


cdef int run_long_chunk(
    Kernel kernel, char** data, cnp.npy_intp count, const cnp.npy_intp* strides, bint single
) except -1 with gil:
    propagate_pending_error()
    *arguments, out = [
        cnp.PyArray_New(
            np.ndarray, 1, &count, cnp.NPY_FLOAT if single else cnp.NPY_DOUBLE,
            <cnp.npy_intp*>&strides[k], data[k], 0, cnp.NPY_ARRAY_WRITEABLE, None,
        )
        for k in range(kernel.arity + 1)
    ]
    return evaluate_in_pieces(kernel, out, arguments)
