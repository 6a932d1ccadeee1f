"""Stage 1 for float32 in pairs of floats, compiled for the 16 lanes of AVX-512."""

include "float_stages.pxi"
