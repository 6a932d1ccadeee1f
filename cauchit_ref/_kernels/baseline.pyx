"""Stages 1 and 2, compiled for any CPU."""

cdef const bint RECORDS_ESTIMATES = 0

include "dispatch.pxi"
