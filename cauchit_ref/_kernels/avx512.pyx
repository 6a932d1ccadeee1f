"""Stages 1 and 2, compiled for AVX-512."""

include "dispatch.pxi"
