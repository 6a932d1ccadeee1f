# cython: boundscheck=False, cdivision=True
"""The loops that compiled_calls.py times. SciPy's Cauchy is its Student t with one degree."""

from libc.math cimport M_PI, atan, log, tan
from scipy.special.cython_special cimport log1p, stdtr, stdtrit

from cauchit_ref cimport cython_api

WAYS = ["scalar", "array", "libm", "scipy"]


def cdf(way, const double[::1] x, double loc, double scale, double[::1] out):
    cdef Py_ssize_t i
    if way == "array":
        cython_api.cauchy_cdf_array(x, loc, scale, out)
    elif way == "scalar":
        for i in range(len(x)):
            out[i] = cython_api.cauchy_cdf(x[i], loc, scale)
    elif way == "libm":
        for i in range(len(x)):
            out[i] = 0.5 + atan((x[i] - loc) / scale) / M_PI
    else:
        for i in range(len(x)):
            out[i] = stdtr(1.0, (x[i] - loc) / scale)


def logpdf(way, const double[::1] x, double loc, double scale, double[::1] out):
    cdef Py_ssize_t i
    if way == "array":
        cython_api.cauchy_logpdf_array(x, loc, scale, out)
    elif way == "scalar":
        for i in range(len(x)):
            out[i] = cython_api.cauchy_logpdf(x[i], loc, scale)
    elif way == "libm":
        for i in range(len(x)):
            out[i] = -log(M_PI * scale * (1 + ((x[i] - loc) / scale) ** 2))
    else:
        for i in range(len(x)):
            out[i] = -log(M_PI * scale) - log1p(((x[i] - loc) / scale) ** 2)


def ppf(way, const double[::1] p, double loc, double scale, double[::1] out):
    cdef Py_ssize_t i
    if way == "array":
        cython_api.cauchy_ppf_array(p, loc, scale, out)
    elif way == "scalar":
        for i in range(len(p)):
            out[i] = cython_api.cauchy_ppf(p[i], loc, scale)
    elif way == "libm":
        for i in range(len(p)):
            out[i] = loc + scale * tan(M_PI * (p[i] - 0.5))
    else:
        for i in range(len(p)):
            out[i] = loc + scale * stdtrit(1.0, p[i])
