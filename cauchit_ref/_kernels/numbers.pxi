# One arithmetic for four tiers, so that each formula is written once:
#
#   Lanes   stage 1 for float32, whose whole range doubles span with room to spare
#   Pair    stage 1 for float64, and in floats a quicker one for float32
#   Wide    stage 2
#   Long    stage 3, for sums that cancel
#
# Cython picks the tier by an argument's type. An argument called `tier` serves only for that.

ctypedef fused Number:
    Lanes
    Pair
    Wide
    Long

# A second operand may be of a plainer type than the first: an input, or a constant such as pi().
ctypedef fused Operand:
    double
    Lanes
    Pair
    Triple
    Wide
    Long

ctypedef fused Factor:
    double
    Lanes


cdef inline double by_tier(
    Number tier, double float_pair, double lanes, double pair, double wide, double longest
) noexcept nogil:
    if Number is Lanes:
        return lanes
    elif Number is Pair:
        return float_pair if IN_FLOATS else pair
    else:
        return wide if Number is Wide else longest


cdef inline double arithmetic_error(Number tier) noexcept nogil:
    """A bound on the relative error of any of our formulas between the cores.

    The longest are the density with loc and scale, and its slope. They round at most 8 times in
    doubles, counting twice what is squared. For them the table in pairs.pxi adds up to less than
    200·u², which is 2⁻⁹⁸·³ or 2⁻⁴⁰·³, and that in triples.pxi to less than 2⁻¹⁴⁸.
    """
    return by_tier(tier, 2.0**-39, 2.0**-48, 2.0**-96, 2.0**-96, 2.0**-146)


cdef inline Long parts_of(Operand x) noexcept nogil:
    """Any operand in the one type that holds them all, as it is: with zeros for what it lacks."""
    cdef Lanes zero = spread(0)
    if Operand is double:
        return make_long(Triple(spread(x), zero, zero), zero)
    elif Operand is Lanes:
        return make_long(Triple(x, zero, zero), zero)
    elif Operand is Pair:
        return make_long(Triple(x.hi, x.lo, zero), zero)
    elif Operand is Triple:
        return make_long(x, zero)
    elif Operand is Wide:
        return make_long(Triple(x.mantissa.hi, x.mantissa.lo, zero), x.exponent)
    else:
        return x


cdef inline Number from_parts(Long x, Number tier) noexcept nogil:
    """As many of the parts as the tier has."""
    if Number is Lanes:
        return x.mantissa.hi
    elif Number is Pair:
        return Pair(x.mantissa.hi, x.mantissa.mid)
    elif Number is Wide:
        return make_wide(Pair(x.mantissa.hi, x.mantissa.mid), x.exponent)
    else:
        return x


cdef inline Number promote(Operand x, Number tier) noexcept nogil:
    """x as a number of the tier."""
    cdef Long parts = parts_of(x)
    if Number is Wide or Number is Long:
        if Operand is double or Operand is Lanes:
            parts = long_from_lanes(parts.mantissa.hi)
        elif Operand is Pair or Operand is Triple:
            parts = normalized(parts)
    return from_parts(parts, tier)


cdef inline Lanes leading(Number x) noexcept nogil:
    """x to about the precision of a double. In the accurate tiers it saturates."""
    if Number is Wide or Number is Long:
        return in_units(x, spread(0)).mantissa.hi
    else:
        return parts_of(x).mantissa.hi


cdef inline Number add(Number x, Operand operand) noexcept nogil:
    cdef Number y = promote(operand, x)
    if Number is Lanes:
        return x + y
    elif Number is Pair:
        return pair_sum(x, y)
    else:
        return wide_sum(x, y)


cdef inline Number multiply(Number x, Operand operand) noexcept nogil:
    cdef Number y = promote(operand, x)
    if Number is Lanes:
        return x * y
    elif Number is Pair:
        return pair_product(x, y)
    else:
        return wide_product(x, y)


cdef inline Number divide(Operand operand, Number y) noexcept nogil:
    cdef Number x = promote(operand, y)
    if Number is Lanes:
        return x / y
    elif Number is Pair:
        return pair_quotient(x, y)
    else:
        return wide_quotient(x, y)


cdef inline Number scaled(Number x, Factor factor) noexcept nogil:
    """x times a small signed power of two, exactly."""
    cdef Lanes power = parts_of(factor).mantissa.hi
    if Number is Lanes:
        return x * power
    elif Number is Pair:
        return pair_scaled(x, power)
    else:
        return wide_scaled(x, power, x.exponent)


cdef inline Number plus_square(Operand operand, Number x) noexcept nogil:
    """operand + x², for an operand that is not negative."""
    cdef Number y = promote(operand, x)
    if Number is Lanes:
        return fma(x, x, y)
    elif Number is Pair:
        return pair_plus_square(y, x)
    else:
        return wide_sum(wide_product(x, x), y)
