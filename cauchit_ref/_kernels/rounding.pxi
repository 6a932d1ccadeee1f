# The rounding test. Both ends of an estimate's error interval are rounded, and if they give the
# same float, that is the correctly rounded result. Otherwise, NaN included, the lane is in doubt.

cdef struct Rounded:
    double value
    bint in_doubt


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
    cdef bint in_doubt = (upper != lower) | (x.bound > 0.5 * size.hi)
    cdef bint is_finite = fabs(x.hi) != INFINITY  # if not, it is a known result
    return Rounded(sign * value if is_finite else x.hi, in_doubt & is_finite)


cdef inline Py_ssize_t round_block(
    const Estimates* results, Block block, int* undecided, Number tier
) noexcept nogil:
    """Fill the block's output, and list and count the lanes in doubt."""
    cdef uint32_t doubts[BLOCK_SIZE]
    cdef uint32_t any_doubt = 0
    cdef Estimate x
    cdef Rounded rounded
    cdef float upper
    cdef Py_ssize_t i
    for i in range(block.count):
        x = delivered(results, i, tier)
        if Number is double:
            upper = <float>(x.hi + x.bound)
            rounded.in_doubt = upper != <float>(x.hi - x.bound)
            (<float*>block.out)[i] = upper
        else:
            if Number is Pair:
                rounded.value = x.hi + (x.lo + x.bound)
                rounded.in_doubt = rounded.value != x.hi + (x.lo - x.bound)
            else:
                rounded = round_wide(x, block.single)
            (<double*>block.out)[i] = rounded.value
        doubts[i] = -rounded.in_doubt
        any_doubt |= doubts[i]
    return list_doubts(doubts, block.count, undecided) if any_doubt else 0


cdef Py_ssize_t list_doubts(const uint32_t* doubts, int count, int* undecided) noexcept nogil:
    """Usually there is just one, so pass over whole groups of lanes."""
    cdef int group, stop, i, found = 0
    cdef uint32_t any_doubt
    for group in range(0, count, 32):
        stop, any_doubt = min(group + 32, count), 0
        for i in range(group, stop):
            any_doubt |= doubts[i]
        if any_doubt:
            for i in range(group, stop):
                undecided[found] = i
                found += doubts[i] & 1
    return found
