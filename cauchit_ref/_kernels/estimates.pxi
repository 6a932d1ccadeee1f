# What cores and formulas return: a number with a bound on its error.

# An underflow in the Pair tier costs a few times 2⁻¹⁰⁷⁴ (in floats 2⁻¹⁴⁹), and is then divided by
# nothing smaller than SMALLEST_FAST_SCALE. Results near or below this bound are left in doubt. Two
# cases are relative errors instead, within the other bounds: a logarithm's argument is above
# SMALLEST_FAST_LOG, and the largest divisors have a subnormal reciprocal, which is good to 4u.
cdef const Real UNDERFLOW_ERROR = 2.0**-112 if IN_FLOATS else 2.0**-900

# The truth is within (relative·|mantissa| + absolute)·2^exponent of the value.
cdef struct Estimate:
    Long value  # the parts of a number of any tier
    double relative
    Lanes absolute


cdef inline Estimate make_estimate(Number x, double relative, Lanes absolute) noexcept nogil:
    cdef Estimate result
    result.value, result.relative, result.absolute = parts_of(x), relative, absolute
    return result


cdef inline Number value_of(Estimate x, Number tier) noexcept nogil:
    return from_parts(x.value, tier)


cdef inline Lanes error_of(Estimate x) noexcept nogil:
    """The whole bound, in units of 2^exponent."""
    return plus_product(x.absolute, fabs(x.value.mantissa.hi), spread(x.relative))


cdef inline Lanes in_units_of(Number x, Lanes size, Lanes exponent) noexcept nogil:
    """size·2^exponent, in the units in which the errors of x are counted."""
    if Number is Wide or Number is Long:
        return size * saturating_power(exponent - x.exponent)
    else:
        return size


cdef inline Estimate within(Number x, double relative) noexcept nogil:
    """x, with that relative error and whatever underflow may have cost."""
    return make_estimate(x, relative, spread(UNDERFLOW_ERROR if Number is Pair else 0))


cdef inline Estimate computed(Number x) noexcept nogil:
    """The result of a few steps of arithmetic on the arguments, with no inexact term cancelled."""
    return within(x, arithmetic_error(x))


cdef inline Estimate with_slope(Number y, Estimate x, double condition, Lanes slope) noexcept nogil:
    """The same from a core's result x, with |dy/dx| ≤ slope and |x/y|·|dy/dx| ≤ condition."""
    cdef Estimate result = within(y, condition * x.relative + arithmetic_error(y))
    if Number is Pair:  # in the other tiers a core has no absolute error
        result.absolute = fma(x.absolute, slope, result.absolute)
    return result


cdef inline Estimate derived(Number y, Estimate x, double condition) noexcept nogil:
    """The same, with the slope that the condition implies."""
    cdef Lanes ratio = fabs(leading(y) * rough_reciprocal(x.value.mantissa.hi))
    return with_slope(y, x, condition, ratio * spread(1.001 * condition))


cdef inline Estimate times(Estimate x, Number factor) noexcept nogil:
    """x times a computed factor."""
    cdef Number product = multiply(value_of(x, factor), factor)
    cdef Estimate result = within(product, x.relative + arithmetic_error(factor))
    result.absolute = plus_product(result.absolute, x.absolute, fabs(parts_of(factor).mantissa.hi))
    return result


cdef inline Estimate positive(Estimate x, Number tier) noexcept nogil:
    """The same bound, for an x that is never negative. Pairs then need not take its size."""
    if Number is Pair:
        x.absolute, x.relative = fma(x.value.mantissa.hi, x.relative, x.absolute), 0
    return x


cdef inline Estimate signed_as(Estimate x, Lanes sign, Number tier) noexcept nogil:
    """−x where `sign` is negative, and x elsewhere."""
    x.value = parts_of(scaled(value_of(x, tier), flipped(spread(1), sign)))
    return x


cdef inline Estimate shifted(Estimate x, Number shift) noexcept nogil:
    """x plus an exact number. The sum may cancel, so the error of x counts absolutely."""
    cdef Number total = add(value_of(x, shift), shift)
    cdef double rounding = arithmetic_error(shift)
    cdef Lanes share
    if Number is Lanes or Number is Pair:
        # The sum is at most |x| + |shift|, and a common shift's share is computed only once.
        # In float32, an interval wider than 2⁻¹⁴⁹ cannot hide a doubtful sign in −0 = +0.
        share = fma(fabs(leading(shift)), rounding, 2.0**-149 if Number is Lanes else 0)
        x.relative, x.absolute = x.relative + rounding, plus(x.absolute, share)
        return make_estimate(total, 0, error_of(x))
    else:
        return make_estimate(total, rounding, in_units_of(total, error_of(x), x.value.exponent))
