# Pairs and triples with an exponent of their own. They neither overflow nor underflow, so a
# formula evaluated in them holds for every argument as it stands.

cdef struct Wide:
    Pair mantissa  # in [1, 2) after a sum; products let it drift by a few binades
    Lanes exponent

cdef struct Long:
    Triple mantissa
    Lanes exponent

ctypedef fused Accurate:
    Wide
    Long

# Infinity is so large that it acts as the limit, and zero so small that it absorbs even that.
cdef const double INFINITY_EXPONENT = 1e4
cdef const double ZERO_EXPONENT = -1e6
# A term more than this many binades below another is negligible, and is scaled no further.
cdef const double NEGLIGIBLE_BINADES = 400


cdef inline Wide make_wide(Pair mantissa, Lanes exponent) noexcept nogil:
    cdef Wide x
    x.mantissa, x.exponent = mantissa, exponent
    return x


cdef inline Long make_long(Triple mantissa, Lanes exponent) noexcept nogil:
    cdef Long x
    x.mantissa, x.exponent = mantissa, exponent
    return x


cdef inline Accurate wide_scaled(Accurate x, Lanes factor, Lanes exponent) noexcept nogil:
    """The mantissa times a signed power of two, under a new exponent."""
    if Accurate is Wide:
        return make_wide(pair_scaled(x.mantissa, factor), exponent)
    else:
        return make_long(triple_scaled(x.mantissa, factor), exponent)


cdef inline Accurate normalized(Accurate x) noexcept nogil:
    """For a mantissa that is zero, or normal and below 2¹⁰²³."""
    cdef Lanes hi = x.mantissa.hi
    cdef Lanes exponent = select(equal(hi, 0.0), ZERO_EXPONENT, x.exponent + exponent_of(hi))
    return wide_scaled(x, unscaler_of(hi), exponent)


cdef inline Long long_from_lanes(Lanes x) noexcept nogil:
    cdef Mask subnormal = less(fabs(x), 2.0**-1022), zero = equal(x, 0.0)
    cdef Lanes normal = x * select(subnormal, 2.0**64, 1.0)
    cdef Lanes exponent = exponent_of(normal) - select(subnormal, 64.0, 0.0)
    exponent = select(equal(fabs(x), <double>INFINITY), INFINITY_EXPONENT, exponent)
    cdef Triple mantissa = Triple(select(zero, 0.0, mantissa_of(normal)), spread(0), spread(0))
    return make_long(mantissa, select(zero, ZERO_EXPONENT, exponent))


cdef inline Lanes saturating_power(Lanes exponent) noexcept nogil:
    """2^exponent, unless that is negligibly small or hugely large."""
    return power_of_two(clamp(exponent, NEGLIGIBLE_BINADES))


cdef inline Accurate in_units(Accurate x, Lanes exponent) noexcept nogil:
    """x under the given exponent."""
    return wide_scaled(x, saturating_power(x.exponent - exponent), exponent)


cdef inline Accurate wide_sum(Accurate x, Accurate y) noexcept nogil:
    cdef Lanes exponent = larger(x.exponent, y.exponent)
    cdef Pair total
    x, y = in_units(x, exponent), in_units(y, exponent)
    if Accurate is Wide:
        total = pair_sum(x.mantissa, y.mantissa)
        return normalized(make_wide(two_sum(total.hi, total.lo), exponent))
    else:
        return normalized(make_long(triple_sum(x.mantissa, y.mantissa), exponent))


cdef inline Accurate wide_product(Accurate x, Accurate y) noexcept nogil:
    if Accurate is Wide:
        return make_wide(pair_product(x.mantissa, y.mantissa), x.exponent + y.exponent)
    else:
        return make_long(triple_product(x.mantissa, y.mantissa), x.exponent + y.exponent)


cdef inline Accurate wide_quotient(Accurate x, Accurate y) noexcept nogil:
    if Accurate is Wide:
        return make_wide(pair_quotient(x.mantissa, y.mantissa), x.exponent - y.exponent)
    else:
        return make_long(triple_quotient(x.mantissa, y.mantissa), x.exponent - y.exponent)
