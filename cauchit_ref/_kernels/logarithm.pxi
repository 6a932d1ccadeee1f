# Core: the natural logarithm of x = base + y. The base is 0, or 1 with −0.51 < y ≤ 0, so x can lie
# closer to 1 than a double could.
#
# Write x = 2^e·m with m in [47/48, 47/24). The leading bits of m pick a cell, which holds a c near
# 1/m and −log c. Then
#
#     log x = e·log 2 − log c + log(1 + v),    v = m·c − 1,    |v| < 0.03.
#
# The cell around 1 has c = 1, and outside it |log x| > 0.02. u = 2⁻⁵³.

# Every caller keeps stage 1 above this, of which UNDERFLOW_ERROR is 2⁻¹⁰⁰.
cdef const double SMALLEST_FAST_LOG = 2.0**-800


cdef inline double logarithm_error(Number tier) noexcept nogil:
    """A bound on the relative error, for an exact y.

    Lanes   the polynomial, 2⁻⁴⁵, and ten roundings
    Pair    the table, 2⁻⁷⁴ of a result above 0.02: 2⁻⁶⁸·⁴; the cubic term has a bound of its own
    Wide    m·c, and e·log 2 − log c, each 2⁻¹⁰²·⁵ of that result; the series, 2⁻¹⁰⁰; in all 2⁻⁹⁵·⁷
    Long    the same steps, 2⁻¹⁴⁵ in all
    """
    return by_tier(tier, 2.0**-42, 2.0**-67, 2.0**-94, 2.0**-143)


cdef struct Binade:
    Lanes cell
    Lanes e
    Bits unscaling  # added to the bits of a double, this divides it by 2^e


cdef inline Binade binade_of(Lanes x, double start) noexcept nogil:
    """For x = 2^e·m with m in [start, 2·start), which is cut in 16 cells."""
    cdef Bits offset = bits_of(x) + (bits_of(1.0) - bits_of(start))
    cdef Binade binade
    binade.cell = from_bits(offset >> 48)
    binade.e = exponent_of(from_bits(offset))
    binade.unscaling = bits_of(1.0) - (offset & EXPONENT_BITS)
    return binade


cdef inline Estimate lanes_logarithm(Lanes base, Lanes y, Relay* relay) noexcept nogil:
    """This takes c = 1 and m in [√½, √2), and the odd series in v/(2 + v)."""
    cdef Lanes x = plus(base, y)
    cdef Binade binade = binade_of(x, SQRT_HALF)
    cdef Lanes reciprocal = from_bits(bits_of(1.0) + binade.unscaling)  # −∞ for an infinite x
    cdef Lanes v = fma(y, reciprocal, plus_product(spread(-1), base, reciprocal))
    cdef Lanes coarse = hand_on(binade.e * log_2().hi, relay)
    v = after_lap(v / (2.0 + v), relay)
    return within(fma(v, log_single(v * v), coarse), logarithm_error(y))


