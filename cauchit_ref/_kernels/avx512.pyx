"""Stages 1 to 3, compiled for AVX-512."""

include "stages.pxi"
