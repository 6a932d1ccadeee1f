"""Stages 1 and 2, compiled for AVX2 and FMA."""

cdef const bint RECORDS_ESTIMATES = 0

include "dispatch.pxi"
