"""Stages 1 to 3, compiled for any CPU."""

include "stages.pxi"
