# What a family hands to the rounding test: for each lane a value and a bound on its error.

# Covers every underflow in the float64 fast tier: a few times 2⁻¹⁰⁷⁴, which is then divided by
# nothing smaller than SMALLEST_FAST_SCALE. Results near or below it go to the accurate stage.
cdef const double UNDERFLOW_ERROR = 2.0**-900

cdef struct Estimates:
    Lanes value
    double bound[BLOCK_SIZE]


cdef inline Estimate mixed_estimate(Number value, double relative, double absolute) noexcept nogil:
    """A value with the bound relative·|value| + absolute, the latter as `magnitude` gives it."""
    if Number is double:
        return Estimate(value, 0.0, plus(absolute, relative * fabs(value)), 0.0)
    elif Number is Pair:
        absolute = plus(absolute, UNDERFLOW_ERROR)
        return Estimate(value.hi, value.lo, plus_product(absolute, relative, fabs(value.hi)), 0.0)
    else:
        absolute = plus_product(absolute, relative, fabs(value.mantissa.hi))
        return Estimate(value.mantissa.hi, value.mantissa.lo, absolute, value.exponent)


cdef inline Estimate estimate(Number value, double relative) noexcept nogil:
    return mixed_estimate(value, relative, 0.0)


cdef inline Estimate unless(bint is_known, double known, Estimate x) noexcept nogil:
    """x, or a result that is known exactly: 0, 1 or an infinity."""
    return Estimate(
        known if is_known else x.hi,
        0.0 if is_known else x.lo,
        0.0 if is_known else x.bound,
        0.0 if is_known else x.exponent,
    )


cdef inline void deliver(Estimates* results, Py_ssize_t i, Estimate x, Number tier) noexcept nogil:
    results.value.hi[i], results.bound[i] = x.hi, x.bound
    if Number is not double:
        results.value.lo[i] = x.lo
    if Number is Wide:
        results.value.exponent[i] = x.exponent


cdef inline Estimate delivered(const Estimates* results, Py_ssize_t i, Number tier) noexcept nogil:
    return Estimate(
        results.value.hi[i],
        0.0 if Number is double else results.value.lo[i],
        results.bound[i],
        results.value.exponent[i] if Number is Wide else 0.0,
    )
