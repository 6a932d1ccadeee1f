# One arithmetic for three tiers, so that each formula is written once:
#
#   double   the fast stage for float32, whose whole range it spans with room to spare
#   Pair     the fast stage for float64
#   Wide     the accurate stage for both
#
# Cython picks the tier by an argument's type. An argument called `tier` serves only for that.

ctypedef fused Number:
    double
    Pair
    Wide

# A second operand may be of a plainer type than the first: a constant or an input.
ctypedef fused Operand:
    double
    Pair
    Wide


cdef inline double by_tier(Number tier, double plain, double pair, double wide) noexcept nogil:
    return plain if Number is double else pair if Number is Pair else wide


cdef inline double arithmetic_error(Number tier) noexcept nogil:
    """A bound on the relative error of any of our formulas between the cores.

    The longest are the density with loc and scale, and its slope. They round at most 8 times in
    doubles, counting twice what is squared, and the table in pairs.pxi adds up to less than
    200·u² < 2⁻⁹⁸ for them.
    """
    return by_tier(tier, 2.0**-48, 2.0**-96, 2.0**-96)


cdef inline double leading(Operand x) noexcept nogil:
    """x to about the precision of a double."""
    if Operand is double:
        return x
    elif Operand is Pair:
        return x.hi
    else:
        return in_units(x, 0).hi


cdef inline Number promote(Operand x, Number tier) noexcept nogil:
    """x as a number of the tier."""
    if Number is double:
        return leading(x)
    elif Number is Pair:
        if Operand is double:
            return Pair(x, 0.0)
        elif Operand is Pair:
            return x
        else:
            return in_units(x, 0)
    elif Operand is double:
        return wide_from_double(x)
    elif Operand is Pair:
        return normalized(x, 0)
    else:
        return x


cdef inline Number add(Number x, Operand operand) noexcept nogil:
    cdef Number y = promote(operand, x)
    if Number is double:
        return x + y
    elif Number is Pair:
        return pair_sum(x, y)
    else:
        return wide_sum(x, y)


cdef inline Number multiply(Number x, Operand operand) noexcept nogil:
    cdef Number y = promote(operand, x)
    if Number is double:
        return x * y
    elif Number is Pair:
        return pair_product(x, y)
    else:
        return Wide(pair_product(x.mantissa, y.mantissa), x.exponent + y.exponent)


cdef inline Number divide(Operand operand, Number y) noexcept nogil:
    cdef Number x = promote(operand, y)
    if Number is double:
        return x / y
    elif Number is Pair:
        return pair_quotient(x, y)
    else:
        return Wide(pair_quotient(x.mantissa, y.mantissa), x.exponent - y.exponent)


cdef inline Number scaled(Number x, double factor) noexcept nogil:
    """x times a small signed power of two, exactly."""
    if Number is double:
        return x * factor
    elif Number is Pair:
        return pair_scaled(x, factor)
    else:
        return Wide(pair_scaled(x.mantissa, factor), x.exponent)


cdef inline Number one_plus_square(Number x) noexcept nogil:
    return add(multiply(x, x), 1.0)


cdef inline double magnitude(Operand x, Number unit) noexcept nogil:
    """|x| in the units in which errors of `unit` are counted: 2^exponent if that is Wide."""
    if Number is Wide:
        return fabs(in_units(promote(x, unit), unit.exponent).hi)
    else:
        return fabs(leading(x))
