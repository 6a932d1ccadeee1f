# The rounding test. Both ends of a result's error interval are rounded, and if they give the
# same float, that is the correctly rounded result. Otherwise, NaN included, the lane is in doubt.

cdef struct Rounded:
    Lanes value  # in the Lanes tier, still to be rounded as it is stored
    Flags doubts


cdef inline bint clear_of_ties(Lanes x, double least) noexcept nogil:
    """A short cut: true only if all lanes are finite, at least `least` in size, and more than 2⁻³⁶
    of themselves from a float32 tie. `least` is a power of two from 2⁻¹²⁵ to 1.

    As a double, a tie between normal floats ends in a one and 28 zeros. Adding 2²⁸ + 2¹⁷ clears
    bits 18 to 28 wherever x is less than 2¹⁷ last places from that. Adding to the exponent what
    takes `least` to 2 clears its top bit for a smaller x, and by a carry for a huge one, ∞ and
    NaN. A carry from the first sum lets x fall short of `least`, by under 2⁻²⁴ of it.
    """
    cdef Bits moved = bits_of(x) + (bits_of(2.0) - bits_of(least) + (2**28 + 2**17))
    return not halves_miss(moved, bits_of(2.0) | (2**29 - 2**18))


cdef inline Rounded round_lanes(Estimate x) noexcept nogil:
    cdef Lanes value = x.value.mantissa.hi, one_end, other_end
    cdef double least = 2.0**-125 if is_known_zero(x.absolute) else 2.0**-9
    if x.relative <= 3.25 * 2.0**-38 and is_known_within(x.absolute, 2.0**-48):
        if likely(clear_of_ties(value, least)):  # then the whole error is under 2⁻³⁶ of the value
            return Rounded(value, 0)
    if is_known_zero(x.absolute):  # the first of these also makes any zero +0
        one_end, other_end = fma(value, -x.relative, value), fma(value, x.relative, value)
    else:
        one_end, other_end = value + error_of(x), value - error_of(x)
    return Rounded(one_end, differ_as_floats(one_end, other_end))


cdef inline Rounded round_pair(Estimate x) noexcept nogil:
    cdef Lanes hi = x.value.mantissa.hi, lo = x.value.mantissa.mid, error = error_of(x)
    cdef Lanes upper = hi + (lo + error)
    return Rounded(upper, flags_of(unequal(upper, hi + (lo - error))))


cdef inline Rounded round_long(Long x, Lanes error, bint single) noexcept nogil:
    """Round once to float32 or float64, through subnormals and overflow.

    Where the format's last place is coarser than that of the mantissa, adding a power of two
    (the shifter) moves it into the last place of the sum. A lane in doubt gets the lower end.
    """
    cdef Lanes sign = select(less(x.mantissa.hi, 0.0), -1.0, 1.0)
    cdef Pair size = fast_two_sum(sign * x.mantissa.hi, sign * x.mantissa.mid)
    cdef Lanes binade = exponent_of(size.hi)
    cdef Lanes spare_bits = spread(53 - 24 if single else 0)
    cdef Lanes subnormal_shift = spread(52 - 149 if single else 52 - 1074) - x.exponent
    cdef Lanes shift = larger(subnormal_shift, binade + spare_bits)
    cdef Lanes shifter = select(less(binade, shift), saturating_power(shift), 0.0)

    cdef Pair moved = fast_two_sum(shifter, size.hi)
    cdef Lanes rest = moved.lo + size.lo
    # This covers rounding `rest` and the next sum, and the third double.
    cdef Lanes bound = fma(moved.hi, 2.0**-103, error)
    cdef Lanes upper = moved.hi + (rest + bound), lower = moved.hi + (rest - bound)
    # A wider interval could reach a tie of the binade below, or hide the sign of an underflow.
    cdef Mask decided = equal(upper, lower) & at_most(error, size.hi * spread(2.0**-27))

    # Ends that differ under a small error are neighbours, and x exceeds the tie between them by
    # `excess`. Its terms up to moved.lo are exact multiples of half the last place of size.hi, and
    # their sum is tiny. The last two sums lose under 2⁻⁵²·|excess| + 2⁻¹⁵⁷·|x|, which is less than
    # the error: that is above 2⁻¹⁴⁷·|x|.
    cdef Lanes excess = fma(lower - upper, 0.5, moved.hi - lower) + moved.lo
    excess = (excess + size.lo) + sign * x.mantissa.lo
    cdef Mask beside_tie = less(error + error, fabs(excess))
    beside_tie &= at_most(error, size.hi * spread(2.0**-60))
    cdef Lanes value = select(beside_tie & less(0.0, excess), upper, lower) - shifter

    # The exponent is applied in two steps, of which the first cannot leave the normal range.
    cdef Lanes first = clamp(x.exponent, 900)
    value = value * power_of_two(first) * power_of_two(clamp(x.exponent - first, 900))
    return Rounded(sign * value, flags_of(~(decided | beside_tie)))
