"""Stages 1 and 2, compiled for AVX2 and FMA."""

include "dispatch.pxi"
