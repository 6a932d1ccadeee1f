"""The closed forms need subnormal numbers, which XLA's threads flush and torch's may."""

from .._kernels.environment cimport Environment, enter_default_environment, restore_environment


def call_unflushed(function, *arguments):
    cdef Environment callers
    enter_default_environment(&callers)
    try:
        return function(*arguments)
    finally:
        restore_environment(&callers)
