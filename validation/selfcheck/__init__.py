"""The library as a target. It is never judged by its own kernels."""
