# Rounding an estimate. Both ends of its error interval are rounded; if the gap between them is
# zero, that float is the correctly rounded result. Any other gap, NaN included, is undecided.

# Covers every underflow in the float64 fast tier: a few times 2⁻¹⁰⁷⁴, which is then divided by
# nothing smaller than SMALLEST_FAST_SCALE. Results near or below it go to the accurate stage.
cdef const double UNDERFLOW_ERROR = 2.0**-900

cdef struct Rounded:
    double value
    double gap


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
    # Even a result that underflows needs a certain sign.
    return Rounded(sign * value, 1.0 if x.bound > 0.5 * size.hi else upper - lower)


cdef inline void deliver_unless(
    Block block, Py_ssize_t i, Estimate x, bint is_known, double known, Number tier
) noexcept nogil:
    """Store the rounded estimate and its gap or, where the result is known, that result."""
    cdef float upper, lower
    cdef Rounded rounded
    if RECORDS_ESTIMATES:
        block.estimates[i] = Estimate(known, 0.0, 0.0, 0.0) if is_known else x
    if Number is double:
        upper, lower = <float>(x.hi + x.bound), <float>(x.hi - x.bound)
        (<float*>block.out)[i] = <float>known if is_known else upper
        (<float*>block.gaps)[i] = <float>0 if is_known else upper - lower
    else:
        if Number is Pair:
            rounded.value = x.hi + (x.lo + x.bound)
            rounded.gap = rounded.value - (x.hi + (x.lo - x.bound))
        else:
            rounded = round_wide(x, block.single)
        (<double*>block.out)[i] = known if is_known else rounded.value
        (<double*>block.gaps)[i] = 0.0 if is_known else rounded.gap


cdef inline void deliver(Block block, Py_ssize_t i, Estimate x, Number tier) noexcept nogil:
    deliver_unless(block, i, x, False, 0.0, tier)


cdef inline bint any_gap(Block block, int start, int stop, Number tier) noexcept nogil:
    cdef int words = 1 if Number is double else 2
    cdef uint32_t word, seen = 0
    cdef Py_ssize_t i
    for i in range(start * words, stop * words):
        memcpy(&word, <const uint32_t*>block.gaps + i, sizeof(word))
        seen |= word
    return seen != 0


cdef inline Py_ssize_t list_undecided(Block block, int* undecided, Number tier) noexcept nogil:
    """Most blocks have no gap and most others one, so search by groups of lanes."""
    cdef int group, stop, i, count = 0
    if not any_gap(block, 0, block.count, tier):
        return 0
    for group in range(0, block.count, 32):
        stop = min(group + 32, block.count)
        if any_gap(block, group, stop, tier):
            for i in range(group, stop):
                undecided[count] = i
                count += load(block.gaps, i, tier) != 0
    return count
