# Pairs with an exponent of their own. They neither overflow nor underflow, so a formula
# evaluated in them holds for every argument as it stands.

cdef struct Wide:
    Pair mantissa  # in [1, 2) after a sum; products let it drift by a few binades
    double exponent

# Infinity is so large that it acts as the limit, and zero so small that it absorbs even that.
cdef const double INFINITY_EXPONENT = 1e4
cdef const double ZERO_EXPONENT = -1e6
# A term more than this many binades below another is negligible, and is scaled no further.
cdef const double NEGLIGIBLE_BINADES = 400


cdef inline Wide normalized(Pair x, double exponent) noexcept nogil:
    """x·2^exponent, for x.hi zero or normal and below 2¹⁰²³."""
    exponent = ZERO_EXPONENT if x.hi == 0 else exponent + exponent_of(x.hi)
    return Wide(pair_scaled(x, unscaler_of(x.hi)), exponent)


cdef inline Wide wide_from_double(double x) noexcept nogil:
    cdef double boost = 64 if fabs(x) < 2.0**-1022 else 0
    cdef double normal = x * (2.0**64 if fabs(x) < 2.0**-1022 else 1.0)
    cdef double exponent = exponent_of(normal) - boost
    exponent = INFINITY_EXPONENT if fabs(x) == INFINITY else exponent
    exponent = ZERO_EXPONENT if x == 0 else exponent
    return Wide(Pair(0.0 if x == 0 else copysign(mantissa_of(normal), x), 0.0), exponent)


cdef inline Pair in_units(Wide x, double exponent) noexcept nogil:
    """x / 2^exponent, saturating where it is negligibly small or hugely large."""
    return pair_scaled(x.mantissa, power_of_two(clamp(x.exponent - exponent, NEGLIGIBLE_BINADES)))


cdef inline Wide wide_sum(Wide x, Wide y) noexcept nogil:
    cdef double exponent = at_least(x.exponent, y.exponent)
    cdef Pair total = pair_sum(in_units(x, exponent), in_units(y, exponent))
    return normalized(two_sum(total.hi, total.lo), exponent)


cdef inline Wide wide_choice(bint first, Wide x, Wide y) noexcept nogil:
    cdef double hi = x.mantissa.hi if first else y.mantissa.hi
    cdef double lo = x.mantissa.lo if first else y.mantissa.lo
    return Wide(Pair(hi, lo), x.exponent if first else y.exponent)
