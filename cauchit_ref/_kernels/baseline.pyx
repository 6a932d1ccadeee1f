"""Stages 1 and 2, compiled for any CPU."""

include "dispatch.pxi"
