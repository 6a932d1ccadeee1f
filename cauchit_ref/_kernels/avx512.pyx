"""Stages 1 and 2, compiled for AVX-512."""

cdef const bint RECORDS_ESTIMATES = 0

include "dispatch.pxi"
