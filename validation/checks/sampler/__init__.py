"""The sampler check: draw, count, and compare each count with its exact probability."""
