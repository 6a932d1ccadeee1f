# The leading fields of the structs of XLA's C API, under its names less the prefix XLA_FFI_.
# Declaring them here keeps JAX out of the build. A test compares them with xla/ffi/api/c_api.h.

from libc.stdint cimport int64_t, uint32_t

cdef enum:
    API_MAJOR = 0
    Extension_Metadata = 1
    Error_Code_FAILED_PRECONDITION = 9
    DataType_F32 = 11
    DataType_F64 = 12
    AttrType_STRING = 4

cdef struct Head:  # the two fields that most of them begin with
    size_t struct_size
    void* extension_start

cdef struct Api_Version:
    Head head
    int major_version, minor_version

cdef struct Metadata:
    size_t struct_size
    Api_Version api_version
    uint32_t traits

cdef struct Extension_Base:
    size_t struct_size
    int type
    void* next

cdef struct Metadata_Extension:
    Extension_Base extension_base
    Metadata* metadata

cdef struct Error_Create_Args:
    Head head
    const char* message
    int errc

cdef struct ThreadPool_Schedule_Args:
    Head head
    void* ctx
    void (*task)(void*) noexcept nogil
    void* data

cdef struct Error_Destroy_Args:
    Head head
    void* error

cdef struct Api:
    Head head
    Api_Version api_version
    void* internal_api
    void* (*XLA_FFI_Error_Create)(Error_Create_Args*) noexcept nogil
    void* XLA_FFI_Error_GetMessage
    void (*XLA_FFI_Error_Destroy)(Error_Destroy_Args*) noexcept nogil
    void* unused[8]
    void* (*XLA_FFI_ThreadPool_Schedule)(ThreadPool_Schedule_Args*) noexcept nogil

cdef struct Buffer:
    Head head
    int dtype
    char* data
    int64_t rank
    int64_t* dims

cdef struct Args:  # and Rets, which is laid out alike
    Head head
    int64_t size
    int* types
    Buffer** args

cdef struct ByteSpan:
    const char* ptr
    size_t len

cdef struct Attrs:
    Head head
    int64_t size
    int* types
    ByteSpan** names
    ByteSpan** attrs

cdef struct CallFrame:
    Head head
    Api* api
    void* ctx
    int stage
    Args args, rets
    Attrs attrs
