"""Stages 1 to 3, compiled for AVX2 and FMA."""

include "stages.pxi"