cdef inline Estimate pair_logarithm(Lanes base, Pair y, Lanes y_error, Relay* relay) noexcept nogil:
    """v − v²/2 is summed exactly. The error of the rest, in units of u·|v|³/3:

        the polynomial                                                         14
        v², v³, two Horner steps, the last sum, adding the bound               6
        v.lo ≤ 13·u, times the v⁴ that its factor (1 − v)(1 + v²) leaves out   1.2

    That is 22 in all, and the bound is 48. The other low parts are rounded at 2⁻⁸⁴ of the result.
    """
    cdef Lanes x = plus(base, y.hi)
    cdef Binade binade = binade_of(x, LOG_START)
    cdef Lanes c = look_up(LOG_TABLE, binade.cell, 0)
    cdef Lanes reciprocal = from_bits(bits_of(c) + binade.unscaling)
    cdef Pair product = two_product(y.hi, reciprocal)
    # Exact, as v is no larger than the product.
    cdef Lanes v = hand_on(product.hi + plus_product(spread(-1), base, reciprocal), relay)
    cdef Lanes v_lo = hand_on(plus_product(product.lo, y.lo, reciprocal), relay)
    # Exact, as both terms are multiples of 2⁻⁴².
    cdef Lanes coarse = fma(binade.e, LOG_2_COARSE, look_up(LOG_TABLE, binade.cell, 1))
    # The reciprocal is within 3% of 1/x, which the bounds on y_error have to spare.
    y_error = hand_on(plus_product(spread(0), y_error, reciprocal), relay)
    cdef Lanes e = hand_on(binade.e, relay)
    coarse = after_lap(coarse, relay)

    # coarse − hi + v is exact: neither sum leaves the binade of the term with the finer last place.
    cdef Lanes half = v * -0.5, square = v * v
    cdef Lanes hi = fma(square, -0.5, coarse + v)
    cdef Lanes lo = fma(e, LOG_2_FINE, fma(half, v, (coarse - hi) + v))
    cdef Lanes cube = square * v, falling = 1.0 - v
    lo = fma(cube, log_double(v), fma(v_lo, fma(square, falling, falling), lo))
    cdef Lanes absolute = plus_product(y_error, fabs(cube), spread(2.0**-49))
    return make_estimate(Pair(hi, lo), logarithm_error(y), absolute)


cdef Accurate accurate_logarithm(Lanes base, Accurate y) noexcept nogil:
    cdef Accurate x = add(y, base)
    cdef Binade binade = binade_of(x.mantissa.hi, LOG_START)
    cdef Lanes e = x.exponent + binade.e, c = look_up(LOG_TABLE, binade.cell, 0)
    cdef Accurate reciprocal = from_parts(make_long(parts_of(c).mantissa, -e), y)
    cdef Accurate v = add(multiply(y, reciprocal), fma(base, leading(reciprocal), -1.0))
    cdef Triple entry = Triple(
        look_up(LOG_TABLE, binade.cell, 1),
        look_up(LOG_CORRECTIONS, binade.cell, 0),
        look_up(LOG_CORRECTIONS, binade.cell, 1),
    )
    cdef Accurate coarse = add(multiply(promote(log_2(), y), e), entry)
    return add(coarse, multiply(v, sum_series(log_series(), v)))


cdef inline Estimate logarithm_of_sum(
    Lanes base, Number y, Lanes y_error, Relay* relay
) noexcept nogil:
    """Only in the Pair tier do cores have an absolute error, so only there is `y_error` read."""
    if Number is Lanes:
        return lanes_logarithm(base, y, relay)
    elif Number is Pair:
        return pair_logarithm(base, y, y_error, relay)
    else:
        return within(accurate_logarithm(base, y), logarithm_error(y))


cdef inline Estimate logarithm(Number x, Relay* relay) noexcept nogil:
    """The logarithm of a computed number, whose relative error becomes an absolute one."""
    if Number is Pair:
        refuse(less(LARGEST_FAST_VALUE, x.hi), relay)
    cdef Estimate result = logarithm_of_sum(spread(0), x, spread(0), relay)
    cdef Lanes inherited = in_units_of(value_of(result, x), spread(arithmetic_error(x)), spread(0))
    result.absolute = plus(result.absolute, inherited)
    return result


cdef inline Estimate log_probability(
    Lanes base, Estimate y, Relay* relay, Number tier
) noexcept nogil:
    """log(base + y) for |y| < 0.51, where a relative error of y grows at most 1.5 times."""
    cdef Number value = value_of(y, tier)
    if Number is Pair:
        value = fast_two_sum(value.hi, value.lo)
        y.absolute = hand_on(y.absolute, relay)
    value = after_lap(value, relay)
    refuse(less(base + leading(value), SMALLEST_FAST_LOG), relay)
    cdef Estimate result = logarithm_of_sum(base, value, y.absolute, relay)
    result.relative += 1.5 * y.relative
    return result
