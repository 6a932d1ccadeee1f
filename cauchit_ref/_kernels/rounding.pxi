# The rounding test. Both ends of a result's error interval are rounded, and if they give the
# same float, that is the correctly rounded result. Otherwise, NaN included, the lane is in doubt.

# An underflow in the float64 fast tier costs a few times 2⁻¹⁰⁷⁴, and is then divided by nothing
# smaller than SMALLEST_FAST_SCALE. Results near or below this bound go to the accurate stage.
# Three cases are relative errors instead, within the other bounds: a quantile multiplies by
# scale a Q that is zero or above 2⁻⁹⁰⁰; the logarithm's argument is above SMALLEST_FAST_LOG; and
# a divisor above 2¹⁰²² has a subnormal reciprocal, which is good to 2⁻⁵¹.
cdef const double UNDERFLOW_ERROR = 2.0**-900

cdef struct Rounded:
    double value
    bint in_doubt


cdef inline Estimate estimate(
    const Work* work, Py_ssize_t i, Bound bound, Number tier
) noexcept nogil:
    cdef Number value = get(&work.value, i, tier)
    cdef double absolute = magnitude(bound.absolute + by_tier(tier, 0, UNDERFLOW_ERROR, 0), value)
    if bound.per_lane:
        absolute += work.error[i]
    cdef double error = fma(magnitude(value, value), bound.relative, absolute)
    if Number is double:
        return Estimate(value, 0.0, error, 0.0)
    elif Number is Pair:
        return Estimate(value.hi, value.lo, error, 0.0)
    else:
        return Estimate(value.mantissa.hi, value.mantissa.lo, error, value.exponent)


cdef inline Rounded round_wide(Estimate x, bint single) noexcept nogil:
    """Round once to float32 or float64, through subnormals and overflow.

    Where the format's last place is coarser than that of the mantissa, adding a power of two
    (the shifter) moves it into the last place of the sum.
    """
    cdef double sign = -1.0 if x.hi < 0 else 1.0
    cdef Pair size = fast_two_sum(sign * x.hi, sign * x.lo)
    cdef double binade = exponent_of(size.hi)
    cdef double spare_bits = 53 - 24 if single else 0
    cdef double subnormal_shift = (52 - 149 if single else 52 - 1074) - x.exponent
    cdef double shift = at_least(subnormal_shift, binade + spare_bits)
    cdef double shifter = power_of_two(clamp(shift, NEGLIGIBLE_BINADES)) if shift > binade else 0.0

    cdef Pair shifted = fast_two_sum(shifter, size.hi)
    cdef double rest = shifted.lo + size.lo
    cdef double bound = fma(shifter, 2.0**-104, x.bound)  # covers rounding `rest` and the next sum
    cdef double upper = (shifted.hi + (rest + bound)) - shifter
    cdef double lower = (shifted.hi + (rest - bound)) - shifter

    # The exponent is applied in two steps, of which the first cannot leave the normal range.
    cdef double first = clamp(x.exponent, 900)
    cdef double value = upper * power_of_two(first) * power_of_two(clamp(x.exponent - first, 900))
    # A wider interval could reach a tie of the binade below, or hide the sign of an underflow.
    return Rounded(sign * value, (upper != lower) | (x.bound > 2.0**-27 * size.hi))


cdef inline bint round_block(
    const Work* work, Bound bound, Block block, uint32_t* doubts, Number tier
) noexcept nogil:
    """Fill the block's output, mark the lanes in doubt, and say whether there are any."""
    if bound.per_lane:  # two copies of the loop, neither with a branch
        return round_lanes(work, Bound(bound.relative, bound.absolute, True), block, doubts, tier)
    return round_lanes(work, Bound(bound.relative, bound.absolute, False), block, doubts, tier)


cdef inline bint round_lanes(
    const Work* work, Bound bound, Block block, uint32_t* doubts, Number tier
) noexcept nogil:
    cdef uint32_t found = 0
    cdef Estimate x
    cdef Rounded rounded
    cdef Py_ssize_t i
    for i in range(block.count):
        x = estimate(work, i, bound, tier)
        if Number is double:
            rounded.value = x.hi + x.bound  # rounded as it is stored
            rounded.in_doubt = <float>rounded.value != <float>(x.hi - x.bound)
        elif Number is Pair:
            rounded.value = x.hi + (x.lo + x.bound)
            rounded.in_doubt = rounded.value != x.hi + (x.lo - x.bound)
        else:
            rounded = round_wide(x, block.single)
        store(block.out, i, rounded.value, tier)
        doubts[i] = rounded.in_doubt
        found |= doubts[i]
    return found
